"""What an evaluation knows: the point, the scope, and the names that are bound around a node."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import singledispatch
from typing import NamedTuple, Protocol

from numeric.literal.reals import CLEAR, Real, Unsure, is_matrix, mp
from symbolic.tree import Expr, Statement, Var

# Evaluations of a binder's body, for one answer.
MAX_STEPS = 3000
_EXTREME_BITS = -mp.mag(CLEAR)


class Definition(Protocol):
    @property
    def parameters(self) -> Sequence[Var]: ...
    @property
    def body(self) -> Expr: ...


class Implicit(Protocol):
    @property
    def unknowns(self) -> Sequence[Var]: ...
    @property
    def equations(self) -> Sequence[Statement]: ...


class Scope(Protocol):
    @property
    def assumptions(self) -> Sequence[Statement]: ...
    @property
    def definitions(self) -> Mapping[str, Definition]: ...
    @property
    def implicits(self) -> Sequence[Implicit]: ...
    @property
    def labels(self) -> Collection[str]:
        """The names whose subscripts are not declared to be fixed."""


def _no_value(var: Var) -> Real:
    raise Unsure(f"{var.name} has no value")


@dataclass
class Point:
    """`columns` hold a random variable's value at each outcome, and `functions` an instance of each unknown function.

    `draw` gives a value to a name that has none, which the point then keeps. Quantifiers try the `hints` too.
    """

    values: dict[str, Real] = field(default_factory=dict)
    probabilities: Sequence[Real] = ()
    columns: dict[str, Sequence[Real]] = field(default_factory=dict)
    functions: Mapping[str, Definition] = field(default_factory=dict)
    draw: Callable[[Var], Real] = _no_value
    hints: Sequence[Real] = ()


class By(Enum):
    """What binds a name. Names that depend on it follow a variable that is `MOVED`, or a `PARAMETER`."""

    MOVED = "a derivative, integral, limit or shape"
    PARAMETER = "a call, or a bar"
    QUANTIFIER = "for all, or exists"
    INDEX = "a sum or product"


class Binding(NamedTuple):
    """`outer` is the binding that it hides."""

    value: Real
    by: By
    outer: Binding | None = None


@dataclass
class Tally:
    """What one answer has met so far: steps, piecewise functions, and numbers so extreme that a tie means nothing."""

    steps: int = 0
    pieces: int = 0
    extremes: int = 0

    def step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise Unsure("too much work")


class Environment(NamedTuple):
    point: Point
    scope: Scope
    tally: Tally
    bound: Mapping[str, Binding] = {}
    # The indices of the sums around the definition that is being read, which reach only its subscripts.
    indices: Mapping[str, Binding] = {}
    # That definition's own parameters.
    parameters: frozenset[str] = frozenset()
    # The premises and ranges around the node, each with its own environment.
    premises: tuple[tuple[Statement, Environment], ...] = ()
    outcome: int | None = None
    # Inside a numerical method, which chooses extreme numbers on purpose.
    probing: bool = False
    trust_samples: bool = False
    assumed: bool = False

    @staticmethod
    def at(point: Point, scope: Scope, trust_samples: bool = False, assumed: bool = False) -> Environment:
        return Environment(point, scope, Tally(), trust_samples=trust_samples, assumed=assumed)

    def binding(self, name: str, number: Real, by: By) -> Environment:
        self.tally.step()
        return self._replace(bound={**self.bound, name: Binding(number, by, self.bound.get(name))})

    def without(self, *kinds: By) -> Environment:
        """With what such binders hide brought back."""
        bound = {}
        for name, innermost in self.bound.items():
            binding: Binding | None = innermost
            while binding and binding.by in kinds:
                binding = binding.outer
            if binding:
                bound[name] = binding
        return self._replace(bound=bound)

    def in_definition(self, parameters: Sequence[Var] = ()) -> Environment:
        """Every binder but a sum or product binds inside the definitions that it uses."""
        indices = {name: binding for name, binding in self.bound.items() if binding.by is By.INDEX}
        inner = self.without(By.INDEX) if indices else self
        return inner._replace(indices={**self.indices, **indices}, parameters=frozenset(var.name for var in parameters))

    def in_subscript(self) -> Environment:
        """The sums around a definition bind its subscripts, unless something inside it has bound the name again."""
        return self._replace(bound={**self.indices, **self.bound}) if self.indices else self

    def noted(self, x: Real) -> Real:
        """Beside a very large or very small number, a gap can hide below the noise."""
        if not self.probing and not is_matrix(x) and x and abs(mp.mag(x)) > _EXTREME_BITS:
            self.tally.extremes += 1
        return x

    def given(self, premise: Statement) -> Environment:
        return self._replace(premises=(*self.premises, (premise, self)))


@singledispatch
def value(node: Expr, env: Environment) -> Real:
    """Raises `Undefined` or `Unsure`."""
    raise Unsure(f"{type(node).__name__} has no numerical meaning")


@singledispatch
def holds(node: Statement, env: Environment) -> bool:
    """At the environment's outcome, if it has one. Raises `Undefined` or `Unsure`."""
    raise Unsure(f"{type(node).__name__} has no numerical meaning")
