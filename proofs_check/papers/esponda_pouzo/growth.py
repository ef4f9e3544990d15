"""Section 4.3: the printed formulas, the derived ones and the solver, set beside each other."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from proofs_check.catalogue import crosscheck, instances, lemma, unchecked
from proofs_check.models.growth import EXAMPLE
from proofs_check.models.growth import solving as model
from proofs_check.papers.esponda_pouzo._examples import agree, comparisons, parameters, tie
from proofs_check.papers.strategies import POSITIVE, SHARE
from symbolic.models import growth as derived

NO_EQUILIBRIUM = {"delta": "1/2", "beta_star": "1/10", "gamma_star": "1", "L": "1", "H": "3", "q": "1/2"}
TWO_EQUILIBRIA = {"delta": "0.9", "beta_star": "0.6", "gamma_star": "0.1", "L": "1", "H": "50", "q": "0.5"}
_IMPATIENT = {"delta": "1/4", "beta_star": "9/10", "gamma_star": "-1", "L": "1", "H": "5", "q": "1/2"}
_NEGATIVE = POSITIVE.map(lambda x: -x)


@st.composite
def economies(draw: st.DrawFn, effect: st.SearchStrategy[Fraction]) -> dict[str, Fraction]:
    """Any parameters that meet the assumptions."""
    low = draw(POSITIVE)
    shocks = {"L": low, "H": low * (1 + draw(POSITIVE)), "q": draw(SHARE)}
    return {"delta": draw(SHARE), "beta_star": draw(SHARE), "gamma_star": draw(effect), **shocks}


def _two_fixed_points(**given: str) -> bool:
    found = model.fixed_points(parameters("growth", given), 15)
    return found.complete and len(found.values) == 2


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
        [EXAMPLE, NO_EQUILIBRIUM, TWO_EQUILIBRIA, {**EXAMPLE, "gamma_star": "-0.5"}, _IMPATIENT],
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
        "growth-two-equilibria",
        _EQUILIBRIUM,
        "There can be exactly two fixed points",
        _two_fixed_points,
        lambda: [TWO_EQUILIBRIA],
        method=_ISOLATION,
        exhaustive=True,
        covers="instances",
        trusts=("FLINT", "numeric.roots", "the derived estimate"),
    ),
]
