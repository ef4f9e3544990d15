"""Berk-Nash equilibrium in Markov decision processes whose agent has the wrong model."""

from proofs_check.catalogue import Paper

PAPER = Paper(
    __name__,
    "Esponda and Pouzo, Equilibrium in Misspecified Markov Decision Processes (May 2016)",
    ("monopoly", "search", "growth", "smdp"),
)
