"""Provers for sums, integrals, limits, shapes and existence, and for induction."""
