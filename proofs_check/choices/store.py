"""Keeps what has been settled, for the later claims of this process and for the other workers of the run."""

from __future__ import annotations

import hashlib
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from proofs_check.provers.base import Ladder
from symbolic.tree import Expr

T = TypeVar("T")

MAX_KEPT = 256
_POLL_SECONDS = 0.02


class Budgeted(Ladder, Protocol):
    def guarded(self, work: Callable[[], T], steps: int = ...) -> T | None: ...


@dataclass(frozen=True)
class Settled:
    """A value for each unknown, unless there is a `failure`. `remark` says where there is none."""

    values: tuple[Expr, ...] = ()
    remark: str = ""
    failure: str = ""
    mismatch: str = ""
    methods: tuple[str, ...] = ()
    trusts: frozenset[str] = frozenset()


_kept: dict[object, Settled] = {}
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def shared_through(folder: str) -> Iterator[None]:
    """The folder is private to one run, and ends with it."""
    token = _folder.set(Path(folder) if folder else None)
    try:
        yield
    finally:
        _folder.reset(token)


def remembered(key: object, work: Callable[[], Settled], ladder: Ladder) -> Settled:
    """A failure lasts only for its run, since the next may have more time."""
    if key in _kept:
        return _kept[key]
    settled = _shared(key, work, ladder, folder) if (folder := _folder.get()) else work()
    if not settled.failure:
        if len(_kept) >= MAX_KEPT:
            _kept.clear()
        _kept[key] = settled
    return settled


def _shared(key: object, work: Callable[[], Settled], ladder: Ladder, folder: Path) -> Settled:
    """The first worker to ask does the work, and the others wait for it."""
    path = folder / hashlib.sha256(repr(key).encode()).hexdigest()
    try:
        path.with_suffix(".begun").touch(exist_ok=False)
    except FileExistsError:
        deadline = time.monotonic() + ladder.seconds_left()
        while not path.exists() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        settled, allowed = pickle.loads(path.read_bytes()) if path.exists() else (None, 0)
        if settled and not (settled.failure and ladder.seconds_left() > 2 * allowed):
            return settled
    except OSError:
        return work()
    allowed, settled = ladder.seconds_left(), work()
    with suppress(OSError):
        draft = path.with_suffix(f".{time.monotonic_ns()}")
        draft.write_bytes(pickle.dumps((settled, allowed)))
        draft.replace(path)
    return settled
