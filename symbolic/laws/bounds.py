"""What tests that are linear in one continuous variable say of it: its bounds, and whether they hold throughout."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.domain import unguarded
from symbolic.laws import families
from symbolic.laws.families import is_discrete
from symbolic.laws.pieces import Tests, moves, shown
from symbolic.laws.regions import INFINITIES, Region, test
from symbolic.scope import Law
from symbolic.tree import Compare, Expr, Statement, Var, compare

Line = tuple[Expr, Expr, t.Op]
_MAX_DERIVATIVES = 2


def as_line(each: Statement, x: Var) -> Line | None:
    """(a, b, op) for the test a + b x op 0."""
    parts = rational.coefficients(each.left, x) if isinstance(each, Compare) else None
    return (parts[0], parts[1], each.op) if isinstance(each, Compare) and parts and len(parts) == 2 else None


def intervals(lines: list[Line], law: Law, region: Region) -> Iterator[tuple[Tests, Expr, Expr]]:
    """Disjoint cases, each with the interval to which the tests then confine a continuous variable."""
    signs = [[known] if (known := region.sign(slope)) else [1, -1, 0] for _, slope, _ in lines]
    for chosen in product(*signs):
        tests: list[Statement] = []
        sides: dict[int, list[Expr]] = {1: [families.ends(law)[0]], -1: [families.ends(law)[1]]}
        for (height, slope, op), sign in zip(lines, chosen, strict=True):
            tests.append(test(sign * slope, ">") if sign else test(slope, "="))
            if not sign or op == "=":
                tests.append(t.FALSE if sign else test(height, op))
            elif op != "!=":
                sides[sign].append(rational.normal(-height / slope))
        lowers, uppers = (
            [end for end in dict.fromkeys(side) if end not in INFINITIES] or side for side in sides.values()
        )
        for lower, upper in product(lowers, uppers):
            wanted = [*tests, *_beats(lower, lowers, ">"), *_beats(upper, uppers, "<"), test(lower, "<", upper)]
            if (case := _still_open(wanted, region)) is not None:
                yield case, lower, upper


def _beats(end: Expr, ends: list[Expr], op: t.Op) -> list[Statement]:
    """A tie goes to the earlier one."""
    weak: t.Op = ">=" if op == ">" else "<="
    return [test(end, op if n < ends.index(end) else weak, other) for n, other in enumerate(ends) if other != end]


def _still_open(tests: list[Statement], region: Region) -> Tests | None:
    """Those that do not follow from the earlier ones; or None if they cannot all hold."""
    kept = []
    for each in tests:
        if region.shows(t.negate(each)):
            return None
        if not region.shows(each):
            kept.append(each)
            region = region.given([each])
    return tuple(kept)


def is_seldom_zero(expr: Expr, continuous: Sequence[Var], region: Region, depth: int = _MAX_DERIVATIVES) -> bool:
    """Whether it is shown to be 0 with probability 0, as it is if a coefficient is, or a derivative is.

    That it moves with a continuous variable is not enough: aX may be 0 throughout, and √(X²) - X on a half-line.
    """

    def is_seldom(part: Expr) -> bool:
        if region.shows(compare(part, "!=")):
            return True
        for x in (x for x in continuous if moves(part, [x])):
            if (weights := rational.coefficients(part, x)) is not None:
                return any(is_seldom_zero(weight, continuous, region, depth) for weight in weights)
            if depth and is_seldom_zero(unguarded(derivative(part, x)), continuous, region, depth - 1):
                return True
        return False

    constant, parts = rational.factors(expr)
    return bool(constant) and all(is_seldom(part) for part, power in parts if power > 0)


def over_support(statement: Compare, x: Var, law: Law) -> list[Statement] | None:
    """A polynomial vanishes on an interval if its coefficients do. A line keeps a sign if it has it at the ends."""
    found = test(statement.left, statement.op, statement.right)
    if not isinstance(found, Compare):
        return [found]
    parts = rational.coefficients(found.left, x)
    if parts is None or is_discrete(law) or found.op == "!=":
        return None
    if found.op == "=":
        return [shown(test(part.numerator if isinstance(part, t.Div) else part, "=")) for part in parts]
    if len(parts) == 1:
        return [shown(found)]
    if len(parts) > 2 or not families.fills_its_support(law):
        return None
    lower, upper = families.ends(law)
    if lower in INFINITIES and upper in INFINITIES:
        return [compare(parts[1], "="), compare(parts[0], found.op)]
    pairs = ((lower, -1), (upper, 1))
    heights = [side * parts[1] if end in INFINITIES else parts[0] + parts[1] * end for end, side in pairs]
    strictly = [test(heights[0] + heights[1], ">")] if found.op == ">" else []
    return [shown(each) for each in (*(test(height, ">=") for height in heights), *strictly)]
