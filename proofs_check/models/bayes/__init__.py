"""A Bayesian who sees independent draws and weighs finitely many models, none of which need be true."""

from dataclasses import replace
from functools import partial

from proofs_check.inputs.parameters import Parameter, integer, list_of, rational
from proofs_check.models.assumptions import checker
from proofs_check.models.deferred import deferred
from proofs_check.models.model import Figure, Formula, Model

_LAW = list_of(rational)
TRUTH = Parameter("truth", "the true probability of each outcome", _LAW)
MODELS = Parameter("models", "a list of models, each a probability for each outcome", list_of(_LAW))
PRIOR = Parameter("prior", "the prior probability of each model; equal if left out", _LAW, None)
DRAWS = Parameter("t", "the number of draws", integer)
THREE_COINS = {"truth": '["1/2", "1/2"]', "models": '[["1/4", "3/4"], ["3/4", "1/4"], ["1/10", "9/10"]]'}

check_assumptions = checker(
    {
        "that truth is a law (no entry below 0, and a sum of 1)": lambda truth: sum(truth) == 1 and min(truth) >= 0,
        "that there is at least one model": lambda models: bool(models),
        "that each model has one probability for each outcome of truth": lambda truth, models: all(
            len(model) == len(truth) for model in models
        ),
        "that each model is a law (no entry below 0, and a sum of 1)": lambda models: all(
            sum(model) == 1 and min(model) >= 0 for model in models
        ),
        "that prior has one probability for each model": lambda prior, models: len(prior) == len(models),
        "that prior is a law (no entry below 0, and a sum of 1)": lambda prior: sum(prior) == 1 and min(prior) >= 0,
        "t >= 0": lambda t: t >= 0,
        "0 < x < 1 and 0 < z < 1, with x != z": lambda x, z: 0 < x < 1 and 0 < z < 1 and x != z,
        "0 < a < b": lambda a, b: 0 < a < b,
        "X0 >= 0 and k >= 1": lambda X0, k: X0 >= 0 and k >= 1,
        "0 <= k <= 1000000": lambda k: 0 <= k <= 10**6,
        "0 < mu < 1": lambda mu: 0 < mu < 1,
        "L > 0 and M >= 0, or M > 0 and L >= 0": lambda L, M: min(L, M) >= 0 and L + M > 0,
        "0 < eta < 1": lambda eta: 0 < eta < 1,
        "0 < delta < 1": lambda delta: 0 < delta < 1,
        "m <= u": lambda m, u: m <= u,
    }
)


def _formula(derivation: str, summary: str, *parameters: Parameter) -> tuple[str, Formula]:
    derive = deferred("symbolic.models.bayes", derivation)
    return derivation, Formula(summary, parameters, derive, partial(deferred(f"{__name__}.solving", "formula"), derive))


_FORMULAS = (
    _formula(
        "posterior",
        "The posterior of a set of models",
        Parameter("mu", "its prior probability"),
        Parameter("L", "the likelihood of the data given the set"),
        Parameter("M", "their likelihood given the other models"),
    ),
    _formula(
        "tying_truth",
        "The true chance of heads at which two coins fit equally well",
        Parameter("x", "one coin's chance of heads"),
        Parameter("z", "the other's"),
    ),
    _formula(
        "upcrossing_bound",
        "The greatest chance that a positive supermartingale crosses [a, b] upwards k times or more",
        Parameter("a", "the lower level"),
        Parameter("b", "the upper level"),
        Parameter("X0", "the starting value"),
        Parameter("k", "the number of upcrossings", integer),
    ),
    _formula(
        "bad_periods",
        "A bound on the number of bad periods under a pure commitment",
        Parameter("mu", "the prior probability of the commitment type"),
        Parameter("eta", "how far a forecast must be from the commitment to change the best replies"),
    ),
    _formula(
        "reputation_bound",
        "The least average payoff from imitating the commitment type",
        Parameter("delta", "the discount factor"),
        Parameter("k", "the bound on the number of bad periods", integer),
        Parameter("u", "the commitment payoff"),
        Parameter("m", "the lowest payoff"),
    ),
)

MODEL = Model(
    "A Bayesian with finitely many models of independent draws (Doob, 1949; Berk, 1966)",
    (TRUTH, MODELS, PRIOR, DRAWS),
    deferred(f"{__name__}.solving", "solve"),
    {
        "divergence": Formula(
            "The Kullback-Leibler divergence of each model from the truth",
            (TRUTH, MODELS),
            deferred("symbolic.models.bayes", "divergence"),
            deferred(f"{__name__}.solving", "divergences"),
        ),
        **dict(_FORMULAS),
    },
    {
        "posteriors": Figure(
            "Models that fit worse die out, but belief never settles among those that fit equally well.",
            (
                *(replace(p, default=THREE_COINS[p.name]) for p in (TRUTH, MODELS)),
                PRIOR,
                replace(DRAWS, default=400),
                Parameter("path", "which random path to draw", integer, 12),
            ),
            deferred(f"{__name__}.figure", "draw"),
        )
    },
    read=deferred(f"{__name__}.readings", "read"),
)
