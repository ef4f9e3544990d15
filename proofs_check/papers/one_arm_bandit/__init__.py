"""Social learning when players see each other's exits, but not each other's payoffs."""

from proofs_check.catalogue import Paper

PAPER = Paper(
    __name__,
    "Rosenberg, Solan and Vieille, Social Learning in One-Arm Bandit Problems (Econometrica, 2007)",
    ("one-arm",),
)
