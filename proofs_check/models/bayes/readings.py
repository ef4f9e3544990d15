"""What the names in the Bayesian learner's printed formulas stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from proofs_check.models.model import Params
from proofs_check.models.printed_program import At, Reading, number
from symbolic.models import bayes as printed
from symbolic.models.derivation import Derivation

_NAMES = {"X0": "start", "u": "high", "m": "low"}


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    if "truth" not in params:
        return Reading(derivation, {getattr(printed, _NAMES.get(key, key)): value for key, value in params.items()})
    model = params["models"][int(name.removeprefix("kl_"))]
    possible = [pair for pair in zip(params["truth"], model, strict=True) if pair[0]]

    def chance(side: int) -> Callable[[At], Any]:
        return lambda at: number(possible[int(at(printed.y)) - 1][side])

    return Reading(derivation, {printed.d: len(possible), printed.p: chance(0), printed.theta: chance(1)})
