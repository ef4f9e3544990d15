"""Provers for rational functions. Any other subtree is an atom, of which only the facts and a few axioms are known."""

from proofs_check.provers.base import Rung

# The effort for what is left after Hölder's inequality: if these rungs fail, other weights are the better bet.
AFTER_HOLDER = 67

_ROOTS = frozenset({"Root", "power"})

RUNGS: tuple[Rung, ...] = (
    Rung(f"{__name__}.identity", 2),
    Rung(f"{__name__}.coefficient_signs", 3),
    Rung(f"{__name__}.integrality", 4, needs=frozenset({"IsInteger"})),
    Rung(f"{__name__}.contradiction", 12),
    Rung(f"{__name__}.ideal", 13),
    Rung(f"{__name__}.squaring", 16, steps=100, needs=_ROOTS),
    Rung(f"{__name__}.two_points", 23, steps=400),
    Rung(f"{__name__}.one_variable", 24, steps=150),
    Rung(f"{__name__}.orderings", 34, steps=40),
    Rung(f"{__name__}.smt", 35, steps=500),
    Rung(f"{__name__}.factorwise", 56, steps=3_000),
    Rung(f"{__name__}.one_sided", 60, steps=1_500),
    Rung(f"{__name__}.tangent_line", 60, steps=2_000),
    Rung(f"{__name__}.homogenise", 61, steps=4_000),
    Rung(f"{__name__}.orderings", 62, steps=400),
    Rung(f"{__name__}.polya", 63, steps=200),
    Rung(f"{__name__}.holder", 64, steps=3_000, needs=_ROOTS | {"Div"}),
    Rung(f"{__name__}.am_gm", 65, steps=1_500),
    Rung(f"{__name__}.squaring_long", 66, steps=3_000, needs=_ROOTS),
    Rung(f"{__name__}.endpoints", 68, steps=3_000),
    Rung(f"{__name__}.orderings", 69, steps=2_500),
    Rung(f"{__name__}.symmetric", 70, steps=1_700),
    Rung(f"{__name__}.products", 72, steps=600),
    Rung(f"{__name__}.squares", 74, steps=1_500),
    Rung(f"{__name__}.smt_long", 98, steps=8_000),
)
