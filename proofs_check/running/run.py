"""Checks many things in parallel, and gathers their results in the order given."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from tempfile import TemporaryDirectory

from proofs_check.records.claim import Claim, Derive, Unreadable
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import Finding, Verdict
from proofs_check.report.results import Report, Result
from proofs_check.running.targets import Checkable, Program
from proofs_check.workers import Done, Task, default_jobs, run_tasks
from symbolic.tree import Solution

# A catalogue's program checks many instances, each as costly as a claim.
PROGRAM_TIME_FACTOR = 6

Progress = Callable[[int, int], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the verdicts that were in by then."""

    def __init__(self, report: Report) -> None:
        self.report = report


def run(items: Sequence[Checkable], options: Options, progress: Progress | None = None, shared: str = "") -> Report:
    """Runs that are given the same `shared` folder settle each `solve` line once between them."""
    start = time.monotonic()
    chosen = [item for item in items if _is_wanted(item, options)]
    if not chosen:
        matching = "" if options.only == "*" else f" whose id matches {options.only!r}"
        raise InputError(f"there is no {'erratum' if options.errata_only else 'claim'}{matching}")
    results = {n: _unread(item) for n, item in enumerate(chosen) if isinstance(item, Unreadable)}
    pending = [(n, item) for n, item in enumerate(chosen) if not isinstance(item, Unreadable)]

    def report() -> Report:
        ordered = tuple(Result.of(results[n]) for n in sorted(results))
        left_out = [item.source for item in items if not _is_wanted(item, options)]
        left_out += [item.source for n, item in enumerate(chosen) if n not in results]
        return Report(ordered, options, time.monotonic() - start, len(chosen) - len(ordered), tuple(left_out))

    try:
        with (
            nullcontext(shared) if shared else folder_for_choices(chosen) as folder,
            closing(
                run_tasks([_task(item, options, folder) for _, item in pending], options.jobs or default_jobs())
            ) as ends,
        ):
            for done in ends:
                position, item = pending[done.position]
                results[position] = _result(item, done)
                if progress:
                    progress(len(results), len(chosen))
    except KeyboardInterrupt:
        raise Interrupted(report()) from None
    return report()


def _is_wanted(item: Checkable, options: Options) -> bool:
    unreadable_file = isinstance(item, Unreadable) and not item.source.line
    return unreadable_file or (fnmatchcase(item.source.id, options.only) and item.source.erratum >= options.errata_only)


def _unread(item: Unreadable) -> Ruling:
    return Ruling(item.source, Finding(Verdict.ERROR, message=item.message))


def folder_for_choices(items: Sequence[Checkable]) -> AbstractContextManager[str]:
    """Where workers share the `solve` lines that they settle. Without one, each settles its own."""
    scopes = (item.scope for item in items if isinstance(item, Claim | Derive))
    if len(items) > 1 and any(isinstance(one.body, Solution) for scope in scopes for one in scope.definitions.values()):
        with suppress(OSError):
            return TemporaryDirectory(prefix="proofs-check-", ignore_cleanup_errors=True)
    return nullcontext("")


def _task(item: Claim | Derive | Program, options: Options, folder: str) -> Task:
    if isinstance(item, Program):
        args = (item.source.paper, item.source.id, options)
        return Task("proofs_check.running.tasks:check_entry", args, options.timeout * PROGRAM_TIME_FACTOR)
    name = "check_claim" if isinstance(item, Claim) else "derive"
    if folder:
        return Task("proofs_check.running.tasks:sharing_choices", (folder, name, item, options), options.timeout)
    return Task(f"proofs_check.running.tasks:{name}", (item, options), options.timeout)


def _result(item: Claim | Derive | Program, done: Done) -> Ruling:
    result: Ruling = Ruling(item.source, Finding(Verdict.UNDECIDED)) if done.answer is None else done.answer
    if done.failure and result.verdict in (Verdict.SUPPORTED, Verdict.UNDECIDED):
        # The search that was cut short might have refuted it.
        reason = done.failure + ("; a longer --timeout may help" if done.timed_out else "")
        so_far = f". Until then: {result.finding.message}" if result.finding.message else ""
        result = replace(result, finding=Finding(Verdict.UNDECIDED, message=reason + so_far))
    if not result.read_as and isinstance(item, Claim):
        from symbolic.latex.printer import latex

        result = replace(result, read_as=latex(item.statement))
    return replace(result, source=item.source, seconds=result.seconds or done.seconds)
