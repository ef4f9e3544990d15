"""One try at proving a problem wherever it is defined."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from proofs_check.engine.ladder import Facts, ProverLadder
from proofs_check.provers.base import CALCULUS, NORMAL, QUICK, Proof, features, proof
from proofs_check.search import plausible
from symbolic import tree as t
from symbolic.algebra.differentiate import smoothness
from symbolic.algebra.members import names_in
from symbolic.chance import at_outcome, is_random, surely
from symbolic.domain import conditions, side_conditions, unguarded
from symbolic.expand import expand
from symbolic.expand.families import may_share_a_family
from symbolic.scope import Scope
from symbolic.tree import Expr, Problem, Statement, Var


@dataclass(frozen=True)
class Attempt:
    """`facts` are the assumptions with every side condition; `unshown` are the conditions that had to be assumed."""

    proof: Proof | None
    facts: Facts
    unshown: tuple[Statement, ...]


def facts_of(assumptions: tuple[Statement, ...], target: Statement = t.TRUE) -> Facts:
    """An assumption on a random variable holds at every outcome, and so at the one that a target speaks of."""
    # `X < \infty` says nothing, and must not pass for a bound.
    facts = [surely(s) if is_random(s) else s for s in assumptions if not is_random(s) or unguarded(s) != t.TRUE]
    return (*facts, *(at_outcome(s) for s in assumptions if is_random(s) and is_random(target)))


def attempt(problem: Problem, ladder: ProverLadder, effort: int) -> Attempt:
    known, target = ladder.prepare(facts_of(problem.assumptions, problem.target)), at_outcome(problem.target)
    unshown: list[Statement] = []
    shown: list[Proof] = []
    for condition, exact in side_conditions(target):
        found = ladder.establish(known, condition, QUICK)
        if not found and plausible(known, condition):
            found = ladder.establish(known, condition, effort)
        if found:
            known = found[0]
            shown.append(Proof(trusts=found[1].trusts))
        elif not exact:
            return Attempt(None, known, tuple(unshown))
        elif "ForAll" in features(condition):
            # Assumed whole, such a condition may be plain false. The try starts again on the range where it holds.
            narrowed, pointwise = _narrowed(target, condition)
            if narrowed == target:
                return Attempt(None, known, tuple(unshown))
            again = attempt(Problem((*problem.assumptions, pointwise), narrowed), ladder, effort)
            return replace(again, unshown=(*unshown, pointwise, *again.unshown))
        else:
            known = ladder.prepare((*known, condition))
            unshown.append(condition)
    # A side condition may be the premise of a fact, as a nonzero Jacobian is of the differentiated equations.
    if released := [fact.conclusion for fact in known if isinstance(fact, t.Implies) and fact.premise in known]:
        known = ladder.prepare((*known, *released))
    main = ladder.climb(known, unguarded(target), effort)
    return Attempt(main and proof("", main, *shown), known, tuple(unshown))


def _narrowed(target: Statement, condition: Statement) -> tuple[Statement, Statement]:
    """A shape, perhaps under premises, on the values that meet its condition; and the condition on one value."""
    match target, condition:
        case t.Shape(domain=domain), t.ForAll(body=body):
            return replace(target, domain=t.all_of([domain, body])), body
        case t.Implies(premise, conclusion), t.Implies(given, needed) if given == unguarded(premise):
            shape, body = _narrowed(conclusion, needed)
            return t.Implies(premise, shape), t.Implies(given, body)
    return target, condition


def with_closed_forms(problem: Problem, ladder: ProverLadder) -> tuple[Problem, Proof]:
    """The same problem, with the sums, products, integrals and limits that can be evaluated."""
    if not features(problem.target, *problem.assumptions) & CALCULUS:
        return problem, Proof()
    from proofs_check.provers.calculus.closed_forms import close

    statements = [*problem.assumptions, problem.target]
    proofs = []
    for n, statement in enumerate(statements):
        if features(statement) & CALCULUS:
            others = facts_of(tuple(s for m, s in enumerate(statements[:-1]) if m != n))
            statements[n], found = ladder.guarded(lambda: close(statement, others, ladder)) or (statement, Proof())  # noqa: B023
            proofs.append(found)
    return Problem(tuple(statements[:-1]), statements[-1], problem.regularity), proof("", *proofs)


def in_closed_form(
    statement: Statement, scope: Scope, ladder: ProverLadder, written: Problem | None = None
) -> tuple[Problem, Proof]:
    """Differentiating under a sum or an integral needs conditions that differentiating its closed form does not."""
    problem = written or expand(statement, scope)
    found = list(t.walk(problem.target, *problem.assumptions))
    if any(isinstance(node, t.Guarded) and not node.exact for node in found):
        # Along an implicit function more moves than the variable itself, so only open conditions are sure to last.
        assumed = tuple(s for s in problem.assumptions if not scope.implicits or _is_open(s))
        problem = expand(statement, scope, partial(_closed_near, assumed, ladder))
    return with_closed_forms(problem, ladder)


def _closed_near(
    assumptions: Facts, ladder: ProverLadder, expr: Expr, variables: frozenset[Var], hidden: frozenset[str]
) -> Expr:
    """`expr` in closed form, using only assumptions that go on holding when the variables move a little."""
    if not features(expr) & CALCULUS:
        return expr
    varied = hidden.union(var.name for var in variables)
    relevant = (s for s in assumptions if hidden.isdisjoint(names_in(s)) and not may_share_a_family(s, varied))
    steady = tuple(s for s in relevant if not t.free_variables(s) & variables or _is_open(s))
    closed = with_closed_forms(Problem(steady, t.compare(expr, "=", Var("#"))), ladder)[0].target
    # An infinite limit comes back as a number that only compares with the other side as it does.
    if isinstance(closed, t.Compare) and closed.right == Var("#") and Var("#") not in t.free_variables(closed.left):
        return expr if _has_seam(closed.left, variables) and _is_differentiable(expr, variables) else closed.left
    return expr


def _has_seam(closed: Expr, variables: frozenset[Var]) -> bool:
    """Whether it has a special case, as the integral of x^a has at -1, across which it cannot be differentiated."""
    tests = (test for node in t.walk(closed) if isinstance(node, t.Cases) for test, _ in node.branches)
    return any(getattr(test, "op", "") in ("=", "!=") and variables & t.free_variables(test) for test in tests)


def _is_differentiable(expr: Expr, variables: frozenset[Var]) -> bool:
    return all(t.FALSE not in t.conjuncts(smoothness(expr, var)) for var in variables)


def _is_open(statement: Statement) -> bool:
    rational = features(statement) <= {"Compare", "Num", "Var", "Add", "Neg", "Mul", "Div", "Pow", "real", "integer"}
    return rational and isinstance(statement, t.Compare) and statement.op in ("<", ">", "!=")


def contradiction(problem: Problem, ladder: ProverLadder, effort: int = NORMAL) -> tuple[Proof, bool] | None:
    """A proof that the claim says nothing, and whether that is because it is nowhere defined."""
    facts = facts_of(problem.assumptions, problem.target)
    if found := ladder.prove(facts, t.FALSE, effort):
        return found, False
    target = at_outcome(problem.target)
    needed = side_conditions(target)
    if needed and all(exact and "ForAll" not in features(condition) for condition, exact in needed):
        found = ladder.prove((*facts, *conditions(target)), t.FALSE, effort)
        return (found, True) if found else None
    return None
