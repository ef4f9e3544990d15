"""Has the parts judged in workers. A link that overruns is left open, and its part is judged again without it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from proofs_check.records.options import Options
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.reading.links import Part
from proofs_check.scanner.status import Status
from proofs_check.workers import Task, default_jobs, run_tasks

TASKS = "proofs_check.scanner.tasks"


def judged(
    parts: Iterable[Part], options: Options, drafting: bool, advance: Callable[[int], None]
) -> list[list[Outcome]]:
    """In the order of the parts. Each is drawn while others are judged. `advance` is told of links done."""
    results: dict[int, list[Outcome]] = {}
    batch: list[tuple[int, Part]] = []

    def tasks(entries: Iterable[tuple[int, Part]]) -> Iterator[Task]:
        batch.clear()
        for at, part in entries:
            batch.append((at, part))
            yield Task(f"{TASKS}:judge_part", (part, options, drafting), options.timeout)

    pending: Iterable[tuple[int, Part]] = enumerate(parts)
    while pending:
        again: list[tuple[int, Part]] = []
        with closing(run_tasks(tasks(pending), options.jobs or default_jobs())) as ends:
            for end in ends:
                at, part = batch[end.position]
                found = results.setdefault(at, [])
                if isinstance(end.answer, list):
                    found += end.answer
                    advance(len(part.own))
                else:
                    is_stuck = end.answer is None or end.answer in part.skipped
                    left = [n for n in part.own if not n.aside and (is_stuck or n.number == end.answer)]
                    found += [Outcome(link.number, Status.NEEDS_CONTEXT, message=end.failure) for link in left]
                    again += [] if is_stuck else [(at, replace(part, skipped=part.skipped | {end.answer}))]
        pending = again
    return [results[at] for at in range(len(results))]
