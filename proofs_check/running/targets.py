"""From what a user names, a file, a folder or a bundled paper, to the things to check."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path

from proofs_check import registry
from proofs_check.claims_file import read_claims, read_claims_file
from proofs_check.inputs.files import read_text
from proofs_check.manuscript.formats import FORMATS
from proofs_check.records.claim import Item, Unreadable
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Source
from proofs_check.workers import Task, default_jobs, run_tasks

LISTING_SECONDS = 120


@dataclass(frozen=True)
class Program:
    """A catalogue entry that a program checks."""

    source: Source


Checkable = Item | Program


def collect(targets: Iterable[str | Path], jobs: int | None = None, only: str = "*") -> list[Checkable]:
    targets = list(targets)
    if wrong := [target for target in targets if not isinstance(target, str | PathLike)]:
        raise InputError(f"a target is a name or a path, not {wrong[0]!r}; give several as separate arguments")
    named = list(dict.fromkeys(targets)) or list(registry.PAPERS)
    programs = _programs([target for target in named if target in registry.PAPERS], jobs)
    found: list[Checkable] = []
    for target in named:
        if isinstance(target, str) and target in programs:
            found += [*_paper_claims(target), *programs[target]]
        else:
            found += [item for path in _claims_files(Path(target)) for item in _read(path, only)]
    return found


def _claims_files(path: Path) -> list[Path]:
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*.claims")) if file.is_file()]
        if not files:
            raise InputError(f"the folder {path} holds no .claims file")
        return files
    if not path.exists() and str(path) in registry.MODELS:
        raise InputError(f"{path} is a model, for `proofs-check solve`; the papers are {', '.join(registry.PAPERS)}")
    if not path.exists():
        close = get_close_matches(str(path), registry.PAPERS, 1)
        hint = f"did you mean {close[0]}?" if close else f"the bundled papers are {', '.join(registry.PAPERS)}"
        raise InputError(f"there is no file, folder or paper {str(path)!r}; {hint}")
    if path.suffix.lower() in (*FORMATS, ".zip"):
        raise InputError(f"{path} is a manuscript, not a claims file; use `proofs-check scan {path}`")
    return [path]


def _read(path: Path, only: str) -> list[Item]:
    try:
        return read_claims_file(path, only)
    except InputError as error:
        return [Unreadable(Source(path.name, "", str(path)), str(error))]


def _paper_claims(name: str) -> Iterator[Item]:
    for path in sorted(registry.paper(name).folder.glob("*.claims")):
        for item in read_claims(read_text(path), f"{name}/{path.name}"):
            yield replace(item, source=replace(item.source, paper=name))


def _programs(papers: list[str], jobs: int | None) -> dict[str, list[Program]]:
    """Workers list the entries, because they must import the paper's libraries anyway."""
    found = {}
    tasks = [Task("proofs_check.running.tasks:list_entries", (name,), LISTING_SECONDS) for name in papers]
    for done in run_tasks(tasks, jobs or default_jobs()):
        name = papers[done.position]
        if done.failure:
            raise RuntimeError(f"the catalogue of {name} did not load: {done.failure}")
        found[name] = [Program(replace(source, file=name, paper=name)) for source in done.answer]
    return found
