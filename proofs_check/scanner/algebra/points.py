"""Floating-point values at a pseudo-random point. They choose what exact algebra is tried, and never confirm."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from proofs_check.scanner.algebra import atoms, chance
from proofs_check.scanner.algebra.atoms import ARITHMETIC
from symbolic import tree as t
from symbolic.tree import Expr, Node

TOLERANCE = 1e-10
_ALGEBRAIC = (
    atoms.EXPECTATION,
    atoms.VARIANCE,
    atoms.COVARIANCE,
    atoms.WORD,
    atoms.TRANSPOSE,
    atoms.INVERSE,
    atoms.TRACE,
    atoms.DETERMINANT,
    atoms.POWER,
    atoms.KERNEL,
)
_SUM = t.Add(())
_LEAVES = (t.Num, t.Var, t.Const, t.Derivative)
_RATIONAL = frozenset({t.Add, t.Mul, t.Neg, t.Div})
_CONSTANTS: dict[Node, float] = {t.PI: math.pi, t.E: math.e}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "exp": math.exp, "ln": math.log, "abs": abs, "sin": math.sin, "cos": math.cos, "tan": math.tan, "sinh": math.sinh,
    "cosh": math.cosh, "tanh": math.tanh, "factorial": lambda x: math.gamma(x + 1),
    "Gamma": math.gamma, "arctan": math.atan, "arcsin": math.asin, "arccos": math.acos,
    "Phi": lambda x: math.erfc(-x / math.sqrt(2)) / 2, "log": lambda base, x: math.log(x, base),
    "binom": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1),
}  # fmt: skip


def _arithmetic(node: Any, values: Sequence[float]) -> float:
    """The value of an arithmetic node from those of its children; nan where it is undefined."""
    kind = type(node)
    try:
        if kind is t.Add:
            total = sum(values)
            # What cancels to rounding noise is zero, so that it can be told from a small number.
            return 0.0 if abs(total) < TOLERANCE * max(map(abs, values)) else total
        if kind is t.Mul:
            return math.prod(values)
        if kind is t.Neg:
            return -values[0]
        if kind is t.Div:
            return values[0] / values[1]
        if kind is t.Apply:
            known = _FUNCTIONS.get(node.function)
            return known(*values) if known else _draw(node.function, sorted(values))
        exponent = 1 / node.index if kind is t.Root else values[1]
        return math.pow(values[0], round(exponent) if abs(exponent - round(exponent)) < TOLERANCE else exponent)
    except (ArithmeticError, ValueError):
        return math.nan


def _draw(label: object, values: Sequence[float] = ()) -> float:
    """A number in (0, 1) that depends on nothing else, as an unknown function's value may."""
    if any(map(math.isnan, values)):
        return math.nan
    code = zlib.crc32((str(label) + " %.7e" * len(values) % tuple([value + 0.0 for value in values])).encode())
    return ((code * code * 2654435761 >> 16) % 1_000_003 + 1) / 1_000_005


def _spread(seed: int, name: str, share: float) -> float:
    """Greek letters are mostly shares and rates. Later points range wider, to find where roots are defined."""
    if seed % 4 == 0 or (name.startswith("\\") and _is_typical(seed)):
        return 0.1 + 0.8 * share
    return math.exp(3.5 * share - 1.75)


def _is_typical(seed: int) -> bool:
    return seed % 4 != 3


@lru_cache(maxsize=1 << 15)
def _of_call(seed: int, name: str, orders: tuple[int, ...], *values: float) -> float:
    return _spread(seed, name, _draw((seed, name, orders), values))


@lru_cache(maxsize=1 << 14)
def _of_leaf(seed: int, node: Node) -> float:
    if isinstance(node, t.Num):
        return float(node.value) if abs(node.value) < 1e300 else math.nan
    return _CONSTANTS.get(node) or _spread(seed, atoms.name_of(node), _draw((seed, atoms.order_key(node))))


@lru_cache(maxsize=1 << 12)
def _weight(table: str, at: int) -> float:
    return _draw((table, at))


@lru_cache(maxsize=1 << 15)
def is_pointwise(node: Node) -> bool:
    """Whether its value is a function of its children's values, as that of a sum or a matrix product is not."""
    if isinstance(node, t.Call):
        return not node.name.startswith(_ALGEBRAIC) if atoms.is_operator(node) else not chance.is_written(node)
    return isinstance(node, ARITHMETIC) and atoms.ELLIPSIS not in node.children


class Point:
    """A solution of the equations `solved`. `reduce` substitutes them in a tree."""

    def __init__(self, seed: int, solved: Mapping[Expr, Expr], reduce: Callable[[Expr], Expr]) -> None:
        self.seed, self.solved, self.reduce = seed, solved, reduce
        self.is_typical = _is_typical(seed)
        self._values: dict[Node, float] = {}
        self._calls: dict[str, list[t.Call]] = {}
        for atom in solved:
            if isinstance(atom, t.Call):
                self._calls.setdefault(atom.name, []).append(atom)

    def value(self, node: Any) -> float:
        found = self._values.get(node)
        if found is None:
            if type(node) in _RATIONAL:
                found = _arithmetic(node, [self.value(child) for child in node.children])
            elif (meaning := self.solved.get(node)) is None and isinstance(node, _LEAVES):
                found = _of_leaf(self.seed, node)
            else:
                # A value that depends on itself has none.
                self._values[node] = math.nan
                found = self._compute(node) if meaning is None else self.value(meaning)
            self._values[node] = found
        return found

    @cached_property
    def mentioned(self) -> frozenset[Node]:
        """The calls that its equations speak of."""
        parts = (part for pair in self.solved.items() for side in pair for part in atoms.parts_of(side))
        return frozenset(part for part in parts if isinstance(part, t.Call))

    def combine(self, node: Any, values: Sequence[float]) -> float:
        if type(node) is not t.Call:
            return _arithmetic(node, values)
        if node.name.startswith(atoms.TABLE):
            # Linear in the entries, so that sums and multiples of tables agree with their values.
            return _arithmetic(_SUM, [_weight(node.name, at) * value for at, value in enumerate(values)])
        for call in self._calls.get(node.name, ()):
            if call.orders == node.orders and all(
                math.isclose(self.value(own), value, rel_tol=TOLERANCE)
                for own, value in zip(call.args, values, strict=True)
            ):
                return self.value(self.solved[call])
        return _of_call(self.seed, node.name, node.orders, *values)

    def _compute(self, node: Any) -> float:
        if isinstance(node, t.Apply) and isinstance(self.solved.get(node.args[0]), t.Product):
            return self.value(self.reduce(node))
        if isinstance(node, ARITHMETIC) or is_pointwise(node):
            return self.combine(node, [self.value(child) for child in node.children])
        if (meant := self.reduce(node)) != node:
            return self.value(meant)
        label = (self.seed, atoms.name_of(node), type(node).__name__)
        return _spread(self.seed, "", _draw(label, [self.value(child) for child in node.children]))
