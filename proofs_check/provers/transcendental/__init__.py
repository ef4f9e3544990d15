"""Provers for symbolic exponents, logarithms, exponentials, trigonometry and the normal distribution."""

# Efforts for subgoals: below every rung here that rewrites, and below those that differentiate.
ALGEBRAIC, WITHOUT_CALCULUS = 9, 27

ATOMS = frozenset(
    {"power", "e", "exp", "ln", "log", "Phi", "phi", "sinh", "cosh", "tanh"}
    | {"sin", "cos", "tan", "arcsin", "arccos", "arctan"}
)
