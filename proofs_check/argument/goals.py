"""The argument for one goal: by plain algebra where that will do, and otherwise as its proof went."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from proofs_check.argument import identities, signs
from proofs_check.argument.page import Case, NoArgument, Steps, first_of, look_alike
from proofs_check.argument.recording import subproofs
from proofs_check.provers.base import CALCULUS, Goal, Proof, features
from proofs_check.provers.calculus.setting import INFINITIES, at
from proofs_check.provers.transcendental import derivative_sign, interior_minimum, jensen, tangents
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.tidy import length
from symbolic.tree import Compare, Expr, Statement, Var

ONLY_Z3 = "Only z3 has a proof of this, and it gives no short argument:"
NOT_SHOWN = "From the assumptions, by algebra that is not shown here,"
MAX_DEPTH = 12
MAX_CITED_LENGTH = 25
# How a method's last step opens, where "By <method>," will not do.
_OPENINGS = {
    "": "Hence",
    "an assumption": "By assumption,",
    "ball subdivision": "By interval arithmetic on a subdivision of the range,",
    "cases": "These cases cover all, so",
    "cases on the sign of a base": "These cases cover all, so",
    "a core and its tails": "These ranges cover all, so",
    "monotonicity": "As the logarithm and the exponential are increasing,",
    "laws of powers and logarithms": "By the laws of powers and logarithms,",
    "rational identity": "Multiplying out,",
    "raising to a power": "Taking roots,",
    "sign of the derivative": "By the sign of a derivative,",
    "signs of factors": "By the signs of the factors,",
    "substitution of an equation": "Substituting from the assumed equation,",
    "substitution of the assumptions": "Substituting from the assumptions,",
    "linearity of expectation": "By linearity of expectation,",
}
# Their subgoals have facts that follow from the goal's, and a target that is the goal's own.
_DEDUCING = ("instances of the `for all` assumptions", "an assumed shape")
_ROUTINE = ("rational identity", "laws of powers and logarithms", "substitution of the assumptions", "an assumption")
# These rest on a large certificate, which would not help a reader.
_UNPRINTABLE = (
    *("splitting by orderings", "one variable at a time", "contradiction among signs", "products of the assumptions"),
    *("a combination of the assumed equations", "signs of factors", "AM-GM"),
)


def argue(target: Statement, case: Case, shown: Statement) -> Steps:
    """`target` is what the provers see, and `shown` is how the last step says it."""
    return _follow(*case.proof(target), case, shown)


def _follow(goal: Goal, proof: Proof, case: Case, shown: Statement) -> Steps:
    if case.depth > MAX_DEPTH:
        raise NoArgument
    case, target = replace(case, facts=goal.facts, depth=case.depth + 1), goal.target
    children = list(subproofs(proof))
    if proof.method in _DEDUCING and len(children) == 1:
        return _follow(*children[0], case, shown)
    ways = []
    if isinstance(target, Compare) and isinstance(shown, Compare) and t.INFINITY not in t.walk(target):
        if target.op == "=":
            ways.append(partial(identities.by_rewriting, target, case, shown))
        else:
            ways += [
                partial(signs.at_a_glance, target, case, shown),
                partial(signs.by_factors, target, case, shown, argue),
                partial(signs.by_terms, target, case, shown),
                partial(signs.by_squares, target, case, shown, argue),
            ]
    if proof.method in _SPECIAL and proof.about:
        ways.append(partial(_SPECIAL[proof.method], proof, case, shown))
    if proof.method in ("the mean value theorem", "Taylor's theorem"):
        ways.append(partial(_by_lemmas, proof, case, shown))
    elif children:
        ways.append(partial(_from_subgoals, proof, case, shown))
    return first_of(*ways, partial(_cited, proof, case, shown))


def _opening(method: str) -> str:
    return _OPENINGS.get(method, f"By {method},")


def _cited(proof: Proof, case: Case, shown: Statement) -> Steps:
    method = next(iter(proof.methods), "")
    if "real arithmetic" in proof.methods or "elementary symmetric polynomials" in proof.methods:
        return case.step(ONLY_Z3, shown)
    if not any(map(t.free_variables, t.walk(shown))) and not features(shown) & CALCULUS:
        return case.step("By direct evaluation,", shown)
    if method in _UNPRINTABLE:
        if case.depth > 1 and length(shown) > MAX_CITED_LENGTH:
            raise NoArgument
        return case.step(NOT_SHOWN, shown)
    if theorems := [name for name in proof.methods[1:] if name not in (*_UNPRINTABLE, *_ROUTINE)]:
        return case.step(f"In steps that are not shown here ({'; '.join([method, *theorems])}),", shown)
    return case.step(_opening(method), shown)


def _subgoal(goal: Goal, proof: Proof, case: Case) -> Steps:
    """Under those of its facts that are new."""
    target = goal.target
    while isinstance(target, t.Implies):
        [(goal, proof)] = subproofs(proof)
        target = goal.target
    new = [fact for fact in goal.facts if fact not in case.facts and not case.shows(fact)]
    if not t.free_variables(target) and isinstance(target, t.Truth | Compare) and not rational.atoms(target):
        return []
    for fact in new:
        if not case.shows(fact):
            case = replace(case, facts=(*case.facts, fact), premises=(*case.premises, case.readable(fact)))
    return _follow(goal, proof, case, case.readable(target))


def _from_subgoals(proof: Proof, case: Case, shown: Statement) -> Steps:
    steps = [step for goal, part in subproofs(proof) for step in _subgoal(goal, part, case)]
    last = case.step(_opening(proof.method), shown)
    return steps if steps and steps[-1].latex == last[0].latex else steps + last


def _by_a_bound(proof: Proof, case: Case, shown: Statement) -> Steps:
    """The goal is rest >= logarithms, where rest >= lower and logarithms <= upper."""
    rest, lower, logarithms, upper = proof.about
    steps = []
    if not rational.is_zero(rest - lower):
        steps += case.step(r"As $\exp u \ge 1 + u$,", Compare(case.tidy(rest), ">=", case.tidy(lower)))
    if logarithms != t.ZERO:
        text = r"As $\ln u \le u - 1$," if proof.method == tangents.METHOD else r"By Jensen's inequality for $\ln$,"
        total, bound = (
            t.add(*map(case.page.tidier, s.terms if isinstance(s, t.Add) else (s,))) for s in (logarithms, upper)
        )
        value = case.tidy(upper)
        bound = value if t.apply("ln", 1) in t.walk(bound) else bound
        shorter = length(value) < length(bound) and not look_alike(value, bound)
        steps += case.step(
            text, t.Chain((total, bound, value), ("<=", "=")) if shorter else Compare(total, "<=", bound), always=True
        )
    for goal, part in subproofs(proof):
        if isinstance(goal.target, Compare) and case.shows(replace(goal.target, op="=")):
            steps += case.equality("Here", case.tidy(upper), case.tidy(lower))
        else:
            steps += _subgoal(goal, part, case)
    return steps + case.step("Rearranging, and putting these together,", shown)


def _slope(var: Var, expr: Expr, slope: Expr, case: Case) -> tuple[Expr, Expr, Steps]:
    """The function and its derivative as they are shown, and the step that differentiates."""
    function, value = case.tidy(expr), case.tidy(slope)
    rate = t.Derivative(function, (var,), partial=len(t.free_variables(function)) > 1)
    return (
        function,
        value,
        case.equality(
            f"Differentiate in {case.page.inline(var)} a function whose sign will settle the matter:", rate, value
        ),
    )


def _value_at(function: Expr, var: Var, point: Expr, side: int, case: Case) -> Steps:
    point = point if point in INFINITIES else case.tidy(point)
    limit = t.Limit(var, function, point, "" if point in INFINITIES or not side else "+" if side > 0 else "-")
    text = f"At {case.page.inline(Compare(var, '=', point))},"
    ops: tuple[t.Op, ...] = ("=", ">", "<", ">=", "<=")
    return first_of(*(partial(case.step, text, t.compare(limit, op), always=True) for op in ops))


def _by_the_derivative(proof: Proof, case: Case, shown: Statement) -> Steps:
    var, expr, slope, anchor = proof.about
    assert isinstance(var, Var)
    function, value, steps = _slope(var, expr, slope, case)
    sides = []
    for side in (1, -1):
        op: t.Op = ">" if side > 0 else "<"
        beside = t.Truth(side != INFINITIES[anchor]) if anchor in INFINITIES else Compare(var, op, anchor)
        if not case.shows(t.negate(beside)):
            within = case if case.shows(beside) else case.given(case.readable(beside))
            sign = within.relation(slope)
            steps += argue(sign, within, t.compare(value, sign.op))
            sides.append(side)
    steps += _value_at(function, var, anchor, sides[0] if len(sides) == 1 else 0, case)
    sign = case.relation(expr)
    steps += case.step("So by the mean value theorem,", t.compare(function, sign.op))
    return steps + case.step("Rearranging,", shown)


def _by_the_ends(proof: Proof, case: Case, shown: Statement) -> Steps:
    var, expr, slope, low, high = proof.about
    assert isinstance(var, Var)
    function, value, steps = _slope(var, expr, slope, case)
    sign, curvature = (
        case.relation(expr),
        t.Derivative(function, (var, var), partial=len(t.free_variables(function)) > 1),
    )
    bends = t.compare(curvature, "<=" if ">" in sign.op else ">=")
    stationary = case.given(t.compare(value, "="))
    steps += first_of(
        partial(case.step, "Differentiating again,", bends),
        partial(stationary.step, "At a stationary point,", replace(bends, op="<" if ">" in sign.op else ">")),
        partial(stationary.step, "At a stationary point,", t.compare(function, sign.op)),
    )
    for end, side in ((low, 1), (high, -1)):
        steps += _value_at(function, var, end, side, case)
    steps += case.step("The sign cannot fail at an interior extremum or at an end, so", t.compare(function, sign.op))
    return steps + case.step("Rearranging,", shown)


def _by_induction(proof: Proof, case: Case, shown: Statement) -> Steps:
    var, start, first = proof.about
    assert isinstance(var, Var) and isinstance(start, t.Num) and isinstance(first, t.Num)
    steps = []
    for value in range(int(start.value), int(first.value) + 1):
        steps += case.step(f"For {case.page.inline(t.compare(var, '=', value))},", at(shown, var, value), always=True)
    later = case.given(*[Compare(var, ">=", first)] * (first != start), shown)
    return steps + later.step("The inductive step:", at(shown, var, var + 1)) + case.step("By induction,", shown)


def _by_lemmas(proof: Proof, case: Case, shown: Statement) -> Steps:
    """The method adds facts and keeps the target. Those that are needed are shown."""
    [(goal, _)] = subproofs(proof)
    known = tuple(fact for fact in case.facts if isinstance(fact, Compare))
    lemmas = [fact for fact in goal.facts if isinstance(fact, Compare) and fact not in known]
    for lemma in lemmas[::-1]:
        fewer = [other for other in lemmas if other != lemma]
        if replace(case, facts=(*known, *fewer)).shows(goal.target):
            lemmas = fewer
    steps = []
    for lemma in lemmas:
        steps += case.step(
            "By the assumptions," if _is_an_instance(lemma) else _opening(proof.method), case.readable(lemma)
        )
    return steps + argue(goal.target, replace(case, facts=(*known, *lemmas)), shown)


def _is_an_instance(fact: Compare) -> bool:
    """A theorem relates values at two points, and an assumption on a function seldom does."""
    return len({node for node in t.walk(fact) if isinstance(node, t.Call)}) < 2


_SPECIAL = {
    tangents.METHOD: _by_a_bound,
    jensen.METHOD: _by_a_bound,
    derivative_sign.METHOD: _by_the_derivative,
    interior_minimum.METHOD: _by_the_ends,
    "induction": _by_induction,
}
