"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Row(NamedTuple):
    work: str
    ours: float
    peer: str = ""
    theirs: float = 0.0
    target: float = 0.0


def shown(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def once(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(*works: Callable[[], Any], rounds: int = 7) -> list[float]:
    """Median wall times. The works take turns, after one round that is not counted."""
    times = [[once(work) for work in works] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def print_table(rows: Iterable[Row]) -> None:
    print("| work | ours | peer | its time | ratio | target |\n|---|--:|---|--:|--:|---|")
    for work, ours, peer, theirs, target in rows:
        beside = f"{peer} | {shown(theirs)} | {theirs / ours:.2f}×" if peer else " | | "
        met = f"{target:.3g}×, {'met' if theirs / ours >= target else 'missed'}" if target else ""
        print(f"| {work} | {shown(ours)} | {beside} | {met} |", flush=True)
