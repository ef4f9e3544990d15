"""Runs z3 on a system. It is passed as SMT-LIB text that holds only numbers and names made here."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import z3

from proofs_check.provers.base import Ladder
from proofs_check.provers.polynomial import signs
from proofs_check.provers.polynomial.signs import Constraint
from proofs_check.provers.polynomial.system import Compound, Formula, System, pieces
from symbolic.algebra import quotient

# z3's own count of work, per step of the ladder.
WORK_PER_STEP = 2_000
# z3 can overrun any limit, the more so the larger its polynomials. These cap each engine's size and degree.
LIMITS = {"nlsat": (6_000, 64), "smt": (1_500, 5)}
SIZE_PER_STEP = 40

# A context is slow to make. One for each claim keeps its answers independent of the claims before it.
_CONTEXTS: WeakKeyDictionary[Ladder, Any] = WeakKeyDictionary()

_RELATIONS = {
    signs.ZERO: "(= {} 0.0)",
    signs.NONZERO: "(not (= {} 0.0))",
    signs.POSITIVE: "(> {} 0.0)",
    signs.NONNEGATIVE: "(>= {} 0.0)",
    signs.NEGATIVE: "(< {} 0.0)",
    signs.NONPOSITIVE: "(<= {} 0.0)",
    signs.ANY: "true",
    signs.NONE: "false",
}


@dataclass(frozen=True)
class Attempt:
    """`shuffle` seeds a random order of the variables, and 0 leaves the order to z3.

    Without `integers`, integers are relaxed to reals.
    """

    steps: int
    engine: str = "nlsat"
    shuffle: int = 0
    integers: bool = False


@dataclass(frozen=True)
class Answer:
    """Neither field is set if z3 gave up. The model maps a generator to z3's value for it."""

    contradictory: bool = False
    model: dict[int, Any] | None = None


def solve(system: System, attempt: Attempt, ladder: Ladder) -> Answer:
    if system.formula is False:
        return Answer(contradictory=True)
    # Relaxing a bound integer could make a formula false.
    integers = system.integers if attempt.integers else system.integers & system.bound
    engine = "smt" if integers else attempt.engine
    most_size, most_degree = LIMITS[engine]
    if system.size > min(most_size, SIZE_PER_STEP * attempt.steps):
        return Answer()
    if any(constraint.poly.total_degree() > most_degree for constraint in system.constraints):
        return Answer()
    ladder.spend(2 + system.size // SIZE_PER_STEP)
    context = _CONTEXTS.get(ladder) or _CONTEXTS.setdefault(ladder, z3.Context())
    solver = _solver(engine, attempt.shuffle, bool(system.bound), context)
    solver.set("rlimit", attempt.steps * WORK_PER_STEP)
    solver.set("timeout", 1 + int(1000 * ladder.seconds_left()))
    try:
        solver.from_string(_Script(integers).of(system))
        outcome = solver.check()
    except z3.Z3Exception:
        return Answer()
    if outcome == z3.sat:
        model = solver.model()
        return Answer(model={int(d.name()[1:]): model[d] for d in model.decls() if _is_generator(d.name())})
    if outcome == z3.unknown:
        ladder.spend(attempt.steps)
    return Answer(contradictory=outcome == z3.unsat)


def _is_generator(name: str) -> bool:
    return name[0] == "x" and name[1:].isdigit()


def _solver(engine: str, shuffle: int, quantifiers: bool, context: Any) -> Any:
    if engine == "smt":
        return z3.Then("simplify", "solve-eqs", "smt", ctx=context).solver()
    if quantifiers:
        return z3.Then("simplify", "nra", ctx=context).solver()
    order = {"shuffle_vars": True, "seed": shuffle} if shuffle else {}
    return z3.With(z3.Tactic("qfnra-nlsat", context), **order).solver()


@dataclass(frozen=True)
class _Script:
    integers: set[int]

    def of(self, system: System) -> str:
        generators = sorted(set().union(*(constraint.support for constraint in system.constraints)))
        names = sorted({piece for piece in pieces(system.formula) if isinstance(piece, str)})
        declared = [*map(self._sorted, generators), *(f"{name} Bool" for name in names)]
        return "".join(f"(declare-const {name})" for name in declared) + f"(assert {self._formula(system.formula)})"

    def _sorted(self, index: int) -> str:
        return f"x{index} {'Int' if index in self.integers else 'Real'}"

    def _formula(self, formula: Formula) -> str:
        if isinstance(formula, Constraint):
            return _RELATIONS[formula.signs].format(self._polynomial(formula.poly))
        if not isinstance(formula, Compound):
            return str(formula).lower()
        parts = " ".join(map(self._formula, formula.parts))
        if formula.kind != "exists":
            return f"({formula.kind} {parts})"
        return (
            f"(exists ({' '.join(f'({self._sorted(i)})' for i in formula.bound)}) {parts})" if formula.bound else parts
        )

    def _polynomial(self, poly: quotient.Poly) -> str:
        scale, terms = quotient.content(poly), ["0.0"]
        for monomial, coefficient in quotient.terms(poly).items():
            number = f"{quotient.to_fmpq(abs(coefficient) / scale)}.0"
            names = [self._real(i) for i, degree in enumerate(monomial) for _ in range(degree)]
            terms.append(f"(* {number if coefficient > 0 else f'(- {number})'} {' '.join(names) or '1.0'})")
        return f"(+ 0.0 {' '.join(terms)})"

    def _real(self, index: int) -> str:
        return f"(to_real x{index})" if index in self.integers else f"x{index}"
