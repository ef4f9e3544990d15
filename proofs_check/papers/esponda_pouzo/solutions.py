"""What `solve` reports for the three examples, and for finite problems."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from numeric.value import bounded
from proofs_check.catalogue import crosscheck
from proofs_check.models import growth, monopoly, search
from proofs_check.models.model import Comparison
from proofs_check.models.smdp import examples
from proofs_check.papers.solutions import as_in_reference, domain, reported
from proofs_check.solution import solve

_NEARLY_TANGENT = {"delta": "0.9", "beta_star": "0.56479", "gamma_star": "0.09", "L": 1, "H": 50, "q": "0.5"}
# Distribution functions that are Beta laws, with their shapes.
_TYPED: list[dict[str, Any]] = [
    {"F": "3 w^2 - 2 w^3", "a": 2, "b": 2},
    {"F": r"\max(w, 2 w - 1)", "a": 1, "b": 1},
    {"F": r"\frac{2}{\pi} \arcsin(\sqrt{w})", "a": "0.5", "b": "0.5"},
    {"F": r"1 - (1 - w)^{3/2}", "a": 1, "b": "1.5"},
]


def _typed(F: str, a: Any, b: Any) -> Iterator[Comparison]:
    typed, beta = (solve("search", {**search.EXAMPLE, **offers}, 15) for offers in ({"F": F}, {"a": a, "b": b}))
    return reported(typed, beta.numbers)


def _monopoly_as_a_finite_problem(H: str) -> Iterator[Comparison]:
    closed = solve("monopoly", {**monopoly.EXAMPLE, "H": H, "delta": "0.9"}).numbers
    sigma, sales = (bounded(closed[name]).value for name in ("sigma_H", "m_S1"))  # type: ignore[arg-type]
    belief = {name: closed[name] for name in ("theta_L", "theta_H")}
    first: dict[str, Any] = {
        "sigma(H|0)": sigma,
        "sigma(L|1)": 1 - sigma,
        "m(1,H)": sales * sigma,
        **belief,
        "perfect": "yes",
    }
    about: dict[str, Any] = {
        "equilibria": 3,
        "regular": "yes",
        "correctly_specified": "no",
        "full_communication": "yes",
    }
    yield from reported(
        solve("smdp", examples.monopoly(H=H)), {f"1.{key}": x for key, x in first.items()} | about, 1e-20
    )
    for share, verdict in ((sigma, "yes"), (sigma / 2, "no")):
        profile = {"strategy": {"*": [1 - share, share]}, "belief": [{**belief, "weight": 1}]}
        judged = solve("smdp", {**examples.monopoly(H=H), "verify": profile})
        yield Comparison(f"the verdict on {share}", 1, int(judged["equilibrium"] == verdict))


def _investment_with_learning(delta: Fraction, mu: Fraction) -> Iterator[Comparison]:
    prior = [{"p": 0, "weight": 1 - mu}, {"p": 1, "weight": mu}]
    expected = {"W(start,A)": 1 - mu, "W(start,B)": mu, "W(start,O)": (2 * delta - 1) / 3, "W(start)": Fraction(2, 3)}
    expected["ValueExp(start,O)"] = Fraction(2, 3) - 6 * mu * (1 - mu)
    return reported(solve("smdp", {**examples.investment(delta), "prior": prior}), expected, 1e-20)


ENTRIES = [
    as_in_reference("monopoly", "Section 4.1", range(4)),
    as_in_reference("search", "Section 4.2", range(0, 12, 3)),
    as_in_reference("growth", "Section 4.3", range(6)),
    crosscheck(
        "solve-growth-close-roots",
        "Section 4.3",
        "The solver parts two fixed points that are close together",
        lambda **params: reported(solve("growth", params), {"n_fixed_points": 2}),
        [_NEARLY_TANGENT],
        method="a search of each hump",
    ),
    crosscheck(
        "solve-search-typed",
        "Section 4.2",
        "Offers that are typed as a distribution function give the values of the same Beta law",
        _typed,
        _TYPED,
        method="quadrature beside series",
    ),
    crosscheck(
        "solve-smdp-monopoly",
        "Section 4.1",
        "The general solver finds the monopoly's three equilibria, and the mixed one is the closed form's",
        _monopoly_as_a_finite_problem,
        [{"H": "1.7"}],
        method="the solver for finite problems",
    ),
    crosscheck(
        "solve-smdp-investment",
        "Section 5, example",
        "The general solver gives the example's values with learning",
        _investment_with_learning,
        [{"delta": Fraction(4, 5), "mu": Fraction(2, 5)}],
        method="the Bellman equation with beliefs",
    ),
    domain(
        "monopoly.payoff_gap",
        "Section 4.1",
        {**monopoly.EXAMPLE, "sigma_H": 0},
        "H=1.34 H=2.49 sigma_H=1 L=2,H=3",
        "H=4/3 H=2.5 sigma_H=1.01 sigma_H=-0.01 q1L=1 q0H=0 q0L=0.8 q1H=0.8 L=-1,H=-1.6",
    ),
    domain(
        "search.belief",
        "Section 4.2",
        {"gamma_bar": "0.2", "lambda_bar": "0.9", "cov": 0, "w": "0.5"},
        "cov=-0.08 cov=0.02 w=0 w=1 lambda_bar=0.3,cov=-0.06",
        "cov=-0.081 cov=0.021 w=1.01 lambda_bar=0.3,cov=-0.061 gamma_bar=0 lambda_bar=1.01 a=0 b=0",
    ),
    domain(
        "growth.ols_bias",
        "Section 4.3",
        growth.EXAMPLE,
        "beta=0 beta=1.11 beta_star=0.99 gamma_star=-1 L=7.9",
        "beta=10/9 beta=-0.01 beta_star=1 beta_star=0 delta=1 L=8 L=0 q=0 q=1",
    ),
]
