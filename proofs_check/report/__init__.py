"""Results in each output format. A format's module has `render(subject)`, and is imported only when it is used."""

from __future__ import annotations

from importlib import import_module
from typing import Any

SUFFIXES = {".txt": "text", ".json": "json", ".md": "markdown", ".tex": "latex", ".html": "html", ".xml": "junit"}
FORMATS = tuple(SUFFIXES.values())


def render(subject: Any, format: str = "text") -> str:
    return import_module(f"{__name__}.as_{format}").render(subject)
