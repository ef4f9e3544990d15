"""`latex paper.pdf` beside pdfminer.six's `extract_text`, as whole commands, and with ten times the pages.

`python -m benchmarks.pdf FILE…` times these files instead, in CPU time.
"""

import resource
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from subprocess import run

from benchmarks.pdf_formulas import Formulas
from benchmarks.pdf_typesetting import SETUPS, typeset
from benchmarks.timing import Row

OURS = [str(Path(sys.executable).with_name("proofs-check")), "latex"]
PEER = [sys.executable, "-c", "import sys; from pdfminer.high_level import extract_text; extract_text(sys.argv[1])"]
PROSE = "The argument is the usual one for each $x_{t} > 0$, and the later sections lean on every part of it. " * 6


def paper(pages: int) -> bytes:
    """About 400 words and three displays to the page."""
    formulas = Formulas(pages)
    body = "\n\\newpage\n".join("".join(f"{PROSE}\n{formulas.display()}\n" for _ in range(3)) for _ in range(pages))
    setup = SETUPS["pdfTeX, Computer Modern"]
    return typeset(body, setup._replace(preamble=setup.preamble + r"\usepackage[margin=15mm]{geometry}"))


def _cpu(command: list[str]) -> float:
    """Of the command and its workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compared(path: Path, rounds: int) -> list[float]:
    times = [[_cpu([*command, str(path)]) for command in (OURS, PEER)] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for pages, rounds in ((50, 5), (500, 1)):
            path = Path(folder, f"{pages}.pdf")
            path.write_bytes(paper(pages))
            ours, theirs = compared(path, rounds)
            yield Row(f"`latex` of a PDF of {pages} pages (CPU time)", ours, "pdfminer.six", theirs, 2)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print("{}: {:.2f} s; pdfminer.six {:.2f} s".format(name, *compared(Path(name), 5)))
