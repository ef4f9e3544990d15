"""Interval enclosures of many smooth formulas over many cells at once.

The formulas are taken apart into a few kinds of step, and all steps of one kind and depth are one array operation.
Each result is widened by far more than its rounding. The formulas must be defined on the cells: the part of an
enclosure that leaves a function's domain is cut off.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from numeric.sampling.floats import as_float
from symbolic import tree
from symbolic.tree import Expr, Var, apply

Interval = tuple[np.ndarray, np.ndarray]
_ROUNDING = 4e-16
_LIBRARY_ERROR = 1e-13  # Relative; NumPy's and SciPy's functions are within a few hundredths of this.
_UNDERFLOW = 1e-300
_CELLS_AT_ONCE = 64


def _widened(low: np.ndarray, high: np.ndarray, error: float) -> Interval:
    return low - (error * np.abs(low) + _UNDERFLOW), high + (error * np.abs(high) + _UNDERFLOW)


def _sum(a: Interval, b: Interval) -> Interval:
    return a[0] + b[0], a[1] + b[1]


def _product(a: Interval, b: Interval) -> Interval:
    w, x, y, z = a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]
    return np.minimum(np.minimum(w, x), np.minimum(y, z)), np.maximum(np.maximum(w, x), np.maximum(y, z))


def _inverse(a: Interval) -> Interval:
    clear = (a[0] > 0) | (a[1] < 0)
    return np.where(clear, 1 / a[1], np.nan), np.where(clear, 1 / a[0], np.nan)


def _rising(function: Callable[[np.ndarray], np.ndarray], least: float, most: float, a: Interval) -> Interval:
    return _widened(function(a[0].clip(least, most)), function(a[1].clip(least, most)), _LIBRARY_ERROR)


def _power(exponent: Fraction, odd: bool, a: Interval) -> Interval:
    """To a positive exponent. Unless it is `odd`, it is the power of the absolute value."""
    if not odd:
        a = np.maximum(np.maximum(a[0], -a[1]), 0), np.maximum(-a[0], a[1])
    low, high = (np.sign(end) * np.abs(end) ** as_float(exponent) for end in a)
    return _widened(low, high, _ROUNDING * 4 if exponent.denominator == 1 else _LIBRARY_ERROR)


def _wave(function: Callable[[np.ndarray], np.ndarray], a: Interval) -> Interval:
    middle, reach = function((a[0] + a[1]) / 2), (a[1] - a[0]) / 2 + 1e-15 * (1 + np.abs(a[0]) + np.abs(a[1]))
    return np.maximum(middle - reach, -1), np.minimum(middle + reach, 1)


def _normal(values: np.ndarray) -> np.ndarray:
    from scipy.special import ndtr

    return ndtr(values)


_STEPS: dict[object, Callable[..., Interval]] = {
    "+": _sum,
    "*": _product,
    "-": lambda a: (-a[1], -a[0]),
    "1/": _inverse,
    **{name: partial(_rising, getattr(np, name), -np.inf, np.inf) for name in ("exp", "sinh", "tanh", "arctan")},
    **{name: partial(_wave, getattr(np, name)) for name in ("sin", "cos")},
    "ln": partial(_rising, np.log, 0, np.inf),
    "arcsin": partial(_rising, np.arcsin, -1, 1),
    "Phi": partial(_rising, _normal, -np.inf, np.inf),
}
_REWRITTEN: dict[str, Callable[..., Expr]] = {
    "log": lambda base, x: apply("ln", x) / apply("ln", base),
    "tan": lambda x: apply("sin", x) / apply("cos", x),
    "cosh": lambda x: (apply("exp", x) + apply("exp", -x)) / 2,
    "arccos": lambda x: tree.PI / 2 - apply("arcsin", x),
    "phi": lambda x: apply("exp", -(x**2) / 2) / tree.Root(2 * tree.PI),
}
FUNCTIONS = tree.FUNCTIONS & {*_STEPS, *_REWRITTEN}


class Tape:
    def __init__(self, formulas: Sequence[Expr], variables: Sequence[Var]) -> None:
        self._slots: dict[object, int] = {var: slot for slot, var in enumerate(variables)}
        self._depths = [0] * len(variables)
        self._constants: dict[int, float] = {}
        self._groups: dict[tuple[int, object], list[tuple[int, ...]]] = defaultdict(list)
        self._outputs = [self._slot(formula) for formula in formulas]
        self._schedule = [
            (partial(_power, *kind) if isinstance(kind, tuple) else _STEPS[kind], np.array(steps).T)
            for (_, kind), steps in sorted(self._groups.items(), key=lambda group: group[0][0])
        ]

    def _step(self, kind: object, *inputs: int) -> int:
        if (kind, inputs) not in self._slots:
            slot = self._slots[kind, inputs] = len(self._depths)
            self._depths.append(1 + max(self._depths[source] for source in inputs))
            self._groups[self._depths[slot], kind].append((slot, *inputs))
        return self._slots[kind, inputs]

    def _slot(self, expr: Expr) -> int:
        if expr not in self._slots:
            self._slots[expr] = self._compiled(expr)
        return self._slots[expr]

    def _folded(self, kind: str, parts: Sequence[Expr]) -> int:
        half = len(parts) // 2
        if not half:
            return self._slot(parts[0])
        return self._step(kind, self._folded(kind, parts[:half]), self._folded(kind, parts[half:]))

    def _compiled(self, expr: Expr) -> int:
        match expr:
            case tree.Num() | tree.Const():
                value = as_float(expr.value) if isinstance(expr, tree.Num) else getattr(math, expr.name)
                self._constants[len(self._depths)] = value
                self._depths.append(0)
                return len(self._depths) - 1
            case tree.Add(parts) | tree.Mul(parts):
                return self._folded("+" if isinstance(expr, tree.Add) else "*", parts)
            case tree.Neg(arg):
                return self._step("-", self._slot(arg))
            case tree.Div(top, bottom):
                return self._step("*", self._slot(top), self._step("1/", self._slot(bottom)))
            case tree.Root(arg, index):
                return self._step((Fraction(1, index), index % 2 == 1), self._slot(arg))
            case tree.Pow(base, tree.Num(power)):
                slot = self._step((abs(power), power % 2 == 1), self._slot(base)) if power else self._slot(tree.ONE)
                return self._step("1/", slot) if power < 0 else slot
            case tree.Pow(base, exponent):
                return self._slot(apply("exp", exponent * apply("ln", base)))
            case tree.Apply(name, args) if name in _REWRITTEN:
                return self._slot(_REWRITTEN[name](*args))
            case tree.Apply(name, (arg,)) if name in _STEPS:
                return self._step(name, self._slot(arg))
        raise ValueError(f"{type(expr).__name__} is not a smooth formula in the variables")

    def enclose(self, lows: np.ndarray, highs: np.ndarray) -> Interval:
        """Bounds on each formula over each cell, a row for each cell. They are NaN or infinite where none is known."""
        found = np.empty((2, len(lows), len(self._outputs)))
        constants = np.array(list(self._constants.values()))[:, None]
        with np.errstate(all="ignore"):
            for start in range(0, len(lows), _CELLS_AT_ONCE):
                cells = slice(start, start + _CELLS_AT_ONCE)
                low, high = np.empty((2, len(self._depths), len(lows[cells])))
                low[: lows.shape[1]], high[: lows.shape[1]] = lows[cells].T, highs[cells].T
                low[list(self._constants)], high[list(self._constants)] = _widened(constants, constants, _ROUNDING)
                for step, (slots, *inputs) in self._schedule:
                    low[slots], high[slots] = _widened(*step(*((low[i], high[i]) for i in inputs)), _ROUNDING)
                found[:, cells] = low[self._outputs].T, high[self._outputs].T
        return found[0], found[1]
