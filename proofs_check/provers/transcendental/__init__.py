"""Provers for symbolic exponents, logarithms, exponentials, trigonometry and the normal distribution."""

from proofs_check.provers.base import Rung

# Efforts for subgoals: below every rung here that rewrites, and below those that differentiate.
ALGEBRAIC, WITHOUT_CALCULUS = 9, 27

ATOMS = frozenset(
    {"power", "e", "exp", "ln", "log", "Phi", "phi", "sinh", "cosh", "tanh"}
    | {"sin", "cos", "tan", "arcsin", "arccos", "arctan"}
)
_ANY_FUNCTION = ATOMS | {"Root", "pi", "Gamma", "factorial"}

RUNGS: tuple[Rung, ...] = (
    Rung(f"{__name__}.closed", 4, needs=_ANY_FUNCTION | {"Approx", "binom", "floor", "ceil"}),
    Rung(f"{__name__}.rounding", 10, steps=10_000, needs=frozenset({"Approx"})),
    Rung(f"{__name__}.power_laws", 13, steps=2_000, needs=_ANY_FUNCTION),
    Rung(f"{__name__}.monotone", 17, steps=5_000, needs=ATOMS),
    Rung(f"{__name__}.kinks", 20, steps=10_000, needs=frozenset({"Cases", "abs", "max", "min"})),
    Rung(f"{__name__}.tangents", 21, steps=300, needs=ATOMS),
    Rung(f"{__name__}.jensen", 21, steps=300, needs=ATOMS),
    Rung(f"{__name__}.equations", 22, steps=6_000, needs=ATOMS),
    Rung(f"{__name__}.bases", 22, steps=6_000, needs=ATOMS),
    Rung(f"{__name__}.groups", 24, steps=300, needs=ATOMS),
    Rung(f"{__name__}.factors", 25, steps=6_000, needs=ATOMS),
    Rung(f"{__name__}.derivative_sign", 30, steps=5_000, needs=ATOMS),
    Rung(f"{__name__}.contraposition", 32, steps=3_000, needs=ATOMS),
    Rung(f"{__name__}.interior_minimum", 33, steps=2_500, needs=ATOMS),
    Rung(f"{__name__}.lemmas", 45, steps=800, needs=ATOMS),
    Rung(f"{__name__}.balls", 55, steps=2_000, needs=_ANY_FUNCTION),
    Rung(f"{__name__}.tails", 61, steps=6_000, needs=ATOMS),
)
