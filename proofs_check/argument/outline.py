"""The argument for a claim as its author wrote it: its parts in turn, each first evaluated and then compared."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from proofs_check.argument.evaluation import evaluated, values_of_operators
from proofs_check.argument.goals import argue
from proofs_check.argument.page import Case, NoArgument, Steps, difference, first_of, optional, upward
from proofs_check.argument.recording import notes
from proofs_check.provers.base import QUICK
from proofs_check.provers.calculus.existence import ExistenceGoal
from proofs_check.provers.calculus.setting import INFINITIES, Fork, NoMethod, RangeFacts
from symbolic import tree as t
from symbolic.tree import Compare, Expr, Statement


def outline(statement: Statement, case: Case) -> Steps:
    match statement:
        case t.Chain() | t.And():
            return [step for part in _parts(statement) for step in outline(part, case)]
        case t.Implies(premise, conclusion):
            return outline(conclusion, replace(case, premises=(*case.premises, premise)))
        case t.ForAll(variables, domain, body) if set(variables).isdisjoint(t.variables_of(*case.facts)):
            return outline(body if domain == t.TRUE else t.Implies(domain, body), case)
        case t.Iff(left, right):
            return first_of(
                partial(_by_ratios, statement, case),
                lambda: outline(t.Implies(left, right), case) + outline(t.Implies(right, left), case),
            )
    before = optional(partial(values_of_operators, statement, case))
    case, target = evaluated(statement, case)
    ways = [partial(argue, target, case, statement)]
    if isinstance(statement, t.Shape) and isinstance(target, t.Shape):
        ways.insert(0, partial(_shape, statement, target, case))
    elif isinstance(statement, t.Exists) and isinstance(target, t.Exists):
        ways.insert(0, partial(_existence, statement, target, case))
    return before + first_of(*ways)


def _parts(statement: Statement) -> list[Statement]:
    return [link for part in t.conjuncts(statement) for link in getattr(part, "links", [part])]


def _by_ratios(claim: t.Iff, case: Case) -> Steps:
    """Two comparisons say the same if the difference in one is a multiple of that in the other."""
    left, right = _parts(claim.left), _parts(claim.right)
    if len(left) != len(right):
        raise NoArgument
    steps = optional(partial(values_of_operators, claim, case))
    for one in left:
        steps += first_of(*(partial(_by_a_ratio, one, other, case) for other in right))
    return steps + case.step("The two sides therefore say the same:", claim)


def _by_a_ratio(one: Statement, other: Statement, case: Case) -> Steps:
    if not (isinstance(one, Compare) and isinstance(other, Compare)):
        raise NoArgument
    case, both = evaluated(t.And((upward(one), upward(other))), case)
    first, second = (difference(part) for part in both.children)  # type: ignore[arg-type]
    ratio = case.tidy(t.Div(first, second))
    sign = case.relation(t.substitute(ratio, case.page.names), (">", "<"))
    steps = case.equality(
        "Rearranging,",
        difference(upward(one)),
        t.Mul((ratio, difference(upward(other)))) if ratio != t.ONE else difference(upward(other)),
    )
    return steps if isinstance(ratio, t.Num) else steps + argue(sign, case, t.compare(ratio, sign.op))


def _shape(claim: t.Shape, shape: t.Shape, case: Case) -> Steps:
    order = 1 if claim.shape in ("increasing", "decreasing") else 2
    slope = t.Derivative(claim.expr, (claim.var,) * order, partial=len(t.free_variables(shape.expr)) > 1)
    rising = claim.shape in ("increasing", "convex")
    sign = Compare(slope, (">" if rising else "<") if claim.strict else (">=" if rising else "<="), t.ZERO)
    which = "derivative" if order == 1 else "second derivative"
    return outline(sign, case) + case.step(f"By the sign of the {which},", claim)


def _existence(claim: t.Exists, expanded: t.Exists, case: Case) -> Steps:
    if len(claim.variables) != 1:
        raise NoArgument
    [var], proof = claim.variables, case.proof(expanded)[1]
    if value := next((note.about[1] for note in notes(proof) if note.about), None):
        value = case.tidy(value)
        there = t.substitute(t.all_of([claim.domain, claim.body]), {var: value})
        return case.step(f"Take {case.page.inline(Compare(var, '=', value))}. Then", there) + case.step("Hence", claim)
    if not (isinstance(claim.body, Compare) and claim.body.op == "=" and "intermediate value" in proof.method):
        raise NoArgument
    setting = RangeFacts(case.facts, case.page.ladder, effort=QUICK)
    try:
        ends = ExistenceGoal.of(expanded, expanded.variables[0], setting).ends(setting)
    except (Fork, NoMethod):
        raise NoArgument from None
    gap = difference(claim.body)
    steps = [s for end, side in zip(ends, "+-", strict=True) for s in _sign_at_an_end(gap, var, end, side, case)]
    return steps + case.step("The difference is continuous in between, so by the intermediate value theorem,", claim)


def _sign_at_an_end(gap: Expr, var: t.Var, end: Expr, side: str, case: Case) -> Steps:
    limit = t.Limit(var, gap, end if end in INFINITIES else case.tidy(end), "" if end in INFINITIES else side)  # type: ignore[arg-type]
    text = f"At the {'lower' if side == '+' else 'upper'} end, the difference of the two sides has the limit"

    def finite() -> Steps:
        inner, known = evaluated(Compare(limit, "=", t.Var("#")), case)
        if not isinstance(known, Compare) or known.right != t.Var("#") or t.Var("#") in t.free_variables(known.left):
            raise NoArgument
        sign = inner.relation(known.left, (">", "<"))
        return case.step(text, t.Chain((limit, inner.tidy(known.left), t.ZERO), ("=", sign.op)))

    return first_of(finite, *(partial(case.step, text, Compare(limit, "=", far)) for far in INFINITIES))
