"""What workers do. Each task yields its result so far, since it may be killed before the next."""

from __future__ import annotations

import time
from collections.abc import Iterator

from proofs_check import registry
from proofs_check.claim import Claim
from proofs_check.options import Options
from proofs_check.referee import rulings
from proofs_check.result import Result
from proofs_check.verdict import Source


def check_claim(claim: Claim, options: Options) -> Iterator[Result]:
    yield from rulings(claim, options.timeout, options.seed)


def list_entries(paper: str) -> Iterator[list[Source]]:
    yield [entry.source for entry in registry.paper(paper).entries.values()]


def check_entry(paper: str, id: str, options: Options) -> Iterator[Result | None]:
    entry = registry.paper(paper).entries[id]
    yield None
    start = time.monotonic()
    finding = entry.run(options.seed)
    yield Result(entry.source, finding, seconds=time.monotonic() - start)
