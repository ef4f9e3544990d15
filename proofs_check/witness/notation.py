"""A witness as text, and back again."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from numeric.kernel import Algebraic, Distribution
from numeric.kernel.witness import Interval, Witness
from proofs_check.records.errors import InputError
from proofs_check.witness.candidate import Candidate
from proofs_check.witness.families import common_values, with_equal_members
from proofs_check.witness.functions import Function, calls
from proofs_check.witness.opening import statements_of
from proofs_check.witness.quantifiers import polynomial
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.expand import expand_expression
from symbolic.latex.printer import latex
from symbolic.scope import Scope
from symbolic.tree import Expr, Problem, Var

PROBABILITIES = r"\Pr"
_EVERY_MEMBER = r" \text{ for every index}"
_X = Var("x")
_NUMBER = r"-?\d{1,2000}(?:\.\d{1,2000}|/0*[1-9]\d{0,2000})?"
_LONG_ZEROS = re.compile(r"(\d*[1-9])(0{16,})(?!\d)")
_RANGE = rf"\[({_NUMBER}), ({_NUMBER})\]"
_ROOT = re.compile(rf"\\text\{{the root of \}} (.+) \\text\{{ in \}} {_RANGE}")
_SOLUTION = re.compile(rf"\\text\{{the solution in \}} {_RANGE}")


def _range(lower: Fraction, upper: Fraction) -> str:
    places = next((n for n in range(1000) if all((end * 10**n).denominator == 1 for end in (lower, upper))), None)
    return "[{}, {}]".format(*(end if places is None else latex(t.Num(end, places=places)) for end in (lower, upper)))


def _as_power(number: re.Match[str]) -> str:
    power = f"10^{{{len(number[2])}}}"
    return power if number[1] == "1" else rf"({number[1]} \cdot {power})"


def _value_text(value: Any) -> str:
    if isinstance(value, Algebraic):
        return rf"\text{{the root of }} {latex(polynomial(value, _X))} \text{{ in }} {_range(value.lower, value.upper)}"
    if isinstance(value, Interval):
        return rf"\text{{the solution in }} {_range(*value)}"
    return latex(value) if isinstance(value, Expr) else _LONG_ZEROS.sub(_as_power, str(value))


def _head(name: str, parameters: tuple[Var, ...]) -> str:
    return latex(t.Call(name, parameters, (0,) * len(parameters), tuple(var.name for var in parameters)))


def written(candidate: Candidate, problem: Problem) -> dict[str, str]:
    """Each name with its value. A random variable has one for each outcome, in the order of the probabilities."""
    witness = candidate.witness
    texts = {_head(name, f.parameters): latex(f.body) for name, f in candidate.functions.items()}
    if witness.distribution:
        rows = {latex(var): column for var, column in witness.distribution.values.items()}
        for name, row in {**rows, PROBABILITIES: witness.distribution.probabilities}.items():
            texts[name] = f"({', '.join(map(_value_text, row))})"
    shared = candidate.common(problem).values()
    for var in t.variables_of(*witness.values):
        texts[latex(var)] = _value_text(witness.values[var]) + _EVERY_MEMBER * (var in shared)
    return texts


def _expression(text: str, variables: Iterable[Var]) -> Expr:
    from proofs_check.claims_file import read_expression  # Only a replay needs the grammar, which is slow to load.

    by_name = {var.name: var for var in variables if latex(var) in text}
    expr = expand_expression(read_expression(text, list(by_name)), Scope())
    if strangers := [var.name for var in t.variables_of(expr) if var.name not in by_name]:
        raise InputError(f"{text} holds {strangers[0]}, which has no value")
    return t.substitute(expr, {var: by_name[var.name] for var in t.free_variables(expr)})


def _value(text: str, variables: Iterable[Var] = ()) -> Any:
    if re.fullmatch(_NUMBER, text):
        return Fraction(text)
    if found := _SOLUTION.fullmatch(text):
        return Interval(*map(Fraction, found.groups()))
    if found := _ROOT.fullmatch(text):
        terms = rational.coefficients(_expression(found[1], [_X]), _X) or []
        whole = tuple(int(term.value) for term in terms if isinstance(term, t.Num) and t.is_integer(term))
        if len(whole) != len(terms):
            raise InputError(f"{found[1]} is not a polynomial with integer coefficients")
        return Algebraic(whole, Fraction(found[2]), Fraction(found[3]))
    return _expression(text, variables)


def _row(text: str) -> tuple[Any, ...]:
    if not (text.startswith("(") and text.endswith(")")):
        raise InputError(f"{text} is not a list of values in brackets")
    cells = [""]
    for piece in text[1:-1].split(", "):
        cells[-1] += piece
        if sum(map(cells[-1].count, "({[")) == sum(map(cells[-1].count, ")}]")):
            cells.append("")
        else:
            cells[-1] += ", "
    return tuple(map(_value, cells[:-1]))


def _named(name: str, nodes: list[t.Node]) -> Var:
    """The variable, or the member of a family, that is printed with this name."""
    for node in nodes:
        if isinstance(node, Var) and latex(node) == name:
            return node
    for node in nodes:
        if isinstance(node, t.Indexed):
            indices = [part for part in node.subscript if isinstance(part, Expr)]
            pattern = "".join(r"(-?\d+?)" if part in indices else re.escape(str(part)) for part in node.subscript)
            if found := re.search(rf"_\{{?{pattern}\}}?{re.escape(node.suffix)}$", name):
                numbers = dict(zip(indices, map(int, found.groups()), strict=True))
                if latex(member := node.member(numbers.__getitem__)) == name:
                    return member
    raise InputError(f"{name} does not occur in the claim")


def read(texts: Mapping[str, str], problem: Problem) -> Candidate:
    """The witness that these texts give for an opened problem. Raises `InputError` unless it is whole."""
    equal = any(text.endswith(_EVERY_MEMBER) for text in texts.values())
    common = common_values(problem) if equal else {}
    statements = tuple(with_equal_members(statement, common) for statement in statements_of(problem))
    rest = {name: text.removesuffix(_EVERY_MEMBER) for name, text in texts.items()}
    if {name for name in texts if rest[name] != texts[name]} != set(map(latex, common.values())):
        raise InputError("the witness must give one value for every index of each family, or of none")

    def taken(name: str) -> str:
        if name not in rest:
            raise InputError(f"the witness gives no value for {name}")
        return rest.pop(name)

    functions = {}
    for name, uses in calls(*statements).items():
        parameters = tuple(map(Var, uses[0].parameters))
        functions[name] = Function(parameters, _expression(taken(_head(name, parameters)), parameters))
    nodes = list(t.walk(*statements))
    chance = any(isinstance(node, Var | t.Indexed) and node.kind == "random" for node in nodes)
    probabilities = _row(taken(PROBABILITIES)) if chance else ()
    variables = {_named(name, nodes): text for name, text in rest.items()}
    for var in t.variables_of(*statements):
        taken(latex(var))
    columns = {var: _row(text) for var, text in variables.items() if var.kind == "random"}
    if any(len(column) != len(probabilities) for column in columns.values()):
        raise InputError("a random variable does not have one value for each probability")
    values = {var: _value(text, variables) for var, text in variables.items() if var not in columns}
    derived = {var for var, value in values.items() if isinstance(value, Expr)}
    if any(t.free_variables(values[var]) & {*derived, *columns} for var in derived):
        raise InputError("a value of the witness is written in terms of one that is not a number")
    return Candidate(Witness(values, Distribution(probabilities, columns) if chance else None), functions, equal)
