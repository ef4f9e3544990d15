"""The files of one scan. Each is read while the workers judge those before it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from proofs_check.manuscript.document import Manuscript
from proofs_check.manuscript.places import Notice, Place
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.scanner.dispatch import TASKS, judged
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.paper import Paper
from proofs_check.scanner.parting import parts
from proofs_check.scanner.reading.links import Part
from proofs_check.scanner.status import Status
from proofs_check.workers import default_jobs, warm_up

# So many displayed symbols are likely to be work for a second worker, which then starts while they are read.
LONG = 1_500
Progress = Callable[[int, int], None]


class Batch:
    """Among several files, one that is refused does not cost the others."""

    def __init__(self, paths: Sequence[Path], progress: Progress | None) -> None:
        self._paths, self._progress = paths, progress
        self.refusals: list[Notice] = []
        self._papers: list[Paper] = []
        self._drawn: list[tuple[Paper, Part]] = []
        self._done = 0

    def judge(self, options: Options, drafting: bool) -> dict[Paper, list[Outcome]]:
        """In the order of the paths."""
        found = judged(self._parts(options.jobs or default_jobs()), options, drafting, self._advance)
        # A part takes the lines before it for true, since it cannot wait to learn which of them are suspect.
        again = dict(self._misled(found))
        for at, revised in zip(again, judged(again.values(), options, drafting, lambda _: None), strict=True):
            found[at] = revised
        outcomes: dict[Paper, list[Outcome]] = {paper: [] for paper in self._papers}
        for at, (paper, _) in enumerate(self._drawn):
            suspects = _suspects(outcomes[paper])
            outcomes[paper] += [each.without(suspects) for each in found[at]]
        return outcomes

    def _misled(self, found: list[list[Outcome]]) -> Iterator[tuple[int, Part]]:
        """The parts that blame a line for not following from a suspect one."""
        suspects: dict[Paper, set[int]] = {paper: set() for paper in self._papers}
        for at, (paper, part) in enumerate(self._drawn):
            blamed = (each for each in found[at] if each.status == Status.SUSPECT or each.hunch)
            if doubted := suspects[paper].intersection(number for each in blamed for number, _ in each.uses):
                yield at, replace(part, doubted=frozenset(doubted))
            suspects[paper] |= _suspects(found[at])

    def _parts(self, jobs: int) -> Iterator[Part]:
        for path in self._paths:
            try:
                manuscript = Manuscript(path)
                if jobs > 1 and not self._drawn and (self._paths[1:] or _is_long(manuscript)):
                    warm_up(TASKS, TASKS)
                paper = Paper(path, manuscript)
            except InputError as error:
                if len(self._paths) == 1:
                    raise
                self.refusals.append(Notice(Place(path.as_posix(), 1), str(error)))
                continue
            self._papers.append(paper)
            for part in parts(paper.links):
                self._drawn.append((paper, part))
                yield part
            paper.check()

    def _advance(self, links: int) -> None:
        """A file that is yet to be read is taken to be as long as the others."""
        self._done += links
        if self._progress:
            known = sum(len(paper.links) for paper in self._papers)
            self._progress(self._done, known * (len(self._paths) - len(self.refusals)) // len(self._papers))


def _is_long(manuscript: Manuscript) -> bool:
    displays = [formula for formula in manuscript.formulas if formula.displayed]
    return sum(len(formula.lexemes) for formula in displays) > LONG and displays[0].section != displays[-1].section


def _suspects(outcomes: Sequence[Outcome]) -> set[int]:
    return {each.number for each in outcomes if each.status == Status.SUSPECT}
