"""The files of a paper: which may be read, and which file and line an offset stands for."""

from __future__ import annotations

import os
import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from pathlib import Path

from proofs_check.inputs.files import read_bytes
from proofs_check.manuscript.formats import format_of
from proofs_check.manuscript.places import Notice as Notice
from proofs_check.manuscript.places import Place, enclosing
from proofs_check.records.errors import InputError
from symbolic.latex.lexemes import Lexeme, scan
from symbolic.latex.paper import without_comments

MARKDOWN = (".md", ".markdown", ".myst", ".qmd", ".rmd")
LATEX = (".tex", ".ltx", ".latex")
PARAGRAPH = "\x01"
MAX_CHARACTERS = 20_000_000

_BLANK_LINE = re.compile(r"\n(?=[ \t]*\n)")
_UNSET = re.compile(
    r"\\begin\{(verbatim|Verbatim|comment|lstlisting|minted|tikzpicture|filecontents)(\*?)\}.*?(?:\\end\{\1\2\}|\Z)"
    r"|\\verb\*?([^a-zA-Z\s])[^\n]{0,200}?\3|\\(?:url|href)\{[^{}\n]{0,500}\}",
    re.DOTALL,
)
_CONDITIONAL = re.compile(r"\\(?:let|newif)\s*\\[a-zA-Z@]+(?:\s*=?\s*\\if[a-z]+)?|\\(if[a-zA-Z@]*|else|fi)(?![a-zA-Z])")


@dataclass(frozen=True)
class _File:
    path: Path
    name: str
    offsets: list[int]
    places: list[Place]


class Sources:
    """Each file that is loaded gets a range of offsets of its own."""

    def __init__(self, root: Path) -> None:
        self.root = root
        here, own = Path.cwd().resolve(), root.resolve().parent
        self.folder = here if own.is_relative_to(here) else own
        self._files: list[_File] = []
        self._starts: list[int] = []
        self._size = 0
        self.notices: list[Notice] = []

    def load(self, path: Path) -> list[Lexeme]:
        form = format_of(path)
        name, data = path.as_posix() if path == self.root else self._name(path), read_bytes(path, form.max_bytes)
        try:
            converted = form.convert(data)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        text = converted.latex
        if "\ufffd" in text:
            raise InputError(f"{name}: the file is not UTF-8 text; save it as UTF-8")
        if self._size + len(text) > MAX_CHARACTERS:
            raise InputError(
                f"the paper and its inputs are longer than {MAX_CHARACTERS:,} characters; scan it in parts"
            )
        start, self._size = self._size, self._size + len(text) + 1
        offsets = [offset for offset, _ in converted.marks] or [0, *(m.end() for m in re.finditer("\n", text))]
        places = [place for _, place in converted.marks]
        self._files.append(_File(path.resolve(), name, [start + offset for offset in offsets], places))
        self.notices += [Notice(place._replace(file=name), message) for place, message in converted.notices]
        self._starts.append(start)
        breaks = {match.start() for match in _BLANK_LINE.finditer(text)}
        # A comment may hide the start of a verbatim passage, so only comments that fill their line go first.
        text = re.sub(r"(?m)^[ \t]*%.*", _blank, text)
        text = _without_false_branches(without_comments(_UNSET.sub(_blank, text)))
        return scan(re.sub("\n", lambda m: PARAGRAPH if m.start() in breaks else "\n", text), start, typed_forms=False)

    def _name(self, path: Path) -> str:
        here = Path.cwd().resolve()
        return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()

    def find(self, name: str, suffix: str, asked_at: int) -> Path:
        """The file that `\\input{name}` means. Links are followed before the folder is checked."""
        outside = False
        for folder in (self.folder, self.path_at(asked_at).parent, self.root.resolve().parent):
            for candidate in (name + suffix, name) if suffix == ".tex" else (name + suffix,):
                try:
                    path = Path(os.path.realpath(folder / candidate))
                    if not path.is_relative_to(self.folder):
                        outside = True
                    elif path.is_file():
                        return path
                except (OSError, ValueError):
                    continue
        raise InputError(f"`{name}` lies outside the paper's folder" if outside else f"`{name}` was not found")

    def path_at(self, offset: int) -> Path:
        return self._file(offset).path

    def place(self, offset: int) -> Place:
        file = self._file(offset)
        mark = max(bisect_right(file.offsets, offset), 1)
        return file.places[mark - 1]._replace(file=file.name) if file.places else Place(file.name, mark)

    def extent(self, start: int, end: int) -> Place:
        """The place of `start`. On a page, its box holds all from there to `end`, as far as the page goes."""
        file = self._file(start)
        later = file.offsets[bisect_right(file.offsets, start) : bisect_left(file.offsets, end)]
        return enclosing([self.place(offset) for offset in (start, *later)])

    def _file(self, offset: int) -> _File:
        return self._files[bisect_right(self._starts, offset) - 1]


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _without_false_branches(text: str) -> str:
    """What stands between `\\iffalse` and its `\\else` or `\\fi` becomes spaces."""
    pieces, done, start, depth = [], 0, 0, 0
    for match in _CONDITIONAL.finditer(text):
        word = match[1]
        if not depth and word == "iffalse":
            start, depth = match.start(), 1
        elif depth and word and word not in ("iff", "ifthenelse"):
            depth += word.startswith("if") - (word == "fi" or (word == "else" and depth == 1))
            if not depth:
                pieces += [text[done:start], " " * (match.end() - start)]
                done = match.end()
    return "".join([*pieces, text[done:]])
