"""Checks a model's assumptions on whichever of its parameters are given."""

from collections.abc import Callable, Mapping
from inspect import signature

from proofs_check.models.model import Params, require


def checker(assumptions: Mapping[str, Callable[..., bool]]) -> Callable[[Params], None]:
    """Each assumption is a function of the parameters that it names, and is skipped if one of them is absent."""
    table = [(text, list(signature(holds).parameters), holds) for text, holds in assumptions.items()]

    def check(params: Params) -> None:
        for text, names, holds in table:
            if all(params.get(name) is not None for name in names):
                require(holds(*(params[name] for name in names)), text)

    return check
