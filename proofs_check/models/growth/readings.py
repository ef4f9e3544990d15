"""What the names in the growth model's printed formulas stand for."""

from __future__ import annotations

from proofs_check.models.model import Params
from proofs_check.models.printed_program import Reading
from symbolic.models import growth as printed
from symbolic.models.derivation import Derivation


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    given = {"beta": params.get("beta_star"), "z": params["H" if name == "A_H" else "L"]}
    given |= {key: value for key, value in params.items() if value is not None}
    return Reading(derivation, {getattr(printed, key): value for key, value in given.items()})
