"""Settles a quantifier at a witness: by an instance that the kernel verifies, or by a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import ctx

from numeric.kernel import Algebraic, Outcome
from numeric.kernel.witness import PASSES, Interval, Witness, examine
from proofs_check.provers.base import QUICK, Ladder, Proof, proof
from proofs_check.witness.functions import Function, calls, instantiated
from proofs_check.witness.opening import Quantifier, quantifiers
from symbolic import tree as t
from symbolic.tree import Expr, Node, Problem, Statement, Var

Values = dict[Var, Any]


class Instance(NamedTuple):
    """Values for a quantifier's variables, and how many of the kernel's passes they are worth."""

    values: Values
    passes: int


# Suggests instances, given the other variables' values; more carefully if the flag is set. It is not trusted.
Proposer = Callable[[Quantifier, Values, bool], Iterable[Instance]]


def open_quantifiers(problem: Problem, witness: Witness) -> list[Quantifier]:
    return [q for q in quantifiers(problem) if t.free_variables(q) <= witness.values.keys()]


def by_instance(quantifier: Quantifier, witness: Witness, propose: Proposer, careful: bool = False) -> Outcome | None:
    """The outcome, if one instance shows it: a true `exists`, or a `for all` that is false or undefined."""
    exists = isinstance(quantifier, t.Exists)
    inner = Problem((quantifier.domain,), quantifier.body)
    # As balls, the witness's own intervals are never taken for unknowns of an equation in the quantifier.
    with ctx.workprec(PASSES[1][1]):
        given = dict(witness.evaluator().values)
    for values, passes in propose(quantifier, dict(given), careful):
        own = {var: values[var] for var in quantifier.variables if var in values}
        found = examine(inner, Witness(given | own, witness.distribution), passes=PASSES[:passes])
        if found.feasible and (found.target is Outcome.TRUE if exists else Outcome.TRUE not in found.target):
            return found.target
    return None


def without_instance(quantifier: Quantifier) -> Outcome:
    """The outcome if no instance settles the quantifier."""
    return Outcome.FALSE if isinstance(quantifier, t.Exists) else Outcome.TRUE


def described(values: Values) -> tuple[dict[Var, Expr], list[Statement]]:
    """The values that can be put in, and facts about the rest."""
    closed: dict[Var, Expr] = {}
    facts: list[Statement] = []
    for var, value in values.items():
        if isinstance(value, Algebraic | Interval):
            facts += [t.compare(var, ">=", value.lower), t.compare(var, "<=", value.upper)]
        if isinstance(value, Algebraic):
            facts.append(t.compare(polynomial(value, var), "="))
        elif isinstance(value, Fraction | Expr):
            closed[var] = t.as_expr(value)
    return closed, facts


def polynomial(number: Algebraic, var: Var) -> Expr:
    return t.add(*reversed([coefficient * var**power for power, coefficient in enumerate(number.coefficients)]))


def _calls_that_must_exist(node: Node, around: tuple[Statement, ...] = (), needed: bool = False) -> Iterator[Statement]:
    """In an `exists`, or the range of a `for all`, a point at which a function is undefined is passed over.

    A witness's function may be defined on a half-line only, and must not settle a quantifier by that.
    """
    if isinstance(node, Quantifier):
        around = (*around, *(part for part in t.conjuncts(node.domain) if not calls(part)))
        yield from _calls_that_must_exist(node.domain, around, True)
        yield from _calls_that_must_exist(node.body, around, needed or isinstance(node, t.Exists))
    elif isinstance(node, t.Call) and needed:
        yield t.Implies(t.all_of(around), t.Compare(node, "=", node))
    else:
        for child in node.children:
            yield from _calls_that_must_exist(child, around, needed)


def settled(
    written: Quantifier,
    stated: Statement,
    witness: Witness,
    functions: Mapping[str, Function],
    ladder: Ladder,
    effort: int,
    propose: Proposer,
) -> tuple[Outcome | None, Sequence[Proof]]:
    """The outcome of a quantifier, which may be `stated` as a shape, and the proofs that it rests on."""
    quantifier = instantiated(written, functions)
    if outcome := by_instance(quantifier, witness, propose):
        return outcome, ()
    closed, facts = described(dict(witness.values))
    here = t.substitute(quantifier, closed)
    apart = {var: t.fresh(var, *facts) for var in here.variables}
    if isinstance(here, t.Exists):
        goal = [*facts, t.substitute(here.domain, apart), t.substitute(here.body, apart)], t.FALSE
    else:
        goal = facts, t.substitute(instantiated(stated, functions), closed)  # type: ignore[assignment]
    shown = ladder.prove(*goal, QUICK)
    if not shown and (outcome := by_instance(quantifier, witness, propose, careful=True)):
        return outcome, ()
    if not (shown := shown or ladder.prove(*goal, effort)):
        return None, ()
    proofs = [shown]
    for needed in dict.fromkeys(_calls_that_must_exist(written)):
        if not (exists := ladder.prove(facts, t.substitute(instantiated(needed, functions), closed), effort)):
            return None, ()
        proofs.append(proof("", trusts=exists.trusts))
    return without_instance(quantifier), proofs
