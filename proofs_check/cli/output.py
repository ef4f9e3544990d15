"""Where a command's results and its progress go."""

from __future__ import annotations

import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from proofs_check.inputs.files import write_output
from proofs_check.report import render, save
from proofs_check.report.reportable import Reportable

QUIET_SECONDS = 1.0


def emit(args: Namespace, text: str) -> None:
    if args.output:
        write_output(args.output, text)
    else:
        show(text)


def emit_report(args: Namespace, subject: Reportable) -> None:
    if args.output:
        save(subject, args.output, args.format)
    else:
        show(render(subject, args.format))


def show(text: str) -> None:
    """As UTF-8, whatever the system's own encoding is."""
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Appears on a terminal once a run has proved long."""
    start = time.monotonic()
    bars: list[tuple[Any, Any]] = []
    with ExitStack() as stack:

        def update(done: int, total: int) -> None:
            if not bars and time.monotonic() - start > QUIET_SECONDS and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

                columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
                bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
                bars.append((bar, bar.add_task(label)))
            for bar, task in bars:
                bar.update(task, completed=done, total=total)

        yield update
