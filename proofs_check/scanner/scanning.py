"""A scan of one or more files, from their paths to the result."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from proofs_check.inputs.files import check_output, write_output
from proofs_check.manuscript.places import Notice, Place
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.scanner.batch import Batch, Progress
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.paper import Paper
from proofs_check.scanner.result import Scan
from proofs_check.scanner.status import Status
from proofs_check.scanner.steps import Line, Step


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
    batch = Batch(list(dict.fromkeys(paths)), progress)
    outcomes = batch.judge(options, bool(draft))
    name = paths[0].as_posix() if len(paths) == 1 else f"{len(paths)} files"
    steps, layout, weak, drafted = list[Step](), list[Line](), list[Step](), []
    notices, incomplete = batch.refusals, bool(batch.refusals)
    for n, paper in enumerate(outcomes):
        merged = paper.merged(outcomes[paper])
        weak += [paper.step(each) for each in merged if each.hunch and hunches]
        firm = [each.firm for each in merged if not (each.hunch and paper.links[each.number].aside)]
        own = [paper.step(each) for each in firm]
        steps += own
        layout += _lines(paper, f"step-{n}", firm, own)
        drafted += [(paper.links[each.number].situation, each, step) for each, step in zip(firm, own, strict=True)]
        notices += paper.notices
        if all(step.status == Status.NOT_READ for step in own) and (own or not allow_empty):
            incomplete = True
            notices += [Notice(Place(paper.path.as_posix(), 1), "no formula could be read")] * (len(paths) > 1)
    if draft:
        from proofs_check.scanner.draft import draft_text

        write_output(draft, draft_text(name, drafted))
    return Scan(name, tuple(steps), tuple(notices), options.seed, tuple(weak), incomplete, tuple(layout))


def _lines(paper: Paper, prefix: str, outcomes: Sequence[Outcome], steps: Sequence[Step]) -> Iterator[Line]:
    found = {each.number: (each, step) for each, step in zip(outcomes, steps, strict=True)}
    for number in sorted({*found, *(number for each in outcomes for number, _ in each.uses)}):
        link, where = paper.links[number], str(paper.sources.place(paper.links[number].span.start))
        names = f"{prefix}-{number}", f"{prefix}-{link.display}", link.situation.title, where, "".join(link.labels[-1:])
        line = Line(*names, link.transcript)
        if number in found:
            each, step = found[number]
            formula, repair = [*each.marked, "", ""][:2]
            continues = bool(link.rank) and number - 1 in found and not formula
            formula = formula or (f"{link.relation} {link.written[1]}" if continues else link.transcript)
            premises = tuple(f"{prefix}-{premise}" for premise, _ in each.uses)
            line = Line(*names, formula, continues, step, repair, premises)._replace(where=step.where)
        yield line
