"""Rebuilds a paper's LaTeX from the glyphs and rules of its PDF (after Baker, Sexton and Sorge, 2012).

| step | modules |
|---|---|
| The file's glyphs and rules | `reading`, `content`, `fonts`, `faces`, `symbols` |
| Formulas | `pieces`, `rules`, `stacking`, `rows`, `tables`, `spelling` |
| The page | `graphs`, `lines`, `furniture`, `figures`, `layout`, `displays`, `prose`, `writing` |

The PDF libraries load only in the worker.
"""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from proofs_check.manuscript.places import Box, Converted, Notice
from proofs_check.records.errors import InputError
from proofs_check.workers import Task, run_tasks

MAX_BYTES = 100_000_000
MAX_PAGES = 1_000
MAX_SECONDS = 120


class Printed(NamedTuple):
    """A display, from the page on which it starts. It has either `latex`, or the `cause` for which it is not read."""

    page: int | None
    box: Box | None
    numbers: list[str]
    latex: str
    cause: str


class Remark(NamedTuple):
    """A highlight with a note. Only an `alarm` is red."""

    page: int
    box: Box
    text: str
    alarm: bool


def convert(data: bytes) -> Converted:
    return _in_worker("reading", "read", data)


def listed(data: bytes) -> tuple[list[Printed], list[Notice]]:
    return _in_worker("reading", "listed", data)


def marked(data: bytes, remarks: Sequence[Remark]) -> bytes:
    return _in_worker("marking", "marked", data, remarks)


def _in_worker(module: str, name: str, *args: Any) -> Any:
    (done,) = run_tasks([Task(f"{__name__}:attempt", (module, name, args), MAX_SECONDS)], 1)
    if done.failure:
        raise InputError(f"the PDF could not be read: {done.failure}")
    if isinstance(done.answer, InputError):
        raise done.answer
    return done.answer


def attempt(module: str, name: str, args: tuple[Any, ...]) -> Iterator[Any]:
    """The worker's task."""
    # Nearly all that is made here is kept, so the search for cycles would cost more with each page, and find none.
    gc.disable()
    try:
        yield getattr(import_module(f"{__name__}.{module}"), name)(*args)
    except InputError as error:
        yield error
    finally:
        gc.enable()
