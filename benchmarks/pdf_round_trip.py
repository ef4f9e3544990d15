"""`python -m benchmarks.pdf_round_trip [COUNT [SEED]]` typesets random formulas, and reads them back from the PDF."""

import re
import sys
from collections import Counter
from collections.abc import Iterator

from benchmarks.pdf_formulas import Formulas, tokens
from benchmarks.pdf_typesetting import SETUPS, Setup, typeset

_WIDE = r"\usepackage[margin=15mm]{geometry}\allowdisplaybreaks"
_PROSE = (
    "This is case {} of the list, and the words of its sentence are here to fill a line and a part of the next one, "
)
_PROSE += "as the prose of a paper does, and to lead up to the display before it:"
_DISPLAY = re.compile(r"\\begin\{(align|equation)\*?\}.*?\\end\{\1\*?\}", re.DOTALL)


def sample(count: int, seed: int) -> list[str]:
    formulas = Formulas(seed)
    return [formulas.display() for _ in range(count)]


def printed(displays: list[str], setup: Setup) -> bytes:
    body = "\n".join(f"{_PROSE.format(n)}\n{display}" for n, display in enumerate(displays))
    return typeset(body, setup._replace(preamble=setup.preamble + _WIDE))


def outcomes(displays: list[str], pdf: bytes) -> Iterator[tuple[str, str, str]]:
    """For each display: `same`, `not-read` or `misread`, its source, and what was read. A lost one is misread."""
    from proofs_check.manuscript.pdf.reading import read
    from proofs_check.manuscript.places import UNREADABLE

    parts = re.split(r"This is case (\d+) of", read(pdf).latex)
    passages = dict(zip(map(int, parts[1::2]), parts[2::2], strict=True))
    for n, source in enumerate(displays):
        found = " ".join(match[0] for match in _DISPLAY.finditer(passages.get(n, "")))
        same = tokens(found) == tokens(source)
        yield "same" if same else "not-read" if UNREADABLE in found else "misread", source, found


def main(count: int = 2000, seed: int = 0) -> None:
    setups = {name: setup for name, setup in SETUPS.items() if setup.is_installed()}
    total: Counter[str] = Counter()
    for n, (name, setup) in enumerate(setups.items()):
        displays = sample(-(-count // len(setups)), 1000 * seed + n)
        results = list(outcomes(displays, printed(displays, setup)))
        for outcome, source, found in results:
            if outcome != "same":
                print(f"{outcome}: {source}\n    {found}", file=sys.stderr)
        here = Counter(outcome for outcome, _, _ in results)
        print(f"{name}: {dict(here)}", flush=True)
        total += here
    print(f"all: {dict(total)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
