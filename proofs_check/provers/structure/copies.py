"""A polynomial in expectations is one expectation, over independent copies of the random variables.

E[f(X)] E[g(X)] is the mean of (f(X)g(X') + f(X')g(X))/2. If that symmetric form has a sign at every pair of outcomes,
the polynomial has it too. This gives Chebyshev's covariance inequality, Lyapunov's, and every linear comparison.
"""

from __future__ import annotations

from itertools import permutations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.structure.means import Means, moments_in
from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.chance import at_outcome, sure_statement, unused_outcome
from symbolic.domain import unguarded
from symbolic.tree import Expr

MAX_COPIES = 2


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    target = goal.target
    if not (isinstance(target, t.Compare) and target.op != "!=" and Means(goal).covers(target)):
        return None
    gap = t.rewrite(target.left - target.right, as_expectations)
    ring = rational.Ring(gap)
    value = ring.quotient(gap)
    means = {n: atom.args[0] for n, atom in enumerate(ring.atoms) if isinstance(atom, t.Moment)}
    below = ring.expr(value.denominator)
    if moments_in(below, *means.values(), *(atom for n, atom in enumerate(ring.atoms) if n not in means)):
        return None
    terms = []
    for powers, weight in quotient.terms(value.numerator).items():
        constant = t.multiply(weight, *(atom ** powers[n] for n, atom in enumerate(ring.atoms) if n not in means))
        terms.append((constant, [unguarded(means[n]) for n in means for _ in range(powers[n])]))
    copies = max((len(factors) for _, factors in terms), default=0)
    if not 0 < copies <= MAX_COPIES:
        return None
    first = unused_outcome(target, *goal.facts)
    outcomes = range(first, first + copies)
    orders = list(permutations(outcomes))
    symmetric = t.add(
        *(t.multiply(constant, *map(at_outcome, factors, order)) for constant, factors in terms for order in orders)
    )
    sure = [at_outcome(s, copy) for fact in goal.facts if (s := sure_statement(fact)) for copy in outcomes]
    facts = [fact for fact in (*goal.facts, *sure) if not moments_in(fact)]
    found = ladder.prove(facts, t.compare(symmetric / below, target.op), ladder.effort)
    return found and proof("comparison at every outcome" if copies == 1 else "independent copies", found)


def as_expectations(node: Expr) -> Expr:
    if not isinstance(node, t.Moment) or node.operator == "E":
        return node

    def mean(expr: Expr) -> Expr:
        return t.Moment("E", (expr,))

    first, last = node.args[0], node.args[-1]
    return mean(t.Mul((first, last))) - mean(first) * mean(last)
