"""Figures by name, drawn without a display or any global Matplotlib state."""

from __future__ import annotations

from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure as Canvas

from proofs_check import registry
from proofs_check.parameters import read_parameters, unknown

FORMATS = ("pdf", "svg", "png")
# With no date and fixed ids, the same figure is the same file.
_METADATA: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": None}
_STYLE: Any = {"axes.spines.top": False, "axes.spines.right": False, "svg.hashsalt": "0", "mathtext.fontset": "cm"}


def blank() -> Canvas:
    return Canvas(figsize=(6.4, 4.2), layout="constrained")


def figure(name: str, /, **params: Any) -> Canvas:
    """A model's figure, or `region`, which shows where a claim in a file fails."""
    if name == "region":
        from proofs_check.figures.region import region_in_file

        return region_in_file(params)
    known = ["region"]
    for model in registry.MODELS:
        figures = registry.model(model).figures
        if name in figures:
            with rc_context(_STYLE):
                canvas = blank()
                figures[name].draw(canvas, read_parameters(figures[name].parameters, params))
            return canvas
        known += figures
    raise unknown("figure", name, known)


def encoded(canvas: Canvas, format: str) -> bytes:
    with BytesIO() as file, rc_context(_STYLE):
        canvas.savefig(file, format=format, dpi=160, metadata=_METADATA[format])
        return file.getvalue()
