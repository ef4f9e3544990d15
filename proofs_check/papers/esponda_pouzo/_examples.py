"""What the entries for the three models of section 4 share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from proofs_check import registry
from proofs_check.catalogue import Entry, Fails
from proofs_check.inputs.parameters import read_parameters
from proofs_check.models.model import Comparison
from proofs_check.papers.printed import same_as_derived
from proofs_check.papers.strategies import SHARE

_DIGITS = 20

DISCOUNT = st.one_of(SHARE, SHARE.map(lambda x: 1 - x), st.just(Fraction(0)))


def parameters(model: str, given: Mapping[str, Any]) -> dict[str, Any]:
    return read_parameters(registry.model(model).parameters, given)


def comparisons(model: str, **given: Any) -> tuple[Comparison, ...]:
    return registry.model(model).solve(parameters(model, given), _DIGITS).comparisons


def agree(pairs: Iterable[Comparison]) -> bool | Fails:
    for pair in pairs:
        if not pair.agrees:
            return Fails({f"{pair.name}, closed form": float(pair.closed_form), "solver": float(pair.solver)})
    return True


def tie(model: str, id: str, place: str, what: str, name: str, derive: Callable[[], Any]) -> Entry:
    """The definition of `name` in the model's claims file is the expression that `derive` gives."""
    return same_as_derived(id, place, what, Path(__file__).with_name(f"{model}.claims"), name, derive)
