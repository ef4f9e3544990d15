"""Has the parts judged in workers. A link that overruns is left open, and its part is judged again without it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from proofs_check.records.options import Options
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.reading.links import Part
from proofs_check.scanner.status import Status
from proofs_check.workers import Task, default_jobs, run_tasks

TASKS = "proofs_check.scanner.tasks"
Progress = Callable[[int, int], None]


def judged(parts: Sequence[Part], options: Options, drafting: bool, progress: Progress | None) -> list[list[Outcome]]:
    results: list[list[Outcome]] = [[] for _ in parts]
    pending, done, total = list(enumerate(parts)), 0, sum(len(part.own) for part in parts)
    while pending:
        batch, pending = sorted(pending, key=lambda entry: -len(entry[1].own)), []
        tasks = [Task(f"{TASKS}:judge_part", (part, options, drafting), options.timeout) for _, part in batch]
        with closing(run_tasks(tasks, options.jobs or default_jobs())) as ends:
            for end in ends:
                at, part = batch[end.position]
                if isinstance(end.answer, list):
                    results[at] += end.answer
                    done += len(part.own)
                else:
                    is_stuck = end.answer is None or end.answer in part.skipped
                    left = [n for n in part.own if not n.aside and (is_stuck or n.number == end.answer)]
                    results[at] += [Outcome(link.number, Status.NEEDS_CONTEXT, message=end.failure) for link in left]
                    pending += [] if is_stuck else [(at, replace(part, skipped=part.skipped | {end.answer}))]
                if progress:
                    progress(done, total)
    return results
