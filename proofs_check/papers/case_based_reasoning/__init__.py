"""Games among players who repeat whatever paid best the last time that it was tried."""

from proofs_check.catalogue import Paper

PAPER = Paper(
    __name__,
    "Appendix B of a thesis on case-based reasoning in games (the N-CBR model)",
    ("case-based",),
    results=(
        "Proposition 5-1, part 1 (a common perception does not matter)",
        "Proposition 5-1, part 2 (nor does the way of exploring)",
        "Proposition 5-2 (stable outcomes are individually rational)",
    ),
)
