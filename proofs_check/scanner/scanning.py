"""A scan of one or more files, from their paths to the result."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from proofs_check.inputs.files import check_output, write_output
from proofs_check.manuscript.places import Notice, Place
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.scanner import draft as drafts
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.paper import Paper
from proofs_check.scanner.result import Scan
from proofs_check.scanner.status import Status
from proofs_check.scanner.steps import Layout, Step
from proofs_check.scanner.tasks import Progress, judged
from proofs_check.workers import warm_up


def scan_files(
    paths: Sequence[Path],
    options: Options,
    progress: Progress | None = None,
    draft: Path | None = None,
    hunches: bool = False,
    allow_empty: bool = False,
) -> Scan:
    """With `draft`, it also writes a claims file there, which must be new."""
    if not paths:
        raise InputError("name at least one manuscript")
    if draft:
        check_output(draft)
        if os.path.lexists(draft):
            raise InputError(f"{draft} exists already and may hold your edits; remove it, or name another file")
    warm_up("proofs_check.scanner.tasks")
    papers, refusals = _read(list(dict.fromkeys(paths)))
    parts = [(paper, part) for paper in papers for part in paper.parts()]
    outcomes: dict[Paper, list[Outcome]] = {paper: [] for paper in papers}
    for (paper, _), own in zip(parts, judged([p for _, p in parts], options, bool(draft), progress), strict=True):
        outcomes[paper] += own
    found = {paper: list(paper.steps(outcomes[paper])) for paper in papers}
    name = paths[0].as_posix() if len(paths) == 1 else f"{len(paths)} files"
    steps, layouts, weak = list[Step](), list[Layout](), list[Step]()
    for n, paper in enumerate(papers):
        for each, step in found[paper]:
            weak += [step] * (each.hunch and hunches)
            if not (each.hunch and step.in_prose):
                steps.append(
                    replace(step, message="", uses=(), repairs=(), assumes=(), counterexample=(), slip_line=None)
                    if each.hunch
                    else step
                )
                layouts.append(_layout(paper, n, each))
    if draft:
        titled = [
            (p.links[o.number].situation, o, s) for p in papers for o, s in found[p] if not o.hunch or not s.in_prose
        ]
        write_output(draft, drafts.draft_text(name, titled))
    unread = [
        p.path
        for p in papers
        if all(s.status == Status.NOT_READ for _, s in found[p]) and (found[p] or not allow_empty)
    ]
    notices = [*refusals, *(notice for paper in papers for notice in paper.notices)]
    notices += [Notice(Place(path.as_posix(), 1), "no formula could be read") for path in unread if paths[1:]]
    return Scan(name, tuple(steps), tuple(notices), options.seed, tuple(weak), bool(unread or refusals), tuple(layouts))


def _read(paths: Sequence[Path]) -> tuple[list[Paper], list[Notice]]:
    """Among several files, one that is refused does not cost the others."""
    papers, refusals = [], []
    for path in paths:
        try:
            papers.append(Paper(path))
        except InputError as error:
            if len(paths) == 1:
                raise
            refusals.append(Notice(Place(path.as_posix(), 1), str(error)))
    return papers, refusals


def _layout(paper: Paper, file: int, found: Outcome) -> Layout:
    link = paper.links[found.number]
    premises = () if found.hunch else tuple(f"f{file}-{paper.links[number].display}" for number, _ in found.uses)
    marked = () if found.hunch else found.marked
    return Layout(
        f"f{file}-{link.display}",
        link.situation.title,
        link.labels,
        bool(link.rank),
        link.relation,
        link.written,
        marked,
        premises,
    )
