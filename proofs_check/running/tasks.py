"""What workers do. Each task yields its result so far, since it may be killed before the next."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from numeric.value import NotConverged
from proofs_check import registry
from proofs_check.choices import shared_through
from proofs_check.engine.referee import rulings
from proofs_check.records.claim import Claim, Derive, Evaluate
from proofs_check.records.options import Options
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import Finding, Source, Verdict


def check_claim(claim: Claim, options: Options) -> Iterator[Ruling | None]:
    for result in rulings(claim, options.timeout, options.seed):
        yield result
    if result.verdict is Verdict.PROVED and options.explain:
        from proofs_check.argument import with_argument

        # The empty argument stands if the time runs out.
        yield replace(result, argument=())
        yield None
        yield (result := with_argument(claim, result, options.timeout, options.seed))
    # An edit to a catalogue's own restatement of a step would mend nothing that the paper says.
    restated = bool(claim.source.paper) and claim.source.covers != "statement"
    # The verdict is safe with the parent by now, so the advice gets a time limit of its own.
    if result.verdict is Verdict.REFUTED and options.repair and not restated:
        from proofs_check.repair import with_repairs

        yield None
        yield from with_repairs(claim, result, options.timeout, options.seed)
    elif result.verdict is Verdict.PROVED and options.unneeded:
        from proofs_check.repair.unneeded import with_unneeded

        yield None
        yield from with_unneeded(claim, result, options.timeout, options.seed)


def derive(request: Derive, options: Options) -> Iterator[Ruling | None]:
    if isinstance(request, Evaluate):
        from proofs_check.derivation.evaluation import evaluations

        yield from (_without_argument(one, options) for one in evaluations(request, options.timeout, options.digits))
        return
    from proofs_check.derivation import answered

    for result, answer in answered(request, options.timeout, options.seed):  # noqa: B007
        yield _without_argument(result, options)
    if answer and options.explain:
        from proofs_check.argument.derived import with_steps

        yield None
        yield with_steps(request, answer, result, options.timeout, options.seed)


def sharing_choices(folder: str, name: str, *args: Any) -> Iterator[Ruling | None]:
    """Another of these tasks, which leaves in the folder what it solves, and finds there what others have."""
    with shared_through(folder):
        yield from globals()[name](*args)


def list_entries(paper: str) -> Iterator[list[Source]]:
    yield [entry.source for entry in registry.paper(paper).entries.values()]


def check_entry(paper: str, id: str, options: Options) -> Iterator[Ruling | None]:
    entry = registry.paper(paper).entries[id]
    yield None
    start = time.monotonic()
    try:
        finding = entry.run(options.seed)
    except NotConverged as error:
        finding = Finding(Verdict.UNDECIDED, message=str(error))
    yield _without_argument(Ruling(entry.source, finding, seconds=time.monotonic() - start), options)


def _without_argument(result: Ruling, options: Options) -> Ruling:
    return replace(result, argument=()) if options.explain and result.verdict is Verdict.PROVED else result
