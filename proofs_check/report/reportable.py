"""The base of every result that users see."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from proofs_check.report import format_of, render, save
from proofs_check.report.document import Document


class Reportable:
    """A result that every format can show, and that renders in Jupyter."""

    def document(self) -> Document:
        raise NotImplementedError

    def data(self) -> dict[str, Any]:
        """What `--format json` prints."""
        raise NotImplementedError

    def lines(self) -> Iterable[str]:
        """What `--format text` prints."""
        from proofs_check.report.as_text import document_lines

        return document_lines(self.document())

    def render(self, format: str = "text") -> str:
        return render(self, format)

    def save(self, path: Path | str) -> None:
        """Writes the format that the suffix names."""
        save(self, Path(path), format_of(Path(path)))

    def __str__(self) -> str:
        return self.render().rstrip()

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from proofs_check.report.as_html import fragment

        return fragment(self.document())
