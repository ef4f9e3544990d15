"""Where a claim holds: a slice through a point, in floating point, so a guide and not evidence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Patch

from numeric.sampling import floats
from proofs_check.claims_file import read_claims
from proofs_check.figures import blank
from proofs_check.figures.scene import Scene, canonical, held_fixed, label
from proofs_check.inputs.parameters import rational
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from proofs_check.records.result import Ruling
from symbolic import tree as t
from symbolic.tree import Var

_EXCLUDED, _HOLDS, _FAILS = range(3)
_SHADES = {"excluded or undefined": "#f0f0f0", "holds": "#b7d9ee", "fails": "#e8866c"}
_COARSE, _FINE = 41, 361
# Where each point needs a root to be found.
_FINE_WITH_ROOTS = 91
# Further out, the arithmetic of the axes themselves overflows.
_FARTHEST = 1e300

Window = dict[Var, tuple[float, float]]
# The names of the variables across and up, each with its range if that is given.
Axes = Mapping[str, Sequence[float] | None]


def region_of(result: Ruling, axes: Axes | None = None, only_if_mixed: bool = False) -> Canvas | None:
    """Through a counterexample. `only_if_mixed` leaves out a picture in which the claim fails everywhere."""
    claim = read_claims(result.script)[-1]
    if not isinstance(claim, Claim):
        return None
    scene = Scene([claim.statement], claim.scope, list(map(canonical, axes or ())))
    point = {var: _number((result.witness or {}).get(var.name, "")) for var in scene.variables}
    if not all(abs(value) < _FARTHEST for value in point.values()):
        return None
    piece = _Slice(scene, point, axes or {})
    best = piece.best_axes(())
    if not best or (only_if_mixed and np.mean(piece.states(piece.window(best), _COARSE) == _HOLDS) < 0.03):
        return None
    return _drawn(piece, best, is_counterexample=True)


def region(claim: Claim, axes: Axes, given: Mapping[Var, float]) -> Canvas | None:
    scene = Scene([claim.statement], claim.scope, [*map(canonical, axes), *(var.name for var in given)])
    piece = _Slice(scene, scene.completed(given), axes)
    best = piece.best_axes(list(given))
    if best and not (piece.states(piece.window(best), _COARSE) != _EXCLUDED).any():
        raise InputError(f"{claim.source.id} could not be evaluated in floating point anywhere in that range")
    return _drawn(piece, best, is_counterexample=False) if best else None


class _Slice:
    def __init__(self, scene: Scene, point: dict[Var, float], axes: Axes) -> None:
        self.scene, self.point = scene, point
        self.used = t.variables_of(scene.trees[0])
        self.free = [var for var in self.used if var.kind == "real"]
        self.chosen = {scene.named(name, self.used): ends for name, ends in axes.items()}

    def best_axes(self, fixed: Sequence[Var]) -> tuple[Var, ...]:
        others = [var for var in self.free if var not in self.chosen and var not in fixed]
        more = min(2 - len(self.chosen), len(others))
        options = [(*self.chosen, *rest) for rest in islice(combinations(others, more), 28)]
        return max(options, key=self.interest) if options[1:] else options[0]

    def window(self, axes: Sequence[Var]) -> Window:
        """Around the point, trimmed to what the assumptions allow."""
        reaches = [max(10.0 if var.kind == "integer" else 1.0, 2 * abs(self.point[var])) for var in axes]
        grids = np.meshgrid(*(np.linspace(-reach, reach, 2 * _COARSE - 1) for reach in reaches))
        allowed = np.broadcast_to(self.scene.allowed(self._at(axes, grids)), grids[0].shape)
        window = {}
        for var, grid, reach in zip(axes, grids, reaches, strict=True):
            inside = np.append(grid[allowed], self.point[var])
            ends = self.chosen.get(var) or (inside.min() - reach / (_COARSE - 2), inside.max() + reach / (_COARSE - 2))
            window[var] = (ends[0], ends[1])
        return window

    def _at(self, axes: Sequence[Var], grids: Sequence[Any]) -> dict[Var, Any]:
        pairs = zip(axes, grids, strict=True)
        return self.point | {var: np.round(grid) if var.kind == "integer" else grid for var, grid in pairs}

    def states(self, window: Window, count: int) -> Any:
        grids = np.meshgrid(*(np.linspace(*ends, count) for ends in window.values()))
        values = self._at(list(window), grids)
        holds = np.broadcast_to(self.scene.truth(self.scene.trees[0], values), grids[0].shape)
        allowed = self.scene.allowed(values) & ~np.isnan(holds)
        return np.atleast_2d(np.where(allowed, np.where(holds == 1, _HOLDS, _FAILS), _EXCLUDED))

    def interest(self, axes: Sequence[Var]) -> float:
        """Highest where both outcomes have room."""
        states = self.states(self.window(axes), _COARSE)
        return float(np.mean(states == _FAILS) * (np.mean(states == _HOLDS) + 0.01))


def _number(text: str) -> float:
    try:
        return floats.as_float(rational(text))
    except InputError:
        return np.nan


def _drawn(piece: _Slice, variables: Sequence[Var], is_counterexample: bool) -> Canvas:
    canvas = blank()
    plane = len(variables) == 2
    canvas.set_size_inches(5.6, 4.0 if plane else 1.7)
    axes = canvas.subplots()
    window = piece.window(variables)
    ends: Any = [end for pair in window.values() for end in pair] + ([] if plane else [-1, 1])
    states = piece.states(window, _FINE_WITH_ROOTS if plane and piece.scene.has_roots else _FINE)
    shades = ListedColormap(list(_SHADES.values()))
    axes.imshow(states, shades, vmin=0, vmax=2, origin="lower", extent=ends, aspect="auto", interpolation="nearest")
    keys: list[Any] = [Patch(facecolor=shade, edgecolor="0.7", label=name) for name, shade in reversed(_SHADES.items())]
    if is_counterexample:
        place = piece.point[variables[0]], piece.point[variables[1]] if plane else 0
        keys[:0] = axes.plot(*place, "ko", label="counterexample", scalex=False, scaley=False)
    axes.set_xlabel(label(variables[0]))
    axes.set_ylabel(label(variables[1]) if plane else "")
    axes.yaxis.set_visible(plane)
    axes.set_title(held_fixed(piece.point, [var for var in piece.used if var not in variables]), fontsize="medium")
    canvas.legend(handles=keys, loc="outside upper center", ncols=4, frameon=False, fontsize="small")
    return canvas
