"""Provers for rational functions. Any other subtree is an atom, of which only the facts and a few axioms are known."""

from proofs_check.provers.base import Rung

RUNGS: tuple[Rung, ...] = (
    Rung(f"{__name__}.identity", 2),
    Rung(f"{__name__}.coefficient_signs", 3),
    Rung(f"{__name__}.contradiction", 12),
    Rung(f"{__name__}.smt", 35, steps=500),
    Rung(f"{__name__}.smt_long", 98, steps=8_000),
)
