"""The formulas of a parameter file, and the family of kernels that they define."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from flint import arb, ctx

from numeric import kernel
from numeric.berk_nash import tape
from numeric.berk_nash.families import BITS, Box, Point, Points, balls
from proofs_check.claims_file import read_expression
from proofs_check.inputs.parameters import latex_text, rational
from proofs_check.records.errors import InputError
from symbolic import tree
from symbolic.algebra import rational as algebra
from symbolic.algebra.differentiate import derivative
from symbolic.expand import ExpansionError, expand_expression
from symbolic.scope import Scope
from symbolic.tree import Expr, Num, Var

MAX_FORMULA_LENGTH = 2000
MAX_FEATURES = 600
Namer = Callable[[int, int | None], str]  # Says where a row, or an entry of it, stands in the file.
_SMOOTH_NODES = Num | Var | tree.Const | tree.Add | tree.Neg | tree.Mul | tree.Div | tree.Pow | tree.Root
_TINY = Fraction(1, 10**100)


def _parsed(text: str, names: Sequence[str]) -> Expr:
    text = latex_text(text)
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"a formula may have at most {MAX_FORMULA_LENGTH} characters")
    try:
        return expand_expression(read_expression(text, names), Scope())
    except ExpansionError as error:
        raise InputError(str(error)) from None


class Formulas:
    """Reads numbers, and formulas in the constants and the parameters."""

    def __init__(self, constants: Mapping[str, Any], parameters: Sequence[str]) -> None:
        self._names = [*constants, *parameters]
        declared = [_parsed(name, [name]) for name in self._names]
        for name, var in zip(self._names, declared, strict=True):
            if not isinstance(var, Var) or declared.count(var) > 1:
                raise InputError(f"{name!r} must be a name such as p or theta_L, and no other may read the same")
        self.variables = tuple(var for var in declared[len(constants) :] if isinstance(var, Var))
        self._read: dict[str, Expr] = {}
        self._constants: dict[Expr, Expr] = {}
        for (name, raw), var in zip(constants.items(), declared, strict=False):
            try:
                self._constants[var] = Num(self.number(raw))
            except InputError as error:
                raise InputError(f"constants: {name}: {error}") from None

    def formula(self, raw: Any) -> Expr:
        if not isinstance(raw, str) or not raw.strip(" 0123456789.,+-−eE"):
            try:
                return Num(rational(raw))
            except InputError:
                if not isinstance(raw, str) or "," in raw:
                    raise
        if raw not in self._read:
            self._read[raw] = _parsed(raw, self._names)
        expr = tree.substitute(self._read[raw], self._constants)
        if strangers := [var.name for var in tree.variables_of(expr) if var not in self.variables]:
            raise InputError(f"{raw} uses {strangers[0]}, which is not among the constants before it or the parameters")
        return expr

    def number(self, raw: Any) -> Fraction:
        expr = self.formula(raw)
        if tree.free_variables(expr):
            raise InputError(f"{raw} depends on θ, which only the formulas under `model` may do")
        if not isinstance(value := _value(expr, {}), Fraction):
            raise InputError(f"{raw} is not rational; give it as a decimal, such as {float(value):.12g}")
        return value


def _value(expr: Expr, values: Mapping[Var, Fraction]) -> Fraction | arb:
    try:
        return kernel.evaluate(expr, values, BITS)
    except kernel.Undefined:
        raise InputError("the formula is undefined") from None
    except kernel.Unknown as error:
        raise InputError(f"the formula cannot be evaluated: {error}") from None


def check_rows(rows: np.ndarray, name: Namer, when: str = "") -> None:
    """Each row must be a probability distribution: exactly, or as far as balls can tell."""
    with ctx.workprec(BITS):
        for pair, row in enumerate(rows):
            exact = not any(isinstance(entry, arb) for entry in row)
            for state, entry in enumerate(row):
                if entry < 0:
                    raise InputError(f"{name(pair, state)}: the probability is {float(entry):.6g}{when}, below 0")
            excess = (row if exact else balls(row)).sum() - 1
            if excess != 0 if exact else not abs(excess) < float(_TINY):
                total = f"1 {'+' if excess > 0 else '-'} {abs(float(excess)):.3g}"
                raise InputError(f"{name(pair, None)}: the probabilities sum to {total}{when}; they must sum to 1")


def _checked_kernel(entries: np.ndarray, variables: Sequence[Var], point: Point, name: Namer) -> np.ndarray:
    values = dict(zip(variables, point, strict=True))
    when = " at " + ", ".join(f"{var.name} = {value}" for var, value in values.items())
    known: dict[Expr, Any] = {}
    rows = np.empty(entries.shape, dtype=object)
    for (pair, state), expr in np.ndenumerate(entries):
        try:
            rows[pair, state] = known[expr] = known[expr] if expr in known else _value(expr, values)
        except InputError as error:
            raise InputError(f"{name(pair, state)}: {error}{when}") from None
    check_rows(rows, name, when)
    return rows


def finite_family(entries: np.ndarray, variables: Sequence[Var], points: Sequence[Point], name: Namer) -> Points:
    kernels = np.array([_checked_kernel(entries, variables, point, name) for point in points])
    return Points(tuple(var.name for var in variables), tuple(points), kernels)


def box_family(entries: np.ndarray, variables: Sequence[Var], lower: Point, upper: Point, name: Namer) -> Box:
    """The kernels are checked exactly at the corners, which settles an affine family, and otherwise on a grid too."""
    entries = np.frompyfunc(_folded, 1, 1)(entries)
    for (pair, state), expr in np.ndenumerate(entries):
        for node in tree.walk(expr):
            smooth = isinstance(node, _SMOOTH_NODES) or getattr(node, "function", "") in tape.FUNCTIONS
            if not smooth:
                raise InputError(
                    f"{name(pair, state)}: on a box, a formula must be smooth in θ, with no cases, max, min, "
                    "absolute value, factorial or integral; list the points of Θ instead"
                )
    terms = {expr: _terms(expr) for expr in dict.fromkeys(entries.flat)}
    features = tuple(dict.fromkeys([tree.ONE, *(feature for parts in terms.values() for feature in parts)]))
    if len(features) > MAX_FEATURES:
        raise InputError(f"model: the formulas may have at most {MAX_FEATURES} different terms in all")
    table = np.array([[terms[expr].get(feature, Fraction(0)) for expr in entries.flat] for feature in features])
    numbers = range(len(variables))
    slopes = tuple(tuple(derivative(feature, var) for feature in features) for var in variables)
    curvatures = tuple(
        tuple(tuple(derivative(slope, variables[max(i, j)]) for slope in slopes[min(i, j)]) for j in numbers)
        for i in numbers
    )
    box = Box(tuple(variables), lower, upper, features, slopes, curvatures, table.reshape(-1, *entries.shape))
    places = [*product((0, 1), repeat=box.dimension), [Fraction(29 + 7 * i, 97) for i in range(box.dimension)]]
    for place in places if box.affine else [*places, *_doubtful_places(box)]:
        _checked_kernel(entries, variables, box.point(place), name)
    return box


def _folded(expr: Any) -> Any:
    """The formula with each rational constant worked out, so that an exponent such as 1/2 is a number."""
    if isinstance(expr, Expr) and expr.children and not tree.free_variables(expr):
        with suppress(InputError):
            if isinstance(value := _value(expr, {}), Fraction):
                return Num(value)
    return expr.map(_folded)


def _doubtful_places(box: Box) -> list[Sequence[Any]]:
    """The centre, and where the kernels on the grid come nearest to having a negative entry or a wrong sum."""
    lowest = np.nan_to_num(box.sample.min(axis=(1, 2)), nan=-np.inf).argmin()
    worst = np.abs(box.sample.sum(axis=2) - 1).max(axis=1).argmax()
    return [[Fraction(1, 2)] * box.dimension, *([round(Fraction(u), 4) for u in box.grid[j]] for j in (lowest, worst))]


def _expanded(expr: Expr) -> Expr:
    """A polynomial multiplied out, so that formulas share their terms. Anything else stays as it was written."""
    try:
        normal = algebra.normal(expr)
    except (algebra.TooLarge, ZeroDivisionError):
        return expr
    polynomial = all(isinstance(atom, Var) for atom in algebra.atoms(normal)) and not isinstance(normal, tree.Div)
    return normal if polynomial else expr


def _terms(expr: Expr) -> dict[Expr, Fraction]:
    """The formula as a combination of simpler ones, with rational weights."""
    found: dict[Expr, Fraction] = {}
    pending = [(_expanded(expr), Fraction(1))]
    while pending:
        part, weight = pending.pop()
        match part:
            case tree.Add(terms):
                pending.extend((term, weight) for term in terms)
            case tree.Neg(arg):
                pending.append((arg, -weight))
            case tree.Mul((Num(value), *rest)):
                pending.append((tree.multiply(*rest), weight * value))
            case tree.Div(numerator, Num(value)) if value:
                pending.append((numerator, weight / value))
            case Num(value):
                found[tree.ONE] = found.get(tree.ONE, 0) + weight * value
            case _:
                found[part] = found.get(part, 0) + weight
    return found
