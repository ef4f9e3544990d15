"""Provers for sums, integrals, limits, shapes and existence, and for induction."""

from proofs_check.provers.base import Rung

_RANGES = frozenset({"Sum", "Product", "Integral"})
_SHAPE, _EXISTS = frozenset({"Shape"}), frozenset({"Exists"})
# These only take a goal apart, so their subgoals may have all that is left.
_LONG = 10**9

RUNGS: tuple[Rung, ...] = (
    Rung(f"{__name__}.convergence", 7, 20_000, _RANGES),
    Rung(f"{__name__}.quantifiers", 8, _LONG, _EXISTS),
    Rung(f"{__name__}.shape_by_derivative", 9, _LONG, _SHAPE),
    Rung(f"{__name__}.intermediate_value", 10, 20_000, _EXISTS),
    Rung(f"{__name__}.binomials", 11, _LONG, frozenset({"binom"})),
    Rung(f"{__name__}.shape_facts", 18, _LONG, _SHAPE),
    Rung(f"{__name__}.witnesses", 19, 20_000, _EXISTS),
    Rung(f"{__name__}.closed_forms", 26, 30_000, _RANGES | {"Limit"}),
    Rung(f"{__name__}.shape_by_differences", 28, 20_000, _SHAPE),
    Rung(f"{__name__}.shape_by_composition", 29, 20_000, _SHAPE),
    Rung(f"{__name__}.linearity", 31, 20_000, frozenset({"Sum", "Integral"})),
    Rung(f"{__name__}.termwise", 34, 20_000, frozenset({"Sum", "Integral"})),
    Rung(f"{__name__}.shape_by_definition", 58, 20_000, _SHAPE),
    Rung(f"{__name__}.induction", 60, 30_000, frozenset({"integer"})),
)
