"""Section 4.1: the printed formulas, the derived ones and the solver, set beside each other."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import Any

from hypothesis import strategies as st

from numeric.models.monopoly import LOW
from proofs_check.catalogue import Fails, crosscheck, lemma, result, unchecked
from proofs_check.models.monopoly import EXAMPLE
from proofs_check.models.monopoly import solving as model
from proofs_check.papers.esponda_pouzo._examples import DISCOUNT, agree, comparisons, tie
from proofs_check.papers.strategies import POSITIVE, SHARE
from symbolic.models import monopoly as derived


@st.composite
def markets(draw: st.DrawFn) -> dict[str, Fraction]:
    """Any parameters that meet the assumptions."""
    q1L = draw(SHARE)
    q0L, q1H = q1L * draw(SHARE), q1L * draw(SHARE)
    q0H = q0L * q1H / q1L * draw(SHARE)
    ratio, low = q1L / q1H + (q0L / q0H - q1L / q1H) * draw(SHARE), draw(POSITIVE)
    return {"q0L": q0L, "q0H": q0H, "q1L": q1L, "q1H": q1H, "L": low, "H": low * ratio, "delta": draw(DISCOUNT)}


def _low_price_is_optimal_up_to_the_bound(params: dict[str, Any]) -> bool | Fails:
    bound, policy = model.value(derived.patience_threshold(), params), model.solver(params).optimal_policy()
    return (policy == (LOW, LOW)) == (params["H"] / params["L"] <= bound) or Fails({"C_delta": bound})


_tie = partial(tie, "monopoly")
_EQUILIBRIUM = "Section 4.1, equilibrium"
_CASES = [{**EXAMPLE, "H": high, "delta": "0.9"} for high in ("1.4", "1.6", "1.8", "2")]

ENTRIES = [
    unchecked("fn-13", "Footnote 13", "Both prices are feasible in both states", "It is a definition."),
    unchecked("fn-17", "Footnote 17", "Mixed strategies matter in misspecified settings", "It is a citation."),
    _tie(
        "mono-derived-law",
        "Section 4.1, stationary distribution",
        "The stationary law",
        "m_1",
        lambda: derived.sale_rate().result.right,
    ),
    _tie(
        "mono-derived-belief-low",
        "Section 4.1, beliefs",
        "The belief at L",
        "s_L",
        lambda: derived.belief("L").result.right,
    ),
    _tie(
        "mono-derived-belief-high",
        "Section 4.1, beliefs",
        "The belief at H",
        "s_H",
        lambda: derived.belief("H").result.right,
    ),
    _tie(
        "mono-derived-mixed",
        _EQUILIBRIUM,
        "The mixed strategy",
        r"\sigma^*",
        lambda: derived.mixed_strategy().result.right,
    ),
    _tie("mono-derived-d1", "Footnote 18", "The printed D_1", "D_1", lambda: derived.threshold(0).result.right),
    _tie("mono-derived-d2", "Footnote 18", "The printed D_2", "D_2", lambda: derived.threshold(1).result.right),
    _tie("mono-derived-c", "Footnote 14", "The bound C", "C", lambda: derived.patience_threshold().result.right),
    crosscheck(
        "mono-solver",
        "Section 4.1, Figure 1",
        "The equilibrium, beliefs and thresholds agree with the solver in each of the three regimes",
        partial(comparisons, "monopoly"),
        _CASES,
        method="stationary chain, numerical KL minimisation and enumeration of policies",
    ),
    lemma(
        "mono-solver-anywhere",
        _EQUILIBRIUM,
        "The closed forms agree with the solver over the whole domain",
        lambda params: agree(comparisons("monopoly", **params)),
        {"params": markets()},
        examples=30,
        method="ball arithmetic",
    ),
    result("Footnote 14 (a bound below which she does)"),
    lemma(
        "fn-14-policies",
        "Footnote 14",
        "Always charging L is the best of the four policies exactly when H/L is at most C",
        _low_price_is_optimal_up_to_the_bound,
        {"params": markets()},
    ),
]
