"""The one-arm bandit game's cutoffs, with one player's private belief."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from numeric.models.one_arm.equilibrium import rough_equilibrium
from numeric.models.one_arm.simulation import exit_stages, private_positions
from proofs_check.models.model import Params, require
from proofs_check.models.one_arm.assumptions import check
from proofs_check.models.one_arm.solving import game_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#666666"
PATHS = 50


def draw(canvas: Figure, params: Params) -> None:
    check(params)
    game, last = game_of(params), params["stages"]
    found = rough_equilibrium(game, last)
    require(found.entry_value >= 0, "that p0 is high enough for both players to enter")
    stages, active = np.arange(last + 1), found.active[: last + 1]
    # Of some paths in the low state, the one that ends nearest two thirds of the way across.
    paths = private_positions(game, False, np.random.default_rng(params["seed"]), PATHS, last + 1)
    ends = exit_stages(paths, active)
    chosen = np.abs(ends - 2 * last / 3).argmin()
    path = game.belief(paths[chosen, : ends[chosen] + 1])

    canvas.set_size_inches(7.2, 4.4)
    axes = canvas.subplots()
    axes.fill_between(stages, game.belief(active), color=BLUE, alpha=0.12, linewidth=0)
    axes.plot(stages, game.belief(active), "o-", color=BLUE, label=r"$\pi_n$, while the rival is active")
    dropped = game.belief(found.dropped[: last + 1])
    axes.plot(stages, dropped, "v", color=ORANGE, label=r"$\pi(n)$, after the rival left at stage $n$")
    axes.axhline(game.belief(found.walk.alone.cutoff), color=GREY, linestyle="--", label=r"$\pi_*$, with no rival")
    axes.plot(path, ".-", color="black", linewidth=1, label="$p_n$, a private belief on a low arm")
    if ends[chosen] <= last:
        axes.plot(ends[chosen], path[-1], "X", color="black", markersize=8, clip_on=False)
        offset = {"xytext": (10, 22), "textcoords": "offset points", "arrowprops": {"arrowstyle": "-", "color": GREY}}
        axes.annotate("she leaves", (ends[chosen], path[-1]), **offset)  # type: ignore[arg-type]
    axes.set(xlabel="stage $n$", ylabel="private belief that the arm is high", ylim=(0, 1))
    axes.locator_params(axis="x", integer=True)
    canvas.legend(loc="outside lower center", ncols=2, frameon=False, fontsize="small")
