"""The `paper` line reads a display as TeX prints it, or refuses it."""

import pytest

from proofs_check.claims_file import read_claims_file, read_statement
from proofs_check.manuscript.formats import FORMATS, Format
from proofs_check.manuscript.places import Place, joined
from proofs_check.records.claim import Unreadable

DISPLAY = r"\begin{equation}\label{a} \cost + c = 2c \end{equation}"
COST = r"\newcommand{\cost}{2c}"
OTHER = r"\renewcommand{\cost}{5c}"


@pytest.fixture
def quoted(write):
    def quoted(paper, lines=r"claim \eqref{a}", name="p.tex"):
        write(name, paper)
        item = read_claims_file(write("m.claims", f"paper {name}\n{lines}"))[-1]
        return item.message if isinstance(item, Unreadable) else item.statement

    return quoted


@pytest.mark.parametrize(
    "paper",
    [
        rf"{COST} \iffalse {OTHER} \fi {DISPLAY}",
        rf"{COST} \iffalse \ifx\a\b \else \fi {OTHER} \fi {DISPLAY}",
        rf"\iftrue {COST} \else {OTHER} \fi {DISPLAY}",
        rf"\newif\ifold {COST} \ifold {OTHER} \fi {DISPLAY}",
        rf"\newif\ifnew \newtrue \ifnew {COST} \else {OTHER} \fi {DISPLAY}",
        rf"\let\ifold\iffalse {COST} \ifold {OTHER} \fi {DISPLAY}",
        rf"{COST} {DISPLAY} {OTHER}",
        rf"{COST} Once {{{OTHER} $\cost$}} {DISPLAY}",
        rf"{COST} \begingroup {OTHER} \endgroup {DISPLAY}",
        rf"{COST} \begin{{proof}} {OTHER} \end{{proof}} {DISPLAY}",
        rf"{OTHER} Once {{\gdef\cost{{2c}}}} {DISPLAY}",
        rf"{COST} \begin{{verbatim}} {OTHER} \end{{verbatim}} \begin{{comment}} {OTHER} \end{{comment}} {DISPLAY}",
        rf"{OTHER} \input defs {DISPLAY}",
        rf"{COST} \providecommand{{\cost}}{{5c}} {DISPLAY} \end{{document}} \[ \label{{a}} 1 = 1 \]",
        rf"{COST} \let\cost\cost \renewcommand{{\other}}{{\cost}} {DISPLAY}",
    ],
)
def test_a_display_takes_the_definition_that_holds_where_it_stands(paper, quoted, write):
    write("defs.tex", "\\renewcommand{\\cost}{2c}\n\\endinput\n" + OTHER)
    assert quoted(paper) == read_statement("2c + c = 2c")


def test_a_letter_that_is_redefined_later_keeps_its_meaning(quoted):
    assert quoted(r"\[ \beta > 0 \label{a} \] \renewcommand{\beta}{1}") == read_statement(r"\beta > 0")


@pytest.mark.parametrize(
    "preamble",
    [
        rf"\ifnum\version>1 {COST} \else {OTHER} \fi",
        rf"{COST} \ifdefined\draft {OTHER} \fi",
        rf"{COST} \ifthenelse{{\boolean{{old}}}}{{{OTHER}}}{{}}",
        rf"\newif\ifold \ifx\a\b \oldtrue \fi {COST} \ifold {OTHER} \fi",
        rf"{COST} \newcommand{{\cost}}{{5c}}",
        rf"{COST} ${OTHER}$",
    ],
)
def test_a_macro_in_doubt_is_refused_until_the_user_settles_it(preamble, quoted):
    assert "unclear which holds" in quoted(preamble + DISPLAY)
    assert "unclear which holds" in quoted(preamble, r"claim \cost > 0")
    assert quoted(preamble + DISPLAY, "\\renewcommand{\\cost}{3c}\nclaim \\eqref{a}") == read_statement("3c + c = 2c")


def test_nothing_outside_the_folder_is_read(write):
    write("out/marker.tex", r"\newcommand{\secret}{424242} \[ m = 737373 \label{mk} \]")
    write("in/p.tex", r"\input{../out/marker}")
    items = read_claims_file(write("in/c.claims", "paper p.tex\nclaim \\secret > 0\nclaim \\eqref{mk}"))
    assert all(isinstance(item, Unreadable) for item in items)
    assert "outside the paper's folder" in items[0].message
    assert not any(
        isinstance(item, Unreadable)
        for item in read_claims_file(write("c.claims", "paper in/p.tex\nclaim \\eqref{mk}"))
    )


