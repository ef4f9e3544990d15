"""What `solve` reports."""

from proofs_check.papers.solutions import as_in_reference, domain

ENTRIES = [
    as_in_reference("bayes", "Berk's theorem", range(0, 8, 2)),
    domain(
        "bayes.upcrossing_bound",
        "Dubins' upcrossing inequality",
        {"a": 1, "b": 2, "X0": 1, "k": 1},
        "X0=0 b=1.01",
        "a=0 b=1 X0=-0.01 k=0",
    ),
    domain(
        "bayes.posterior", "Beliefs", {"mu": "0.5", "L": 1, "M": 1}, "L=0 M=0 L=1,M=2", "L=0,M=0 L=-1,M=2 mu=0 mu=1"
    ),
]
