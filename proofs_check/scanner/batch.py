"""The files of one scan. Each is read while the workers judge those before it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from proofs_check.manuscript.places import Notice, Place
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.scanner.dispatch import judged
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.paper import Paper
from proofs_check.scanner.parting import parts
from proofs_check.scanner.reading.links import Part
from proofs_check.scanner.status import Status

Progress = Callable[[int, int], None]


class Batch:
    """Among several files, one that is refused does not cost the others."""

    def __init__(self, paths: Sequence[Path], progress: Progress | None) -> None:
        self._paths, self._progress = paths, progress
        self.refusals: list[Notice] = []
        self._papers: list[Paper] = []
        self._owners: list[Paper] = []
        self._done = 0

    def judge(self, options: Options, drafting: bool) -> dict[Paper, list[Outcome]]:
        """In the order of the paths."""
        found = judged(self._parts(), options, drafting, self._advance)
        outcomes: dict[Paper, list[Outcome]] = {paper: [] for paper in self._papers}
        for at, paper in enumerate(self._owners):
            # A part takes the lines before it for true, since it cannot wait to learn which of them are suspect.
            suspects = {each.number for each in outcomes[paper] if each.status == Status.SUSPECT}
            outcomes[paper] += [each.without(suspects) for each in found[at]]
        return outcomes

    def _parts(self) -> Iterator[Part]:
        for path in self._paths:
            try:
                paper = Paper(path)
            except InputError as error:
                if len(self._paths) == 1:
                    raise
                self.refusals.append(Notice(Place(path.as_posix(), 1), str(error)))
                continue
            self._papers.append(paper)
            for part in parts(paper.links):
                self._owners.append(paper)
                yield part
            paper.check()

    def _advance(self, links: int) -> None:
        """A file that is yet to be read is taken to be as long as the others."""
        self._done += links
        if self._progress:
            known = sum(len(paper.links) for paper in self._papers)
            self._progress(self._done, known * (len(self._paths) - len(self.refusals)) // len(self._papers))
