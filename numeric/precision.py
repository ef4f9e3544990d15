"""FLINT and mpmath each keep one precision for the whole process, so threads that set it take turns."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

ONE_THREAD = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    from flint import ctx

    with ONE_THREAD, ctx.workprec(bits):
        yield
