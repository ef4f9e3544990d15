"""What the names in the monopoly's printed formulas stand for."""

from __future__ import annotations

from proofs_check.models.model import Params
from proofs_check.models.printed_program import Reading
from symbolic.models import monopoly as printed
from symbolic.models.derivation import Derivation


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    return Reading(derivation, {getattr(printed, key.removesuffix("_H")): value for key, value in params.items()})
