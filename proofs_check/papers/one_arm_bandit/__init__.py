"""Social learning when players see each other's exits, but not each other's payoffs."""

from proofs_check.catalogue import Paper

PAPER = Paper(
    __name__,
    "Rosenberg, Solan and Vieille, Social Learning in One-Arm Bandit Problems (Econometrica, 2007)",
    ("one-arm",),
    results=(
        "Theorem 3 (existence)",
        "Theorem 4 and Lemma 16 (cutoff strategies), if p0 > π*",
        "Theorem 5, P1 (the cutoffs do not rise)",
        "Theorem 5, P2 (they tend to 0), if p0 > π*",
        "Theorem 5, P3 (their order), if p0 > π*",
        "Section 1.2.1 (large games)",
        "Appendix A.1 (the belief is a martingale)",
        "Lemma 6 (dominance)",
        "Lemma 7 (dominance of paths)",
        "Proposition 9 (a Markov chain)",
        "Lemma 10 (independent fields)",
        "Lemma 11 (optimal stopping)",
        "Lemma 12 (the state suffices)",
        "Lemmas 13 and 14 (the continuation payoff)",
        "Lemma 15 (translates)",
        "Lemma 17 (an active rival is the best news)",
        "Lemma 18 (with a high arm she may stay for ever), stated for any prior",
    ),
)
