"""Certified values of solved names that have no closed form.

Floats propose a root, and a small box is shown to hold just one. Unless the solver has shown that there is never a
second solution, the provers must then show that none lies outside that box.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from flint import ctx

from numeric.kernel import Outcome, Unknown, truth
from proofs_check.choices.forms import NOWHERE
from proofs_check.derivation.approximate import System, are_close, innermost, joined, systems, with_members
from proofs_check.derivation.boxes import BITS, SPARE_BITS, Root, Values, as_ball, isolated
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import FULL, NORMAL
from symbolic import tree as t
from symbolic.algebra.differentiate import NOT_KNOWN
from symbolic.tree import Statement, Var

_STARTS, _MOST_SHOWN = 96, 4


class Roots:
    """`remarks` say which solved names have no value, and `doubts` which could not be certified."""

    def __init__(self, ladder: ProverLadder) -> None:
        self._ladder, self._found = ladder, list[Root]()
        self.remarks: list[str] = []
        self.doubts: list[str] = []
        self.trusts: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._found)

    def named(self, tree: t.N) -> t.N:
        """With a variable for each solved name whose parameters all have values."""
        tree = t.rewrite(tree, joined)
        while node := innermost(tree, self._variables):
            own = [Var(f"#{len(self._variables) + n}", var.kind) for n, var in enumerate(node.variables)]
            condition = t.substitute(node.condition, dict(zip(node.variables, own, strict=True)))
            found = self._only_root(node, systems(own, condition))
            self._found += [found] if isinstance(found, Root) else []
            tree = with_members(tree, node, own if isinstance(found, Root) else [found] * len(own))
        return tree

    @property
    def _variables(self) -> list[Var]:
        return [var for root in self._found for var in root.system.unknowns]

    def values(self, bits: int) -> Values:
        """Each root may rest on those before it, so they get more bits."""
        given: Values = {}
        for n, root in enumerate(self._found):
            given |= root.enclosure(given, bits + SPARE_BITS * (len(self._found) - 1 - n))
        return given

    def _only_root(self, node: t.Implied, ways: list[System]) -> Root | t.Expr:
        # A case that does not apply here says nothing of the line's solutions.
        if any(not t.free_variables(s) and truth(s, {}) is Outcome.FALSE for s in t.conjuncts(node.condition)):
            return NOWHERE
        name, found = ", ".join(node.names), list[Root]()
        given = self.values(BITS + SPARE_BITS)
        for root in (root for system in ways for root in self._roots(system, given)):
            if all(self._differ(root, other, given) for other in found):
                found.append(root)
            if node.unique:
                return root
        if len(found) > 1:
            shown = (_near(root, given) for root in sorted(found, key=lambda root: root.centre)[:_MOST_SHOWN])
            self.remarks.append(f"the conditions on {name} have several solutions, near {' and '.join(shown)}")
            return NOWHERE
        if found and node.moves:
            self.doubts.append(f"{name} was not shown to stay the only solution nearby, so it may have no derivative")
            return NOT_KNOWN
        if found and all(self._has_no_other(system, found[0]) for system in ways):
            return found[0]
        if not found and all(self._shows(system.parts, t.FALSE) for system in ways):
            self.remarks.append(f"the conditions on {name} have no solution")
            return NOWHERE
        if found:
            near = _near(found[0], given)
            self.doubts.append(f"the conditions on {name} have a solution near {near}, not shown to be the only one")
        else:
            self.doubts.append(f"no solution of the conditions on {name} could be certified")
        return NOT_KNOWN

    def _roots(self, system: System, given: Values) -> Iterator[Root]:
        seen: list[Any] = []
        for x in system.roots({var: float(value) for var, value in given.items()}, _STARTS)[:, 0]:
            if np.isfinite(x).all() and len(seen) < 4 * _MOST_SHOWN and not any(are_close(x, old) for old in seen):
                seen.append(x)
                with suppress(Unknown):
                    if root := self._certified(system, x.tolist(), given):
                        yield root

    def _certified(self, system: System, near: list[float], given: Values) -> Root | None:
        plain = Root(system, tuple(Fraction(x).limit_denominator(10**4) for x in near))
        is_exact = all(truth(t.compare(z, "="), given | plain.enclosure({}, 0)) is Outcome.TRUE for z in system.zeros)
        root = plain if is_exact else isolated(system, near, given, self._shows)
        if root is None or not (is_exact or all(var.kind == "real" for var in system.unknowns)):
            return None
        values = given | root.enclosure(given, BITS)
        for condition in (*system.rest, *(t.IsInteger(var) for var in system.unknowns if var.kind == "integer")):
            outcome = truth(condition, values, BITS)
            known = [*root.box, *(t.compare(zero, "=") for zero in system.zeros)]
            if Outcome.TRUE not in outcome or not (outcome.settled or self._shows(known, condition)):
                return None
        return root

    def _differ(self, first: Root, second: Root, given: Values) -> bool:
        one, other = (root.enclosure(given, BITS) for root in (first, second))
        with ctx.workprec(BITS):
            return any(not as_ball(one[var]).overlaps(as_ball(other[var])) for var in one)

    def _has_no_other(self, system: System, root: Root) -> bool:
        if system is not root.system:
            return self._shows(system.parts, t.FALSE if root.radii else t.all_of(root.box))
        given = self.values(BITS + SPARE_BITS)
        wide = root if root.radii else isolated(system, list(map(float, root.centre)), given, self._shows) or root
        holds_it = truth(t.all_of(wide.box), root.enclosure(given, BITS), BITS) is Outcome.TRUE
        return holds_it and all(self._shows([*system.parts, t.negate(side)], t.FALSE) for side in wide.box)

    def facts(self, *nodes: t.Node) -> list[Statement]:
        """What is known of the roots that these use."""
        used = t.variables_of(*nodes)
        earlier = (root for root in self._found if any(var in used for var in root.system.unknowns))
        return [s for root in earlier for s in (*root.box, *root.system.parts)]

    def _shows(self, facts: list[Statement], target: Statement) -> bool:
        facts = [*facts, *self.facts(*facts, target)]
        for effort in (NORMAL, FULL):
            if found := self._ladder.prove(facts, target, effort):
                self.trusts |= found.trusts
                return True
        return False


def _near(root: Root, given: Values) -> str:
    shown = [f"{float(x):.6g}" for x in root.enclosure(given, BITS).values()]
    return f"({', '.join(shown)})" if shown[1:] else shown[0]
