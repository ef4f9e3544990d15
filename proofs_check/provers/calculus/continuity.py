"""Continuity. The elementary functions, max, min and |x| are continuous on any interval on which they are defined."""

from __future__ import annotations

from proofs_check.provers.calculus.setting import INFINITIES, RangeFacts, moves
from symbolic import tree
from symbolic.tree import Expr, Node, Var, compare


def continuous(expr: Expr, var: Var, setting: RangeFacts) -> bool:
    """Whether it is shown defined and continuous in `var` on the setting's range, which must be an interval."""
    return has_no_jumps(expr, var, setting) and is_defined(expr, setting)


def is_defined(expr: Expr, setting: RangeFacts) -> bool:
    return setting.shows(tree.Compare(expr, "=", expr))


def has_no_jumps(node: Node, var: Var, setting: RangeFacts) -> bool:
    """Whether it is continuous on every interval of the setting's range on which it is defined."""
    match node:
        case _ if not moves(node, var):
            return True
        case tree.Apply("floor" | "ceil") | tree.Indexed() | tree.Limit() | tree.Moment():
            return False
        case tree.Implied() | tree.Solution() | tree.Extremum():
            return False
        case tree.Apply("binom", (_, below)) if moves(below, var):
            return False
        case tree.Guarded(value):
            return has_no_jumps(value, var, setting)
        case tree.Cases():
            return _pieces_meet(node, var, setting)
        case tree.Sum(_, body, lower, upper) | tree.Product(_, body, lower, upper):
            fixed = not any(end in INFINITIES or moves(end, var) for end in (lower, upper))
            return fixed and not _has_cases(body) and has_no_jumps(body, var, setting)
        case tree.Integral():
            return _integral_is_continuous(node, var, setting)
    return all(has_no_jumps(child, var, setting) for child in node.children)


def _has_cases(node: Node) -> bool:
    return any(isinstance(part, tree.Cases) for part in tree.walk(node))


def _integral_is_continuous(integral: tree.Integral, var: Var, setting: RangeFacts) -> bool:
    ends = (integral.lower, integral.upper)
    if not all(has_no_jumps(end, var, setting) for end in ends):
        return False
    if integral.var == var or not moves(integral.body, var):
        return True
    # Otherwise the integrand must be continuous in both variables, on a compact range.
    dummy = setting.fresh(integral.var, integral)
    body = tree.substitute(integral.body, {integral.var: dummy})
    if _has_cases(body) or any(end in INFINITIES for end in ends):
        return False
    if any(isinstance(part, tree.Integral) for part in tree.walk(body)) or not has_no_jumps(body, var, setting):
        return False
    ranges = (setting.within(dummy, compare(a, "<=", dummy), compare(dummy, "<=", b)) for a, b in (ends, ends[::-1]))
    return all(continuous(body, dummy, inside.given(*inside.local)) for inside in ranges)


def _pieces_meet(cases: tree.Cases, var: Var, setting: RangeFacts) -> bool:
    """Two continuous pieces that agree where the test between them is tight."""
    (test, value), *rest = cases.branches
    if not rest:
        return has_no_jumps(value, var, setting)
    other = tree.Cases(tuple(rest)) if rest[0][0] != tree.TRUE else rest[0][1]
    if not moves(test, var):
        return has_no_jumps(value, var, setting) and has_no_jumps(other, var, setting)
    if not isinstance(test, tree.Compare) or not has_no_jumps(test, var, setting):
        return False
    # A last piece with a test of its own, such as x > 0 after x <= 0, is taken up to the edge.
    other = rest[0][1] if len(rest) == 1 else other
    edge = setting.given(*setting.local, tree.Compare(test.left, "=", test.right))
    return all(has_no_jumps(piece, var, setting) for piece in (value, other)) and edge.shows(compare(value, "=", other))
