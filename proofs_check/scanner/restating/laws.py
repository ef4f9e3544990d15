"""What the paper has said of its random variables: their laws, and which are independent."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms, chance, standard
from proofs_check.scanner.algebra.atoms import ARGUMENT, COVARIANCE, EXPECTATION, VARIANCE
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.kernels import kernel
from proofs_check.scanner.algebra.terms import terms
from proofs_check.scanner.reading.customs import Customs, StatedLaw
from proofs_check.scanner.reading.independence import MEMBERS
from proofs_check.scanner.reading.links import Reading
from proofs_check.scanner.restating.parts import defined, parts, plain_name, replaced
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Call, Expr, Var

_OF_VARIABLE = re.compile(r"([fpFM])_\{(?:\\mathrm\{)?([A-Z])\}+")
_STRICT = {"<": r"\le", r"\ge": ">"}


def _function_of(node: Any) -> tuple[str, str]:
    """`F` and `X`, for F_X(x)."""
    is_plain = isinstance(node, Call) and node.parameters == (ARGUMENT,) and not any(node.orders)
    found = _OF_VARIABLE.fullmatch(node.name.lstrip(atoms.RANDOM)) if is_plain else None
    return (found[1], found[2]) if found else ("", "")


def _lone_event(node: Any) -> Call | None:
    is_lone = atoms.name_of(node).endswith(atoms.CHANCE) and len(node.children) == 1
    return node.args[0] if is_lone and chance.sign_of(node.args[0]) in chance.RELATIONS else None


def distribution_functions(reading: Reading, customs: Customs) -> Reading:
    """F_X(x) is P(X <= x). If the paper speaks of continuous variables only, so is P(X < x)."""
    own = parts(reading)
    chances = [part for part in own if _lone_event(part)]
    if not chances:
        return reading
    variables = {plain_name(part): part for part in own if isinstance(part, Var)}
    values = {}
    for call, (function, letter) in zip(own, map(_function_of, own), strict=True):
        if function == "F" and letter in variables:
            values[call] = replace(chances[0], args=(chance.event(chance.AT_MOST, variables[letter], call.args[0]),))
    if not values:
        return reading
    if customs.is_continuous and not any(law.family in standard.DISCRETE for law in customs.laws):
        strict = {e: replace(e, name=atoms.EVENT + _STRICT[s]) for e in own if (s := chance.sign_of(e)) in _STRICT}
        reading = replaced(reading, strict, r"\text{no single value has a positive probability}")
    return defined(reading, values, rf"{shown(Var(next(iter(values)).name))} \text{{ is a distribution function}}")


def stated(reading: Reading, customs: Customs) -> Reading:
    """The density, distribution function and moments of a variable whose law is stated in the link's own symbols."""
    for law in customs.laws:
        own = parts(reading)
        if not all(quantity in own for parameter in law.parameters for quantity in atoms.quantities(parameter)):
            continue
        if any(_is_beyond(part, law) for part in own):
            continue
        said = f"{shown(law.variable)} \\sim {law.written}"
        densities = {part: found for part in own if (found := _as_density(part, law))}
        moments = {part: found for part in own if part not in densities and (found := _under_law(part, law))}
        hidden = {part: standard.meaning(part, value) for part, value in moments.items()}
        reading = replaced(reading, densities | hidden, said)
    return reading


def _is_beyond(node: Any, law: StatedLaw) -> bool:
    """Whether it speaks of a number outside the support, where the law's formula fails."""
    event = _lone_event(node)
    if _function_of(node)[1] != plain_name(law.variable) and not (event and event.args[0] == law.variable):
        return False
    value, (lower, upper) = (event or node).args[-1], standard.support(law.family, law.parameters)
    gaps = (rational.normal(b - a) for a, b in ((lower, value), (value, upper)) if t.INFINITY not in t.walk(a, b))
    return any(isinstance(gap, t.Num) and gap.value < 0 for gap in gaps)


def _density(law: StatedLaw, x: Expr) -> Expr:
    return standard.marked(Call("f", (x,), (0,), (ARGUMENT,)), law.family, law.parameters)


def _as_density(node: Any, law: StatedLaw) -> Expr | None:
    if _function_of(node) in ((function, plain_name(law.variable)) for function in "fp"):
        return standard.marked(node, law.family, law.parameters)
    return None


