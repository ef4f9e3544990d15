"""Runs each claim of a `.claims` file as a test. Nothing heavy is imported until such a file is collected."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from proofs_check.running.targets import Checkable


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("proofs-check")
    group.addoption("--claims-timeout", type=float, default=10, metavar="SECONDS", help="for each claim (default 10)")
    group.addoption("--claims-seed", type=int, default=0, metavar="N", help="the seed of the search")
    group.addoption("--claims-require", choices=["proved"], help="fail conditional and supported claims too")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return ClaimsFile.from_parent(parent, path=file_path) if file_path.suffix == ".claims" else None


class ClaimsFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from proofs_check.running.targets import collect

        for item in collect([self.path]):
            yield ClaimTest.from_parent(self, name=item.source.id, item=item)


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
        report = run([self.item], options)
        self.user_properties.append(("verdict", str(report[0].verdict)))
        if report.status:
            pytest.fail(render(report), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.item.source.line - 1, 0), self.name
