"""Results as a LaTeX document that needs only the base packages. Its figures are files of their own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from proofs_check.report.argument import display
from proofs_check.report.document import Card, Code, Document, Math, Paste, Picture, Subject
from proofs_check.report.tex_text import escape, verbatim
from proofs_check.report.typeset import can_typeset
from symbolic.latex.vocabulary import ACCENTS, GREEK, commands

_PREAMBLE = (Path(__file__).parent / "templates" / "preamble.tex").read_text(encoding="utf-8")
# TeX cannot measure a box much wider than this many characters make it.
_MAX_FORMULA = 2500
_COMMAND = re.compile(r"\\(?:begin\s*\{([A-Za-z]+)(\*?)|([A-Za-z]+))")
_SURELY_DEFINED = (
    GREEK
    | ACCENTS
    | commands(
        "frac sqrt left right le ge ne cdot ln exp max min sum prod int lim to infty partial in text mathrm mathbb "
        "mathbf operatorname quad implies iff forall exists end cases pmatrix"
    )
)


def render(subject: Subject, figure_folder: str = "") -> str:
    return _PREAMBLE + "\n".join(_body(subject.document(), figure_folder)) + "\n"


def figures(subject: Subject) -> Iterator[tuple[str, bytes]]:
    """The files that the document looks for in its figure folder."""
    from proofs_check.figures import encoded

    document = subject.document()
    for picture in [*(card.picture for card in document.findings if card.picture), *document.pictures()]:
        if canvas := picture.draw():
            yield f"{picture.name}.pdf", encoded(canvas, "pdf")


def _piece(piece: str) -> str:
    if can_typeset(piece) and len(piece) <= _MAX_FORMULA:
        # MathML knows commands that only other packages give to LaTeX.
        used = dict.fromkeys("\\" + "".join(parts) for parts in _COMMAND.findall(piece))
        rare = ",".join(command[1:] for command in used if command not in _SURELY_DEFINED)
        typeset = rf"\formula{{{piece}}}"
        return rf"\whendefined{{{rare}}}{{{typeset}}}{{{verbatim(piece)}}}" if rare else typeset
    if isinstance(piece, Code | Math):
        return (r"\newline " if isinstance(piece, Paste) else "") + rf"{{\small{verbatim(piece)}}}"
    return escape(piece)


def _joined(pieces: Iterable[str]) -> str:
    # TeX reads a line at a time into a buffer of fixed size.
    return "%\n{}".join(_piece(piece) for piece in pieces if piece)


def _picture(picture: Picture | None, folder: str) -> list[str]:
    return [rf"\picturefile{{{folder}/{picture.name}.pdf}}{{{escape(picture.caption)}}}"] if picture and folder else []


def _argument(card: Card) -> Iterator[str]:
    for n, (opening, formula) in enumerate(card.argument):
        yield (r"\par\emph{Proof.} " if n == 0 else "") + _joined(opening)
        yield from display(formula) if can_typeset(formula) else [_piece(formula)]


def _card(card: Card, folder: str) -> Iterator[str]:
    yield rf"\finding{{{card.tone}}}{{{escape(card.status)}}}{{{escape(card.name)}}}{{{escape(card.where)}}}"
    if card.rows:
        yield r"\begin{fields}{2.5cm}"
        yield from (rf"\item[{{{escape(label)}}}] {_joined(row.pieces)}" for label, row in card.labelled_rows)
        yield r"\end{fields}"
    yield from _argument(card)
    yield from _picture(card.picture, folder)


def _body(document: Document, folder: str) -> Iterator[str]:
    yield r"\begin{document}\raggedright"
    yield rf"{{\Large\bfseries {escape(document.title)}\par}}\medskip"
    yield rf"{escape(document.summary)}.\par\medskip"
    yield from (rf"{{\small {escape(note)}\par}}" for note in (*document.notes, document.colophon))
    for heading, rows in document.tables.items():
        yield rf"\section*{{{escape(heading)}}}"
        for row in rows:
            yield rf"\standing{{{row.tone}}}{{{row.standing}}}{{{escape(row.title)}}}{{{escape(row.grounds)}}}"
    for heading, cards in document.sections.items():
        yield rf"\section*{{{heading}}}"
        for card in cards:
            yield from _card(card, folder)
    for group, cards in document.groups.items():
        yield rf"\section*{{{escape(f'Other checks: {group}' if group else 'Other checks')}}}"
        yield r"\begin{fields}{2.5cm}"
        for card in cards:
            yield rf"\item[\status{{{card.tone}}}{{{escape(card.status)}}}] \textbf{{{escape(card.name)}}}\quad"
            remark = rf"\newline{{\small\color{{quiet}}{_joined(card.remark)}}}" if card.remark else ""
            yield _joined([card.gist]) + remark + r"\smallskip"
            yield from _argument(card)
        yield r"\end{fields}"
    pictures = [line for picture in document.pictures() for line in _picture(picture, folder)] if folder else []
    yield from [r"\section*{Figures}", *pictures] if pictures else []
    yield r"\end{document}"
