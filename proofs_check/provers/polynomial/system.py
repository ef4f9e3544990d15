"""A conjunction of first-order formulas over polynomial constraints, simplified with known signs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, TypeAlias

from proofs_check.provers.base import Ladder
from proofs_check.provers.polynomial import signs as sign_of
from proofs_check.provers.polynomial.moves import Substitution
from proofs_check.provers.polynomial.region import MAX_CONSTRAINT_TERMS, Region
from proofs_check.provers.polynomial.setting import difference
from proofs_check.provers.polynomial.signs import ALLOWED, ANY, NONZERO, ZERO, Constraint, Signs
from symbolic import tree
from symbolic.algebra.quotient import Poly
from symbolic.algebra.rational import Ring, TooLarge
from symbolic.tree import And, Compare, Exists, Expr, Not, Or, Statement, Truth

# Past this an elimination costs the solver more than it saves.
MAX_GROWTH = 4
MAX_SIZE_FOR_MOVES = 400


@dataclass(frozen=True)
class Compound:
    kind: Literal["and", "or", "not", "exists"]
    parts: tuple[Formula, ...]
    bound: tuple[int, ...] = ()


# A string names a truth value about which nothing is known.
Formula: TypeAlias = bool | str | Constraint | Compound


def compound(kind: Literal["and", "or", "not"], parts: Iterable[Formula]) -> Formula:
    if kind == "not":
        (part,) = parts
        if isinstance(part, Compound) and part.kind in ("and", "or"):
            return compound("or" if part.kind == "and" else "and", (compound("not", [p]) for p in part.parts))
        if isinstance(part, Constraint):
            return part.negated()
        return not part if isinstance(part, bool) else Compound("not", (part,))
    decisive = kind == "or"
    flat = [p for part in parts for p in _members(part, kind) if p is not (not decisive)]
    if any(part is decisive for part in flat):
        return decisive
    return Compound(kind, tuple(flat)) if len(flat) > 1 else flat[0] if flat else not decisive


def _members(formula: Formula, kind: str) -> Sequence[Formula]:
    return formula.parts if isinstance(formula, Compound) and formula.kind == kind else (formula,)


def pieces(formula: Formula) -> Iterator[Formula]:
    yield formula
    if isinstance(formula, Compound):
        for part in formula.parts:
            yield from pieces(part)


def _changed(formula: Formula, change: Callable[[Constraint], Formula]) -> Formula:
    """Changes each constraint outside the quantifiers."""
    if isinstance(formula, Compound) and formula.kind != "exists":
        return compound(formula.kind, (_changed(part, change) for part in formula.parts))
    return change(formula) if isinstance(formula, Constraint) else formula


@dataclass(frozen=True)
class System:
    """Generator i stands for `atoms[i]`."""

    atoms: Sequence[Expr]
    formula: Formula

    @staticmethod
    def of(statements: Sequence[Statement]) -> System:
        """From the output of `abstract`."""
        ring = Ring(*statements, spare=len(statements))
        formula = compound("and", map(_Translator(ring), statements))
        return System(ring.atoms, formula)._simplified()._simplified()

    @property
    def integers(self) -> set[int]:
        return {i for i, atom in enumerate(self.atoms) if tree.is_integer(atom)}

    @property
    def constraints(self) -> list[Constraint]:
        return [piece for piece in pieces(self.formula) if isinstance(piece, Constraint)]

    @property
    def bound(self) -> set[int]:
        return {i for piece in pieces(self.formula) if isinstance(piece, Compound) for i in piece.bound}

    @property
    def size(self) -> int:
        return sum(len(c.poly) * int(c.poly.total_degree()) for c in self.constraints)

    def _asserted(self) -> list[Constraint]:
        return [part for part in _members(self.formula, "and") if isinstance(part, Constraint)]

    def _simplified(self) -> System:
        """Without the factors and the inner constraints whose signs follow from the generators' or are asserted."""
        asserted, integers = self._asserted(), self.integers
        region = Region([ANY] * len(self.atoms), asserted)
        if region.empty:
            return replace(self, formula=False)

        def inner(constraint: Constraint) -> Formula:
            known = region.evident(constraint.poly)
            if known <= constraint.signs or not known & constraint.signs:
                return known <= constraint.signs
            return region.reduced(constraint).tightened(integers)

        known = region.description(asserted[0].poly.context()) if asserted else []
        large = [c for c in asserted if len(c.poly) > MAX_CONSTRAINT_TERMS]
        others = [_changed(m, inner) for m in _members(self.formula, "and") if not isinstance(m, Constraint)]
        return replace(self, formula=compound("and", [*(c.tightened(integers) for c in known), *large, *others]))

    def without_equations(self, ladder: Ladder) -> System:
        """Solves equations for generators whose coefficients are known not to vanish, the simplest first."""
        system, limit = self, MAX_GROWTH * self.size
        with suppress(TooLarge):
            while not system.bound and (smaller := system._without_one_equation()) and smaller.size <= limit:
                ladder.spend()
                system = smaller
        return system

    def _without_one_equation(self) -> System | None:
        asserted, integers = self._asserted(), self.integers
        region = Region([ANY] * len(self.atoms), asserted)
        slopes = [
            (c.poly.derivative(index), c.poly, index)
            for c in asserted
            for index, degree in enumerate(c.poly.degrees() if c.signs == ZERO else ())
            if degree == 1 and index not in integers
        ]
        slopes.sort(key=lambda option: (option[0].total_degree(), len(option[0]), len(option[1])))
        sign = region.sign if self.size <= MAX_SIZE_FOR_MOVES else region.evident
        for slope, equation, index in slopes:
            if (known := sign(slope)) and known <= NONZERO:
                return self._solved(equation, index, known)
        return None

    def _solved(self, equation: Poly, index: int, known: Signs) -> System:
        """`known` are the signs of the generator's coefficient."""
        flip = -1 if known == sign_of.NEGATIVE else 1
        slope, rest = equation.derivative(index) * flip, equation.subs({index: 0}) * flip
        move = Substitution(index, -rest, slope, ZERO, known != NONZERO)
        formula = _changed(self.formula, lambda constraint: Constraint(move(constraint.poly), constraint.signs))
        nonzero = Constraint(equation.derivative(index), known)
        return replace(self, formula=compound("and", [formula, nonzero]))._simplified()


class _Translator:
    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.names: dict[Statement, str] = {}
        self.numbers = count()

    def __call__(self, statement: Statement, exact: bool = False) -> Formula:
        match statement:
            case Truth(value):
                return value
            case Compare(op=op):
                try:
                    return Constraint.on(self.ring.quotient(difference(statement)), ALLOWED[op])
                except TooLarge:
                    if exact:
                        raise
                    return f"p{next(self.numbers)}"
            case And(args) | Or(args):
                return compound("and" if isinstance(statement, And) else "or", [self(arg, exact) for arg in args])
            case Not(arg):
                return compound("not", [self(arg, exact)])
            case Exists(variables, _, body):
                return Compound("exists", (self(body, True),), tuple(self.ring.index[v] for v in variables))
        return self.names.setdefault(statement, f"p{next(self.numbers)}")
