"""What the names in the Poisson bandit game's printed formulas stand for."""

from __future__ import annotations

from functools import partial

from proofs_check.models.model import Params
from proofs_check.models.poisson_bandit.closed_forms import exponent
from proofs_check.models.printed_program import Reading
from symbolic.models import poisson_bandit as printed
from symbolic.models.derivation import Derivation


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    params = {"N": 1, **params}
    values = {getattr(printed, "period" if key == "Delta" else key): value for key, value in params.items()}
    near = {}
    if "r" in params:
        near[printed.mu] = partial(exponent, params)
        near[printed.mu_1] = partial(exponent, {**params, "N": 1})
    return Reading(derivation, values, near)
