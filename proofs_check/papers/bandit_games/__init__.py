"""How close strongly symmetric equilibria of a Poisson bandit game come to efficiency."""

from proofs_check.catalogue import Paper

PAPER = Paper(
    __name__,
    "Hörner, Klein and Rady, Strongly Symmetric Equilibria in Bandit Games (slides, 2015)",
    ("poisson-bandit",),
)
