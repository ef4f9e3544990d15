"""The one-arm bandit game of Rosenberg, Solan and Vieille (2007)."""

from dataclasses import replace

from proofs_check.inputs.parameters import Parameter, integer, list_of, rational
from proofs_check.models.deferred import deferred
from proofs_check.models.model import Figure, Formula, Model

PRIMITIVES = (
    Parameter("delta", "the discount factor"),
    Parameter("theta_high", "the mean payoff of a high arm"),
    Parameter("theta_low", "the mean payoff of a low arm"),
    Parameter("sigma", "the spread of payoffs"),
    Parameter("p0", "the prior that the arm is high"),
)
_FAMILY = (
    Parameter("sigma_low", "a different spread for the low arm", default=None),
    Parameter("degrees", "make payoffs Student's t with these degrees of freedom", default=None),
)
_OPTIONS = (
    Parameter("stages", "the last stage whose cutoffs are given", integer, 6),
    Parameter("paths", "the number of simulated plays in each state", integer, 2000),
    Parameter("players", "also bound the stage-1 cutoff with this many players", integer, None),
    Parameter("exits", "with players: also bound the stage-2 cutoff after this many exits", integer, None),
)
_STATUS = (
    Parameter("chance_high", "the chance of the rival's status if the arm is high"),
    Parameter("chance_low", "the same if it is low"),
)
_EXAMPLE = {"delta": "0.9", "theta_high": "1", "theta_low": "-1", "sigma": "2", "p0": "0.5"}


def _formula(name: str, summary: str, *parameters: Parameter) -> tuple[str, Formula]:
    derive, evaluate = deferred("symbolic.models.one_arm", name), deferred(f"{__name__}.closed_forms", name)
    return name, Formula(summary, parameters, derive, evaluate)


MODEL = Model(
    "Two players with one-arm bandits, who see each other's exits but not each other's payoffs",
    PRIMITIVES + _FAMILY + _OPTIONS,
    deferred(f"{__name__}.solving", "solve"),
    dict(
        [
            _formula(
                "private_odds",
                "Equation (1): the private odds after some payoffs",
                *PRIMITIVES[1:],
                Parameter("payoffs", "the payoffs seen", list_of(rational)),
            ),
            _formula(
                "posterior_odds",
                "Equation (2): the odds given the rival's status too",
                Parameter("p", "the private belief"),
                *_STATUS,
            ),
            _formula(
                "cutoff_after_exit",
                "π(k), the private cutoff after the rival's exit",
                Parameter("pi_star", "the one-player cutoff"),
                *_STATUS,
            ),
            _formula("one_player_cutoff", "The equation whose root is π*, for normal payoffs", *PRIMITIVES[:4]),
            _formula("large_game_cutoff", "π_c, the stage-1 cutoff with very many players", *PRIMITIVES[:3]),
            _formula("critical_share", "ρ_c, the share of exits at which the herd turns", *PRIMITIVES),
        ]
    ),
    {
        "cutoffs": Figure(
            "Equilibrium cutoffs in the one-arm bandit game, with a private belief that falls through them.",
            (
                *(replace(parameter, default=_EXAMPLE[parameter.name]) for parameter in PRIMITIVES),
                *_FAMILY,
                Parameter("stages", "the last stage drawn", integer, 14),
                Parameter("seed", "chooses the path", integer, 0),
            ),
            deferred(f"{__name__}.figure", "draw"),
        )
    },
    read=deferred(f"{__name__}.readings", "read"),
)
