"""Formulas of a claims file as functions of its parameters, in floating point: a guide and not evidence."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.mathtext import MathTextParser

from numeric.sampling import floats
from proofs_check.choices.region import holds_any, is_equation
from proofs_check.claims_file import read_expression
from proofs_check.derivation.approximate import with_roots
from proofs_check.derivation.forms import Workings, rates
from proofs_check.derivation.points import written_out
from proofs_check.inputs.parameters import unknown
from proofs_check.provers.base import features
from proofs_check.records.errors import InputError
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge, solve_linear
from symbolic.expand import ExpansionError
from symbolic.latex.printer import latex
from symbolic.scope import Scope
from symbolic.tree import Statement, Var

SECONDS = 30
_PLAIN_NUMBERS = np.array([1, 2, 0.5, 3, 0.25, 0.75, 4, 5, 10, 0.1, 0.9, -1, -0.5, 0, -2, 20, 100])
_DRAWS = 4000

Values = Mapping[Var, Any]


class Scene:
    """Each assumed equation is solved for a variable that is not `kept`, which then follows the rest."""

    def __init__(self, written: Sequence[t.Node], scope: Scope, kept: Collection[str]) -> None:
        try:
            workings = Workings(scope, SECONDS)
            parts = [written_out(tree, workings.scope, workings.ladder) for tree in written]
        except ExpansionError as error:
            raise InputError(str(error)) from None
        assumed = t.conjuncts(t.all_of(s for _, own in parts for s in own))
        slopes = rates(assumed)
        self.trees: list[Any] = [t.substitute(tree, slopes) for tree, _ in parts]
        self.assumptions = [s for s in assumed if not holds_any(s, slopes)]
        for system in reversed(scope.implicits):
            self._follow(system.unknowns)
        for n in range(len(self.assumptions)):
            self._eliminate(n, kept)
        self.variables = t.variables_of(*self.trees, *self.assumptions)
        self.has_roots = "Implied" in features(*self.trees, *self.assumptions)

    def _put(self, values: Mapping[Var, t.Expr]) -> None:
        self.trees = [t.substitute(tree, values) for tree in self.trees]
        self.assumptions = [t.substitute(s, values) for s in self.assumptions]

    def _follow(self, unknowns: tuple[Var, ...]) -> None:
        own = [s for s in self.assumptions if holds_any(s, unknowns)]
        self.assumptions = [s for s in self.assumptions if s not in own]
        names = tuple(var.name for var in unknowns)
        self._put({var: t.Implied(unknowns, t.all_of(own), n, names, t.FALSE, False) for n, var in enumerate(unknowns)})

    def _eliminate(self, n: int, kept: Collection[str]) -> None:
        equation = self.assumptions[n]
        if not (isinstance(equation, t.Compare) and is_equation(equation)):
            return
        free = [var for var in reversed(t.variables_of(equation)) if var.name not in kept and var.kind == "real"]
        with suppress(TooLarge):
            for var in free:
                if solved := solve_linear(equation.left - equation.right, var):
                    self.assumptions[n] = t.TRUE
                    self._put({var: solved[0]})
                    return

    def named(self, text: str, among: Sequence[Var]) -> Var:
        found = {var.name: var for var in among}
        if (name := canonical(text)) not in found:
            raise unknown("variable to draw", text, found)
        return found[name]

    def value(self, expr: t.Expr, values: Values) -> Any:
        """NaN where the assumptions fail, or it has no value."""
        return np.where(self.allowed(values), floats.evaluate(*with_roots(expr, values)), np.nan)

    def allowed(self, values: Values) -> Any:
        return self.truth(t.all_of(self.assumptions), values) == 1

    def truth(self, statement: Statement, values: Values) -> Any:
        """Floats cannot tell whether two sides are equal, so an equation gets some slack."""

        def loosened(node: t.Node) -> t.Node:
            if isinstance(node, t.Compare) and node.op == "=":
                size = t.apply("abs", node.left) + t.apply("abs", node.right)
                return t.compare(t.apply("abs", node.left - node.right), "<=", size / 10**9)
            return node

        statement, values = with_roots(statement, values)
        return floats.truth(t.rewrite(statement, loosened), values)

    def completed(self, given: Mapping[Var, float]) -> dict[Var, float]:
        """With the plainest numbers that the assumptions allow for the other variables."""
        parts = (*self.trees, *self.assumptions)
        if call := next((node for node in t.walk(*parts) if isinstance(node, t.Call)), None):
            raise InputError(f"{call.name} is an unknown function, so there is nothing to draw; define it by `let`")
        if random := next((var for var in self.variables if var.kind == "random"), None):
            raise InputError(f"{random.name} is random; give it a law, and draw a moment or a probability")
        missing = [var for var in self.variables if var not in given]
        count = _DRAWS // 10 if self.has_roots else _DRAWS
        spread = np.linspace(0.2, 1, count)
        ranks = (np.random.default_rng(0).random((len(missing), count)) * spread * len(_PLAIN_NUMBERS)).astype(int)
        draws = dict(zip(missing, _PLAIN_NUMBERS[ranks], strict=True))
        cost = ranks.sum(axis=0) + np.where(self.allowed({**given, **draws}), 0, np.inf)
        for var in (var for var in missing if var.kind == "integer"):
            cost = cost + np.where(draws[var] % 1, np.inf, 0)
        for tree in self.trees:
            found = (self.truth if isinstance(tree, Statement) else self.value)(tree, {**given, **draws})
            cost = cost + 1000 * np.isnan(found)
        if not np.isfinite(cost).any():
            names = ", ".join(var.name for var in missing)
            more = f", or no plain numbers for {names} go with them; give each a value by `at`" if missing else ""
            raise InputError(f"the values given break the assumptions{more}")
        return {**given, **{var: float(column[cost.argmin()]) for var, column in draws.items()}}


def canonical(name: str) -> str:
    return getattr(read_expression(name, [name]), "name", name)


def label(node: t.Node) -> str:
    text = latex(node)
    typeset = "$" + re.sub(r"^\\frac", r"\\dfrac", text) + "$"
    try:
        MathTextParser("path").parse(typeset)
    except ValueError:
        return text
    return typeset


def held_fixed(point: Mapping[Var, float], variables: Sequence[Var]) -> str:
    return ",  ".join(f"{label(var)} = {point[var]:g}" for var in variables)
