"""The files of a paper: which may be read, and which place an offset stands for."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from pathlib import Path

from proofs_check.manuscript.formats import format_of
from proofs_check.manuscript.lexing import lex
from proofs_check.manuscript.places import Notice, Place, enclosing
from proofs_check.manuscript.project import Archive, Folder, main_files
from proofs_check.records.errors import InputError
from symbolic.latex.lexemes import Lexeme

MAX_CHARACTERS = 20_000_000


class NotFound(InputError):
    pass


class Outside(InputError):
    pass


@dataclass(frozen=True)
class _File:
    """`base` is the folder in which its inputs are sought first."""

    path: Path
    name: str
    base: Path
    offsets: list[int]
    places: list[Place]


class Sources:
    """Each file that is loaded gets a range of offsets of its own.

    A single file may read what lies in `home`, or only in its own folder if it lies elsewhere.
    """

    def __init__(self, root: Path, home: Path) -> None:
        self._root = root
        self._files: list[_File] = []
        self._starts: list[int] = []
        self._size = 0
        self.notices: list[Notice] = []
        if root.is_dir() or root.suffix.lower() == ".zip":
            self._project = Folder(root) if root.is_dir() else Archive(root)
            self.mains, others = main_files(self._project, str(root))
            if others:
                names = ", ".join(map(self._name, others[:5])) + ", …" * (len(others) > 5)
                self.notices.append(Notice(Place(self._name(self.mains[0]), 1), f"taken as the main file, not {names}"))
        else:
            own = root.resolve().parent
            self._project = Folder(home if own.is_relative_to(home.resolve()) else own)
            self.mains = [root]

    def load(self, path: Path, asked_at: int | None = None) -> list[Lexeme]:
        """Without `asked_at`, the file's inputs are sought beside it."""
        form, name = format_of(path), self._name(path)
        data = self._project.read(path, form.max_bytes)
        try:
            if asked_at is None and self.mains == [path] and not data.removeprefix(b"\xef\xbb\xbf").strip():
                raise InputError("the file is empty; give the manuscript's source")
            converted = form.convert(data)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        text = converted.latex
        if self._size + len(text) > MAX_CHARACTERS:
            raise InputError(
                f"the paper and its inputs are longer than {MAX_CHARACTERS:,} characters; scan it in parts"
            )
        start, self._size = self._size, self._size + len(text) + 1
        offsets = [offset for offset, _ in converted.marks] or [0, *(m.end() for m in re.finditer("\n", text))]
        path = self.resolve(path)
        base = path.parent if asked_at is None else self._file(asked_at).base
        places = [place for _, place in converted.marks]
        self._files.append(_File(path, name, base, [start + offset for offset in offsets], places))
        self._starts.append(start)
        self.notices += [Notice(place._replace(file=name), message) for place, message in converted.notices]
        return lex(text, start)

    def resolve(self, path: Path) -> Path:
        return self._project.resolve(path)

    def _name(self, path: Path) -> str:
        if path == self._root:
            return path.as_posix()
        here = Path.cwd().resolve()
        return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()

    def find(self, name: str, suffix: str, asked_at: int) -> Path:
        """The file that `\\input{name}` means."""
        project, asker, outside = self._project, self._file(asked_at), False
        for folder in (asker.base, self._files[0].base, asker.path.parent, project.folder):
            for candidate in (name + suffix, name) if suffix == ".tex" else (name + suffix,):
                try:
                    path = project.resolve(folder / candidate)
                    if not path.is_relative_to(project.folder):
                        outside |= folder == asker.base
                    elif project.holds(path):
                        return path
                except (OSError, ValueError):
                    continue
        raise Outside(f"`{name}` lies outside the paper's folder") if outside else NotFound(f"`{name}` was not found")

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
