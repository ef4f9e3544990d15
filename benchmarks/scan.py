"""Times `scan` as whole processes: a generated paper in each format, and any real documents.

    python -m benchmarks.scan [DOCUMENT_OR_FOLDER…] [--against CHECKOUT] [--cpu] [--rounds N]

With documents, only they are timed; a folder stands for its .tex and .md files. `--against` names another checkout of
this project, to be timed in turn with this one. `python -m benchmarks` takes both from the environment variables
SCAN_DOCUMENTS and SCAN_AGAINST.
"""

import argparse
import os
import re
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from subprocess import run

from benchmarks.manuscripts import paper, written
from benchmarks.timing import Row, print_table
from proofs_check.workers import default_jobs

HERE = Path(__file__).parents[1]
TARGET = 3
COMMAND = "import sys; from proofs_check.cli import main; sys.exit(main())"
CALL_EACH = "import sys, proofs_check; [print(proofs_check.scan(path)) for path in sys.argv[1:]]"
CALL_ONCE = "import sys, proofs_check; print(proofs_check.scan(sys.argv[1:]))"


def _cpu() -> float:
    """Of the commands that have ended, and of their workers."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@dataclass
class Bench:
    """Bytecode is kept in `folder`, so that each checkout has it after the first round, and neither is written to."""

    folder: Path
    against: Path | None
    clock: Callable[[], float]
    rounds: int

    def python(self, checkout: Path, program: str, *args: object) -> str:
        settings = {"PYTHONPATH": str(checkout), "PYTHONPYCACHEPREFIX": str(self.folder), "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-P", "-c", program, *map(str, args)]
        done = run(command, env=os.environ | settings, capture_output=True, encoding="utf-8", check=False)
        assert "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    def scan(self, checkout: Path, *args: object) -> str:
        return self.python(checkout, COMMAND, "scan", *args)

    def best(self, *works: Callable[[], object]) -> list[float]:
        """The least time of each. The works take turns."""
        times: list[list[float]] = [[] for _ in works]
        for _ in range(self.rounds):
            for work, own in zip(works, times, strict=True):
                start = self.clock()
                work()
                own.append(self.clock() - start)
        return [min(own) for own in times]

    def row(self, work: str, times: Sequence[float], how: str = "") -> Row:
        ours, theirs = times[0], times[-1]
        return Row(work, ours, f"{self.against.name}{how}", theirs, TARGET) if self.against else Row(work, ours)

    def beside(self, ours: Callable[[Path], object], theirs: Callable[[Path], object] | None = None) -> list[float]:
        return self.best(partial(ours, HERE), *([partial(theirs or ours, self.against)] if self.against else []))


def _generated(bench: Bench) -> Iterator[Row]:
    def finds(checkout: Path, pages: int, *args: object) -> None:
        # A slip just after the start of a part may follow from the one before it, and is then left unchecked.
        said = bench.scan(checkout, *args)
        found = re.search(r"(\d+) suspect;", said)
        assert found and (checkout != HERE or 0.8 * pages <= int(found[1]) <= pages), said[-500:]

    def drafts(*args: object) -> None:
        (bench.folder / "draft.claims").unlink(missing_ok=True)
        finds(HERE, 10, *args, "--draft", bench.folder / "draft.claims")

    for pages in (1, 50, 500):
        (path := bench.folder / f"{pages}.tex").write_text(paper(pages))
        times = bench.beside(lambda checkout: finds(checkout, pages, path))  # noqa: B023
        yield bench.row(f"`scan` of {pages} generated page{'s' * (pages > 1)}", times)
    paths = list(written(10, bench.folder))
    works: dict[str, Callable[[], object]] = {}
    works |= {f"`scan` of 10 pages, {path.suffix}": partial(finds, HERE, 10, path) for path in paths}
    works["The .tex, to an HTML report"] = partial(finds, HERE, 10, paths[0], "-o", bench.folder / "report.html")
    works["The .tex, with `--draft`"] = partial(drafts, paths[0])
    works["The .tex, from Python"] = partial(bench.python, HERE, CALL_ONCE, paths[0])
    yield from map(Row, works, bench.best(*works.values()))


def _real(bench: Bench, named: Sequence[Path]) -> Iterator[Row]:
    found = [path for each in named for path in (each.rglob("*") if each.is_dir() else [each])]
    times: dict[Path, list[float]] = {}
    for path in sorted((p for p in found if p.suffix in (".tex", ".md")), key=lambda p: (p.stat().st_size, p)):
        said: list[str] = []
        spent = bench.beside(lambda checkout: said.append(bench.scan(checkout, path)))  # noqa: B023
        # A document in which either finds nothing to check says nothing of its speed.
        if all(" suspect; " in text for text in said):
            times[path] = spent
    assert times, "none of these documents has a formula to scan"
    paths, half = list(times), len(times) // 2
    for name, group in (("real documents", paths), ("shorter ones", paths[:half]), ("longer ones", paths[half:])):
        if group:
            total = [sum(column) for column in zip(*(times[path] for path in group), strict=True)]
            yield bench.row(f"{len(group)} {name}, a command for each", total)
    median = sorted(paths, key=lambda path: times[path][-1] / times[path][0])[half]
    yield from [bench.row("The one with the median ratio", times[median])] * bool(bench.against)

    def several_at_once(checkout: Path) -> None:
        with ThreadPoolExecutor(default_jobs()) as pool:
            list(pool.map(partial(bench.scan, checkout), paths))

    together = bench.beside(lambda checkout: bench.scan(checkout, *paths), several_at_once)
    yield bench.row("All in one command", together, f", a command for each, {default_jobs()} at a time")
    each = bench.beside(lambda checkout: bench.python(checkout, CALL_EACH, *paths))
    yield bench.row("From Python, a call for each", each)
    (once,) = bench.best(partial(bench.python, HERE, CALL_ONCE, *paths))
    yield bench.row("From Python, all in one call", [once, each[-1]], ", a call for each")


def _rows(documents: Sequence[Path], against: Path | None, cpu: bool = False, rounds: int = 2) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), against and against.resolve(), _cpu if cpu else time.perf_counter, rounds)
        yield from _real(bench, documents) if documents else _generated(bench)


def rows() -> Iterator[Row]:
    against = Path(named) if (named := os.environ.get("SCAN_AGAINST")) else None
    yield from _rows((), against)
    if documents := os.environ.get("SCAN_DOCUMENTS"):
        yield from _rows([Path(each) for each in documents.split(os.pathsep)], against)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", nargs="*", type=Path)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that is busy")
    parser.add_argument("--rounds", type=int, default=2, metavar="N", help="the best of so many counts (default 2)")
    print_table(_rows(**vars(parser.parse_args())))
