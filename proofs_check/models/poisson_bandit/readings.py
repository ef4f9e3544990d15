"""What the names in the Poisson bandit game's printed formulas stand for."""

from __future__ import annotations

from proofs_check.models.model import Params
from proofs_check.models.poisson_bandit.closed_forms import exponent_equation
from proofs_check.models.printed_form import Reading
from symbolic.models import poisson_bandit as printed
from symbolic.models.derivation import Derivation

_START_DIGITS = 20


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    params = {"N": 1, **params}
    values = {getattr(printed, "period" if key == "Delta" else key): value for key, value in params.items()}
    near = {}
    if "r" in params:
        near[printed.mu] = exponent_equation(params, _START_DIGITS)
        near[printed.mu_1] = exponent_equation({**params, "N": 1}, _START_DIGITS)
    return Reading(derivation, values, near)
