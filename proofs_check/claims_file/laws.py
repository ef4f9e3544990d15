"""Reads and writes the lines `random X \\sim LAW` and `independent X, Y given Z`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import Head
from symbolic.latex.lexemes import Lexeme
from symbolic.latex.printer import latex, name_latex
from symbolic.latex.resolver import Resolver
from symbolic.latex.syntax import Syntax
from symbolic.scope import POINT, Independence, Law, Scope
from symbolic.tree import Span

_FORMS = {
    "N": "N(mean, variance)",
    "U": "U[a, b]",
    "Exp": "Exp(rate)",
    "Bernoulli": "Bernoulli(p)",
    "Binomial": "Binomial(n, p)",
    "Poisson": "Poisson(mean)",
    "Beta": "Beta(a, b)",
    "Pareto": "Pareto(minimum, shape)",
    "Gumbel": "Gumbel(location, scale)",
    "on": "F on [a, b]",
}
_SPELLINGS = {name.lower(): name for name in _FORMS if name != "on"}
_SPELLINGS |= {"normal": "N", "uniform": "U", "unif": "U", "exponential": "Exp", "pois": "Poisson"}
_SPELLINGS |= {"bern": "Bernoulli", "bin": "Binomial", "binom": "Binomial"}
_LAYOUT = frozenset({"{", "}", r"\mathrm", r"\mathcal", r"\operatorname", r"\mathsf", r"\mathit", r"\quad"})


def _word_at(lexemes: Sequence[Lexeme], word: str) -> tuple[int, int] | None:
    """Where the word last stands by itself, as letters or as text."""
    texts = [lexeme.text for lexeme in lexemes]
    for at in reversed(range(1, len(texts))):
        if texts[at : at + len(word)] == list(word):
            if texts[at - 2 : at] == [r"\mathrm", "{"] and texts[at + len(word) :][:1] == ["}"]:
                return at - 2, at + len(word) + 1
            if lexemes[at].spaced:
                return at, at + len(word)
    return None


def split_law(lexemes: list[Lexeme], where: Span) -> tuple[str, list[Lexeme], list[Lexeme]]:
    """What follows the sign: the law's name, the distribution function if it is `on`, and the bracket."""
    at = next((n for n, lexeme in enumerate(lexemes) if lexeme.text in ("(", "[")), len(lexemes))
    on = _word_at(lexemes, "on")
    if on and [lexeme.text for lexeme in lexemes[on[1] : on[1] + 1]] in (["["], ["("]):
        return "on", lexemes[: on[0]], lexemes[on[1] :]
    name = "".join(lexeme.text.lstrip("\\") for lexeme in lexemes[:at] if lexeme.text not in _LAYOUT)
    if name.lower() not in _SPELLINGS or at == len(lexemes):
        raise ReadError(where, "this law is not known", f"write one of {', '.join(_FORMS.values())}")
    return _SPELLINGS[name.lower()], [], lexemes[at:]


def split_given(lexemes: list[Lexeme]) -> tuple[list[Lexeme], list[Lexeme] | None]:
    bars = [(at, at + 1) for at, lexeme in enumerate(lexemes) if lexeme.text in ("|", r"\mid")]
    found = _word_at(lexemes, "given") or next(iter(bars), None)
    return (lexemes[: found[0]], lexemes[found[1] :]) if found else (lexemes, None)


def read_law(family: str, function: Sequence[Head], body: Syntax, resolver: Resolver) -> Law:
    bracket = body.parts[0] if body.kind == "term" and len(body.parts) == 1 else body
    parts = bracket.parts[0].members("list") if bracket.kind == "bracket" else ()
    if len(parts) != 1 + _FORMS[family].count(","):
        raise ReadError(body.span, "the law has the wrong number of parameters", f"write `{_FORMS[family]}`")
    if family != "on":
        return Law(family, tuple(map(resolver.expression, parts)))
    name = function[0].symbol.name
    meaning = resolver.names.meanings[name]
    if len(function) > 1 or meaning.role not in ("function", "defined function") or len(meaning.parameters) != 1:
        raise ReadError(function[0].span, f"`{name}` is not one function of one variable", f"write `let {name}(x) = …`")
    calls = (t.Call(name, (POINT,), (order,), meaning.parameters, span=function[0].span) for order in (0, 1))
    return Law("unknown" if meaning.role == "function" else "defined", (*map(resolver.extended, parts), *calls))