def _under_law(node: Any, law: StatedLaw) -> Expr | None:
    variable, is_discrete = law.variable, law.family in standard.DISCRETE
    x = t.fresh(Var("x"), node, *law.parameters)
    lower, upper = standard.support(law.family, law.parameters)

    def total(body: Expr, upper: Expr = upper) -> Expr:
        weighted = t.Mul((t.substitute(body, {variable: x}), _density(law, x)))
        return t.Sum(x, weighted, lower, upper) if is_discrete else t.Integral(x, weighted, lower, upper)

    function, letter = _function_of(node)
    if function == "M" and letter == plain_name(variable):
        return total(t.apply("exp", node.args[0] * variable))
    if function == "F" and letter == plain_name(variable):
        return total(t.ONE, node.args[0])
    if (event := _lone_event(node)) and is_discrete and chance.sign_of(event) == "=" and event.args[0] == variable:
        return _density(law, event.args[1])
    if not (atoms.is_operator(node) and node.name in (EXPECTATION, VARIANCE) and len(node.args) == 1):
        return None
    body = node.args[0]
    random = {part for part in atoms.quantities(body) if atoms.RANDOM in atoms.name_of(part) or part == variable}
    if random != {variable} or any(map(atoms.is_operator, t.walk(body))):
        return None
    return total(body) if node.name == EXPECTATION else total(body**2) - total(body) ** 2


def conjugate(reading: Reading) -> Reading:
    """A density equals a named one if it is proportional to it."""
    left, right = reading.left, reading.right
    if not (isinstance(left, Call) and isinstance(right, Call) and standard.kind_of(right) in standard.LAWS):
        return reading
    x = right.args[0]
    if not (isinstance(x, Var) and left.args[0] == x and left.name.endswith(f"{atoms.CHANCE}{atoms.GIVEN}1")):
        return reading
    said = rf"\text{{both sides are densities in }} {shown(x)} \text{{ on the same range}}"
    return replace(reading, left=kernel(left, [x]), right=kernel(right, [x]), assumed=(said,))


def independent(reading: Reading, customs: Customs) -> Reading:
    """Variances add up, means of products split, and covariances vanish."""
    for names in customs.independent:
        moments = (
            part
            for part in parts(reading)
            if atoms.is_operator(part) and part.name in (EXPECTATION, VARIANCE, COVARIANCE)
        )
        values = {part: found for part in moments if (found := _split(part, names)) is not None}
        listed = ", ".join(dict.fromkeys(shown(q) for part in values for q in atoms.ordered(_random(part, names))))
        reading = defined(reading, values, rf"{listed} \text{{ independent}}")
    return reading


def _random(expr: Expr, names: frozenset[str]) -> frozenset[Expr]:
    return frozenset(q for q in atoms.quantities(expr) if _letter(q) in names)


def _letter(variable: Expr) -> str:
    return atoms.stem_of(atoms.name_of(variable))


def _is_member(variable: Expr, names: frozenset[str]) -> bool:
    """Whether it is a numbered one of an independent family, and no order statistic or the like."""
    is_plain = plain_name(variable) == f"{_letter(variable)}_{{{atoms.SLOT}}}"
    return is_plain and _letter(variable) + MEMBERS in names and all(isinstance(i, t.Num) for i in variable.children)


def _are_apart(pieces: list[Expr], names: frozenset[str]) -> bool:
    """Whether no variable can stand in two of them. X_i and X_j may be one."""
    groups = [_random(piece, names) for piece in pieces]
    members = [member for group in groups for member in group]
    alike = ((a, b) for at, a in enumerate(members) for b in members[:at] if _letter(a) == _letter(b))
    is_distinct = all(a != b and _is_member(a, names) and _is_member(b, names) for a, b in alike)
    return len(pieces) > 1 and is_distinct and all(groups)


def _split(moment: Call, names: frozenset[str]) -> Expr | None:
    operands = atoms.in_role(moment, atoms.OPERAND)
    others = (q for q in atoms.quantities(moment) - _random(moment, names) if not atoms.in_role(q, ARGUMENT))
    if any(atoms.RANDOM in atoms.name_of(q) or atoms.is_opaque(q) for q in others) or atoms.MATRIX in repr(moment):
        return None
    if moment.name == COVARIANCE:
        return t.ZERO if _are_apart(operands, names) else None
    if moment.name == EXPECTATION:
        pieces = list(operands[0].factors) if isinstance(operands[0], t.Mul) else []
        return t.Mul(tuple(replace(moment, args=(p,)) for p in pieces)) if _are_apart(pieces, names) else None
    found = [(c, t.multiply(*rest)) for c, rest in terms(operands[0], lambda e: bool(_random(e, names))) if rest]
    if len(found) == 1 and isinstance(total := found[0][1], t.Sum):
        is_own = all(m.children == (total.var,) and _letter(m) + MEMBERS in names for m in _random(total.body, names))
        return found[0][0] ** 2 * replace(total, body=replace(moment, args=(total.body,))) if is_own else None
    if not _are_apart([piece for _, piece in found], names):
        return None
    return t.add(*(c**2 * replace(moment, args=(piece,)) for c, piece in found))
