"""What the names in the one-arm game's printed formulas stand for."""

from __future__ import annotations

from proofs_check.models.model import Params
from proofs_check.models.printed_program import Reading, mp, number
from symbolic.models import one_arm as printed
from symbolic.models.derivation import Derivation

_NAMES = {"delta": "delta", "theta_high": "high", "theta_low": "low", "sigma": "sigma", "p0": "p0", "p": "p_n"}
_NAMES |= {"pi_star": "pi_star", "chance_high": "status_high", "chance_low": "status_low"}


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    values = {getattr(printed, symbol): params[key] for key, symbol in _NAMES.items() if key in params}
    if "payoffs" in params:
        values |= {
            printed.n: len(params["payoffs"]),
            printed.X: lambda at, stage: number(params["payoffs"][int(stage)]),
            printed.f_high: lambda at, x: mp.npdf(x, at(printed.high), at(printed.sigma)),
            printed.f_low: lambda at, x: mp.npdf(x, at(printed.low), at(printed.sigma)),
        }
    return Reading(derivation, values)
