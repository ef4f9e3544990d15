"""The growth model of Esponda and Pouzo (2016, section 4.3)."""

from dataclasses import replace
from functools import partial

from proofs_check.inputs.parameters import Parameter
from proofs_check.models.assumptions import checker
from proofs_check.models.deferred import deferred
from proofs_check.models.model import Figure, Formula, Model

DELTA = Parameter("delta", "the discount factor")
SHOCKS = (
    Parameter("L", "the low taste shock"),
    Parameter("H", "the high taste shock"),
    Parameter("q", "the probability of the high shock"),
)
PARAMETERS = (
    DELTA,
    Parameter("beta_star", "the true elasticity of income to saving"),
    Parameter("gamma_star", "the effect of the taste shock on log income"),
    *SHOCKS,
)
EXAMPLE = {"delta": "0.9", "beta_star": "0.6", "gamma_star": "0.25", "L": "1", "H": "8", "q": "0.5"}
_BELIEF = Parameter("beta", "the believed elasticity; beta_star if left out", default=None)

check_assumptions = checker(
    {
        "0 <= delta < 1": lambda delta: 0 <= delta < 1,
        "0 < L < H": lambda L, H: 0 < L < H,
        "0 < q < 1": lambda q: 0 < q < 1,
        "0 < delta * beta_star < 1": lambda delta, beta_star: 0 < delta * beta_star < 1,
        "beta_star < 1 (otherwise income has no stationary law)": lambda beta_star: beta_star < 1,
        "beta >= 0 and delta * beta < 1": lambda delta, beta: beta >= 0 and delta * beta < 1,
        "z = L or z = H": lambda z, L, H: z in (L, H),
    }
)
_derived = partial(deferred, "symbolic.models.growth")
_solving = partial(deferred, f"{__name__}.solving")

MODEL = Model(
    "A saver who misses that her taste and productivity shocks are correlated (Esponda and Pouzo, section 4.3)",
    PARAMETERS,
    _solving("solve"),
    {
        "saving_rate": Formula(
            "A_z(beta), the share of income saved",
            (
                DELTA,
                Parameter("beta", "the believed elasticity of income to saving"),
                *SHOCKS,
                Parameter("z", "today's shock, the value of L or H; both if left out", default=None),
            ),
            _derived("saving_rate"),
            _solving("saving_rate"),
        ),
        "log_income_variance": Formula(
            "The stationary variance of log income, for an agent who acts on beta",
            (*PARAMETERS, _BELIEF),
            _derived("income_variance"),
            partial(_solving("under_belief"), _derived("income_variance")),
        ),
        "ols_bias": Formula(
            "The estimated elasticity less the true one, for an agent who acts on beta",
            (*PARAMETERS, _BELIEF),
            _derived("ols_bias"),
            partial(_solving("under_belief"), _derived("ols_bias")),
        ),
    },
    {
        "growth": Figure(
            "An equilibrium is a believed return on saving that the agent's own regression confirms.",
            tuple(replace(p, default=EXAMPLE[p.name]) for p in PARAMETERS),
            deferred(f"{__name__}.figure", "draw"),
        )
    },
    read=deferred(f"{__name__}.readings", "read"),
)
