"""The search model of Esponda and Pouzo (2016, section 4.2): its closed forms beside its solver."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar


from numeric.models.search import Search, WageGrid, best_reply, kernel
from numeric.models.search_offers import BetaOffers, Offers
from numeric.roots import BallFunction, Roots, all_roots, ball, certified_root
from numeric.value import Bounded, NotConverged, Number
from proofs_check.errors import InputError
from proofs_check.model import Comparison, Figure, Formula, Model, Outcome, Params, Values, require
from proofs_check.models.closed_form import on_balls, sampled, to_digits
from proofs_check.parameters import Parameter
from symbolic.models import search as derived
from symbolic.models.derivation import Derivation

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

T = TypeVar("T")

DELTA = Parameter("delta", "the discount factor")
FIRING = Parameter("gamma_bar", "the mean probability of being fired")
TRUTH = (
    Parameter("lambda_bar", "the mean probability of an offer"),
    Parameter("cov", "the covariance of the two probabilities"),
)
OFFERS = (
    Parameter("a", "offers are Beta(a, b); 1 if left out", default=None),
    Parameter("b", "offers are Beta(a, b); 1 if left out", default=None),
    Parameter("F", "in place of a and b, the distribution function of offers, in LaTeX in w", str, default=None),
)
PARAMETERS = (DELTA, FIRING, *TRUTH, *OFFERS)
EXAMPLE = {"delta": "0.9", "gamma_bar": "0.2", "lambda_bar": "0.5", "cov": "-0.1"}
MAX_SHAPE = 10**5

_SYMBOLS = {"delta": derived.delta, "gamma_bar": derived.gamma, "lambda_bar": derived.lam, "cov": derived.cov}
_SYMBOLS |= {"theta": derived.theta}
_SCAN_CELLS = 8
_SPARE_DIGITS = 10  # Beliefs can be far more sensitive than the wage that they come from.
_FALLBACK_DIGITS = 40


def check_assumptions(params: Params) -> None:
    """Checks those that concern the parameters given."""
    gamma, lam, cov = params["gamma_bar"], params.get("lambda_bar"), params.get("cov")
    require(0 <= params.get("delta", 0) < 1, "0 <= delta < 1")
    require(0 < gamma <= 1, "0 < gamma_bar <= 1")
    for name in ("theta", "w"):
        require(0 <= (params.get(name) or 0) <= 1, f"0 <= {name} <= 1")
    if lam is not None and cov is not None:
        require(0 < lam <= 1, "0 < lambda_bar <= 1")
        require(cov < 0, "cov < 0")
        least = -min(gamma * lam, (1 - gamma) * (1 - lam))
        require(cov >= least, f"cov >= {least}, the least that two probabilities with these means can have")


def read_offers(params: Params) -> Offers:
    shapes = [params.get("a"), params.get("b")]
    if params.get("F") is not None:
        if shapes != [None, None]:
            raise InputError("give the offers either by a and b or by F, not both")
        from proofs_check.models.search_offers import TypedOffers

        return TypedOffers(params["F"])
    a, b = (Fraction(1) if shape is None else shape for shape in shapes)
    require(a > 0 and b > 0, "a > 0 and b > 0")
    if not Fraction(1, MAX_SHAPE) <= min(a, b) <= max(a, b) <= MAX_SHAPE:
        raise InputError(f"a and b must lie between 1/{MAX_SHAPE} and {MAX_SHAPE}")
    return BetaOffers(a, b)


def in_wage(expr: Any, params: Params, offers: Offers) -> BallFunction:
    """A derived expression as a function of the reservation wage."""
    values = {symbol: params[name] for name, symbol in _SYMBOLS.items() if params.get(name) is not None}
    function = on_balls(expr, values, derived.w, derived.S, derived.I, derived.density)
    if expr.has(derived.density):
        return lambda wage: function(wage, *offers.tail(wage), offers.density(wage))
    return lambda wage: function(wage, *offers.tail(wage), None)


def reservation_wage(derivation: Derivation, params: Params, offers: Offers, digits: int) -> Bounded:
    """The root of a reservation-wage equation. Its left side rises and its right side falls, so there is just one."""
    return certified_root(in_wage(derived.equation(derivation), params, offers), 0, 1, digits)


@cache
def _with_slope(derive: Callable[[], Derivation]) -> tuple[Any, Any]:
    equation = derived.equation(derive())
    return equation, derived.slope(equation)


def equilibria(params: Params, offers: Offers, digits: int) -> Roots:
    if params["delta"] == 0:  # She accepts every offer, whatever she believes.
        return Roots((Bounded(Fraction(0), Fraction(0)),))
    equation, slope = (in_wage(expr, params, offers) for expr in _with_slope(derived.equilibrium_equation))
    return all_roots(equation, slope, 0, 1, digits)


def at_wage(derive: Callable[[], Derivation], params: Params, offers: Offers, wage: Number, digits: int) -> Bounded:
    function = in_wage(derive().result.right, params, offers)
    return to_digits(lambda: function(ball(wage)), digits)


def solver(params: Params, offers: Offers) -> Search:
    gamma, lam = params["gamma_bar"], params["lambda_bar"]
    return Search(params["delta"], kernel(gamma, lam, gamma * lam + params["cov"]), WageGrid(offers.distribution))


def _within_reach(compute: Callable[[int], T], digits: int) -> T:
    """Quadrature up to a singular point may not reach many digits; then fewer are given."""
    try:
        return compute(digits)
    except NotConverged:
        if digits <= _FALLBACK_DIGITS:
            raise
        return compute(_FALLBACK_DIGITS)


def _suffixes(found: Roots) -> list[str]:
    return [""] if len(found.values) == 1 else [f"_{n}" for n in range(1, len(found.values) + 1)]


def _missed(search: Search, found: Roots) -> int:
    """How many equilibria the solver finds where the closed form has none."""
    wages = [root.value for root in found.values]
    grid = [Fraction(n, _SCAN_CELLS) for n in range(_SCAN_CELLS + 1)] + [(a + b) / 2 for a, b in pairwise(wages)]
    return sum(not any(a <= wage <= b for wage in wages) for a, b in search.crossings(grid))


def _solve(params: Params, offers: Offers, search: Search, digits: int) -> Outcome:
    found = equilibria(params, offers, digits + _SPARE_DIGITS)
    pairs = []
    for suffix, wage in zip(_suffixes(found), found.values, strict=True):
        solved = search.consequences(wage.value)
        pairs += [
            Comparison(f"w_M{suffix}", wage, solved.best_reply),
            Comparison(f"theta_M{suffix}", at_wage(derived.belief, params, offers, wage, digits), solved.belief),
            Comparison(
                f"m_X0{suffix}", at_wage(derived.rejection_rate, params, offers, wage, digits), solved.rejection_rate
            ),
        ]
    informed = reservation_wage(derived.informed_wage_equation(), params, offers, digits)
    pairs.append(Comparison("w_star", informed, best_reply(search.truth, search.discount, search.grid)))
    count = {"n_equilibria" if found.complete else "n_equilibria_at_least": len(found.values)}
    return Outcome(
        count | {pair.name: pair.closed_form for pair in pairs},
        (*pairs, Comparison("missed_equilibria", 0, _missed(search, found))),
        "value iteration on a grid of wages, the stationary law of the chain, and numerical KL minimisation",
        tuple(
            f"An equilibrium between {float(a):.17g} and {float(b):.17g} is not ruled out." for a, b in found.unresolved
        ),
    )


def solve(params: Params, digits: int) -> Outcome:
    check_assumptions(params)
    offers = read_offers(params)
    return _within_reach(partial(_solve, params, offers, solver(params, offers)), digits)


def _equilibrium_wages(params: Params, digits: int) -> Number | Values:
    check_assumptions(params)
    found = _within_reach(partial(equilibria, params, read_offers(params)), digits)
    wages: dict[str, Number] = {f"w_M{suffix}": w for suffix, w in zip(_suffixes(found), found.values, strict=True)}
    if not found.complete:
        return {"n_equilibria_at_least": len(wages), **wages}
    return wages.get("w_M", wages)


def _root(derive: Callable[[], Derivation], params: Params, digits: int) -> Number:
    check_assumptions(params)
    return _within_reach(partial(reservation_wage, derive(), params, read_offers(params)), digits)


def _reservation_wage(params: Params, digits: int) -> Number | Values:
    given = [name for name in ("theta", "lambda_bar", "cov") if params[name] is not None]
    if given == ["theta"]:
        return _root(derived.reservation_wage_equation, params, digits)
    if given == ["lambda_bar", "cov"]:
        return _equilibrium_wages(params, digits)
    raise InputError("give either theta, or lambda_bar and cov for the wage at the equilibrium belief")


def _of_wage(summary: str, derive: Callable[[], Derivation]) -> Formula:
    def evaluate(params: Params, digits: int) -> Number:
        check_assumptions(params)
        return _within_reach(partial(at_wage, derive, params, read_offers(params), params["w"]), digits)

    return Formula(summary, (FIRING, *TRUTH, Parameter("w", "the reservation wage"), *OFFERS), derive, evaluate)


def _draw(canvas: Canvas, params: Params) -> None:
    check_assumptions(params)
    offers = read_offers(params)
    belief = in_wage(derived.belief().result.right, params, offers)
    wages, thetas = [n / 400 for n in range(401)], [Fraction(n * n, 80 * 80) for n in range(81)]
    equation = derived.reservation_wage_equation()
    replies = [float(reservation_wage(equation, {**params, "theta": theta}, offers, 5)) for theta in thetas]
    informed = float(reservation_wage(derived.informed_wage_equation(), params, offers, 5))
    axes: Any = canvas.subplots()
    axes.plot(thetas, replies, color="C0", label=r"best reply, $w(\theta)$")
    axes.plot(sampled(belief, wages), wages, color="C1", label=r"belief, $\theta(w)$")
    axes.axvline(params["lambda_bar"], color="0.3", linestyle=":", linewidth=1, label=r"true offer rate, $\bar\lambda$")
    axes.axhline(informed, color="0.3", linestyle="--", linewidth=1, label=rf"informed wage, $w^* = {informed:.4g}$")
    for wage in map(float, equilibria(params, offers, 6).values):
        axes.plot(sampled(belief, [wage]), wage, "o", color="C3", label=rf"equilibrium, $w^M = {wage:.4g}$")
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=r"believed chance of an offer, $\theta$", ylabel="reservation wage, $w$")
    axes.legend(frameon=False)


MODEL = Model(
    "A job seeker who misses that offers are scarce when firing is common (Esponda and Pouzo, section 4.2)",
    PARAMETERS,
    solve,
    {
        "reservation_wage_equation": Formula(
            "Equation (6), whose root is the reservation wage under a belief theta, or under the equilibrium belief",
            (
                DELTA,
                FIRING,
                Parameter("theta", "the believed chance of an offer; or give lambda_bar and cov", default=None),
                *(replace(p, default=None) for p in TRUTH),
                *OFFERS,
            ),
            derived.reservation_wage_equation,
            _reservation_wage,
        ),
        "informed_wage_equation": Formula(
            "Equation (8), whose root is the reservation wage of a worker who knows the primitives",
            PARAMETERS,
            derived.informed_wage_equation,
            partial(_root, derived.informed_wage_equation),
        ),
        "equilibrium_equation": Formula(
            "The equation whose roots are the equilibrium reservation wages",
            PARAMETERS,
            derived.equilibrium_equation,
            _equilibrium_wages,
        ),
        "stationary_law": _of_wage("The share of periods out of work, where S = 1 - F(w)", derived.rejection_rate),
        "belief": _of_wage("The belief that a reservation wage leads to, where S = 1 - F(w)", derived.belief),
    },
    {
        "search": Figure(
            "Equilibria lie where the best reply to a belief meets the belief that a reservation wage leads to.",
            tuple(replace(p, default=EXAMPLE.get(p.name)) for p in PARAMETERS),
            _draw,
        )
    },
)
