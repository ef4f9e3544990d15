"""Reading users' files, and writing results without ever harming one."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from pathlib import Path

from proofs_check.records.errors import InputError

MAX_FILE_BYTES = 10_000_000
_MAX_LINKS = 40

_KINDS = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Word or Office file",
    b"{\\rtf1": "a Word file in RTF",
    b"\x1f\x8b": "a gzip archive",
}

# Inputs name further inputs (`paper`, `\input`), so they are noted as they are read.
_inputs: set[Path] = set()


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes; split it")
    _inputs.add(path.resolve())
    return data


def decode(data: bytes, errors: str = "replace", encoding: str = "utf-8-sig") -> str:
    """The `InputError` says what the bytes are, if they are no text."""
    if kind := next((kind for start, kind in _KINDS.items() if data.startswith(start)), ""):
        is_word = kind == "a zip archive" and b"word/" in data
        raise InputError(f"this is {'a Word file' if is_word else kind}, where text is expected")
    if b"\0" in data:
        raise InputError("the file is not UTF-8 text; save it as UTF-8")
    return data.decode(encoding, errors).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path | str, limit: int = MAX_FILE_BYTES) -> str:
    data = read_bytes(Path(path), limit)
    try:
        return decode(data, "strict")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: the file is not UTF-8 text; save it as UTF-8") from None


def check_output(path: Path) -> None:
    try:
        _check_output(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _check_output(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: {'it' if path.exists() else 'its folder'} is read-only")
    if path.exists() and any(read.exists() and path.samefile(read) for read in _inputs):
        raise InputError(f"{path} is an input of this run; write the output to another file")


def write_output(path: Path, content: str | bytes, make_folder: bool = False) -> None:
    """Replaces the file whole, or not at all."""
    if make_folder:
        with suppress(OSError):
            path.parent.mkdir()
    check_output(path)
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if (descriptor := _descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _descriptor(path: Path) -> int | None:
    """A name such as /dev/stdout stands for an open stream, and not for the file behind it."""
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".proofs-check-{os.urandom(8).hex()}.part")
    try:
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        draft.write_bytes(data)
        if target.exists():
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(draft, target.stat().st_uid, target.stat().st_gid)
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
