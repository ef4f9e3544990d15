"""Replaces sums, products, integrals and limits by their values, guarded by the conditions under which they exist."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.branching import by_cases
from proofs_check.provers.calculus.integrals.definite import integral
from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.limits.two_sided import SidesDiffer, limit
from proofs_check.provers.calculus.pieces import Range, has_fitting_variable
from proofs_check.provers.calculus.setting import INFINITIES, Allowance, NoMethod, RangeFacts, at, moves
from proofs_check.provers.calculus.sums.products import product
from proofs_check.provers.calculus.sums.summation import summation
from proofs_check.provers.calculus.terms import degree
from proofs_check.provers.calculus.unknown_functions import values_used
from symbolic import tree
from symbolic.domain import unguarded
from symbolic.tree import FALSE, ZERO, Compare, Expr, Integral, Limit, N, Node, Product, Statement, Sum, Var, compare

Ranged = Sum | Product | Integral
_METHODS: dict[type, Callable[[Var, Expr, Expr, Expr, RangeFacts], Expr]] = {
    Sum: summation,
    Product: product,
    Integral: integral,
}


def close(statement: Statement, facts: Iterable[Statement], ladder: Ladder) -> tuple[Statement, Proof]:
    """A statement that means the same wherever the facts hold."""
    setting = RangeFacts(tuple(facts), ladder)
    return closed(statement, setting), setting.proof("")


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    """For goals whose sums and integrals came up, or became tractable, in the course of a proof."""
    plain = tuple(fact for fact in goal.facts if not has_operator(fact))
    setting = RangeFacts(plain, ladder, effort=min(ladder.effort, NORMAL))
    *facts, target = (closed(statement, setting, exact_only=True) for statement in (*goal.facts, goal.target))
    if (*facts, target) == (*goal.facts, goal.target):
        return None
    rest = ladder.prove(facts, target, ladder.effort)
    return rest and proof("", setting.proof(""), rest)


def has_operator(node: Node) -> bool:
    return any(isinstance(part, Ranged | Limit) for part in tree.walk(node))


def closed(node: N, setting: RangeFacts, exact_only: bool = False) -> N:
    """With `exact_only`, what has a known value in only some cases is left as it is."""
    return _closed(node, setting, exact_only) if has_operator(node) else node  # type: ignore[return-value]


def _closed(node: Node, setting: RangeFacts, exact_only: bool) -> Node:
    if isinstance(node, Compare):
        setting = setting.given(*values_used(node))
    match node:
        case tree.Implies(premise, conclusion):
            premise = closed(premise, setting, exact_only)
            return tree.Implies(premise, closed(conclusion, setting.given(premise), exact_only))
        case tree.Cases(branches):
            done = []
            for test, value in branches:
                test = closed(test, setting, exact_only)
                done.append((test, closed(value, setting.given(test), exact_only)))
                setting = setting.given(tree.negate(test))
            return tree.Cases(tuple(done))
        case tree.ForAll(domain=domain) | tree.Exists(domain=domain) | tree.Shape(domain=domain):
            inner = setting.forgetting(*tree.bound_variables(node))
            domain = closed(domain, inner, exact_only=True)
            if isinstance(node, tree.Shape):
                return replace(node, domain=domain, expr=closed(node.expr, inner.given(domain), exact_only=True))
            return replace(node, domain=domain, body=closed(node.body, inner.given(domain), exact_only=True))
        case tree.Moment():
            return node
        case tree.Implied() | tree.Solution() | tree.Extremum():
            setting = setting.forgetting(*node.variables)
        case Compare(left, op, Limit() as right) if not isinstance(left, Limit):
            mirrored = _compared_limit(Compare(right, tree.MIRRORED[op], left), setting, exact_only)
            return Compare(mirrored.right, op, mirrored.left)
        case Compare(Limit(), _, _):
            return _compared_limit(node, setting, exact_only)
        case Limit():
            return _limit(node, setting, exact_only, _finite_only)
        case Sum() | Product() | Integral() if not has_fitting_variable(node) or _is_of_unknown_terms(node):
            return node
        case Sum() | Product() | Integral():
            return _ranged(node, setting)
    return node.map(lambda child: closed(child, setting, exact_only or isinstance(node, tree.Defined)))


def _is_of_unknown_terms(node: Ranged) -> bool:
    """Whether each term holds members of its own, so that none cancels against the next."""
    members = [part for part in tree.walk(node.body) if isinstance(part, tree.Indexed) and moves(part, node.var)]
    return bool(members) and all(isinstance(index, Var | tree.Num) for part in members for index in part.children)


def _with_own_variable(node: Ranged | Limit, setting: RangeFacts) -> Ranged | Limit:
    """The node with a variable that neither the facts nor its own bounds speak of."""
    taken = tree.variables_of(node, *setting.facts)
    if node.var.name not in {var.name for var in taken}:
        return node
    var = setting.fresh(node.var, node)
    return replace(node, var=var, body=at(node.body, node.var, var))


def _ranged(written: Ranged, setting: RangeFacts) -> Expr:
    node = _with_own_variable(written, setting)
    assert not isinstance(node, Limit)
    lower, upper = (closed(end, setting, exact_only=True) for end in (node.lower, node.upper))
    body = node.body
    if has_operator(body):
        body = closed(body, setting.given(*_range_facts(node, lower, upper, setting)), exact_only=True)

    def evaluate(case: RangeFacts) -> Expr:
        case.require_defined(lower, upper)
        return _METHODS[type(node)](node.var, body, unguarded(lower), unguarded(upper), case)

    attempt = replace(setting, used=[], allowance=Allowance())
    outcome = by_cases(evaluate, attempt)
    if outcome.exact:
        setting.used.extend(attempt.used)
        return outcome.guarded()
    changed = type(node)(node.var, body, lower, upper)
    return written if changed == node else changed


def _range_facts(node: Ranged, lower: Expr, upper: Expr, setting: RangeFacts) -> list[Statement]:
    """What is known of the variable wherever the body matters."""
    if any(isinstance(part, tree.Guarded) for part in tree.walk(lower, upper)):
        return []
    for low, high in ((lower, upper), (upper, lower)):
        if not isinstance(node, Integral) or low == -tree.INFINITY or high == tree.INFINITY:
            break
        if INFINITIES.keys().isdisjoint((low, high)) and setting.shows(compare(low, "<=", high)):
            break
    else:
        return []
    return [*Range(node.var, low, high, setting).contains(node.var)]


def _finite_only(value: Expr) -> Expr:
    if value in INFINITIES:
        raise NoMethod
    return value


def _along_integers(node: Limit) -> Limit:
    """A sum with n terms exists only at whole n, declared an integer or not. One with floor(x) terms exists between."""
    var = tree.fresh(Var(node.var.name, "integer"), node)
    counts = (bound for bound in _bounds(node.body, node.var) if _counts(bound, node.var, var))
    if node.point not in INFINITIES or next(counts, None) is None:
        return node
    return replace(node, var=var, body=at(node.body, node.var, var))


def _bounds(node: Node, var: Var) -> Iterator[Expr]:
    """The upper bounds of the sums and products that are evaluated wherever the node is."""
    if isinstance(node, Sum | Product):
        yield node.upper
    if moves(node, var) and not isinstance(node, tree.Cases) and var not in tree.bound_variables(node):
        for child in node.children:
            yield from _bounds(child, var)


def _counts(bound: Expr, var: Var, whole: Var) -> bool:
    """Whether it is a polynomial in `var` that is an integer wherever `var` is."""
    return bool(degree(bound, var)) and tree.is_integer(at(bound, var, whole))


def _limit(written: Limit, setting: RangeFacts, exact_only: bool, read: Callable[[Expr], Expr]) -> Expr:
    node = _with_own_variable(_along_integers(written), setting)
    assert isinstance(node, Limit)
    setting = setting.given(*(fact for fact in values_used(node.body) if not moves(fact, node.var)))
    point = closed(node.point, setting, exact_only=True)

    def evaluate(case: RangeFacts) -> Expr:
        def body_near(approach: Approach) -> Expr:
            return closed(node.body, replace(case, allowance=None).given(approach.nearby()), exact_only=True)

        case.require_defined(point)
        try:
            return read(limit(replace(node, point=unguarded(point)), body_near, case))
        except SidesDiffer:
            # An author who has assumed 0 < x < 1 and lets x tend to 1 may well mean one side only.
            if any(moves(fact, written.var) for fact in setting.facts):
                raise NoMethod from None
            raise

    attempt = replace(setting, used=[], allowance=Allowance())
    outcome = by_cases(evaluate, attempt, exact_only)
    if not outcome.exact and (exact_only or outcome.condition == FALSE):
        return written
    setting.used.extend(attempt.used)
    return outcome.guarded()


def _compared_limit(comparison: Compare, setting: RangeFacts, exact_only: bool) -> Compare:
    """An infinite limit is replaced by a number that compares with the other side as it does."""
    left, right = comparison.left, closed(comparison.right, setting, exact_only)
    assert isinstance(left, Limit)
    if right in INFINITIES:
        # To say that it is infinite is to say that an unknown function is not smooth there.
        if any(isinstance(part, tree.Call) for part in tree.walk(left)):
            return comparison
        sign = _limit(left, setting, exact_only, lambda value: tree.as_expr(INFINITIES.get(value, 0)))
        return comparison if sign == left else Compare(sign, comparison.op, tree.as_expr(INFINITIES[right]))
    if isinstance(right, Limit):
        signs = [
            _limit(side, setting, True, lambda value: tree.as_expr(INFINITIES.get(value, 0))) for side in (left, right)
        ]
        if all(isinstance(sign, tree.Num) for sign in signs) and signs != [ZERO, ZERO]:
            return Compare(signs[0], comparison.op, signs[1])
        return Compare(closed(left, setting, exact_only), comparison.op, right)
    beyond = _limit(
        left, setting, exact_only, lambda value: right + INFINITIES[value] if value in INFINITIES else value
    )
    return Compare(beyond, comparison.op, right)
