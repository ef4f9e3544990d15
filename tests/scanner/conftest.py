import pytest

import proofs_check


@pytest.fixture
def scan(tmp_path, monkeypatch):
    """Scans a text as `paper.tex`, or under another name, in a project folder of its own."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)

    def run(text, name="paper.tex", **options):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
        return proofs_check.scan(name, **options)

    return run
