"""A Word document as LaTeX, through pandoc. Word has no lines, so a place quotes the words before its equation."""

from __future__ import annotations

import io
import json
import re
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from proofs_check.manuscript.places import Converted, Notice, Place, as_prose, joined
from proofs_check.records.errors import InputError

MAX_XML_BYTES = 100_000_000
SECONDS = 120

_NUMBER = r"\(([A-Z]?\.?\d+(?:\.\d+)*[a-z]?)\)"
_OWN_NUMBER = re.compile(r"\\#\s*(?:\\left)?\(\s*([^()]*?)\s*(?:\\right)?\)")
_ROWS = re.compile(r"\s*\\begin\{(?:matrix\}|array\}\{[lcr]*\})(.*)\\end\{(?:matrix|array)\}\s*", re.DOTALL)
_CASES = re.compile(r"\\left\\\{\s*\\begin\{matrix\}((?:(?!\\begin).)*?)\\end\{matrix\}\s*\\right\.", re.DOTALL)
_RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|equiv|approx)\b")


def convert(data: bytes) -> Converted:
    has_objects = any("embeddings/oleObject" in name for name in _parts(data))
    converted = joined(_Writer().pieces(list(_paragraphs(_pandoc(data)["blocks"]))))
    advice = "embedded objects, such as MathType's equations, are not read; convert them to Word's own equations"
    return replace(converted, notices=[Notice(Place(part="embedded objects"), advice)] * has_objects)


def _parts(data: bytes) -> list[str]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError("the file is damaged, encrypted or of an older kind; save it from Word as .docx") from None
    if sum(member.file_size for member in members if member.filename.endswith(".xml")) > MAX_XML_BYTES:
        raise InputError(f"the document unpacks past the limit of {MAX_XML_BYTES:,} bytes")
    return [member.filename for member in members]


def _pandoc(data: bytes) -> Any:
    if not (program := shutil.which("pandoc")):
        raise InputError("reading Word needs pandoc on the path; get it from https://pandoc.org/installing.html")
    command = [program, "+RTS", "-M2g", "-RTS", "--from=docx", "--to=json"]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS, check=False)
    except (OSError, subprocess.TimeoutExpired):
        raise InputError(f"pandoc did not start, or did not finish within {SECONDS} seconds") from None
    if done.returncode:
        raise InputError(f"pandoc cannot read it: {' '.join(done.stderr.decode(errors='replace').split())[:200]}")
    return json.loads(done.stdout)


def _nodes(tree: Any, kinds: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    """The outermost of these kinds in pandoc's tree, in order, without what is struck out."""
    if isinstance(tree, list):
        for part in tree:
            yield from _nodes(part, kinds)
    elif isinstance(tree, dict) and tree.get("t") in kinds:
        yield tree
    elif isinstance(tree, dict) and tree.get("t") != "Strikeout":
        yield from _nodes(tree.get("c"), kinds)


def _paragraphs(blocks: Any) -> Iterator[tuple[int, list[Any]]]:
    """Each with its level as a heading, or 0. A piece is some words, or whether it is displayed and its LaTeX."""
    for block in _nodes(blocks, ("Para", "Plain", "Header")):
        pieces: list[Any] = [""]
        inlines = list(_nodes(block["c"], ("Str", "Space", "SoftBreak", "LineBreak", "Math", "Note")))
        for inline in inlines:
            if inline["t"] == "Math":
                pieces += [(inline["c"][0]["t"] == "DisplayMath", inline["c"][1]), ""]
            else:
                pieces[-1] += inline["c"] if inline["t"] == "Str" else " "
        yield block["c"][0] if block["t"] == "Header" else 0, pieces
        for note in (inline for inline in inlines if inline["t"] == "Note"):
            yield from _paragraphs(note["c"])


class _Writer:
    def __init__(self) -> None:
        self.count = 0
        self.recent: list[str] = []

    def pieces(self, paragraphs: list[tuple[int, list[Any]]]) -> Iterator[tuple[str, Place]]:
        for at, (level, pieces) in enumerate(paragraphs):
            if level:
                self._hear(title := " ".join(pieces[::2]))
                yield rf"\{'sub' * (level > 1)}section{{{as_prose(title)}}}", self._place()
                continue
            # An equation is numbered by a tab on its line, or in the next cell of a table.
            following = paragraphs[at + 1][1] if at + 1 < len(paragraphs) else [""]
            number = re.fullmatch(rf"[\s.,;]*(?:{_NUMBER})?\s*", "".join(pieces[::2]))
            if number and len(pieces) == 3:
                beside = re.fullmatch(rf"\s*{_NUMBER}\s*", following[0]) if len(following) == 1 else None
                yield self._display(pieces[1][1], number[1] or (beside[1] if beside else ""))
            elif not number or len(pieces) > 1:
                yield from map(self._piece, pieces)
                yield "\n\n" if pieces[-1].rstrip().endswith((".", "?")) else "\n", self._place()

    def _piece(self, piece: Any) -> tuple[str, Place]:
        if isinstance(piece, str):
            self._hear(piece)
            return re.sub(_NUMBER, r"\\eqref{\1}", as_prose(piece)), self._place()
        return self._display(piece[1], "") if piece[0] else (rf"\({_as_written(piece[1])}\)", self._place())

    def _display(self, latex: str, number: str) -> tuple[str, Place]:
        self.count += 1
        latex = _as_written(latex)
        # Pandoc writes the rows of an equation as a matrix.
        if (rows := _ROWS.fullmatch(latex)) and _RELATION.search(rows[1]) and _is_one_table(rows[1]):
            latex = rows[1]
        number = number or next(iter(_OWN_NUMBER.findall(latex)), "")
        labelled = _OWN_NUMBER.sub(r"\\label{\1}", latex)
        labelled += rf"\label{{{number}}}" * (bool(number) and labelled == latex)
        name = f"equation ({number})" if number else f"display {self.count}"
        return rf"\begin{{align}}{labelled}\end{{align}}" + "\n", self._place(name)

    def _hear(self, words: str) -> None:
        self.recent = [*self.recent, *words.split()][-6:]

    def _place(self, name: str = "text") -> Place:
        return Place(part=f'{name} after "{" ".join(self.recent)}"' if self.recent else name)


def _as_written(latex: str) -> str:
    """Pandoc spells primes and cases in ways of its own."""
    latex = _CASES.sub(r"\\begin{cases}\1\\end{cases}", latex)
    return re.sub(r"(?<![{^])(?:\\prime\b\s*)+", lambda primes: "'" * primes[0].count("prime"), latex)


def _is_one_table(inside: str) -> bool:
    depth = 0
    for edge in re.findall(r"\\(begin|end)\b", inside):
        depth += 1 if edge == "begin" else -1
        if depth < 0:
            return False
    return True
