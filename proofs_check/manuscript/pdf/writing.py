"""The paper as one LaTeX document: paragraphs, displays, headings, and theorem and proof environments."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import dropwhile

from proofs_check.manuscript.pdf.atoms import DIGIT, MARK, WORD, doubt
from proofs_check.manuscript.pdf.displays import Display, place, place_of
from proofs_check.manuscript.pdf.lines import END_OF_PROOF, Line
from proofs_check.manuscript.pdf.margins import extra_space
from proofs_check.manuscript.pdf.prose import paragraph
from proofs_check.manuscript.places import Place

_RESULTS = "theorem|lemma|proposition|corollary|claim|definition|assumption|remark|example|conjecture|fact|result"
_HEAD = re.compile(rf"({_RESULTS}|proof)\b(?: ?[A-Z]?[\d.]*\d)?", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:(?:Chapter|Section|Appendix|Part) )?(\d+|[A-Z]|[IVX]+)((?:\.\d+)*)[.:]? +(?=[A-Z])")
_UNNUMBERED = re.compile(r"(Chapter|Appendix|Appendices|References|Bibliography|Introduction|Conclusions?)\b")
_SENTENCE_END = re.compile(r"[.?!:]['\")]*$")


class Writer:
    def __init__(self, passages: list[Line | Display]) -> None:
        self.marks: list[tuple[int, Place]] = []
        self._texts: list[str] = []
        self._length = 0
        self._tags = {line.tag for passage in passages if isinstance(passage, Display) for line in passage.lines} - {""}
        self._lines: list[Line] = []
        self._last: Line | None = None
        self._environment = ""
        footnotes: list[Line | Display] = []
        for passage in passages:
            if (passage.lines[0] if isinstance(passage, Display) else passage).in_footnote:
                footnotes.append(passage)
                continue
            # A footnote waits for the end of the paragraph that it would cut in two.
            if footnotes and isinstance(passage, Line) and self._opens_paragraph(passage):
                self._aside(footnotes)
            self._add(passage)
        self._aside(footnotes)
        self._enter("")
        self.latex = "".join(self._texts)

    def _put(self, text: str, where: Place | None = None) -> None:
        if where and not (self.marks and self.marks[-1][1] == where):
            self.marks.append((self._length, where))
        self._texts.append(text)
        self._length += len(text)

    def _aside(self, footnotes: list[Line | Display]) -> None:
        self._flush("\n\n")
        last, self._last = self._last, None
        for passage in footnotes:
            self._add(passage)
        self._flush("\n\n")
        self._last = last
        footnotes.clear()

    def _flush(self, ending: str) -> None:
        places = {line: place_of(line) for line in self._lines}
        for text, line in paragraph(self._lines, self._tags) if self._lines else ():
            self._put(text, places[line])
        self._lines = []
        self._put(ending)

    def _enter(self, environment: str) -> None:
        self._flush("\n")
        self._put(f"\\end{{{self._environment}}}\n\n" * bool(self._environment))
        self._put(f"\\begin{{{environment}}}\n" * bool(environment))
        self._environment = environment

    def _add(self, passage: Line | Display) -> None:
        if isinstance(passage, Display):
            self._flush("\n" * bool(self._lines))
            self._display(passage)
            self._put("\n")
            self._last, ends_proof = passage.lines[-1], passage.ends_proof
        else:
            self._line(passage)
            self._last, ends_proof = passage, passage.atoms[-1].tex in END_OF_PROOF or passage.text.endswith("Q.E.D.")
        if ends_proof and self._environment == "proof":
            self._enter("")

    def _display(self, display: Display) -> None:
        if display.cause:
            labels = "".join(rf"\label{{{number}}}" for number in display.numbers)
            return self._put(rf"\begin{{equation*}}{labels}{doubt(display.cause)}\end{{equation*}}", display.where)
        for text, line, atom in display.pieces(r"\label"):
            self._put(text, place(line.page, atom.left, atom.top, atom.right, atom.bottom) if atom else place_of(line))
        return None

    def _line(self, line: Line) -> None:
        if command := _heading(line, self._last):
            self._enter("")
            title = " ".join(atom.tex for atom in line.atoms if atom.kind == WORD and atom.tex.isascii())
            return self._put(f"\n\\{command}{{{title}}}\n\n", place_of(line))
        if self._opens_paragraph(line):
            self._flush("\n\n")
            self._put("\\item " * line.opens_item)
            first = line.atoms[0]
            is_upright = first.kind == WORD and not first.face.italic and not line.in_footnote
            if name := _environment(line):
                self._enter(name)
                line = _without_head(line)
            elif self._environment not in ("", "proof") and is_upright and extra_space(self._last, line) > 0.3:
                self._enter("")
        return self._lines.extend([line] * bool(line.atoms))

    def _opens_paragraph(self, line: Line) -> bool:
        last, first = self._last, line.atoms[0]
        if not last or _environment(line) or _heading(line, last) or line.opens_item:
            return True
        if first.kind == WORD and first.tex[0].islower():
            return False
        if last.displayed:
            following = line.page.lines[line.page.lines.index(line) + 1 :][:1]
            return any(not other.displayed and 0.7 < (line.left - other.left) / line.size < 3.5 for other in following)
        is_indented = 0.7 < (line.left - last.left) / line.size < 3.5
        is_after_short = last.right < line.right - 4 * line.size and extra_space(last, line) < 99
        is_set_off = is_indented or is_after_short or 0.3 < extra_space(last, line) < 99
        return is_set_off and (bool(_SENTENCE_END.search(last.text)) or last.atoms[-1].tex in END_OF_PROOF)


def _environment(line: Line) -> str:
    """The theorem or proof that this line opens. Its head is in bold, capitals or italics."""
    first = line.atoms[0]
    head = _HEAD.match(line.text) if first.kind == WORD and first.tex[0].isupper() else None
    if not head or not 0.7 < line.size / line.page.setting.size <= 1.3:
        return ""
    name, face = head[1].lower(), first.face
    is_marked = face.bold or face.capitals or head[1].isupper() or line.text.rstrip(".:") == head[0]
    is_closed = bool(re.match(r"[.:]| \(| of " if name == "proof" else r"[.:] | \(", line.text[head.end() :] + " "))
    return name if is_marked or (face.italic and is_closed) else ""


def _without_head(line: Line) -> Line:
    """LaTeX prints the word `Definition` itself, so it is no part of the prose."""
    rest = dropwhile(lambda atom: atom.kind in (DIGIT, MARK), line.atoms[1:])
    return replace(line, atoms=list(rest))


def _heading(line: Line, last: Line | None) -> str:
    size, words = line.page.setting.size, [atom for atom in line.atoms if atom.kind == WORD and len(atom.tex) > 2]
    if not words or line.in_footnote or line.size < 0.95 * size or extra_space(last, line) < 0.3 or _environment(line):
        return ""
    is_large = line.size > 1.12 * size
    if not (is_large or all(word.face.bold or word.face.capitals or word.tex.isupper() for word in words)):
        return ""
    number = _NUMBERED.match(line.text)
    if number and (line.atoms[0].kind == DIGIT or is_large or "." in number[0] or len(number[0]) > 4):
        return "subsection" if number[2] else "section"
    if _UNNUMBERED.match(line.text) or line.size > 1.3 * size:
        return "section"
    return "subsection" if is_large else ""
