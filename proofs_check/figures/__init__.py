"""Figures, drawn without a display or any global Matplotlib state."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure as Canvas

from proofs_check import registry
from proofs_check.inputs.parameters import read_parameters
from proofs_check.models.model import Figure

FORMATS = ("pdf", "svg", "png")
# With no date and fixed ids, the same figure is the same file.
_METADATA: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": None}
_STYLE: Any = {"axes.spines.top": False, "axes.spines.right": False, "svg.hashsalt": "0", "mathtext.fontset": "cm"}


def blank() -> Canvas:
    return Canvas(figsize=(6.4, 4.2), layout="constrained")


def model_figures() -> Iterator[tuple[str, Figure]]:
    for model in registry.MODELS:
        yield from registry.model(model).figures.items()


def model_figure(about: Figure, params: Mapping[str, Any]) -> Canvas:
    with rc_context(_STYLE):
        canvas = blank()
        about.draw(canvas, read_parameters(about.parameters, params))
    return canvas


def encoded(canvas: Canvas, format: str) -> bytes:
    with BytesIO() as file, rc_context(_STYLE):
        canvas.savefig(file, format=format, dpi=160, metadata=_METADATA[format])
        return file.getvalue()
