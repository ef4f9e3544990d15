"""Certified values of solved names that have no closed form.

Floats propose a root, and Krawczyk's test shows that a small box holds just one. Unless the solver has shown that there
is never a second solution, the provers must then show that none lies outside that box.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from numeric.kernel import Outcome, Undefined, Unknown, evaluate, truth
from numeric.kernel.witness import has_root, jacobian
from numeric.roots import ball
from numeric.value import exact
from proofs_check.choices.forms import NOWHERE
from proofs_check.derivation.approximate import System, are_close, innermost, systems, with_members
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import FULL, NORMAL
from symbolic import tree as t
from symbolic.algebra.differentiate import NOT_KNOWN
from symbolic.tree import Statement, Var

_STARTS, _BITS, _SPARE_BITS = 96, 128, 64
_MOST_SHOWN = 4
_FAILURES = (Unknown, Undefined, ZeroDivisionError)

Values = dict[Var, Any]


@dataclass(frozen=True)
class _Root:
    """The box around `centre` holds just one root of the system's equations. With no radii, the centre is exact."""

    system: System
    centre: tuple[Fraction, ...]
    radii: tuple[Fraction, ...] = ()

    @property
    def box(self) -> list[Statement]:
        placed = zip(self.system.unknowns, self.centre, strict=True)
        if not self.radii:
            return [t.compare(var, "=", x) for var, x in placed]
        ends = ((var, x - radius, x + radius) for (var, x), radius in zip(placed, self.radii, strict=True))
        return [s for var, low, high in ends for s in (t.compare(var, ">", low), t.compare(var, "<", high))]

    def balls(self) -> Values:
        placed = zip(self.system.unknowns, self.centre, self.radii, strict=True)
        return {var: ball(x - radius).union(ball(x + radius)) for var, x, radius in placed}

    def enclosure(self, given: Values, bits: int) -> Values:
        """`given` must be tighter still. Raises `Unknown` if the test fails."""
        unknowns, zeros = self.system.unknowns, self.system.zeros
        if not self.radii:
            return dict(zip(unknowns, self.centre, strict=True))
        with ctx.workprec(bits + _SPARE_BITS), suppress(*_FAILURES):
            x = {var: ball(value).mid() for var, value in zip(unknowns, self.centre, strict=True)}
            for _ in range(bits.bit_length() + 4):
                residuals = arb_mat([[_ball(evaluate(zero, given | x, ctx.prec))] for zero in zeros])
                step = jacobian(zeros, unknowns, given | x).mid().solve(residuals.mid())
                x = {var: (x[var] - step[n, 0]).mid() for n, var in enumerate(unknowns)}
            sizes = (abs(x[var]).max(ball(radius)) for var, radius in zip(unknowns, self.radii, strict=True))
            tight = {var: arb(x[var], size * arb(2) ** -bits) for var, size in zip(unknowns, sizes, strict=True)}
            if truth(t.all_of(self.box), tight, ctx.prec) is Outcome.TRUE and has_root(zeros, unknowns, given | tight):
                return tight
        raise Unknown("a root could not be enclosed")


def _ball(value: Fraction | arb) -> arb:
    return ball(value) if isinstance(value, Fraction) else value


