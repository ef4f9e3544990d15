"""Where a refuted claim fails: a slice through its counterexample, in floating point, so a guide and not evidence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure as Canvas
from matplotlib.mathtext import MathTextParser
from matplotlib.patches import Patch

from numeric.sampling import floats
from proofs_check.claims_file import read_claims, read_expression
from proofs_check.figures import blank
from proofs_check.inputs.parameters import rational, unknown
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from proofs_check.records.result import Ruling
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge, solve_linear
from symbolic.expand import expand
from symbolic.tree import Statement, Var

_EXCLUDED, _HOLDS, _FAILS = range(3)
_SHADES = {"excluded or undefined": "#f0f0f0", "holds": "#b7d9ee", "fails": "#e8866c"}
_COARSE, _FINE = 41, 361
# Further out, the arithmetic of the axes themselves overflows.
_FARTHEST = 1e300

Window = dict[Var, tuple[float, float]]


def region_of(result: Ruling, chosen: Sequence[str] = (), only_if_mixed: bool = False) -> Canvas | None:
    """`only_if_mixed` leaves out a picture in which the claim fails everywhere."""
    claim = read_claims(result.script)[-1]
    if not isinstance(claim, Claim):
        return None
    piece = _Slice(expand(claim.statement, claim.scope), result.witness or {}, chosen)
    if not piece.free:
        return None
    names = {var.name: var for var in piece.free}
    axes = [names.get(_canonical(name)) or _missing(name, names) for name in chosen]
    others = [var for var in piece.free if var not in axes]
    options = [(*axes, *more) for more in islice(combinations(others, min(2, len(piece.free)) - len(axes)), 28)]
    best = max(options, key=piece.interest)
    if only_if_mixed and np.mean(piece.states(piece.window(best), _COARSE) == _HOLDS) < 0.03:
        return None
    return _drawn(piece, best)


def _canonical(name: str) -> str:
    return getattr(read_expression(name, [name]), "name", name)


def _missing(name: str, names: Mapping[str, Var]) -> Var:
    raise unknown("variable to draw", name, names)


class _Slice:
    """The claim near its witness. Each assumed equation is solved for one variable, which then follows the rest."""

    def __init__(self, problem: t.Problem, witness: Mapping[str, str], keep: Sequence[str]) -> None:
        self.target, self.assumptions = problem.target, list(problem.assumptions)
        self.point = {var: _number(witness.get(var.name, "")) for var in t.variables_of(self.target, *self.assumptions)}
        kept = set(map(_canonical, keep))
        for n in range(len(self.assumptions)):
            self._eliminate(n, kept)
        drawable = all(abs(value) < _FARTHEST for value in self.point.values())
        self.free = [var for var in t.variables_of(self.target) if var.kind == "real"] if drawable else []

    def _eliminate(self, n: int, kept: set[str]) -> None:
        equation = self.assumptions[n]
        if not (isinstance(equation, t.Compare) and equation.op == "="):
            return
        for var in reversed(t.variables_of(equation)):
            try:
                solved = (
                    var.name not in kept and var.kind == "real" and solve_linear(equation.left - equation.right, var)
                )
            except TooLarge:
                return
            if solved:
                self.assumptions[n] = t.TRUE
                self.assumptions = [t.substitute(s, {var: solved[0]}) for s in self.assumptions]
                self.target = t.substitute(self.target, {var: solved[0]})
                return

    def window(self, axes: Sequence[Var]) -> Window:
        """Around the witness, trimmed to what the assumptions allow."""
        reaches = [max(1.0, 2 * abs(self.point[var])) for var in axes]
        grids = np.meshgrid(*(np.linspace(-reach, reach, 2 * _COARSE - 1) for reach in reaches))
        allowed = floats.truth(t.all_of(self.assumptions), self.point | dict(zip(axes, grids, strict=True))) == 1
        window = {}
        for var, grid, reach in zip(axes, grids, reaches, strict=True):
            inside = np.append(grid[allowed], self.point[var])
            window[var] = (inside.min() - reach / (_COARSE - 2), inside.max() + reach / (_COARSE - 2))
        return window

    def states(self, window: Window, count: int) -> Any:
        grids = np.meshgrid(*(np.linspace(*ends, count) for ends in window.values()))
        values = self.point | dict(zip(window, grids, strict=True))
        holds = _nearly(self.target, values)
        allowed = (floats.truth(t.all_of(self.assumptions), values) == 1) & ~np.isnan(holds)
        return np.atleast_2d(np.where(allowed, np.where(holds == 1, _HOLDS, _FAILS), _EXCLUDED))

    def interest(self, axes: Sequence[Var]) -> float:
        """Highest where both outcomes have room."""
        states = self.states(self.window(axes), _COARSE)
        return float(np.mean(states == _FAILS) * (np.mean(states == _HOLDS) + 0.01))


def _nearly(statement: Statement, values: Mapping[Var, Any]) -> Any:
    """Floats cannot tell whether two sides are equal, so an equation gets some slack."""

    def loosened(node: t.Node) -> t.Node:
        if isinstance(node, t.Compare) and node.op == "=":
            size = t.apply("abs", node.left) + t.apply("abs", node.right)
            return t.compare(t.apply("abs", node.left - node.right), "<=", size / 10**9)
        return node

    return floats.truth(t.rewrite(statement, loosened), values)


def _number(text: str) -> float:
    try:
        return floats.as_float(rational(text))
    except InputError:
        return np.nan


def _label(var: Var) -> str:
    try:
        MathTextParser("path").parse(f"${var.name}$")
    except ValueError:
        return var.name
    return f"${var.name}$"


def _drawn(piece: _Slice, variables: Sequence[Var]) -> Canvas:
    canvas = blank()
    plane = len(variables) == 2
    canvas.set_size_inches(5.6, 4.0 if plane else 1.5)
    axes = canvas.subplots()
    window = piece.window(variables)
    ends: Any = [end for pair in window.values() for end in pair] + ([] if plane else [-1, 1])
    shades = ListedColormap(list(_SHADES.values()))
    axes.imshow(piece.states(window, _FINE), shades, vmin=0, vmax=2, origin="lower", extent=ends, aspect="auto")
    (dot,) = axes.plot(
        piece.point[variables[0]], piece.point[variables[1]] if plane else 0, "ko", label="counterexample"
    )
    axes.set_xlabel(_label(variables[0]))
    axes.set_ylabel(_label(variables[1]) if plane else "")
    axes.yaxis.set_visible(plane)
    keys = [Patch(facecolor=shade, edgecolor="0.7", label=label) for label, shade in reversed(_SHADES.items())]
    canvas.legend(handles=[dot, *keys], loc="outside upper center", ncols=4, frameon=False, fontsize="small")
    return canvas
