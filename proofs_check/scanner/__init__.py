"""Finds likely slips in a manuscript as it stands: text, then reading, then judging by exact algebra."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from proofs_check.options import Options
from proofs_check.scanner import wording
from proofs_check.scanner.judging.judge import Judge
from proofs_check.scanner.reading.links import read_links
from proofs_check.scanner.steps import Scan
from proofs_check.scanner.text.document import Document


def scan_file(path: Path, options: Options, progress: Callable[[int, int], None] | None = None) -> Scan:
    document = Document(path)
    links = read_links(document.formulas)
    total = sum(not link.aside for link in links)
    steps = []
    for judgement in Judge(options.seed, options.timeout).run(links):
        steps.append(wording.step(judgement, document.sources))
        if progress:
            progress(len(steps), total)
    return Scan(path.as_posix(), tuple(steps), tuple(document.notices), options.seed)