@pytest.mark.parametrize(
    ("display", "statement"),
    [
        (r"\begin{align} y &= x + \\ & z \label{a} \\ u &= 1 \end{align}", "y = x + z"),
        (r"\begin{align} y &= x \label{a} \intertext{so that $u$ gives} &= z. \end{align}", "y = x = z"),
        (r"\begin{align} y &= x \label{a} \\ &\phantom{=} + z \end{align}", "y = x + z"),
        (r"\begin{align} y &= x \label{a} \\ &\hspace{2cm} \left. + z \right. \end{align}", "y = x + z"),
        (r"\begin{eqnarray} y &=& x \label{a} \\ && \mbox{} + z \end{eqnarray}", "y = x + z"),
        (r"\begin{align} y &= x \label{a} \\ -u &= 1 \end{align}", "y = x"),
        (r"\begin{align} u &= 1 \\ &\vdots \\ y &= x \label{a} \\ &\vdots \\ v &= 2 \end{align}", "y = x"),
        (r"\begin{gather} u = 1, \\[2pt] y = x, \label{a} \end{gather}", "y = x"),
        (r"\[ x^2 \geq 0 \quad \text{for all } x > 1 \label{a} \]", r"x^2 \ge 0 for all x > 1"),
        (r"\def\a{p}\def\b{i} \[ \a\b = exp(x) \label{a} \]", r"p \cdot i = \exp(x)"),
        (r"\begin{dmath}[label={a}] y = x \end{dmath}", "y = x"),
        (r"\[ y = " + " + ".join("abcdfghkmnpqrstuvw") + r" \label{a} \]", "y = " + " + ".join("abcdfghkmnpqrstuvw")),
    ],
)
def test_a_label_stands_for_its_whole_statement(display, statement, quoted):
    assert quoted(display) == read_statement(statement)


@pytest.mark.parametrize(
    ("rows", "whole"),
    [
        (r"y &= x \label{a} \\ &\quad (a + b)", "y = x (a + b)"),
        (r"y &= x \label{a} \\ &\qquad \ln 2", r"y = x \ln 2"),
        (r"& (a + b) \\ & x = y \label{a}", "(a + b) x = y"),
        (r"x^2 &\ge x \label{a} \\ &\quad \text{for all } x \ge 1", r"x^2 \ge x for all x \ge 1"),
        (r"x^2 &\ge x, \label{a} \\ &\quad \forall x \ge 1", r"x^2 \ge x for all x \ge 1"),
        (r"x^2 &> x \label{a} \quad \text{if} \\ x &> 1", "x^2 > x if x > 1"),
    ],
)
def test_a_statement_over_several_rows_is_never_cut_short(rows, whole, quoted):
    found = quoted(rf"\begin{{align}} {rows} \end{{align}}")
    assert isinstance(found, str) or found == read_statement(whole)


def test_any_format_can_be_quoted(quoted):
    assert quoted("$$\ny = 2x\n$$ {#a}", name="p.qmd") == read_statement("y = 2x")


def test_a_stray_byte_costs_only_its_own_formula(quoted):
    paper = b"L\xe9vy: \\begin{align} y &= x \\label{a} \\\\ y &= 2 \xd7 x \\label{b} \\end{align}"
    assert quoted(paper) == read_statement("y = x")
    assert "could not be read" in quoted(paper, r"claim \eqref{b}")
    assert quoted(b"\\usepackage[latin1]{inputenc}\n" + paper, r"claim \eqref{b}") == read_statement(r"y = 2 \cdot x")


def test_a_display_on_a_page_is_quoted_by_its_number(quoted, monkeypatch):
    rows = [r"\begin{align} y &= 2x, \label{12} \\", r"\unreadable{a strange glyph} \label{13} \end{align}"]
    pages = joined((row, Place(page=page)) for page, row in enumerate(rows, 3))
    monkeypatch.setitem(FORMATS, ".pdf", Format(lambda data: pages))
    assert quoted("%PDF-", r"claim \eqref{12}", "p.pdf") == read_statement("y = 2x")
    assert "p.pdf, page 4 could not be read" in quoted("%PDF-", r"claim \eqref{13}", "p.pdf")
