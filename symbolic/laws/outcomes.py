"""A statement with a random side holds almost surely. Under one joint law it becomes one about the support."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import Condition, side_conditions, unguarded
from symbolic.laws import families
from symbolic.laws.bounds import is_seldom_zero
from symbolic.laws.families import Laws, laws_with
from symbolic.laws.pieces import by_regions, guarded, moves, pieces, where
from symbolic.laws.regions import INFINITIES, Region
from symbolic.tree import Compare, Expr, Node, Statement, Var, compare


def on_the_support(target: Statement, laws: Laws, region: Region) -> Statement:
    """If this holds for all values of the variables, the target holds with probability 1."""
    for x, law in laws.items():
        if (listed := families.outcomes(law)) and not any(moves(part, laws) for part in law.parameters):
            cases = []
            for value, chance in listed:
                case = on_the_support(
                    _plainer(t.substitute(target, {x: value}), region), laws_with(laws, x, value), region
                )
                possible = compare(by_regions(chance, region), ">")
                cases.append(case if region.shows(possible) else t.Implies(possible, case))
            return t.And(tuple(cases)) if cases[1:] else cases[0]
    inside = [fact for x, law in laws.items() for fact in _possible(x, law)]
    inside += _off_null_sets(target, laws, region)
    premise = t.all_of(fact for fact in inside if not region.shows(fact))
    return target if premise == t.TRUE else t.Implies(premise, target)


def _possible(x: Var, law: families.Law) -> list[Statement]:
    if listed := families.outcomes(law):
        return [*families.support(law, x), t.any_of(t.And((compare(x, "=", v), compare(p, ">"))) for v, p in listed)]
    inside = families.support(law, x)
    if law.family == "Binomial":
        n, p = law.parameters
        inside += [t.Or((compare(p, ">"), compare(x, "="))), t.Or((compare(p, "<", 1), compare(x, "=", n)))]
    return [*inside, compare(families.density(law, x), ">")] if law.family == "defined" else inside


def _plainer(node: t.N, region: Region) -> t.N:
    """With the cases that a value has settled taken out."""
    if isinstance(node, Expr):
        has_cases = any(isinstance(part, t.Cases) for part in t.walk(node))
        return by_regions(node, region) if has_cases else node  # type: ignore[return-value]
    return node if t.bound_variables(node) else node.map(lambda child: _plainer(child, region))


def _off_null_sets(target: Statement, laws: Laws, region: Region) -> Iterator[Statement]:
    """What is almost surely not 0, such as a polynomial that is not constant in a continuous variable.

    Where the target has a premise that only such a set meets, that is left to show.
    """
    conclusion = target
    while isinstance(conclusion, t.Implies):
        if any(isinstance(node, Compare) and node.op == "=" for node in _tests(conclusion.premise)):
            return
        conclusion = conclusion.conclusion
    continuous = [x for x, law in laws.items() if not families.is_discrete(law)]
    asked = [*_tests(conclusion), *(node for c in side_conditions(target) for node in _tests(c.statement))]
    for each in asked:
        if each.op in ("<", ">", "!=") and moves(each, laws) and not side_conditions(each):
            for factor, _ in rational.factors(each.left - each.right)[1]:
                if moves(factor, continuous) and is_seldom_zero(factor, continuous, region):
                    yield compare(factor, "!=")


def _tests(node: Node) -> Iterator[Compare]:
    """The comparisons that hold no bound variable."""
    nodes = list(t.walk(node))
    bound = {var for part in nodes for var in t.bound_variables(part)}
    for part in nodes:
        if isinstance(part, Compare) and not moves(part, bound) and not {part.left, part.right} & set(INFINITIES):
            yield part


def away_from_ties(target: Statement, laws: Laws) -> list[Statement]:
    """If the target is false at a point that meets these, it is false nearby, and so with positive probability."""
    continuous = [x for x, law in laws.items() if not families.is_discrete(law)]
    conclusion = target
    while isinstance(conclusion, t.Implies):
        conclusion = conclusion.conclusion
    # Where one of these is false, its sides differ.
    closed = [part for part in t.conjuncts(conclusion) if getattr(part, "op", "") in ("=", "<=", ">=")]
    found: list[Statement] = []
    nodes = [node for node in t.walk(target) if moves(node, continuous)]
    if any(isinstance(node, t.Exists | t.Limit | t.Approx | t.IsInteger) for node in nodes):
        return [t.FALSE]
    if any(isinstance(node, t.ForAll | t.Shape) for node in nodes) and not _is_closed(conclusion):
        return [t.FALSE]
    others = {test for part in closed for side in part.children for test in _tests(side)}
    for each in _tests(target):
        gap = unguarded(each.left - each.right)
        if (each not in closed or each in others) and any(moves(atom, continuous) for atom in _atoms(gap)):
            apart = _keeps_its_sign(gap, continuous)
            for statement, _ in reversed(side_conditions(gap)):
                apart = t.Implies(statement, apart)
            found.append(apart)
    steps = (node for node in nodes if isinstance(node, t.Apply) and node.function in ("floor", "ceil"))
    return [*found, *(t.Not(t.IsInteger(step.args[0])) for step in steps)]


def _keeps_its_sign(gap: Expr, continuous: list[Var]) -> Statement:
    """Where this holds, and no step is at its edge, the gap has the same sign nearby. max(X, 0) is 0 for all X < 0."""

    def off_its_zeros(expr: Expr) -> Statement:
        # Where another factor is 0, the product is 0 nearby too.
        steps = {node: t.ONE for node in t.walk(expr) if getattr(node, "function", "") in ("floor", "ceil")}
        moving = (part for part, _ in rational.factors(expr)[1] if moves(t.substitute(part, steps), continuous))
        return compare(t.multiply(*moving), "!=")

    inside = []
    for tests, formula in pieces(gap, continuous, Region()):
        edges = [off_its_zeros(each.left) for each in tests if isinstance(each, Compare)]
        inside += [where([*tests, *edges, off_its_zeros(unguarded(formula))], t.ONE)] if tests else []
    plain = off_its_zeros(gap)
    return t.Or((plain, compare(t.add(*inside), ">"))) if inside else plain


def _is_closed(conclusion: Statement) -> bool:
    """Whether it can fail only by a margin."""
    match conclusion:
        case t.Shape(strict=strict):
            return not strict
        case t.ForAll(domain=domain, body=body):
            return _is_closed(body) and not any(each.op == "=" for each in t.walk(domain) if isinstance(each, Compare))
    return getattr(conclusion, "op", "") in ("=", "<=", ">=")


def _atoms(gap: Expr) -> frozenset[Expr]:
    try:
        return rational.atoms(rational.normal(gap))
    except ZeroDivisionError:
        return frozenset()


def in_range(target: Statement, ranges: list[Condition]) -> Statement:
    """The target, undefined where one of the conditions fails."""
    missing = [condition for condition in ranges if condition not in side_conditions(target)]
    return t.Implies(compare(guarded(t.ZERO, missing), "="), target) if missing else target
