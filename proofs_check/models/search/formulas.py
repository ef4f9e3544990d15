"""The values of the search model's formulas. An equation's value is its root."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from numeric.value import Number
from proofs_check.models.model import Params, Values
from proofs_check.models.search import check_assumptions
from proofs_check.models.search.solving import (
    at_wage,
    equilibria,
    read_offers,
    reservation_wage,
    suffixes,
    within_reach,
)
from proofs_check.records.errors import InputError
from symbolic.models.derivation import Derivation

Derive = Callable[[], Derivation]


def equilibrium_wages(derive: Derive, params: Params, digits: int) -> Number | Values:
    check_assumptions(params)
    found = within_reach(partial(equilibria, params, read_offers(params)), digits)
    wages: dict[str, Number] = {f"w_M{suffix}": w for suffix, w in zip(suffixes(found), found.values, strict=True)}
    if not found.complete:
        return {"n_equilibria_at_least": len(wages), **wages}
    return wages.get("w_M", wages)


def root(derive: Derive, params: Params, digits: int) -> Number:
    check_assumptions(params)
    return within_reach(partial(reservation_wage, derive(), params, read_offers(params)), digits)


def root_under_belief(derive: Derive, params: Params, digits: int) -> Number | Values:
    given = [name for name in ("theta", "lambda_bar", "cov") if params[name] is not None]
    if given == ["theta"]:
        return root(derive, params, digits)
    if given == ["lambda_bar", "cov"]:
        return equilibrium_wages(derive, params, digits)
    raise InputError("give either theta, or lambda_bar and cov for the wage at the equilibrium belief")


def of_wage(derive: Derive, params: Params, digits: int) -> Number:
    check_assumptions(params)
    return within_reach(partial(at_wage, derive, params, read_offers(params), params["w"]), digits)
