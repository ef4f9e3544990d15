"""Provers for rational functions. Any other subtree is an atom, of which only the facts and a few axioms are known."""

# The effort for what is left after Hölder's inequality: if these rungs fail, other weights are the better bet.
AFTER_HOLDER = 67
