"""The estimated return against the believed one, with the fixed points."""

from __future__ import annotations

from typing import Any

from matplotlib.figure import Figure as Canvas

from proofs_check.models.closed_form import sampled
from proofs_check.models.growth import check_assumptions
from proofs_check.models.growth.solving import fixed_points, in_belief, solver
from proofs_check.models.model import Params
from symbolic.models import growth as derived


def draw(canvas: Canvas, params: Params) -> None:
    check_assumptions(params)
    truth, found = float(params["beta_star"]), fixed_points(params, 6)
    top = min(float(1 / params["delta"]), 2 * max([1.0, *map(float, found.values)]))
    beliefs = [top * n / 240 for n in range(241)]
    axes: Any = canvas.subplots()
    axes.plot([0, top], [0, top], color="0.6", linewidth=0.8, label="45° line")
    axes.axhline(truth, color="0.3", linestyle=":", label=rf"truth, $\beta^* = {truth:.4g}$")
    axes.plot(beliefs, sampled(in_belief(derived.estimated_return(), params), beliefs), color="C0", label="closed form")
    few = beliefs[10::20]
    axes.plot(few, sampled(solver(params).estimate, few), "o", color="C0", fillstyle="none", label="solver")
    for root in map(float, found.values):
        axes.plot(root, root, "o", color="C3", label=rf"equilibrium, $\beta^M = {root:.4g}$")
    axes.set_xlabel(r"believed return, $\beta$")
    axes.set_ylabel(r"estimated return, $\hat\beta(A(\beta))$")
    axes.legend(frameon=False, title=None if found.values else "no equilibrium found")
