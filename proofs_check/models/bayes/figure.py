"""The posterior of each model along one random path."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.figure import Figure as Canvas

from numeric.models.bayes.learner import Learner
from proofs_check.models.bayes.solving import learner
from proofs_check.models.model import Params, require

MAX_DRAWN_MODELS = 6
_LONGEST_LABEL = 24


def _label(agent: Learner, k: int) -> str:
    law = ", ".join(map(str, agent.models[k]))
    name = f"model {k}" + (f": ({law})" if len(law) <= _LONGEST_LABEL else "")
    return f"{name}, {'least divergence' if k in agent.minimisers else 'fits worse' if agent.prior[k] else 'prior 0'}"


def draw(canvas: Canvas, params: Params) -> None:
    agent = learner(params)
    require(params["t"] >= 1 and params["path"] >= 0, "t >= 1 and path >= 0")
    require(len(agent.models) <= MAX_DRAWN_MODELS, f"that a figure has at most {MAX_DRAWN_MODELS} models")
    beliefs = agent.posteriors_at(agent.sample_counts(params["t"], params["path"]))
    times = np.arange(len(beliefs))
    panels: Any = canvas.subplots(len(agent.models), sharex=True, squeeze=False)
    for k, [axes] in enumerate(panels):
        colour = f"C{agent.minimisers.index(k)}" if k in agent.minimisers else "0.35"
        axes.fill_between(times, beliefs[:, k], color=colour, alpha=0.25, linewidth=0)
        axes.plot(times, beliefs[:, k], color=colour, linewidth=0.9)
        axes.set_title(_label(agent, k), loc="left", fontsize="medium")
        axes.set(xlim=(0, times[-1]), ylim=(-0.04, 1.04), yticks=(0, 1))
    panels[-1, 0].set_xlabel(r"number of draws, $t$")
    canvas.supylabel(r"posterior probability, $\mu_t$", fontsize="medium")
