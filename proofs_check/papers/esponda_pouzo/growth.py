"""Section 4.3: the printed formulas, the derived ones and the solver, set beside each other."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import Any

from hypothesis import strategies as st

from numeric.roots import Roots
from numeric.value import bounded
from proofs_check.catalogue import Fails, crosscheck, instances, lemma, unchecked
from proofs_check.models.growth import EXAMPLE
from proofs_check.models.growth import solving as model
from proofs_check.papers.esponda_pouzo._examples import agree, comparisons, parameters, tie
from proofs_check.papers.strategies import POSITIVE, SHARE
from symbolic.models import growth as derived

NO_EQUILIBRIUM = {"delta": "1/2", "beta_star": "1/10", "gamma_star": "1", "L": "1", "H": "3", "q": "1/2"}
TWO_EQUILIBRIA = {"delta": "0.9", "beta_star": "0.6", "gamma_star": "0.1", "L": "1", "H": "50", "q": "0.5"}
_NEGATIVE = POSITIVE.map(lambda x: -x)
_DIGITS = 100


@st.composite
def economies(draw: st.DrawFn, effect: st.SearchStrategy[Fraction]) -> dict[str, Fraction]:
    """Any parameters that meet the assumptions."""
    low = draw(POSITIVE)
    shocks = {"L": low, "H": low * (1 + draw(POSITIVE)), "q": draw(SHARE)}
    return {"delta": draw(SHARE), "beta_star": draw(SHARE), "gamma_star": draw(effect), **shocks}


def _shown(found: Roots) -> Fails:
    return Fails({"fixed points": [float(root) for root in found.values] or "none"})


def _some_fixed_point(**given: str) -> bool | Fails:
    found = model.fixed_points(parameters("growth", given), 15)
    return bool(found.values or found.unresolved) or _shown(found)


def _two_fixed_points(**given: str) -> bool:
    found = model.fixed_points(parameters("growth", given), 15)
    return found.complete and len(found.values) == 2


def _underinvests(params: dict[str, Any]) -> bool | Fails:
    found, start = model.fixed_points(params, _DIGITS), bounded(model.estimate(params, Fraction(0), 15))
    exists = bool(found.values) or start.value <= start.error
    return (exists and all(root.value + root.error < params["beta_star"] for root in found.values)) or _shown(found)


def _overinvests(params: dict[str, Any]) -> bool | Fails:
    found = model.fixed_points(params, _DIGITS)
    above = all(root.value - root.error > params["beta_star"] for root in found.values)
    return (bool(found.values) and above) or _shown(found)


_tie = partial(tie, "growth")
_EQUILIBRIUM = "Section 4.3, equilibrium"
_BIAS = "Section 4.3, the bias"
_METHOD = "policy iteration, and least squares under the stationary law"
_ISOLATION = "isolation of roots in ball arithmetic"

ENTRIES = [
    unchecked(
        "eq-9-10",
        "Equations (9) and (10), and footnote 24",
        "The true and the believed law of income",
        "They are definitions. The mean and variance in the footnote are those of log income.",
    ),
    unchecked("fn-25", "Footnote 25", "Theorem 1 does not cover this model", "It is a remark on a theorem's scope."),
    unchecked(
        "fn-26",
        "Footnote 26",
        "Saving nothing is an equilibrium too, under a believed return of 0",
        "It needs a convention for ln 0 in the law of income and in the payoff, which the paper does not give.",
    ),
    _tie(
        "growth-derived-saving",
        "Section 4.3, optimality",
        "The corrected rate",
        "A",
        lambda: derived.saving_rate().result.right,
    ),
    _tie(
        "growth-derived-log-ratio",
        _EQUILIBRIUM,
        "The log ratio of the rates",
        "D",
        lambda: derived.log_rate_gap().result.right,
    ),
    _tie(
        "growth-derived-variance",
        _BIAS,
        "The variance of log income",
        "W",
        lambda: derived.income_variance().result.right,
    ),
    _tie(
        "growth-derived-bias",
        _BIAS,
        "The corrected estimate",
        "B",
        lambda: derived.beta_star + derived.ols_bias().result.right,
    ),
    crosscheck(
        "growth-solver",
        _EQUILIBRIUM,
        "The saving rates, the estimate and every fixed point agree with the solver",
        partial(comparisons, "growth"),
        [EXAMPLE, NO_EQUILIBRIUM, TWO_EQUILIBRIA, {**EXAMPLE, "gamma_star": "-0.5"}],
        method=_METHOD,
    ),
    lemma(
        "growth-solver-anywhere",
        _EQUILIBRIUM,
        "The closed forms agree with the solver over the whole domain",
        lambda params: agree(comparisons("growth", **params)),
        {"params": economies(st.one_of(POSITIVE, _NEGATIVE))},
        examples=25,
        method=_METHOD,
    ),
    instances(
        "growth-existence-printed",
        _EQUILIBRIUM,
        "There is always an equilibrium with positive saving",
        _some_fixed_point,
        lambda: [NO_EQUILIBRIUM],
        method=_ISOLATION,
        erratum=True,
        note="The bias does not vanish as the belief falls to 0, so the estimate can stay below the belief throughout.",
    ),
    lemma(
        "growth-existence",
        _EQUILIBRIUM,
        "There is a fixed point if the estimate is positive at a belief of 0, and every one is below the true return",
        _underinvests,
        {"params": economies(POSITIVE)},
        examples=30,
        method=_ISOLATION,
    ),
    instances(
        "growth-two-equilibria",
        _EQUILIBRIUM,
        "There can be exactly two fixed points",
        _two_fixed_points,
        lambda: [TWO_EQUILIBRIA],
        method=_ISOLATION,
        exhaustive=True,
    ),
    lemma(
        "growth-reversed-existence",
        _EQUILIBRIUM,
        "If the shock lowers income, there is a fixed point, and every one is above the true return",
        _overinvests,
        {"params": economies(_NEGATIVE)},
        examples=30,
        method=_ISOLATION,
    ),
]
