r"""Reads and writes `index i, j = 1, \dots, n`, and gives the indices that are free in a line their range."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import Head
from symbolic.latex.lexemes import Lexeme
from symbolic.latex.names import Meaning, Names
from symbolic.latex.resolver import Resolver
from symbolic.latex.series import split_at
from symbolic.latex.symbols import Symbol, is_letter
from symbolic.latex.syntax import Syntax
from symbolic.scope import Scope
from symbolic.tree import Span

_FORM = r"write `index i, j = 1, \dots, n`"
_DOTS = (r"\dots", r"\ldots", r"\cdots", r"\dotsc", "...", "..")


def split_range(lexemes: Sequence[Lexeme], span: Span) -> list[Lexeme]:
    r"""The first and the last value, with a comma between, of `1, \dots, n`, `1, 2, \dots, n` or `1, 2, 3`."""
    if lexemes and (lexemes[0].text, lexemes[-1].text) == (r"\{", r"\}"):
        lexemes = lexemes[1:-1]
    items = split_at(lexemes, [","])
    texts = ["".join(lexeme.text for lexeme in item) for item in items]
    has_dots = len(texts) > 2 and texts[-2] in _DOTS
    listed = texts[:-2] if has_dots else texts
    in_a_row = all(map(str.isdecimal, listed)) and all(
        len(text) < 9 and int(text) == int(listed[0]) + step for step, text in enumerate(listed)
    )
    if len(texts) < 2 or not all(texts) or not (in_a_row or (has_dots and len(listed) == 1)):
        raise ReadError(span, "an index runs in steps of 1 from a first value to a last", _FORM)
    return [*items[0], next(lexeme for lexeme in lexemes if lexeme.text == ","), *items[-1]]


def counted(bounds: Syntax) -> Iterator[Meaning]:
    """The names in the bounds, which are integers unless something else is said of them."""
    if bounds.kind == "name":
        yield Meaning(bounds.value, kind="integer")
    for part in bounds.parts:
        yield from counted(part)


def read_range(heads: Sequence[Head], bounds: Syntax, resolver: Resolver) -> list[t.Statement]:
    """Notes the range of each index, and gives what is assumed of the bounds: that there is a first member."""
    lower, upper = resolver.expression(bounds.parts[0]), resolver.extended(bounds.parts[1])
    names = resolver.names
    defined = {var: t.ONE for var in t.variables_of(lower, upper) if names.role(var.name) == "defined value"}
    if not all(t.is_integer(t.substitute(end, defined)) for end in (lower, upper) if end != t.INFINITY):
        raise ReadError(bounds.span, "the bounds of an index must be integers", "declare their names with `integer`")
    if any(var.name in names.indices for var in t.variables_of(lower, upper)):
        raise ReadError(bounds.span, "a bound holds another index", r"put it below the sum, as in `\sum_{j < i}`")
    for head in heads:
        if not is_letter(head.symbol.name):
            raise ReadError(head.span, "an index is one letter", _FORM)
        if names.ranges.setdefault(head.symbol.name, (lower, upper)) != (lower, upper):
            raise ReadError(head.span, f"`{head.symbol.name}` is given two ranges", "use another letter for one")
    return _not_empty(lower, upper)


def _not_empty(lower: t.Expr, upper: t.Expr) -> list[t.Statement]:
    is_plain = isinstance(lower, t.Num) and isinstance(upper, t.Num) and lower.value <= upper.value
    return [] if is_plain or upper == t.INFINITY else [t.Compare(upper, ">=", lower)]


def indices_of(symbol: Symbol, names: Names) -> tuple[str, ...]:
    """Those of which a definition with this name makes a family."""
    return tuple(dict.fromkeys(piece.text for piece in symbol.label if piece.text in names.indices))


def refuse_families(heads: Sequence[Head], names: Names, keyword: str) -> None:
    for head in heads:
        for symbol in (head.symbol, *head.parameters):
            if symbol.letters & names.indices and (
                symbol is not head.symbol or symbol.name not in names.defined_families
            ):
                cause = f"`{symbol.name}` stands for a whole family, which this `{keyword}` line cannot take"
                raise ReadError(head.span, cause, "use a name without the index, or make the index a parameter")


def refuse_pairs(statement: t.Node, free: Callable[[t.Node], Collection[t.Var]]) -> None:
    r"""`\sum_{i \ne j} x_i x_j` runs over pairs, unless `j` has a meaning outside it."""
    for node in t.walk(statement):
        if isinstance(node, t.Sum | t.Product) and isinstance(node.body, t.Cases):
            test, term = node.body.branches[0]
            other = test.right if isinstance(test, t.Compare) and test.left == node.var else None
            if isinstance(other, t.Var) and other.kind == "integer" and node.var.name < other.name:
                alike = {n: t.ZERO for n in t.walk(statement) if isinstance(n, t.Sum | t.Product) and n.var == node.var}
                if (
                    other in free(statement)
                    and other in free(term)
                    and other not in free(t.substitute(statement, alike))
                ):
                    remedy = f"write a sum over each of the two, or add `for all {other.name}`"
                    raise ReadError(node.span, f"this may run over `{other.name}` too", remedy)


def refuse_lone_premise(statement: t.Node, free: Callable[[t.Node], Collection[t.Var]], scope: Scope) -> None:
    r"""In `x_i = c \implies \sum_k x_k = nc` the premise is meant of all members, but would be read of one."""
    sides = statement.children if isinstance(statement, t.Implies | t.Iff) else ()
    for given, other in (sides, sides[::-1])[: 1 + isinstance(statement, t.Iff)] if sides else ():
        sums = (node for node in scope.parts_used(other) if isinstance(node, t.Sum | t.Product))
        summed = {node.stem for node in scope.parts_used(*sums) if isinstance(node, t.Indexed)}
        for part in t.conjuncts(given):  # type: ignore[arg-type]
            if isinstance(part, t.Compare) and (part.op == "=" or t.ZERO in part.children):
                members = [side for side in part.children if isinstance(side, t.Indexed) and side.stem in summed]
                own = [var for var in t.variables_of(*members) if var.name in scope.ranges]
                if own and not set(own) & set(free(other)):
                    name = own[0].name
                    remedy = f"write `(… for all {name})` for all, or `(exists {name}: …)` for some"
                    raise ReadError(part.span, "this may be said of all members, or of some member", remedy)


def index_lines(scope: Scope, show: Callable[..., str]) -> list[str]:
    grouped: dict[tuple[t.Expr, t.Expr], list[str]] = {}
    for name, bounds in scope.ranges.items():
        grouped.setdefault(bounds, []).append(name)
    return [rf"index {', '.join(names)} = {show(low)}, \dots, {show(high)}" for (low, high), names in grouped.items()]


def is_implied(assumption: t.Statement, scope: Scope) -> bool:
    """Whether the `index` lines say it already. An index is free in no other assumption."""
    is_range = any(var.name in scope.ranges for var in t.free_variables(assumption))
    return is_range or any(assumption in _not_empty(*bounds) for bounds in scope.ranges.values())


def solved_families(unknowns: Sequence[t.Var], heads: Sequence[Head], resolver: Resolver) -> tuple[t.Var, ...]:
    """An unknown with an index stands for its whole family, and so must its solved name."""
    found = []
    for var, head in zip(unknowns, heads, strict=True):
        own = indices_of(resolver.names.meanings[var.name].symbol, resolver.names)
        if own != indices_of(head.symbol, resolver.names):
            cause = f"`{var.name}` and `{head.symbol.name}` differ in their indices"
            raise ReadError(head.span, cause, "write it as in `solve q_i as q_i^*`")
        found.append(resolver.varied(var) if own else var)
    return tuple(found)


def as_solved(condition: t.Statement) -> t.Statement:
    """A choice for every index is written without its quantifier."""
    return condition.body if isinstance(condition, t.ForAll) and isinstance(condition.body, t.Optimal) else condition
