"""The monopoly of Esponda and Pouzo (2016, section 4.1)."""

from dataclasses import replace
from functools import partial
from typing import Any

from proofs_check.inputs.parameters import Parameter
from proofs_check.models.assumptions import checker
from proofs_check.models.deferred import deferred
from proofs_check.models.model import Figure, Formula, Model

DEMAND = (
    Parameter("q0L", "the chance of a sale at the low price, after no sale"),
    Parameter("q0H", "the chance of a sale at the high price, after no sale"),
    Parameter("q1L", "the chance of a sale at the low price, after a sale"),
    Parameter("q1H", "the chance of a sale at the high price, after a sale"),
)
PRICES = (Parameter("L", "the low price"), Parameter("H", "the high price"))
DELTA = Parameter("delta", "the discount factor")
SIGMA = Parameter("sigma_H", "the probability of charging the high price")
EXAMPLE = {"q0L": "0.5", "q0H": "0.2", "q1L": "0.8", "q1H": "0.6", "L": "1", "H": "1.6"}

check_assumptions = checker(
    {
        "0 < q0L < 1 and 0 < q0H < 1": lambda q0L, q0H: 0 < q0L < 1 and 0 < q0H < 1,
        "0 < q1L < 1 and 0 < q1H < 1": lambda q1L, q1H: 0 < q1L < 1 and 0 < q1H < 1,
        "q1L > q0L (a sale makes the next one likelier)": lambda q0L, q1L: q1L > q0L,
        "q1H > q0H (a sale makes the next one likelier)": lambda q0H, q1H: q1H > q0H,
        "q0L > q0H (the higher price sells less often)": lambda q0L, q0H: q0L > q0H,
        "q1L > q1H (the higher price sells less often)": lambda q1L, q1H: q1L > q1H,
        "0 < L < H": lambda L, H: 0 < L < H,
        "q1L/q1H < q0L/q0H, from (5)": lambda q0L, q0H, q1L, q1H: q1L / q1H < q0L / q0H,
        "q1L/q1H < H/L < q0L/q0H, which is (5)": lambda q0L, q0H, q1L, q1H, L, H: q1L / q1H < H / L < q0L / q0H,
        "0 <= delta < 1": lambda delta: 0 <= delta < 1,
        "0 <= sigma_H <= 1": lambda sigma_H: 0 <= sigma_H <= 1,
    }
)


def _formula(summary: str, more: tuple[Parameter, ...], derivation: str, *arguments: Any) -> Formula:
    derive = partial(deferred("symbolic.models.monopoly", derivation), *arguments)
    return Formula(summary, DEMAND + more, derive, partial(deferred(f"{__name__}.solving", "formula"), derive))


MODEL = Model(
    "A monopolist who takes dynamic demand for static (Esponda and Pouzo, section 4.1)",
    (*DEMAND, *PRICES, DELTA),
    deferred(f"{__name__}.solving", "solve"),
    {
        "stationary_law": _formula("The stationary probability of a sale", (SIGMA,), "sale_rate"),
        "belief_low": _formula("The believed chance of a sale at L", (SIGMA,), "belief", "L"),
        "belief_high": _formula("The believed chance of a sale at H", (SIGMA,), "belief", "H"),
        "payoff_gap": _formula("The perceived gain from the high price", (*PRICES, SIGMA), "payoff_gap"),
        "mixed_strategy": _formula("The equilibrium probability of H, if it lies in [0, 1]", PRICES, "mixed_strategy"),
        "lower_threshold": _formula("D1: up to this H/L the firm always charges L", (), "threshold", 0),
        "upper_threshold": _formula("D2: from this H/L the firm always charges H", (), "threshold", 1),
        "patience_threshold": _formula(
            "C_delta: up to this H/L a firm that knows demand always charges L", (DELTA,), "patience_threshold"
        ),
    },
    {
        "monopoly": Figure(
            "The more often the monopolist charges the high price, the worse it looks to her.",
            tuple(replace(p, default=EXAMPLE[p.name]) for p in (*DEMAND, *PRICES)),
            deferred(f"{__name__}.figure", "draw"),
        )
    },
    read=deferred(f"{__name__}.readings", "read"),
)
