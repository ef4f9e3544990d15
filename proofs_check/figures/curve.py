"""Defined or solved quantities against one parameter, over the range that the assumptions allow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from proofs_check.figures import blank
from proofs_check.figures.scene import Scene, canonical, held_fixed, label
from proofs_check.records.errors import InputError
from symbolic import tree as t
from symbolic.latex.printer import latex
from symbolic.scope import Scope
from symbolic.tree import Expr, Var

_POINTS, _FEWEST_INTEGERS = 401, 12
_STYLES = ("-", "--", "-.", ":")
# A step this many times its neighbours is a jump, and a value this many times the usual spread is near a pole.
_JUMP, _POLE = 8, 10


def curves(
    quantities: Sequence[Expr], scope: Scope, across: str | None, given: Mapping[Var, float], ends: Sequence[float]
) -> Canvas:
    scene = Scene(quantities, scope, [*(var.name for var in given), *([canonical(across)] if across else [])])
    if any(isinstance(tree, t.Matrix) for tree in scene.trees):
        raise InputError("a matrix cannot be drawn; ask for an entry, such as A_{12}")
    used = t.variables_of(*scene.trees)
    free = [var for var in used if var not in given] or used
    if not across and len(free) != 1:
        raise InputError(f"say which variable goes across, as x=NAME. Choose from: {', '.join(v.name for v in used)}")
    x = scene.named(across, scene.variables) if across else free[0]
    point = scene.completed({var: value for var, value in given.items() if var != x})
    grid = _grid(x, *(ends or _allowed_range(scene, x, point)))
    lines = [np.broadcast_to(scene.value(tree, point | {x: grid}), grid.shape) for tree in scene.trees]
    for quantity, line in zip(quantities, lines, strict=True):
        if not np.isfinite(line).any():
            where = f"for {x.name} from {grid[0]:g} to {grid[-1]:g}"
            raise InputError(f"{latex(quantity)} has no value under the assumptions {where}")
    canvas = blank()
    axes = canvas.subplots()
    for n, (quantity, line) in enumerate(zip(quantities, lines, strict=True)):
        if x.kind == "integer":
            axes.plot(grid, line, "o", markersize=4, label=label(quantity))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        else:
            axes.plot(*_broken_at_jumps(grid, line), _STYLES[n % len(_STYLES)], label=label(quantity))
    _leave_out_poles(axes, np.concatenate(lines))
    axes.set_xlabel(label(x))
    if lines[1:]:
        axes.legend(frameon=False)
    else:
        axes.set_ylabel(label(quantities[0]))
    axes.set_title(held_fixed(point, [var for var in used if var != x]), fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)
    return canvas


def _grid(x: Var, low: float, high: float) -> Any:
    if x.kind == "integer":
        return np.unique(np.round(np.linspace(np.ceil(low), np.floor(high), _POINTS)))
    return np.linspace(low, high, _POINTS)


def _allowed_range(scene: Scene, x: Var, point: dict[Var, float]) -> tuple[float, float]:
    reach = max(2 * max(map(abs, point.values())), _FEWEST_INTEGERS if x.kind == "integer" else 2)
    low, high = -reach, reach
    for _ in range(2):
        grid = _grid(x, low, high)
        inside = np.append(grid[np.broadcast_to(scene.allowed(point | {x: grid}), grid.shape)], point[x])
        step = 0 if x.kind == "integer" else grid[1] - grid[0]
        low, high = max(low, inside.min() - step), min(high, inside.max() + step)
    return low, high


def _broken_at_jumps(grid: Any, line: Any) -> tuple[Any, Any]:
    steps = np.pad(abs(np.diff(line)), 1, constant_values=np.inf)
    is_large = steps[1:-1] > (np.nanmax(line) - np.nanmin(line)) / 100
    turns = np.pad(np.diff(np.sign(np.diff(line))) != 0, 1)
    over_a_pole = turns[:-1] & turns[1:] & (steps[1:-1] > np.fmax(steps[:-2], steps[2:]))
    jumps = 1 + np.flatnonzero(is_large & (over_a_pole | (steps[1:-1] > _JUMP * np.fmax(steps[:-2], steps[2:]))))
    return np.insert(grid, jumps, np.nan), np.insert(line, jumps, np.nan)


def _leave_out_poles(axes: Any, values: Any) -> None:
    values = values[np.isfinite(values)]
    low, high = np.percentile(values, [10, 90])
    if values.max() - values.min() > _POLE * (spread := high - low) > 1e-6 * abs(high):
        axes.set_ylim(
            max(values.min() - spread / 10, low - 2 * spread), min(values.max() + spread / 10, high + 2 * spread)
        )
