"""Induction on an integer that the facts bound below by a number."""

from __future__ import annotations

from proofs_check.provers.base import NORMAL, QUICK, Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.setting import INFINITIES, RangeFacts, at, literal_integer, moves
from symbolic import tree
from symbolic.algebra import rational
from symbolic.domain import unguarded
from symbolic.tree import Apply, Compare, Expr, Node, Pow, Product, Statement, Sum, Var, compare

MAX_START = 40
MAX_STRIDE = 4
# A step may fail for the first few values, which are then taken as base cases.
MAX_BASE_CASES = 3


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(goal.target, Compare):
        return None
    setting = RangeFacts(goal.facts, ladder, effort=NORMAL)
    for var in tree.variables_of(goal.target):
        if var.kind != "integer" or not _recurs(goal.target, var) or (start := _start(var, setting)) is None:
            continue
        # A sum over the family n_i changes with n_1, and would not be stepped along with it.
        families = (node.stem for node in tree.walk(goal.target, *goal.facts) if isinstance(node, tree.Indexed))
        if any(var.name.startswith(f"{stem}_") for stem in families):
            continue
        bases = []
        for first in range(start, start + MAX_BASE_CASES):
            if not (base := _case(goal, var, first, ladder)):
                break
            bases.append(base)
            if step := _step(goal, var, first, ladder):
                return proof(
                    "induction", step, *bases, setting.proof(""), about=(var, tree.as_expr(start), tree.as_expr(first))
                )
    return None


def _recurs(target: Statement, var: Var) -> bool:
    for node in tree.walk(target):
        match node:
            case Pow(_, exponent) if moves(exponent, var):
                return True
            case Sum() | Product() | Apply("factorial" | "binom" | "Gamma") if moves(node, var):
                return True
    return False


def _start(var: Var, setting: RangeFacts) -> int | None:
    if not setting.shows(compare(var, ">=", -1), QUICK):
        return None
    start = -1
    while start < MAX_START and setting.shows(compare(var, ">", start), QUICK):
        start += 1
    return start


def _case(goal: Goal, var: Var, value: int, ladder: Ladder) -> Proof | None:
    facts = [at(fact, var, value) for fact in goal.facts]
    return ladder.prove(facts, at(goal.target, var, value), NORMAL) or ladder.prove(facts, tree.FALSE)


def _step(goal: Goal, var: Var, first: int, ladder: Ladder) -> Proof | None:
    """The hypothesis is that the facts at n imply the target at n, so those facts must follow from them at n + 1."""
    later = RangeFacts(tuple(at(fact, var, var + 1) for fact in goal.facts), ladder).given(compare(var, ">=", first))
    if not all(later.shows(fact) for fact in goal.facts if moves(fact, var)):
        return None
    setting = later.given(*goal.facts)
    target = tree.substitute(
        at(goal.target, var, var + 1),
        {at(node, var, var + 1): new for node in _outside_binders(goal.target) if (new := _next(node, var, setting))},
    )
    found = ladder.prove((*setting.facts, goal.target), target, NORMAL)
    if not found and (widening := _widening(goal.target, target)):
        found = ladder.prove(setting.facts, widening, NORMAL)
    return found and proof("", found, later.proof(""))


def _widening(now: Statement, then: Statement) -> Statement | None:
    """That the gap between an inequality's sides does not shrink. A sum drops out of this."""
    if not (isinstance(now, Compare) and isinstance(then, Compare)) or now.op in ("=", "!="):
        return None
    growth = rational.normal(unguarded(then.left - then.right - now.left + now.right))
    return compare(growth, ">=" if ">" in now.op else "<=")


def _outside_binders(node: Node) -> list[Node]:
    inner = () if tree.bound_variables(node) or isinstance(node, tree.Cases) else node.children
    return [node, *(part for child in inner for part in _outside_binders(child))]


def _stride(expr: Expr, var: Var) -> int | None:
    step = None if expr in INFINITIES else literal_integer(at(expr, var, var + 1) - expr)
    return step if step is not None and 0 <= step <= MAX_STRIDE else None


def _next(node: Node, var: Var, setting: RangeFacts) -> Expr | None:
    """The node at n + 1, in terms of the node at n."""
    match node:
        case Pow(base, exponent) if not moves(base, var) and (stride := _stride(exponent, var)):
            return node * base**stride
        case Sum(index, body, lower, upper) | Product(index, body, lower, upper):
            if index == var or moves(body, var) or lower in INFINITIES or not tree.is_integer(upper):
                return None
            low, high = _stride(lower, var), _stride(upper, var)
            if low is None or not high or low > high or not setting.shows(compare(upper, ">=", lower - 1)):
                return None
            gained = [at(body, index, rational.normal(upper + 1 + step)) for step in range(high)]
            if isinstance(node, Product):
                return None if low else tree.Mul((node, *gained))
            return tree.Add((node, *gained, *(-at(body, index, rational.normal(lower + step)) for step in range(low))))
    return None
