"""How close strongly symmetric equilibria of a Poisson bandit game come to efficiency."""

from proofs_check.catalogue import Paper

PAPER = Paper(
    __name__,
    "Hörner, Klein and Rady, Strongly Symmetric Equilibria in Bandit Games (slides, 2015)",
    ("poisson-bandit",),
    results=(
        "Lower bound on payoffs",
        "Upper bound on payoffs",
        "Trade-off (it holds from one belief p̂ on)",
        "Trade-off (p̂ = p_N* just if j(p_N*) ≤ p_1*), if λ0 > 0",
        "Trade-off (p̂ = p_1* just if λ0 = 0)",
        "Construction (the best equilibria stop at p̂)",
        "Proposition (asymmetric equilibria do no better, in the limit)",
        "Conclusion (it is efficient if λ0 is close to λ1)",
        "Appendix (the coupled equations)",
        "Appendix (the case λ0 = 0)",
    ),
)
