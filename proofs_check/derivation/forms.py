"""Candidate closed forms of an expression, in the file's own notation. None is trusted until it is checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from proofs_check.engine.attempt import facts_of, in_closed_form
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import CALCULUS, NORMAL, features
from symbolic import tree as t
from symbolic.algebra import powers, rational
from symbolic.algebra.tidy import Tidier, length
from symbolic.domain import unguarded
from symbolic.expand import expand, expand_expression
from symbolic.scope import Scope
from symbolic.tree import Expr, Node, Statement, Var

_PLACEHOLDER = Var("#")


class Workings:
    def __init__(self, scope: Scope, seconds: float) -> None:
        self.scope, self.ladder = scope, ProverLadder(seconds)
        self.facts = self.ladder.prepare(facts_of(expand(t.TRUE, scope).assumptions))

    def is_positive(self, expr: Expr) -> bool:
        return bool(self.ladder.prove(self.facts, t.compare(expr, ">")))

    def worked_out(self, statement: Statement) -> Statement:
        """With definitions, derivatives, sums, integrals and the derivatives of implicit functions evaluated."""
        problem = in_closed_form(statement, self.scope, self.ladder)[0]
        rates = [var for var in t.variables_of(*problem.assumptions) if var.name.startswith(r"\frac")]
        known = [part for s in problem.assumptions for part in t.conjuncts(getattr(s, "conclusion", s))]
        equations = [unguarded(s) for s in known if isinstance(s, t.Compare) and s.op == "="]
        solved = eliminated([e.left - e.right for e in equations], rates)[0]
        return t.substitute(unguarded(problem.target), solved)

    def forms(self, expr: Expr) -> Iterator[Expr]:
        """Shortest first. A sum or an integral that is left over is not a closed form."""
        defined = self.scope.definitions.get(getattr(expr, "name", ""))
        matrix = expand_expression(expr, self.scope)
        if isinstance(matrix, t.Matrix):
            yield matrix.map(self.tidier([expr]))
            return
        worked = self.worked_out(t.Compare(expr, "=", _PLACEHOLDER))
        if not isinstance(worked, t.Compare):
            return
        value = worked.left
        if features(value) & CALCULUS and "Derivative" not in features(expr):
            return
        if isinstance(expr, Var) and value == expr:
            return
        tidy = self.tidier([expr], skip=expr if defined else None)
        found = [tidy(variant) for variant in self.variants(value)]
        yield from sorted(dict.fromkeys(found), key=length)
        yield value

    def variants(self, value: Expr) -> Iterator[Expr]:
        if "Moment" in features(value):
            value = t.rewrite(value, _by_linearity)
        value = t.rewrite(value, self._settled)
        yield value
        with suppress(rational.TooLarge):
            if features(value) & {"power", "exp", "ln", "Root"}:
                yield t.rewrite(powers.reduced(powers.NormalForm(self.is_positive).of(value)[0]), _as_power)

    def _settled(self, node: Node) -> Node:
        """An absolute value, maximum or minimum as the branch that the assumptions choose."""
        if not (isinstance(node, t.Apply) and node.function in ("abs", "max", "min")):
            return node
        branches = (*node.args, -node.args[0]) if node.function == "abs" else node.args
        op: t.Op = "<=" if node.function == "min" else ">="
        for branch in branches:
            if all(self.ladder.prove(self.facts, t.Compare(branch, op, b), NORMAL) for b in branches if b != branch):
                return branch
        return node

    def tidier(self, written: Sequence[Node], skip: Expr | None = None) -> Tidier:
        definitions = self.scope.definitions
        values = [Var(name) for name, definition in definitions.items() if not definition.parameters]
        names = {name: unguarded(expand_expression(name, self.scope)) for name in values if name != skip}
        usable = {name: value for name, value in names.items() if not features(value) & {"Matrix", *CALCULUS}}
        roots = [*(definition.body for definition in definitions.values()), *written, *self.scope.assumptions]
        order = dict.fromkeys(node for node in t.walk(*roots) if isinstance(node, Var))
        sums = (node for node in t.walk(*written) if isinstance(node, t.Add))
        brackets = [node for node in sums if not features(node) & {"Matrix", "Derivative", *CALCULUS}]
        return Tidier(self.is_positive, usable, list(order), brackets)


def eliminated(zeros: Sequence[Expr], unknowns: Sequence[Var]) -> tuple[dict[Var, Expr], list[Expr]]:
    """Solves for one unknown after another wherever an equation is linear in it, and returns the equations left."""
    solved: dict[Var, Expr] = {}
    rest = list(zeros)
    while True:
        options = ((zero, var) for zero in rest for var in unknowns if var in t.free_variables(zero))
        step = next(((zero, var, s[0]) for zero, var in options if (s := rational.solve_linear(zero, var))), None)
        if step is None:
            return solved, rest
        zero, var, value = step
        rest = [rational.normal(t.substitute(other, {var: value})) for other in rest if other is not zero]
        solved = {known: rational.normal(t.substitute(old, {var: value})) for known, old in solved.items()}
        solved[var] = value


def _as_power(node: Node) -> Node:
    """exp(a ln b) as b^a."""
    if isinstance(node, t.Apply) and node.function == "exp":
        for atom in rational.atoms(node.args[0]):
            if isinstance(atom, t.Apply) and atom.function == "ln":
                match rational.coefficients(node.args[0], atom):
                    case [t.ZERO, exponent]:
                        return t.Pow(atom.args[0], exponent)
    return node


def _by_linearity(node: Node) -> Node:
    """A moment of a polynomial, in the moments of its terms."""
    from proofs_check.provers.structure.means import random_terms

    if not isinstance(node, t.Moment):
        return node
    first, last = random_terms(node.args[0]), random_terms(node.args[-1])
    if first is None or last is None:
        return node
    if node.operator == "E":
        return t.add(*(w * t.Moment("E", (t.multiply(*m),)) if m else w for m, w in first.items()))
    pairs = [
        (rational.ordered({t.multiply(*a), t.multiply(*b)}), v * w)
        for a, v in first.items()
        for b, w in last.items()
        if a and b
    ]
    return t.add(*(weight * t.Moment("Cov" if len(pair) > 1 else "Var", tuple(pair)) for pair, weight in pairs))
