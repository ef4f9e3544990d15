"""Case-based reasoners who play a finite game again and again: the N-CBR model."""

from proofs_check.model import Model
from proofs_check.models.deferred import deferred
from proofs_check.parameters import Parameter

EPSILON = Parameter("epsilon", "the probability that a player trembles")

MODEL = Model(
    "Players who repeat what paid best when last tried, and sometimes tremble (N-CBR)",
    (EPSILON,),
    deferred(f"{__name__}.solving", "solve"),
)
