"""Notebooks, Quarto, R Markdown, LyX and Word, and the places that they give."""

import json
import shutil
import subprocess
import tracemalloc
from pathlib import Path

import pytest

import proofs_check
from proofs_check.inputs.files import read_text
from proofs_check.manuscript.document import Manuscript
from proofs_check.records.errors import InputError

needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")


def test_a_notebook_gives_cells_and_lines(write, displays):
    cells = [
        ("markdown", ["# Title\n", "$\\newcommand{\\two}{2}$\n", "```\n", "never closed"]),
        ("code", ["print('$$ 1 = 2 $$')"]),
        ("markdown", "---\nSo\n$$\ny = \\two x\n$$\n---"),
        ("code", ["%%latex\n", "\\[ z = 1 \\]"]),
    ]
    path = write("n.ipynb", json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}))
    assert displays(path) == [("y=2x", "n.ipynb, cell 3, line 4"), ("z=1", "n.ipynb, cell 4, line 2")]


def test_a_cell_of_unknown_type_is_not_passed_over(write):
    cells = [{"cell_type": kind, "source": "$$ y = 2 x $$"} for kind in ("markdown", "Markdown")]
    with pytest.raises(InputError, match="cell 2 is of no known type"):
        Manuscript(write("n.ipynb", json.dumps({"cells": cells})))


def test_bookdown_has_labels_and_computed_values(write, displays):
    text = (
        "---\nheader-includes:\n  - \\newcommand{\\two}{2}\n---\n```{bash}\necho $$ a $$\n```\n"
        "\\begin{equation}\ny = \\two x (\\#eq:one)\n\\end{equation}\nBy \\@ref(eq:one),\n$$ y = `r 2 * x` $$\n"
    )
    assert displays(write("b.Rmd", text)) == [(r"y=2x\label{eq:one}", "b.Rmd:9"), (r"y=\unreadable", "b.Rmd:12")]
    assert Manuscript(Path("b.Rmd")).formulas[1].before.cited == ["eq:one"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\newtheorem{Pp}{Proposition} \begin{Pp} $$a$$ \end{Pp} \begin{proof} $$b$$ \end{proof} $$c$$"),
        ("a.qmd", "::: {#prp-one}\n$$a$$\n:::\n::: {.proof}\n::: note\n:::\n$$b$$\n:::\n$$c$$"),
        ("a.md", "````{prf:proposition}\n```\ncode\n```\n$$a$$\n````\n```{prf:proof}\n$$b$$\n```\n$$c$$"),
    ],
)
def test_a_formula_knows_its_theorem(name, text, write):
    formulas = Manuscript(write(name, text)).formulas
    assert [formula.environments for formula in formulas] == [("proposition",), ("proof",), ()]
    assert len({formula.block for formula in formulas}) == 3


def paragraph(body, layout="Standard"):
    return f"\\begin_layout {layout}\n{body}\n\\end_layout\n\n"


def inset(kind, body):
    return f"\\begin_inset {kind}\n{body}\n\\end_inset\n"


def formula(latex):
    return inset("Formula ", f"\\[\n{latex}\n\\]\n")


