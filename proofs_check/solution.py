"""Solving a model, and deriving and evaluating its formulas."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numeric.precision import ONE_THREAD
from proofs_check import registry
from proofs_check.inputs.parameters import read_parameters, unknown
from proofs_check.models.model import Formula, Params, Values
from proofs_check.records.errors import InputError
from proofs_check.report.values import Evaluation, Solution

if TYPE_CHECKING:
    from proofs_check.models.printed_program import Reading
    from symbolic.models.derivation import Derivation

DEFAULT_DIGITS, MAX_DIGITS = 30, 10_000


def _checked(digits: int) -> int:
    if not (isinstance(digits, int) and 1 <= digits <= MAX_DIGITS):
        advice = "; give parameters as keywords, or as **params" if isinstance(digits, Mapping) else ""
        raise InputError(f"the number of digits must be a whole number between 1 and {MAX_DIGITS:,}{advice}")
    return digits


def solve(model: str, params: Mapping[str, Any], digits: int = DEFAULT_DIGITS) -> Solution:
    found, digits = registry.model(model), _checked(digits)
    with ONE_THREAD:
        outcome = found.solve(read_parameters(found.parameters, params), digits)
    return Solution(model, outcome.values, digits, outcome)


@dataclass(frozen=True)
class ClosedForm:
    """A formula that is derived from its model's primitives."""

    name: str
    definition: Formula = field(repr=False)

    @cached_property
    def derivation(self) -> Derivation:
        return self.definition.derive()

    @property
    def expr(self) -> Any:
        """The result as a SymPy equation."""
        import sympy

        last = self.derivation.result
        right = (
            last.right if last.otherwise is None else sympy.Piecewise((last.right, last.where), (last.otherwise, True))
        )
        return sympy.Eq(last.left, right, evaluate=False)

    def latex(self, steps: bool = False) -> str:
        from proofs_check.report.derivation import equation_latex, steps_latex

        return steps_latex(self.derivation) if steps else equation_latex(self.derivation.result)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"

    def evaluate(self, digits: int = DEFAULT_DIGITS, **params: Any) -> Evaluation:
        return self.at(params, digits)

    def at(self, params: Mapping[str, Any], digits: int = DEFAULT_DIGITS) -> Evaluation:
        from proofs_check.models.printed_form import beside_certified

        with ONE_THREAD:
            given = read_parameters(self.definition.parameters, params)
            value = self.definition.evaluate(given, _checked(digits))
            numbers = value if isinstance(value, Mapping) else {self.name.partition(".")[2]: value}
            pairs = [beside_certified(name, one, digits) for name, one in self._readings(given, numbers).items()]
        return Evaluation(self.name, numbers, digits, printed=tuple(filter(None, pairs)))

    def readings(self, params: Mapping[str, Any], numbers: Values) -> dict[str, Reading]:
        """How the printed form gives each of these numbers. A count of equilibria, or an infinity, has no formula."""
        return self._readings(read_parameters(self.definition.parameters, params), numbers)

    def _readings(self, given: Params, numbers: Values) -> dict[str, Reading]:
        read = registry.model(self.name.partition(".")[0]).read
        found = {name: n for name, n in numbers.items() if not isinstance(n, int | str)}
        return {name: replace(read(self.derivation, given, name), certified=n) for name, n in found.items() if read}


def formula(name: str) -> ClosedForm:
    model, dot, short = name.partition(".")
    if not dot and model not in registry.MODELS:
        raise InputError(f"a formula is named MODEL.NAME, such as growth.saving_rate, but {name!r} has no dot")
    formulas = registry.model(model).formulas
    if short not in formulas:
        raise unknown("formula", name, [f"{model}.{known}" for known in formulas])
    return ClosedForm(name, formulas[short])