def with_law(scope: Scope, heads: Sequence[Head], law: Law, used: frozenset[t.Var]) -> dict[t.Var, Law]:
    """`used` are the variables of its parameters, seen through definitions."""
    variables = [t.Var(head.symbol.name, "random") for head in heads]
    earlier = {var for other in scope.laws.values() for var in t.variables_of(*other.parameters)}
    for var, head in zip(variables, heads, strict=True):
        if var in scope.laws or variables.count(var) > 1:
            raise ReadError(head.span, f"`{var.name}` has two laws", "keep one of them")
        if var in used or var in earlier:
            raise ReadError(head.span, f"a law names `{var.name}` before its own is given", "give its law first")
    if law.family == "unknown":
        rivals = (other for other in scope.laws.values() if other.parameters[2:] == law.parameters[2:])
        if any(var.kind == "random" for var in used) or any(other != law for other in rivals):
            raise ReadError(
                heads[0].span, "an unknown distribution function has one fixed range", "define it with `let`"
            )
    return scope.laws | dict.fromkeys(variables, law)


def read_independence(members: Sequence[Head], given: Sequence[Head], resolver: Resolver) -> Independence:
    names = [head.symbol.name for head in (*members, *given)]
    for name, head in zip(names, (*members, *given), strict=True):
        meaning = resolver.names.meanings.get(name)
        if head.parameters or not meaning or (meaning.role, meaning.kind) != ("variable", "random"):
            raise ReadError(head.span, f"`{name}` is not declared `random`", "list only names from `random` lines")
        if names.count(name) > 1:
            raise ReadError(head.span, f"`{name}` is listed twice", "keep one")
    if len(members) < 2:
        raise ReadError(members[0].span, "independence needs two variables or more", "write `independent X, Y`")
    return Independence(*(tuple(t.Var(head.symbol.name, "random") for head in part) for part in (members, given)))


def law_latex(var: t.Var, law: Law, show: Callable[[t.Node], str] = latex) -> str:
    listed = ", ".join(map(show, law.parameters[:2]))
    if law.parameters[2:]:
        return rf"{show(var)} \sim {name_latex(getattr(law.parameters[2], 'name', ''))} \text{{ on }} [{listed}]"
    return rf"{show(var)} \sim {name_latex(law.family)}" + (f"[{listed}]" if law.family == "U" else f"({listed})")


def law_parts(scope: Scope) -> Iterator[t.Node]:
    """All that the lines name."""
    for var, law in scope.laws.items():
        yield from (var, *(t.substitute(part, {POINT: t.ZERO}) for part in law.parameters))
    yield from (var for line in scope.independences for var in line.members + line.given)


def independence_line(line: Independence) -> str:
    members, given = (", ".join(name_latex(var.name) for var in part) for part in (line.members, line.given))
    return f"independent {members}" + (f" given {given}" if given else "")


def chance_lines(scope: Scope, show: Callable[[t.Node], str]) -> Iterator[str]:
    yield from (f"random {law_latex(var, law, show)}" for var, law in scope.laws.items())
    yield from map(independence_line, scope.independences)


def chance_latex(scope: Scope) -> Iterator[str]:
    """The same lines, as a report shows them."""
    yield from (law_latex(var, law) for var, law in scope.laws.items())
    for line in scope.independences:
        members, given = (", ".join(map(latex, part)) for part in (line.members, line.given))
        yield members + (rf" \text{{ independent given }} {given}" if given else r" \text{ independent}")
