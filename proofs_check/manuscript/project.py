"""The files that a paper may read, in a folder or a zip archive, and which of them it starts from."""

from __future__ import annotations

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from proofs_check.inputs.files import decode, read_bytes
from proofs_check.manuscript.formats import FORMATS, LATEX, MARKDOWN
from proofs_check.records.errors import InputError

MAX_ARCHIVE_BYTES = 200_000_000
MAX_FILES = 20_000
MAX_UNPACKED_BYTES = 200_000_000

# Where no LaTeX file is a whole document, the first of these kinds that is present is the manuscript.
_OTHER_KINDS = ((".lyx",), (".qmd", ".rmd"), (".docx",), (".ipynb", ".md", ".myst"), (".tex",), (".pdf",))
_CLASS = re.compile(r"^[^%\n]{0,200}\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\])?\s*\{([^{}]*)\}", re.MULTILINE)
_INPUT = re.compile(r"^[^%\n]{0,200}\\(?:input|include|subfile|(?:sub)?import)\b", re.MULTILINE)
_ANCILLARY = re.compile(r"readme|licen[cs]e|changelog|response|reply|cover|letter|appendix|supplement|old|backup")
_MAIN = re.compile(r"main|paper|manuscript|ms|article|thesis|index")


class Folder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def resolve(self, path: Path) -> Path:
        """Links are followed, so that the result shows whether it lies in the folder."""
        return Path(os.path.realpath(path))

    def holds(self, path: Path) -> bool:
        return path.is_file()

    def read(self, path: Path, limit: int) -> bytes:
        return read_bytes(path, limit)

    def files(self) -> Iterator[Path]:
        count = 0
        for parent, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if not _is_hidden(name)]
            count += len(names) + 1
            if count > MAX_FILES:
                raise InputError(f"{self.folder} holds more than {MAX_FILES:,} files; name the main file")
            paths = (self.resolve(Path(parent, name)) for name in names if not _is_hidden(name))
            yield from (path for path in paths if path.is_relative_to(self.folder) and path.is_file())


class Archive(Folder):
    """A member's path runs through the archive as through a folder. Nothing is unpacked onto the disk."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(read_bytes(path, MAX_ARCHIVE_BYTES)))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise InputError(f"{path} is damaged, or is not a zip archive") from None
        if len(self._zip.infolist()) > MAX_FILES:
            raise InputError(f"{path} holds more than {MAX_FILES:,} files; unpack it, and name the main file")
        members = [member for member in self._zip.infolist() if not member.filename.endswith("/")]
        self._members = {self.resolve(self.folder / member.filename.replace("\\", "/")): member for member in members}
        self._unpacked = 0

    def resolve(self, path: Path) -> Path:
        return Path(os.path.normpath(path))

    def holds(self, path: Path) -> bool:
        return path in self._members

    def read(self, path: Path, limit: int) -> bytes:
        member = self._members[path]
        self._unpacked += member.file_size
        if member.file_size > limit or self._unpacked > MAX_UNPACKED_BYTES:
            most = limit if member.file_size > limit else MAX_UNPACKED_BYTES
            raise InputError(f"{path} unpacks past the limit of {most:,} bytes")
        # Only deflation unpacks in bounded steps, whatever size the archive states.
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path} is encrypted, or packed by a rare method; unpack the archive and give its folder")
        try:
            with self._zip.open(member) as file:
                return file.read(limit)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            raise InputError(f"{path} is damaged in its archive") from None

    def files(self) -> Iterator[Path]:
        inside = (path for path in self._members if path.is_relative_to(self.folder))
        return (path for path in inside if not any(map(_is_hidden, path.relative_to(self.folder).parts)))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "_build", "_book", "_site", "node_modules")


def main_files(project: Folder, name: str) -> tuple[list[Path], list[Path]]:
    """The files to read, in order, and the other whole documents. Only a book in Markdown has several of the first."""
    files = sorted(set(project.files()))

    def standing(path: Path) -> tuple[bool, int, bool]:
        stem = path.stem.lower()
        return bool(_ANCILLARY.search(re.sub(r"\Bold", "", stem))), len(path.parts), not _MAIN.fullmatch(stem)

    documents = {}
    for path in files:
        if FORMATS.get(path.suffix.lower()) is LATEX and (rank := _rank(project, path)):
            documents[path] = (rank[0], *standing(path), rank[1])
    ranked = sorted(documents, key=documents.__getitem__)
    for suffixes in () if ranked else _OTHER_KINDS:
        kind = [path for path in files if path.suffix.lower() in suffixes and path.stem.lower() != "readme"]
        if kind:
            if any(FORMATS.get(suffix) is MARKDOWN for suffix in suffixes):
                # Quarto's files that start with an underscore are included by others.
                chapters = [path for path in kind if not path.name.startswith("_")] or kind
                return sorted(chapters, key=lambda path: path.stem != "index"), []
            ranked = sorted(kind, key=standing)
            break
    if not ranked:
        raise InputError(f"{name} holds no manuscript: no file in it ends in one of {', '.join(FORMATS)}")
    return ranked[:1], ranked[1:]


def _rank(project: Folder, path: Path) -> tuple[bool, int] | None:
    """Of a whole document: whether it is slides or a letter, and less for more text and inputs."""
    try:
        text = decode(project.read(path, LATEX.max_bytes))
    except InputError:
        return None
    kind = _CLASS.search(text)
    if not kind or kind[1] in ("subfiles", "standalone"):
        return None
    return kind[1] in ("beamer", "letter"), -len(text) - 5_000 * len(_INPUT.findall(text))
