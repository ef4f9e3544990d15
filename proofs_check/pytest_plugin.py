"""Runs each claim of a `.claims` file as a test. Nothing heavy is imported until such a file is collected."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from proofs_check.inputs.packages import require_own_packages

if TYPE_CHECKING:
    from proofs_check.running.targets import Checkable

# A line that asks for a check, with some mathematics on it or on the indented lines that continue it.
_CHECK = re.compile(
    r"^(?:claim|erratum|derive|evaluate)\b(?:.|\n[ \t]){0,2000}?(?:[=<>\\^≤≥≠]| is \w+ in )", re.MULTILINE
)
_SNIFFED_CHARACTERS = 10_000_000


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("proofs-check")
    group.addoption("--claims-timeout", type=float, default=10, metavar="SECONDS", help="for each claim (default 10)")
    group.addoption("--claims-seed", type=int, default=0, metavar="N", help="the seed of the search")
    group.addoption("--claims-require", choices=["proved"], help="fail conditional and supported claims too")


# Before pytest 7 the hook has other arguments, and declaring this one would stop every test run.
if hasattr(pytest, "version_tuple"):

    def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        is_ours = file_path.suffix == ".claims" and (parent.session.isinitpath(file_path) or _states_claims(file_path))
        return ClaimsFile.from_parent(parent, path=file_path) if is_ours else None


def _states_claims(path: Path) -> bool:
    """Other programs use the suffix too."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return bool(_CHECK.search(file.read(_SNIFFED_CHARACTERS)))


class ClaimsFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        require_own_packages()
        from proofs_check.running.targets import collect

        self._items = collect([self.path])
        for item in self._items:
            yield ClaimTest.from_parent(self, name=item.source.id, item=item)

    def setup(self) -> None:
        from proofs_check.running.run import folder_for_choices

        stack = ExitStack()
        self.addfinalizer(stack.close)
        self.folder = stack.enter_context(folder_for_choices(self._items))


class ClaimTest(pytest.Item):
    def __init__(self, *, item: Checkable, **settings: Any) -> None:
        super().__init__(**settings)
        self.item = item

    def runtest(self) -> None:
        from proofs_check.records.options import Options
        from proofs_check.report import render
        from proofs_check.running.run import run

        given = self.config.option
        options = Options(
            given.claims_timeout,
            seed=given.claims_seed,
            require_proof=bool(given.claims_require),
            repair=not self.item.source.erratum,
        )
        assert isinstance(self.parent, ClaimsFile)
        report = run([self.item], options, shared=self.parent.folder)
        self.user_properties.append(("verdict", str(report[0].verdict)))
        if report.status:
            pytest.fail(render(report), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.item.source.line - 1, 0), self.name
