"""Section 4's derivations, as they are printed."""

from typing import Any

from proofs_check.models import growth, monopoly, search
from proofs_check.papers.derivations import as_printed
from proofs_check.papers.esponda_pouzo.search import THREE_EQUILIBRIA

_MONOPOLY, _SEARCH, _GROWTH = "Section 4.1", "Section 4.2", "Section 4.3"
_DEMAND = {name: value for name, value in monopoly.EXAMPLE.items() if name.startswith("q")}
_STRATEGIES = [{**_DEMAND, "sigma_H": sigma} for sigma in (0, "0.3", 1)]
_SKEWED = {**search.EXAMPLE, "a": 2, "b": "3.5"}
_AT_WAGE = {"gamma_bar": "0.2", "lambda_bar": "0.6", "cov": "-0.05", "w": "0.3", "a": 2, "b": 5}
_SAVER = {"delta": "0.9", "beta": "0.6", "L": "1.5", "H": 4, "q": "0.3"}
_ECONOMIES: list[dict[str, Any]] = [
    {**growth.EXAMPLE, "q": "0.3"},
    {**_SAVER, "beta_star": "0.4", "gamma_star": "-0.5"},
]

ENTRIES = [
    *(
        as_printed(f"monopoly.{name}", _MONOPOLY, *_STRATEGIES)
        for name in ("stationary_law", "belief_low", "belief_high")
    ),
    as_printed("monopoly.payoff_gap", _MONOPOLY, {**monopoly.EXAMPLE, "sigma_H": "0.3"}),
    as_printed("monopoly.mixed_strategy", _MONOPOLY, {**monopoly.EXAMPLE, "H": "1.7"}),
    as_printed("monopoly.lower_threshold", _MONOPOLY, _DEMAND),
    as_printed("monopoly.upper_threshold", _MONOPOLY, _DEMAND),
    as_printed("monopoly.patience_threshold", _MONOPOLY, {**_DEMAND, "delta": 0}, {**_DEMAND, "delta": "0.9"}),
    as_printed(
        "search.reservation_wage_equation",
        _SEARCH,
        {"delta": "0.9", "gamma_bar": "0.2", "theta": "0.4", "a": 2, "b": 3},
        {"delta": 0, "gamma_bar": "0.2", "theta": "0.4"},
        {**_SKEWED, "cov": "-0.05"},
    ),
    as_printed("search.informed_wage_equation", _SEARCH, _SKEWED, {**_SKEWED, "cov": 0}, {**_SKEWED, "cov": "0.05"}),
    as_printed(
        "search.equilibrium_equation", _SEARCH, {**_SKEWED, "cov": "-0.05"}, {**THREE_EQUILIBRIA, "cov": "-0.2499"}
    ),
    as_printed("search.stationary_law", _SEARCH, _AT_WAGE, {**_AT_WAGE, "w": "0.8", "a": "2.5", "b": "1.5"}),
    as_printed("search.belief", _SEARCH, _AT_WAGE, {**_AT_WAGE, "a": "2.5", "b": "1.5"}, {**_AT_WAGE, "w": 1}),
    as_printed("growth.saving_rate", _GROWTH, _SAVER, {**_SAVER, "z": "1.5"}, {**_SAVER, "z": 4}),
    as_printed("growth.log_income_variance", _GROWTH, *_ECONOMIES),
    as_printed("growth.ols_bias", _GROWTH, *_ECONOMIES),
]
