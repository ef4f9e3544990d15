"""Section 4.2 and Claim D: the printed formulas, the derived ones and the solver, set beside each other."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from numeric.models.search import best_reply, kernel
from proofs_check.catalogue import crosscheck, instances, lemma, unchecked
from proofs_check.models.model import Comparison
from proofs_check.models.search import EXAMPLE
from proofs_check.models.search import solving as model
from proofs_check.papers.esponda_pouzo._examples import DISCOUNT, agree, comparisons, parameters, tie
from proofs_check.papers.strategies import SHARE
from symbolic.models import search as derived

# Half of the offers are uniform on [0.12, 0.13], and half on [0.9, 1].
THREE_EQUILIBRIA = {
    "delta": "0.9",
    "gamma_bar": "0.5",
    "lambda_bar": "0.5",
    "cov": "-0.25",
    "F": r"\begin{cases} 0 & w < 0.12 \\ 50 (w - 0.12) & w < 0.13 \\ 0.5 & w < 0.9 \\ 5 w - 4 & w \le 1 \end{cases}",
}
_SHAPE = st.one_of(st.integers(1, 60).map(Fraction), st.integers(1, 300).map(lambda n: Fraction(n, 100)))


@st.composite
def labour_markets(draw: st.DrawFn, discount: st.SearchStrategy[Fraction] = DISCOUNT) -> dict[str, Fraction]:
    """Any parameters that meet the assumptions, with Beta offers."""
    gamma, lam = draw(SHARE), draw(SHARE)
    cov = -min(gamma * lam, (1 - gamma) * (1 - lam)) * draw(st.one_of(SHARE, st.just(1)))
    shapes = {"a": draw(_SHAPE), "b": draw(_SHAPE)}
    return {"delta": draw(discount), "gamma_bar": gamma, "lambda_bar": lam, "cov": cov, **shapes}


def _wage_under_belief(theta: str, **given: str) -> Iterator[Comparison]:
    params = parameters("search", given)
    offers, gamma, belief = model.read_offers(params), params["gamma_bar"], Fraction(theta)
    root = model.reservation_wage(derived.reservation_wage_equation(), {**params, "theta": belief}, offers, 15)
    solved = best_reply(kernel(gamma, belief, gamma * belief), params["delta"], model.solver(params, offers).grid)
    yield Comparison("w(theta)", root, solved)


def _has_three_equilibria(**given: str) -> bool:
    params = parameters("search", given)
    found = model.equilibria(params, model.read_offers(params), 15)
    return found.complete and len(found.values) == 3


_tie = partial(tie, "search")
_EQUILIBRIUM = "Section 4.2, equilibrium"
_METHOD = "value iteration, the stationary chain and numerical KL minimisation"

ENTRIES = [
    unchecked(
        "search-covariance-story",
        "Section 4.2, the MDP",
        "Firing is likelier and offers are scarcer when fundamentals are strong",
        "It is wording: weak fundamentals seem to be meant. The covariance is negative either way.",
    ),
    unchecked(
        "claim-d-null-tie",
        "Proof of Claim D(i)",
        "Tomorrow's wage equals the threshold with probability 0",
        "It is a statement about measures. It needs a threshold above 0, since wages have an atom at 0.",
    ),
    _tie(
        "search-derived-eq-6",
        "Equation (6)",
        "The printed equation",
        "R_6",
        lambda: derived.equation(derived.reservation_wage_equation()),
    ),
    _tie(
        "search-derived-eq-8",
        "Equation (8)",
        "The printed equation",
        "R_8",
        lambda: derived.equation(derived.informed_wage_equation()),
    ),
    _tie("search-derived-eq-7", "Equation (7)", "The printed minimiser", "T", lambda: derived.best_fit().result.right),
    _tie(
        "search-derived-law",
        "Claim D(i)",
        "The printed stationary law",
        "M",
        lambda: derived.rejection_rate().result.right,
    ),
    _tie(
        "search-derived-belief",
        _EQUILIBRIUM,
        "The belief at a reservation wage",
        "B",
        lambda: derived.belief().result.right,
    ),
    crosscheck(
        "eq-6-solver",
        "Equation (6)",
        "The root of (6) is the threshold that solves the Bellman equation",
        _wage_under_belief,
        [{**EXAMPLE, "delta": delta, "theta": theta} for delta in ("0", "0.9", "0.999") for theta in ("0.1", "1")],
        method="value iteration",
    ),
    crosscheck(
        "search-solver",
        "Section 4.2, Figure 2",
        "Every equilibrium, its belief, its stationary law and the informed wage agree with the solver",
        partial(comparisons, "search"),
        [EXAMPLE, {**EXAMPLE, "delta": "0.999", "a": "0.5", "b": "2.5"}, THREE_EQUILIBRIA],
        method=_METHOD,
    ),
    instances(
        "search-three-equilibria",
        "Section 4.2, Figure 2",
        "The figure's single equilibrium is special: offers with two modes can give exactly three",
        _has_three_equilibria,
        lambda: [THREE_EQUILIBRIA],
        method="isolation of roots in ball arithmetic",
        exhaustive=True,
        covers="instances",
        trusts=("FLINT", "numeric.roots", "the derived equation"),
    ),
    lemma(
        "search-solver-anywhere",
        _EQUILIBRIUM,
        "The closed forms agree with the solver over the whole domain, for Beta offers",
        lambda params: agree(comparisons("search", **params)),
        {"params": labour_markets()},
        examples=20,
        method=_METHOD,
    ),
]
