"""Any finite subjective MDP (Esponda and Pouzo, 2016, section 3), written down as parameters."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from proofs_check.inputs.parameters import Parameter, integer, parse_json, read_parameters
from proofs_check.models.model import Figure, Model, Params, SolvedModel
from proofs_check.models.smdp.examples import monopoly

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

    from numeric.berk_nash.problem import SubjectiveMDP


def _nested(raw: Any) -> Any:
    """The command line gives a list or an object as JSON text."""
    return parse_json(raw) if isinstance(raw, str) and raw.lstrip().startswith(("[", "{")) else raw


PROBLEM = (
    Parameter("states", "the states' names", _nested),
    Parameter("actions", "the actions' names, for all states or by state", _nested),
    Parameter("delta", "the discount factor"),
    Parameter("transitions", "the true probabilities, by state, action and next state", _nested),
    Parameter("payoffs", "the payoffs, by state and action, and by next state if it matters", _nested),
    Parameter("theta", "Θ: each parameter's interval, or a list of points", _nested, None),
    Parameter("model", "the believed probabilities, as formulas in θ; with no theta, a list of kernels", _nested),
    Parameter("constants", "names for numbers, for use in any formula", _nested, None),
)
PRIOR = Parameter("prior", "a Bayesian agent's belief: points of Θ with their weights", _nested, None)


def subjective_mdp(**params: Any) -> SubjectiveMDP:
    """The problem that these parameters describe, for use with `numeric.berk_nash`."""
    from proofs_check.models.smdp.reading import read_problem

    return read_problem(read_parameters(PROBLEM, params))


def _solve(params: Params, digits: int) -> SolvedModel:
    from proofs_check.models.smdp.outcome import solve

    return solve(params, digits)


def _draw(canvas: Canvas, params: Params) -> None:
    from proofs_check.models.smdp.figure import draw

    given = {parameter.name: params[parameter.name] for parameter in PROBLEM if params[parameter.name] is not None}
    draw(canvas, {**params, **read_parameters(PROBLEM, given if "states" in given else monopoly() | given)})


MODEL = Model(
    "Berk–Nash equilibria of any finite subjective MDP (Esponda and Pouzo, sections 3, 5 and 6)",
    (
        *PROBLEM,
        Parameter("epsilon", "the least probability that a strategy may give an action", default=0),
        Parameter("verify", "a strategy and a belief to verify, in place of a search", _nested, None),
        Parameter("tolerance", "the largest residual that `verify` accepts", default="1e-9"),
        PRIOR,
    ),
    _solve,
    figures={
        "learning": Figure(
            "A Bayesian agent's beliefs and outcomes over one history; by default, the monopolist's.",
            (
                *(replace(parameter, default=None) for parameter in PROBLEM),
                PRIOR,
                Parameter("periods", "the length of the history", integer, 3000),
                Parameter("seed", "which history to draw", integer, 0),
            ),
            _draw,
        )
    },
)
