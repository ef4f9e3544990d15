"""One simulated history of a Bayesian agent, beside the equilibrium that theory says it may settle on."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from numeric.bayesian_agent import BayesianAgent, simulate
from numeric.berk_nash.families import Family, Points
from numeric.berk_nash.problem import Belief
from numeric.berk_nash.solver import equilibria
from proofs_check.models.model import Params, require
from proofs_check.models.smdp.reading import MAX_POINTS, parameter_names, read_belief, read_problem

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

MAX_PERIODS = 100_000
_MAX_CURVES = 8


def _uniform(family: Family) -> Belief:
    if isinstance(family, Points):
        points = list(family.points)
    else:
        count = int((2 * MAX_POINTS) ** (1 / family.dimension))
        steps = [Fraction(2 * step + 1, 2 * count) for step in range(count)]
        points = [family.point(place) for place in product(steps, repeat=family.dimension)]
    return tuple((point, Fraction(1, len(points))) for point in points)


def draw(canvas: Canvas, params: Params) -> None:
    require(1 <= params["periods"] <= MAX_PERIODS, f"1 <= periods <= {MAX_PERIODS}")
    require(params["seed"] >= 0, "seed >= 0")
    problem, names = read_problem(params), parameter_names(params["theta"])
    given = params["prior"]
    prior = _uniform(problem.family) if given is None else read_belief("prior", given, problem.family, names)
    points, weights = zip(*prior, strict=True)
    agent = BayesianAgent(problem, points, exact=False)
    path = simulate(agent, weights, agent.policy(), params["periods"], params["seed"])
    periods = np.arange(1, len(path.pairs) + 1)
    limit = min(
        (found.profile for found in equilibria(problem)),
        key=lambda profile: abs(
            np.bincount(path.pairs, minlength=len(problem.pairs)) / periods[-1] - profile.outcomes
        ).sum(),
    )
    panels: Any = canvas.subplots(2, sharex=True)
    means = np.exp(path.log_beliefs) @ np.array(points, dtype=float)
    for i, name in enumerate(names):
        panels[0].plot(periods, means[:, i], color=f"C{i}", label=name.replace("\\", "").replace("$", ""))
        panels[0].axhline(float(sum(point[i] * weight for point, weight in limit.belief)), color=f"C{i}", linestyle=":")
    for i, pair in enumerate(sorted(np.argsort(-np.array(limit.outcomes), kind="stable")[:_MAX_CURVES])):
        label = problem.pair_name(pair).replace("$", r"\$")
        panels[1].plot(periods, np.cumsum(path.pairs == pair) / periods, color=f"C{i}", label=label)
        panels[1].axhline(float(limit.outcomes[pair]), color=f"C{i}", linestyle=":")
    panels[1].set(xscale="log", xlabel="period (dotted: the nearest equilibrium found)", ylabel="frequency so far")
    panels[0].set(ylabel="posterior mean")
    for panel in panels:
        panel.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
