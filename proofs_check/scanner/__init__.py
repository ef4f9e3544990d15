"""Finds likely slips in a manuscript as it stands: text, then reading, then judging by exact algebra."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from proofs_check.inputs.files import check_output, read_text, write_output
from proofs_check.manuscript.document import Manuscript
from proofs_check.manuscript.sources import LATEX, MARKDOWN
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.scanner import wording
from proofs_check.scanner.judging.judge import Judge
from proofs_check.scanner.reading.links import read_links
from proofs_check.scanner.steps import Scan


def scan_file(
    path: Path, options: Options, progress: Callable[[int, int], None] | None = None, draft: Path | None = None
) -> Scan:
    """With `draft`, it also writes a claims file there, which must be new."""
    if draft:
        check_output(draft)
        if os.path.lexists(draft):
            raise InputError(f"{draft} exists already and may hold your edits; remove it, or name another file")
    document = Manuscript(path)
    links = read_links(document.formulas)
    total = sum(not link.aside for link in links)
    if not links and not read_text(path).strip():
        raise InputError(f"{path} is empty; give the manuscript's source")
    if not total and path.suffix.lower() not in LATEX + MARKDOWN:
        remedy = "run `proofs-check check` on it" if path.suffix == ".claims" else "give a .tex or .md file"
        raise InputError(f"{path} holds no displayed formula to scan; {remedy}")
    judged = []
    for judgement in Judge(options.seed, options.timeout).run(links):
        judged.append((judgement, wording.step(judgement, document.sources)))
        if progress:
            progress(len(judged), total)
    if draft:
        from proofs_check.scanner.draft import draft_text

        write_output(draft, draft_text(path.as_posix(), judged))
    return Scan(path.as_posix(), tuple(step for _, step in judged), tuple(document.notices), options.seed)
