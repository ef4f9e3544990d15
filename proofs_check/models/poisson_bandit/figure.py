"""The Poisson bandit game's payoffs, and its threshold as the period shrinks."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from numeric.models.poisson_bandit import symmetric
from numeric.value import Number
from proofs_check.models.closed_form import sampled
from proofs_check.models.model import Params, require
from proofs_check.models.poisson_bandit import closed_forms
from proofs_check.models.poisson_bandit.discrete import game_of
from proofs_check.models.poisson_bandit.solving import constants

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#666666"
DIGITS = 8
MARKERS = 14


def _payoffs(axes: Axes, params: Params, cutoffs: dict[str, Number], limit: symmetric.Limit) -> None:
    planner, alone = (float(cutoffs[name]) for name in ("p_N_star", "p_1_star"))
    left, right = max(planner - (alone - planner) / 4, planner / 2), min(2 * alone - planner, (1 + alone) / 2)
    beliefs = np.sort([*np.linspace(left, right, 90), float(cutoffs["p_hat"])])
    curves = (
        ("p_N_star", params["N"], "$p_N^*$", r"$V_N(\cdot\,;p_N^*)$, efficient", GREY, "--"),
        ("p_hat", params["N"], r"$\hat p$", r"$V_N(\cdot\,;\hat p)$, best limit", BLUE, "-"),
        ("p_1_star", 1, "$p_1^*$", "$V_1^*$, single agent", ORANGE, "-"),
    )
    ticks: dict[float, list[str]] = {}
    for name, players, tick, label, colour, style in curves:
        value = closed_forms.value_function({**params, "N": players}, cutoffs[name])
        axes.plot(beliefs, sampled(value, beliefs), style, color=colour, label=label)
        axes.axvline(float(cutoffs[name]), color=GREY, linewidth=0.5, linestyle=":")
        ticks.setdefault(round(float(cutoffs[name]), DIGITS), []).append(tick)
    found = limit.thresholds[0].payoffs
    shown = np.flatnonzero((found.row.beliefs > left) & (found.row.beliefs < right) & (found.safe | found.risky))
    shown = shown[:: max(1, len(shown) // MARKERS)]
    for row, name, colour, marker in ((found.best, "best", BLUE, "o"), (found.worst, "worst", ORANGE, "s")):
        label = rf"{name} at $\Delta={limit.periods[0]:.2g}$"
        values = float(params["s"]) + row[shown]
        axes.plot(found.row.beliefs[shown], values, marker, color=colour, markersize=4, fillstyle="none", label=label)
    axes.secondary_xaxis("top").set_ticks(list(ticks), ["=".join(names) for names in ticks.values()])
    axes.set(xlabel="belief $p$", ylabel="payoff", xlim=(left, right))


def _convergence(axes: Axes, p_hat: float, limit: symmetric.Limit) -> None:
    thresholds = [float(found.belief) for found in limit.thresholds]
    axes.axhline(p_hat, color=GREY, linestyle="--", label=rf"$\hat p={p_hat:.6g}$")
    axes.plot(limit.periods, thresholds, "o-", color=BLUE, label=r"$\tilde p^\Delta$, discrete game")
    ends = [0, limit.periods[-1]], [float(limit.belief), thresholds[-1]]
    axes.plot(*ends, ":", marker="D", markevery=[0], color=BLUE, clip_on=False, label="extrapolated")
    axes.set(xlabel=r"period $\Delta$", ylabel="lowest belief with experimentation", xlim=(0, 1.1 * limit.periods[0]))
    axes.locator_params(axis="x", nbins=4)


def draw(canvas: Figure, params: Params) -> None:
    cutoffs = constants(params, DIGITS)
    require(params["N"] >= 2, "N >= 2")
    limit = symmetric.limit(game_of(params))
    canvas.set_size_inches(9, 3.9)
    left, right = canvas.subplots(1, 2, width_ratios=(3, 2))
    _payoffs(left, params, cutoffs, limit)
    _convergence(right, float(cutoffs["p_hat"]), limit)
    for axes in (left, right):
        axes.legend(loc="upper left", fontsize="small", framealpha=1, edgecolor="none")