def test_lyx_is_read_as_it_prints(write, displays):
    body = [
        paragraph(inset("FormulaMacro", "\\newcommand{\\three}{3}\n{III}")),
        paragraph("It costs $5, or 10%, by\n" + inset("CommandInset ref", 'LatexCommand eqref\nreference "eq:a"')),
        paragraph(formula(r"y=\two x+\three"), "Proposition"),
        paragraph(inset("Note Note", "status open\n\n" + paragraph(formula("note"), "Plain Layout"))),
        paragraph(inset("Branch old", "inverted 0\nstatus open\n\n" + paragraph(formula("old")))),
        paragraph(inset("Branch old", "inverted 1\nstatus open\n\n" + paragraph(formula("new")))),
        paragraph(f"\\change_deleted 1 2\n{formula('gone')}\n\\change_inserted 1 2\n{formula('kept')}"),
        paragraph(inset("ERT", "status open\n\n" + paragraph("\n\\backslash\n[ raw \n\\backslash\n]", "Plain Layout"))),
        paragraph(inset("CommandInset include", 'LatexCommand input\nfilename "part.tex"')),
    ]
    header = "\\begin_preamble\n\\def\\two{2}\n\\end_preamble\n\\branch old\n\\selected 0\n\\end_branch\n"
    text = f"#LyX 2.3\n\\lyxformat 544\n{header}\\begin_body\n\n{''.join(body)}\\end_body\n"
    write("part.tex", r"\[ part \]")
    found = displays(write("p.lyx", text))
    assert [latex for latex, _ in found] == ["y=2x+3", "new", "kept", "raw", "part"]
    assert found[0][1] == f"p.lyx:{text.splitlines().index(chr(92).join(['y=', 'two x+', 'three'])) + 1}"
    first = Manuscript(Path("p.lyx")).formulas[0]
    assert (first.environments, first.before.cited) == (("proposition",), ["eq:a"])


@needs_pandoc
def test_word_gives_the_words_before_each_equation(write):
    text = (
        "# Costs\n\nIt costs 5%. Define\n\n$y = 2(x + 1)$ (1)\n\nBy (1), we then have\n\n"
        r"$$\begin{aligned} y^2 &= 4 (x + 1)^2 \\ &= 4 x^2 + 8 x - 4 \end{aligned}$$"
    )
    subprocess.run(["pandoc", "-o", "p.docx", write("p.md", text)], check=True)
    _, right, wrong = proofs_check.scan("p.docx")
    assert (right.status, wrong.status) == ("confirmed", "suspect")
    assert wrong.where == 'p.docx, display 2 after "Define By (1), we then have"'
    assert "equation (1)" in right.uses[0]


def test_word_without_pandoc_says_how_to_get_it(write, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="pandoc.org"):
        Manuscript(write("p.docx", b"PK\x05\x06" + bytes(18)))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.tex", b"%PDF-1.5\n\xff", "a PDF file"),
        ("p.tex", b"PK\x03\x04 word/document.xml", "a Word file"),
        ("p.md", b"PK\x03\x04", "a zip archive"),
        ("p.doc", b"\xd0\xcf\x11\xe0", "an old Word"),
        ("p.docx", b"text", "save it from Word"),
        ("p.zip", b"text", "not a zip archive"),
        ("p.ipynb", b'{"cells": [', "damaged at line 1"),
        ("p.ipynb", b'{"cells": [3]}', "not a notebook"),
        ("p.lyx", b"text", "not a LyX document"),
        ("p.lyx", b" \n", "empty"),
    ],
)
def test_a_file_of_another_kind_is_named(name, content, cause, write):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        Manuscript(write(name, content))


def test_a_pdf_is_named_where_text_is_expected(write):
    with pytest.raises(InputError, match="a PDF file"):
        read_text(write("p.claims", b"%PDF-1.5\n\xff"))


def test_prose_takes_little_memory(write):
    path = write("p.tex", "The seller then sets a price, which the buyer may refuse.\n\n" * 10_000 + "$$ y = x $$")
    tracemalloc.start()
    (display,) = Manuscript(path).formulas
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert display.before.text.count("buyer may refuse") == 10_000
    assert peak < 30 * path.stat().st_size


@needs_pandoc
def test_word_keeps_primes_and_cases(write, displays):
    text = r"$$u'(c) = \begin{cases} 1 & c > 0 \\ 0 & c < 0 \end{cases}$$"
    subprocess.run(["pandoc", "-o", "p.docx", write("p.md", text)], check=True)
    assert displays("p.docx")[0][0].startswith(r"u'(c)=\begin{cases}1&c>0\\0&c<0")
