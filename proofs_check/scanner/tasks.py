"""What a worker does: judges one part of a paper."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from proofs_check.records.options import Options
from proofs_check.scanner.judging import siblings
from proofs_check.scanner.judging.deduction import OutOfTime
from proofs_check.scanner.judging.facts import BEYOND_REACH
from proofs_check.scanner.judging.judge import Judge
from proofs_check.scanner.judging.judgement import Judgement
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.reading.links import LOOKAHEAD, Link, Part
from proofs_check.scanner.reading.situations import Role, Situation
from proofs_check.scanner.status import Status
from proofs_check.scanner.wording import outcome

# Stands for the comparison of siblings, which comes after a part's links.
SIBLINGS = -1
COLLECTED_AFTER = 1_000_000
# A worker that waits for a paper to be read imports these meanwhile, a little at a time.
OFTEN_NEEDED = (
    "flint",
    "numeric.kernel.witness",
    "symbolic.expand",
    "proofs_check.scanner.algebra.ladder",
    "proofs_check.engine.attempt",
    "proofs_check.provers.calculus.closed_forms",
)


def judge_part(part: Part, options: Options, drafting: bool) -> Iterator[int | list[Outcome] | None]:
    """Yields the number of each link as it is begun, then None to restart the clock, and at last the outcomes."""
    # The caches hold millions of small trees and no cycles, so frequent collections only cost time.
    gc.set_threshold(COLLECTED_AFTER)
    judge, judged, found = Judge(options.seed, options.timeout), dict[int, Judgement](), list[Outcome]()
    links = [link for link in (*part.before, *part.own, *part.after) if link.number not in part.skipped]
    first, last = part.own[0].number, part.own[-1].number

    def keep(judgement: Judgement) -> None:
        judged[judgement.link.number] = judgement
        found.append(replace(outcome(judgement), claim=_claim(judgement, links) if drafting else None))

    for at, link in enumerate(links):
        yield from (link.number, None)
        if link.number in part.doubted:
            judge.judge(link, links[at + 1 : at + 1 + LOOKAHEAD])
        elif link.number < first:
            judge.take(link)
        elif link.number <= last and (judgement := judge.judge(link, links[at + 1 : at + 1 + LOOKAHEAD])):
            keep(judgement)
        situation, following = link.situation, links[at + 1 : at + 2]
        ends_proof = situation.role == Role.PROOF and not any(n.situation[:2] == situation[:2] for n in following)
        for stated in (
            _open_conclusions(situation, links, judged) if ends_proof and first <= link.number <= last else ()
        ):
            yield from (link.number, None)
            with suppress(OutOfTime, *BEYOND_REACH):
                if judgement := judge.after_proof(stated, link):
                    keep(judgement)
    yield from (SIBLINGS, None)
    compared = [link for link in links if link.number <= last and SIBLINGS not in part.skipped]
    for judgement in siblings.revisions(compared, dict(judged)):
        keep(judgement)
    yield found


def _claim(judgement: Judgement, links: Sequence[Link]) -> str | None:
    from proofs_check.scanner.draft import claim_text

    return claim_text(judgement, links)


def _open_conclusions(proof: Situation, links: Sequence[Link], judged: dict[int, Judgement]) -> list[Link]:
    settled = {n for n, judgement in judged.items() if judgement.status in (Status.CONFIRMED, Status.SUSPECT)}
    stated = (link for link in links if link.situation[:2] == (Role.CONCLUSION, proof.result))
    return [link for link in stated if not link.aside and link.number not in settled]
