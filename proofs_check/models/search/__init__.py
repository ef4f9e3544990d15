"""The search model of Esponda and Pouzo (2016, section 4.2)."""

from dataclasses import replace
from functools import partial

from proofs_check.inputs.parameters import Parameter, latex_text
from proofs_check.models.assumptions import checker
from proofs_check.models.deferred import deferred
from proofs_check.models.model import Figure, Formula, Model

DELTA = Parameter("delta", "the discount factor")
FIRING = Parameter("gamma_bar", "the mean probability of being fired")
TRUTH = (
    Parameter("lambda_bar", "the mean probability of an offer"),
    Parameter("cov", "the covariance of the two probabilities"),
)
OFFERS = (
    Parameter("a", "offers are Beta(a, b); 1 if left out", default=None),
    Parameter("b", "offers are Beta(a, b); 1 if left out", default=None),
    Parameter("F", "in place of a and b, the distribution function of offers, in LaTeX in w", latex_text, default=None),
)
PARAMETERS = (DELTA, FIRING, *TRUTH, *OFFERS)
EXAMPLE = {"delta": "0.9", "gamma_bar": "0.2", "lambda_bar": "0.5", "cov": "-0.1"}
_AT_WAGE = (FIRING, *TRUTH, Parameter("w", "the reservation wage"), *OFFERS)
_AT_BELIEF = (
    DELTA,
    FIRING,
    Parameter("theta", "the believed chance of an offer; or give lambda_bar and cov", default=None),
    *(replace(p, default=None) for p in TRUTH),
    *OFFERS,
)

# The formulas hold for any covariance. Only the model as a whole assumes its sign.
check_assumptions = checker(
    {
        "0 <= delta < 1": lambda delta: 0 <= delta < 1,
        "0 < gamma_bar <= 1": lambda gamma_bar: 0 < gamma_bar <= 1,
        "0 < lambda_bar <= 1": lambda lambda_bar: 0 < lambda_bar <= 1,
        "cov >= -gamma_bar * lambda_bar and cov >= -(1 - gamma_bar) * (1 - lambda_bar), as for any two probabilities": (
            lambda gamma_bar, lambda_bar, cov: -cov <= min(gamma_bar * lambda_bar, (1 - gamma_bar) * (1 - lambda_bar))
        ),
        "cov <= min(gamma_bar, lambda_bar) - gamma_bar * lambda_bar, as for any two probabilities": (
            lambda gamma_bar, lambda_bar, cov: cov <= min(gamma_bar, lambda_bar) - gamma_bar * lambda_bar
        ),
        "0 <= theta <= 1": lambda theta: 0 <= theta <= 1,
        "0 <= w <= 1": lambda w: 0 <= w <= 1,
        "a > 0": lambda a: a > 0,
        "b > 0": lambda b: b > 0,
    }
)


def _formula(summary: str, parameters: tuple[Parameter, ...], derivation: str, evaluation: str) -> Formula:
    derive = deferred("symbolic.models.search", derivation)
    return Formula(summary, parameters, derive, partial(deferred(f"{__name__}.formulas", evaluation), derive))


MODEL = Model(
    "A job seeker who misses that offers are scarce when firing is common (Esponda and Pouzo, section 4.2)",
    PARAMETERS,
    deferred(f"{__name__}.solving", "solve"),
    {
        "reservation_wage_equation": _formula(
            "Equation (6), whose root is the reservation wage under a belief theta, or under the equilibrium belief",
            _AT_BELIEF,
            "reservation_wage_equation",
            "root_under_belief",
        ),
        "informed_wage_equation": _formula(
            "Equation (8), whose root is the reservation wage of a worker who knows the primitives",
            PARAMETERS,
            "informed_wage_equation",
            "root",
        ),
        "equilibrium_equation": _formula(
            "The equation whose roots are the equilibrium reservation wages",
            PARAMETERS,
            "equilibrium_equation",
            "equilibrium_wages",
        ),
        "stationary_law": _formula(
            "The share of periods out of work, where S = 1 - F(w)", _AT_WAGE, "rejection_rate", "of_wage"
        ),
        "belief": _formula(
            "The belief that a reservation wage leads to, where S = 1 - F(w)", _AT_WAGE, "belief", "of_wage"
        ),
    },
    {
        "search": Figure(
            "Equilibria lie where the best reply to a belief meets the belief that a reservation wage leads to.",
            tuple(replace(p, default=EXAMPLE.get(p.name)) for p in PARAMETERS),
            deferred(f"{__name__}.figure", "draw"),
        )
    },
    read=deferred(f"{__name__}.readings", "read"),
)
