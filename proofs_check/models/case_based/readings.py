"""What the names in the case-based model's printed formulas stand for."""

from __future__ import annotations

from proofs_check.models.model import Params
from proofs_check.models.printed_program import Reading
from symbolic.models import case_based as printed
from symbolic.models.derivation import Derivation


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    return Reading(derivation, {printed.epsilon: params["epsilon"]})
