"""Sets each printed derivation beside the certified value of its formula, in every regime."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from proofs_check.catalogue import Entry, crosscheck
from proofs_check.models.model import Comparison
from proofs_check.solution import formula

_DIGITS = 25


def _compare(name: str, /, **params: Any) -> Iterator[Comparison]:
    from proofs_check.models.printed_form import each_line

    closed_form = formula(name)
    evaluation = closed_form.at(params, _DIGITS)
    readings = closed_form.readings(params, evaluation.numbers)
    yield Comparison("values that mpmath settles", len(readings) or 1, len(evaluation.printed))
    yield Comparison("values with too few digits", 0, len(evaluation.errors))
    yield from evaluation.printed
    for reading in readings.values():
        yield from each_line(reading)


def as_printed(name: str, place: str, *regimes: Mapping[str, Any]) -> Entry:
    """`name` is a formula, such as `growth.saving_rate`, and `regimes` are parameters for it."""
    return crosscheck(
        "printed-" + name.replace(".", "-").replace("_", "-"),
        place,
        f"The lines of `latex {name} --steps` all hold together, and end in the value that `eval` certifies",
        partial(_compare, name),
        regimes,
        method="mpmath on the printed form, beside ball arithmetic",
    )
