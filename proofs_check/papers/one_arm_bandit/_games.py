"""The games that the entries are checked on, and their equilibria."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import Any

from numeric.models.one_arm.equilibrium import Reply, rough_equilibrium
from numeric.models.one_arm.game import Game
from proofs_check.models.one_arm import PRIMITIVES

STAGES = 12


def _game(*values: str) -> dict[str, Any]:
    return {parameter.name: Fraction(value) for parameter, value in zip(PRIMITIVES, values, strict=True)}


# In the order δ, θ_high, θ_low, σ, p0. Each prior is above π*.
PATIENT = _game("0.9", "1", "-1", "2", "0.5")
SHARP = _game("0.5", "1", "-1", "1", "0.5")
NOISY = _game("0.7", "0.5", "-0.5", "2", "0.45")
NORMAL = [PATIENT, SHARP, NOISY]
# Neither has a monotone likelihood ratio.
ANY_FAMILY = [*NORMAL, {**SHARP, "sigma_low": Fraction(2)}, {**SHARP, "degrees": Fraction(3)}]


@cache
def solved(**game: Any) -> Reply:
    """The symmetric equilibrium in which both enter, good up to stage `STAGES`."""
    return rough_equilibrium(Game.of(**game), STAGES)
