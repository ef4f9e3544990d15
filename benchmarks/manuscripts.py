"""A generated paper with one slip on each page, in every format that the scan reads."""

import json
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from subprocess import run

from benchmarks.pdf_typesetting import SETUPS, typeset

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


def _markdown(latex: str) -> str:
    text = re.sub(r"\\section\{(.*)\}", r"\n# \1\n", latex)
    text = re.sub(r"\\label\{.*?\}|\\eqref\{.*?\}", "", text)
    text = re.sub(r"\\\[ |\\begin\{equation\} ", "\n\n$$", re.sub(r" \\\]|\s*\\end\{equation\}", "$$\n\n", text))
    return text.replace(r"\begin{align}", "\n\n$$\\begin{aligned}").replace(r"\end{align}", "\\end{aligned}$$\n\n")


def _notebook(markdown: str) -> str:
    cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in re.split(r"\n(?=# )", markdown)]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _lyx(latex: str) -> str:
    def inset(formula: re.Match[str]) -> str:
        return f"\n\\begin_inset Formula {formula[0]}\n\\end_inset\n"

    layouts = []
    for title, text in re.findall(r"\\section\{(.*?)\}(.*?)(?=\\section|\Z)", latex, re.DOTALL):
        text = re.sub(r"\\eqref\{.*?\}", "", text.replace("\n", " "))
        text = re.sub(r"\\\[.*?\\\]|\$.*?\$|\\begin\{(\w+)\}.*?\\end\{\1\}", inset, text)
        layouts += [f"\\begin_layout Section\n{title}\n\\end_layout\n\\begin_layout Standard\n{text}\n\\end_layout\n"]
    return f"#LyX 2.3\n\\lyxformat 544\n\\begin_body\n\n{''.join(layouts)}\\end_body\n"


def written(pages: int, folder: Path) -> Iterator[Path]:
    """Word needs pandoc, and PDF needs TeX. Without them, those formats are left out."""
    latex, stem = paper(pages), folder / f"paper{pages}"
    markdown = _markdown(latex)
    for suffix, text in {".tex": latex, ".md": markdown, ".ipynb": _notebook(markdown), ".lyx": _lyx(latex)}.items():
        stem.with_suffix(suffix).write_text(text, "utf-8")
        yield stem.with_suffix(suffix)
    with zipfile.ZipFile(stem.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("main.tex", r"\documentclass{article}\begin{document}\input{body}\end{document}")
        archive.writestr("body.tex", latex)
    yield stem.with_suffix(".zip")
    if shutil.which("pandoc"):
        run(["pandoc", "-o", stem.with_suffix(".docx"), stem.with_suffix(".md")], check=True)
        yield stem.with_suffix(".docx")
    if (setup := SETUPS["pdfTeX, Computer Modern"]).is_installed():
        stem.with_suffix(".pdf").write_bytes(typeset(latex, setup))
        yield stem.with_suffix(".pdf")
