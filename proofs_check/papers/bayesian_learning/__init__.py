"""What a Bayesian learns, with a right or a wrong model; martingales; and reputation."""

from proofs_check.catalogue import Paper

PAPER = Paper(
    __name__,
    "Consistency of Bayesian Learning (unsigned lecture slides)",
    ("bayes",),
    results=(
        "Theorem (consistency)",
        "Theorem (De Gunst and Shcherbakova), as the slides quote it",
        "Theorem (Berk)",
        "A uniform rate, for finitely many models",
        "Oscillation in beliefs",
        "Markov's inequality",
        "Theorem (Dubins' inequality)",
        "Doob's upcrossing lemma",
        "Theorem (martingale convergence)",
        "Theorem (Fudenberg and Levine)",
        "Fatou's lemma (stated for any functions)",
    ),
)
