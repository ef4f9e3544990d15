"""The Poisson bandit game of Hörner, Klein and Rady (2015)."""

from dataclasses import replace

from proofs_check.inputs.parameters import Parameter, integer
from proofs_check.models.deferred import deferred
from proofs_check.models.model import Figure, Formula, Model

PRIMITIVES = (
    Parameter("r", "the discount rate"),
    Parameter("s", "the safe arm's flow payoff"),
    Parameter("h", "the mean lump sum from the risky arm"),
    Parameter("lambda0", "the arrival rate on a bad arm"),
    Parameter("lambda1", "the arrival rate on a good arm"),
    Parameter("N", "the number of players", integer),
)
_RATES, _ONE_PLAYER = PRIMITIVES[3:5], PRIMITIVES[:5]
_BELIEF = Parameter("p", "the belief that the arm is good")
_PERIOD = Parameter("Delta", "the length of a period")
_OPTIONS = (
    Parameter("Delta", "also solve the discrete game with this period", default=None),
    Parameter("p", "also give payoffs at this belief", default=None),
    Parameter("p_low", "with Delta: the automaton's cutoff in the normal state", default=None),
    Parameter("p_high", "with Delta: the automaton's cutoff in the punishment state", default=None),
    Parameter("selection", "with lambda0 = 0: the smallest or largest Markov mixture", str, "smallest"),
)
_EXAMPLE = {"r": "1", "s": "1", "h": "1.5", "lambda0": "0.2", "lambda1": "1", "N": "5"}


def _formula(name: str, summary: str, *parameters: Parameter) -> tuple[str, Formula]:
    derive, evaluate = deferred("symbolic.models.poisson_bandit", name), deferred(f"{__name__}.closed_forms", name)
    return name, Formula(summary, parameters, derive, evaluate)


MODEL = Model(
    "Strongly symmetric equilibria of a Poisson bandit game, and the belief p̂ at which experimentation stops",
    PRIMITIVES + _OPTIONS,
    deferred(f"{__name__}.solving", "solve"),
    dict(
        [
            _formula("jump", "j(p), the belief after a success", *_RATES, _BELIEF),
            _formula("exponent_equation", "The equation whose positive root is μ_N", *PRIMITIVES),
            _formula("planner_cutoff", "p_N*, the efficient cutoff", *PRIMITIVES),
            _formula("single_agent_cutoff", "p_1*, one player's cutoff", *_ONE_PLAYER),
            _formula("single_agent_value", "V_1*(p), one player's value", *_ONE_PLAYER, _BELIEF),
            _formula(
                "value",
                "V_N(p; q), the payoff when all experiment down to q",
                *PRIMITIVES,
                _BELIEF,
                Parameter("q", "the cutoff belief"),
            ),
            _formula("risky_expansion", "Joining in at the threshold p, to order Δ", *PRIMITIVES, _BELIEF, _PERIOD),
            _formula("safe_expansion", "Shirking at the threshold p, to order Δ", *PRIMITIVES, _BELIEF, _PERIOD),
            _formula("p_hat_equation", "The equation whose root between p_N* and p_1* is p̂", *PRIMITIVES),
        ]
    ),
    {
        "bandit-values": Figure(
            "Equilibrium payoffs in the Poisson bandit game, and the discrete game's threshold converging to p̂.",
            tuple(replace(parameter, default=_EXAMPLE[parameter.name]) for parameter in PRIMITIVES),
            deferred(f"{__name__}.figure", "draw"),
        )
    },
    read=deferred(f"{__name__}.readings", "read"),
)
