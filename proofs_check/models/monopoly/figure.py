"""The perceived gain from the high price, against how often it is charged."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from matplotlib.figure import Figure as Canvas

from proofs_check.models.model import Params
from proofs_check.models.monopoly import check_assumptions
from proofs_check.models.monopoly.solving import equilibrium, solver, value
from symbolic.models import monopoly as derived


def draw(canvas: Canvas, params: Params) -> None:
    check_assumptions(params)
    firm, sigma = solver(params), equilibrium(params)

    def gap(at: Fraction) -> float:
        return float(value(derived.payoff_gap(), params, sigma_H=at))

    def solved_gap(at: Fraction) -> float:
        low, high = firm.beliefs(at)
        return float(params["H"] * high.value - params["L"] * low.value)

    axes: Any = canvas.subplots()
    fine = [Fraction(n, 100) for n in range(101)]
    axes.axhline(0, color="0.6", linewidth=0.8)
    axes.plot(fine, [gap(at) for at in fine], color="C0", label="closed form")
    axes.plot(fine[::10], [solved_gap(at) for at in fine[::10]], "o", color="C0", fillstyle="none", label="solver")
    axes.plot(sigma, gap(sigma), "o", color="C3", label=rf"equilibrium, $\sigma_H^* = {float(sigma):.4g}$")
    axes.set_xlabel(r"probability of the high price, $\sigma_H$")
    axes.set_ylabel(r"perceived gain from it, $\Delta(\theta(\sigma_H))$")
    axes.legend(frameon=False)
