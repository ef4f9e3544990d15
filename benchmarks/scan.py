"""Scans a generated paper of 50 pages, and one ten times as long."""

import re
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from subprocess import run

from benchmarks.timing import Row, once

COMMAND = str(Path(sys.executable).with_name("proofs-check"))
PROSE = "The argument is the usual one, and we give it in full because the later sections lean on each part of it. " * 9
# One page: about 500 words and ten links, of which three are posited and one is a slip. Capitals are parameters.
PAGE = r"""
\section{Market PAGE}
PROSE Let demand be \[ p = A - B q^{\gamma}, \] where $\gamma > 0$ and $c < A$. Define profit by
\begin{equation} \pi = (A - B q^{\gamma}) q - c q - \frac{K}{1 + r}. \label{profit-PAGE} \end{equation}
PROSE Differentiating \eqref{profit-PAGE} gives
\begin{align} \frac{\partial \pi}{\partial q} &= A - B (1 + \gamma) q^{\gamma} - c \\ &= 0, \end{align}
so that \[ q = \left( \frac{A - c}{B (1 + \gamma)} \right)^{1/\gamma}. \]
Substituting, \[ p = A - \frac{A - c}{1 + \gamma} = \frac{A \gamma - c}{1 + \gamma}. \]
PROSE Suppose that \[ u'(x_t) = \beta E_t[(K + r_{t+1}) u'(x_{t+1})]. \]
Then \[ u'(x_t) - K \beta E_t[u'(x_{t+1})] = \beta E_t[r_{t+1} u'(x_{t+1})], \]
and so \[ \sum_{t=0}^{\infty} \beta^t (K x_t + B) = \frac{B}{1 - \beta} + K \sum_{t=0}^{\infty} \beta^t x_t. \]
"""


def paper(pages: int) -> str:
    random = Random(pages)
    texts = []
    for page in range(pages):
        text = PAGE.replace("PAGE", str(page)).replace("PROSE", PROSE)
        for letter in "ABK":
            text = text.replace(
                letter, rf"{random.randint(2, 9)} \mu_{{{page if letter == 'A' else random.randint(1, 400)}}}"
            )
        texts.append(text)
    return "".join(texts)


def _scan(path: Path, pages: int) -> None:
    done = run([COMMAND, "scan", str(path)], capture_output=True, text=True, check=False)
    # A slip just after the start of a part may follow from the one before it, and is then left unchecked.
    found = re.search(r": (\d+) suspect;", done.stdout)
    assert found and 0.9 * pages <= int(found[1]) <= pages, done.stdout[-500:] + done.stderr


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for pages in (50, 500):
            path = Path(folder, f"{pages}.tex")
            path.write_text(paper(pages))
            yield Row(f"`scan` of {pages} pages", once(partial(_scan, path, pages)))
