"""Games among players who repeat whatever paid best the last time that it was tried."""

from proofs_check.catalogue import Paper

PAPER = Paper(__name__, "Appendix B of a thesis on case-based reasoning in games (the N-CBR model)", ("case-based",))