class Roots:
    """`remarks` say which solved names have no value, and `doubts` which could not be certified."""

    def __init__(self, ladder: ProverLadder) -> None:
        self._ladder, self._found = ladder, list[_Root]()
        self.remarks: list[str] = []
        self.doubts: list[str] = []
        self.trusts: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._found)

    def named(self, tree: t.N) -> t.N:
        """With a variable for each solved name whose parameters all have values."""
        while node := innermost(tree, self._variables):
            own = [Var(f"#{len(self._variables) + n}", var.kind) for n, var in enumerate(node.variables)]
            condition = t.substitute(node.condition, dict(zip(node.variables, own, strict=True)))
            found = self._only_root(node, systems(own, condition))
            self._found += [found] if isinstance(found, _Root) else []
            tree = with_members(tree, node, own if isinstance(found, _Root) else [found] * len(own))
        return tree

    @property
    def _variables(self) -> list[Var]:
        return [var for root in self._found for var in root.system.unknowns]

    def values(self, bits: int) -> Values:
        """Each root may rest on those before it, so they get more bits."""
        given: Values = {}
        for n, root in enumerate(self._found):
            given |= root.enclosure(given, bits + _SPARE_BITS * (len(self._found) - 1 - n))
        return given

    def _only_root(self, node: t.Implied, ways: list[System]) -> _Root | t.Expr:
        name, found = ", ".join(node.names), list[_Root]()
        given = self.values(_BITS + _SPARE_BITS)
        for root in (root for system in ways for root in self._roots(system, given)):
            if all(self._differ(root, other, given) for other in found):
                found.append(root)
            if node.unique:
                return root
        if len(found) > 1:
            shown = (_near(root, given) for root in sorted(found, key=lambda root: root.centre)[:_MOST_SHOWN])
            self.remarks.append(f"the conditions on {name} have several solutions, near {' and '.join(shown)}")
            return NOWHERE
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

    def _roots(self, system: System, given: Values) -> Iterator[_Root]:
        seen: list[Any] = []
        for x in system.roots({var: float(value) for var, value in given.items()}, _STARTS)[:, 0]:
            if np.isfinite(x).all() and len(seen) < 4 * _MOST_SHOWN and not any(are_close(x, old) for old in seen):
                seen.append(x)
                with suppress(Unknown):
                    if root := self._certified(system, x.tolist(), given):
                        yield root

    def _certified(self, system: System, near: list[float], given: Values) -> _Root | None:
        plain = _Root(system, tuple(Fraction(x).limit_denominator(10**4) for x in near))
        is_exact = all(truth(t.compare(z, "="), given | plain.enclosure({}, 0)) is Outcome.TRUE for z in system.zeros)
        root = plain if is_exact else _isolated(system, near, given)
        if root is None or not (is_exact or all(var.kind == "real" for var in system.unknowns)):
            return None
        values = given | root.enclosure(given, _BITS)
        for condition in (*system.rest, *(t.IsInteger(var) for var in system.unknowns if var.kind == "integer")):
            outcome = truth(condition, values, _BITS)
            known = [*root.box, *(t.compare(zero, "=") for zero in system.zeros)]
            if outcome is not Outcome.TRUE and not (Outcome.TRUE in outcome and self._shows(known, condition)):
                return None
        return root

    def _differ(self, first: _Root, second: _Root, given: Values) -> bool:
        one, other = (root.enclosure(given, _BITS) for root in (first, second))
        with ctx.workprec(_BITS):
            return any(not _ball(one[var]).overlaps(_ball(other[var])) for var in one)

    def _has_no_other(self, system: System, root: _Root) -> bool:
        if system is not root.system:
            return self._shows(system.parts, t.FALSE if root.radii else t.all_of(root.box))
        wide = root if root.radii else _isolated(system, list(map(float, root.centre)), self.values(_BITS)) or root
        holds_it = truth(t.all_of(wide.box), root.enclosure(self.values(2 * _BITS), _BITS), _BITS) is Outcome.TRUE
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


def _near(root: _Root, given: Values) -> str:
    shown = [f"{float(x):.6g}" for x in root.enclosure(given, _BITS).values()]
    return f"({', '.join(shown)})" if shown[1:] else shown[0]


def _isolated(system: System, near: list[float], given: Values) -> _Root | None:
    """In a box as wide as the test allows, and with short numbers for its ends, as the provers like."""
    for places in (1, 2, 3, 4, 6, 9):
        sizes = (int(np.floor(np.log10(abs(x)))) if abs(x) > 1e-18 else 0 for x in near)
        units = [Fraction(10) ** (size - places - 1) for size in sizes]
        centre = tuple(round(exact(x) / unit) * unit for x, unit in zip(near, units, strict=True))
        root = _Root(system, centre, tuple(10 * unit for unit in units))
        with ctx.workprec(_BITS), suppress(*_FAILURES):
            if has_root(system.zeros, system.unknowns, given | root.balls()):
                return root
    return None
