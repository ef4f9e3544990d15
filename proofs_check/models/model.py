"""What a model offers to `solve`, `eval`, `latex`, `plot` and `list`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from numeric.value import Number, bounded
from proofs_check.inputs.parameters import Parameter
from proofs_check.records.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

    from symbolic.models.derivation import Derivation

Params = Mapping[str, Any]
Values = Mapping[str, Number | str]


def require(holds: bool, assumption: str) -> None:
    if not holds:
        raise InputError(f"the parameters break the model's assumption {assumption}")


@dataclass(frozen=True)
class Comparison:
    """One quantity by two routes. They agree if they differ by no more than their errors and `tolerance`."""

    name: str
    closed_form: Number
    solver: Number
    tolerance: Fraction | float = 0

    @property
    def gap(self) -> Fraction:
        return abs(bounded(self.closed_form).value - bounded(self.solver).value)

    @property
    def allowed(self) -> Fraction:
        return bounded(self.closed_form).error + bounded(self.solver).error + Fraction(self.tolerance)

    @property
    def agrees(self) -> bool:
        return self.gap <= self.allowed


@dataclass(frozen=True)
class SolvedModel:
    """A solved model. `method` describes the independent solver."""

    values: Values
    comparisons: tuple[Comparison, ...]
    method: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Formula:
    """`evaluate(params, digits)` gives one number, or several by name."""

    summary: str
    parameters: tuple[Parameter, ...]
    derive: Callable[[], Derivation]
    evaluate: Callable[[Params, int], Number | Values]


@dataclass(frozen=True)
class Figure:
    """`draw(canvas, params)` fills an empty Matplotlib figure. Every parameter has a default."""

    caption: str
    parameters: tuple[Parameter, ...]
    draw: Callable[[Canvas, Params], None]


@dataclass(frozen=True)
class Model:
    """`solve(params, digits)` gets parameters that are read and complete, and checks the model's assumptions.

    `read(derivation, params, name)` says what a printed formula's names stand for, in the value that `eval` so names.
    """

    summary: str
    parameters: tuple[Parameter, ...]
    solve: Callable[[Params, int], SolvedModel]
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    figures: Mapping[str, Figure] = field(default_factory=dict)
    read: Callable[[Derivation, Params, str], Any] | None = None
