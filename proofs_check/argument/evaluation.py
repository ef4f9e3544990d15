"""The steps that work out a claim's derivatives, sums, integrals and limits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from proofs_check.argument.page import Case, NoArgument, Steps, optional
from proofs_check.argument.recording import notes
from proofs_check.derivation.forms import eliminated
from proofs_check.engine.attempt import facts_of, in_closed_form
from proofs_check.provers.base import CALCULUS, Proof, features
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import RangeFacts, at
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import conditions, unguarded
from symbolic.tree import Compare, Expr, Node, Problem, Statement, Var

_PLACEHOLDER = Var("#")


def evaluated(statement: Statement, case: Case) -> tuple[Case, Statement]:
    """The facts and the target as the provers see them, with the derivatives of implicit functions solved for."""
    return _evaluated(statement, case)[:2]


def _evaluated(statement: Statement, case: Case) -> tuple[Case, Statement, Problem, Proof]:
    page = case.page
    whole = t.Implies(t.all_of(case.premises), statement) if case.premises else statement
    problem, closing = in_closed_form(whole, page.claim.scope, page.ladder)
    facts, target = list(facts_of(problem.assumptions)), problem.target
    solved = eliminated([e.left - e.right for e in _equations(problem)], _rates(problem))[0]
    facts = [fact for fact in facts if t.free_variables(fact).isdisjoint(solved)]
    if case.premises and isinstance(target, t.Implies):
        facts.append(t.substitute(target.premise, solved))
        target = target.conclusion
    facts += [t.substitute(condition, solved) for condition in conditions(target) if not features(condition) & CALCULUS]
    return replace(case, facts=page.ladder.prepare(facts)), t.substitute(unguarded(target), solved), problem, closing


def _rates(problem: Problem) -> list[Var]:
    return [var for var in t.variables_of(*problem.assumptions) if var.name.startswith(r"\frac")]


def _equations(problem: Problem) -> list[Compare]:
    """The differentiated equations of the implicit functions."""
    parts = (unguarded(part) for s in problem.assumptions for part in t.conjuncts(getattr(s, "conclusion", s)))
    rates = _rates(problem)
    return [s for s in parts if isinstance(s, Compare) and s.op == "=" and not t.free_variables(s).isdisjoint(rates)]


def values_of_operators(statement: Statement, case: Case) -> Steps:
    operators = dict.fromkeys(node for part in (*case.premises, statement) for node in _operators(part, case))
    return [step for node in operators for step in optional(partial(_value, node, case))]


def _operators(node: Node, case: Case) -> Iterator[Expr]:
    defined = case.page.claim.scope.definitions.get(getattr(node, "name", ""))
    is_slope = defined and isinstance(node, t.Call) and any(node.orders)
    holds_one = defined and features(defined.body) & {"Derivative", *CALCULUS}
    if is_slope or holds_one or isinstance(node, t.Derivative | t.Sum | t.Product | t.Integral | t.Limit):
        yield node  # type: ignore[misc]
    elif not t.bound_variables(node):
        for child in node.children:
            yield from _operators(child, case)


def _value(node: Expr, case: Case) -> Steps:
    inner, known, problem, closing = _evaluated(Compare(node, "=", _PLACEHOLDER), case)
    if not isinstance(known, Compare) or _PLACEHOLDER in t.free_variables(known.left):
        raise NoArgument
    is_slope = isinstance(node, t.Derivative | t.Call)
    if features(known.left) & CALCULUS and not is_slope:
        raise NoArgument
    value = inner.tidy(known.left)
    if equations := _equations(problem):
        text = f"Differentiating the defining equation{'s' * (len(equations) > 1)},"
        shown = t.all_of(t.compare(_by_rates(e.left - e.right, _rates(problem), inner), "=") for e in equations)
        return case.step(text, shown, always=True) + case.equality("Solving for the derivative,", node, value)
    if is_slope:
        return case.equality("Differentiating,", node, value)
    primitives = [note.about for note in notes(closing) if note.about]
    steps = optional(lambda: [step for about in primitives for step in _primitive(about, inner)])
    return steps + case.equality(_how(node, bool(steps), closing), node, value)


def _by_rates(expr: Expr, rates: list[Var], case: Case) -> Expr:
    """Collected in the unknown derivatives."""
    terms = []
    for rate in rates:
        match rational.coefficients(expr, rate):
            case [rest, weight]:
                terms.append(case.tidy(weight) * rate)
                expr = rest
    return t.add(*terms, case.tidy(expr))


def _how(node: Expr, has_primitive: bool, closing: Proof) -> str:
    if any("table" in name for name in closing.trusts):
        return f"By the standard {'integrals' if isinstance(node, t.Integral) else 'series'},"
    match node:
        case t.Limit():
            return "Expanding to leading order,"
        case t.Sum() if has_primitive:
            return "So the sum telescopes:"
        case t.Integral() if has_primitive:
            return "Evaluating the antiderivative between the ends,"
    return "In closed form,"


def _primitive(about: tuple[Expr, ...], case: Case) -> Steps:
    """That the antiderivative has the right derivative, or the antidifference the right difference."""
    own, primitive, body, lower, upper = about
    assert isinstance(own, Var)
    var = Var(t.written_name(own), own.kind)
    if var != own and var in t.variables_of(primitive, lower, upper):
        raise NoArgument
    span = Range(var, lower, upper, RangeFacts(case.facts, case.page.ladder))
    inside = span.contains(var)
    domain = t.Chain((lower, var, upper), (inside[0].op,) * 2) if len(inside) == 2 else case.readable(t.all_of(inside))
    primitive, body = (case.given(*inside).tidy(at(part, own, var)) for part in (primitive, body))
    if not span.discrete:
        slope = Compare(t.Derivative(primitive, (var,), partial=len(t.free_variables(primitive)) > 1), "=", body)
        return case.step("The integrand has an antiderivative:", t.ForAll((var,), domain, slope))
    later = t.rewrite(
        at(primitive, var, var + 1), lambda n: t.add(*n.terms) if var + 1 in getattr(n, "terms", ()) else n
    )
    gap = Compare(body, "=", t.Add((-primitive, later) if isinstance(primitive, t.Neg) else (later, -primitive)))
    text = "Each term is a difference:"
    return case.step(text, t.ForAll((var,), t.all_of([domain, t.IsInteger(var)]), gap))
