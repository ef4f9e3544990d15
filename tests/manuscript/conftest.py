from pathlib import Path

import pytest

from proofs_check.manuscript.document import Manuscript
from symbolic.latex.lexemes import spelled


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file under an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def displays():
    """Each display of a manuscript without its spaces, and the place of its first sign."""

    def displays(path):
        paper = Manuscript(Path(path))
        shown = [formula.lexemes for formula in paper.formulas if formula.displayed]
        return [(spelled(lexemes), str(paper.sources.place(lexemes[0].span.start))) for lexemes in shown]

    return displays
