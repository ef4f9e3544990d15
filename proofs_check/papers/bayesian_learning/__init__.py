"""What a Bayesian learns, with a right or a wrong model; martingales; and reputation."""

from proofs_check.catalogue import Paper

PAPER = Paper(__name__, "Consistency of Bayesian Learning (unsigned lecture slides)", ("bayes",))
