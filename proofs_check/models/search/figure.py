"""The best reply to each belief, and the belief that each reservation wage leads to."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from matplotlib.figure import Figure as Canvas

from proofs_check.models.closed_form import sampled
from proofs_check.models.model import Params
from proofs_check.models.search import check_assumptions
from proofs_check.models.search.solving import (
    equilibria,
    in_wage,
    read_offers,
    reservation_wage,
)
from symbolic.models import search as derived


def draw(canvas: Canvas, params: Params) -> None:
    check_assumptions(params)
    offers = read_offers(params)
    belief = in_wage(derived.belief().result.right, params, offers)
    wages, thetas = [n / 400 for n in range(401)], [Fraction(n * n, 80 * 80) for n in range(81)]
    equation = derived.reservation_wage_equation()
    replies = [float(reservation_wage(equation, {**params, "theta": theta}, offers, 5)) for theta in thetas]
    informed = float(reservation_wage(derived.informed_wage_equation(), params, offers, 5))
    axes: Any = canvas.subplots()
    axes.plot(thetas, replies, color="C0", label=r"best reply, $w(\theta)$")
    axes.plot(sampled(belief, wages), wages, color="C1", label=r"belief, $\theta(w)$")
    axes.axvline(params["lambda_bar"], color="0.3", linestyle=":", linewidth=1, label=r"true offer rate, $\bar\lambda$")
    axes.axhline(informed, color="0.3", linestyle="--", linewidth=1, label=rf"informed wage, $w^* = {informed:.4g}$")
    for wage in map(float, equilibria(params, offers, 6).values):
        axes.plot(sampled(belief, [wage]), wage, "o", color="C3", label=rf"equilibrium, $w^M = {wage:.4g}$")
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=r"believed chance of an offer, $\theta$", ylabel="reservation wage, $w$")
    axes.legend(frameon=False)
