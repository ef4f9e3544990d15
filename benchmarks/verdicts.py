"""Time to a right verdict on the labelled corpus: a cap of 3 s, and 6 s charged for anything else.

The peers are handed each claim already read and expanded, outside their clock. All three run in warm workers: each
first answers other claims, so that no library is loaded on the clock.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row
from proofs_check.records.claim import Claim
from proofs_check.records.options import Options
from proofs_check.running.run import run
from proofs_check.running.targets import collect
from proofs_check.workers import Done, Task, run_tasks
from symbolic.expand import ExpansionError, expand
from symbolic.tree import Problem

TESTS = Path(__file__).parents[1] / "tests"
CORPUS, WARM_UP = TESTS / "corpus", TESTS / "referee" / "held-out.claims"
CAP, CHARGE = 3.0, 6.0
RIGHT = {"t": "proved", "f": "refuted", "c": "conditional", "v": "vacuous"}


def _charged(claims: list[Claim], answers: list[tuple[str, float]]) -> tuple[float, int]:
    right = [
        s for claim, (said, s) in zip(claims, answers, strict=True) if said == RIGHT[claim.source.id[0]] and s <= CAP
    ]
    return sum(right) + CHARGE * (len(claims) - len(right)), len(right)


def _readable(path: Path) -> tuple[list[Claim], list[Problem]]:
    claims, problems = [], []
    for item in collect([path]):
        if isinstance(item, Claim) and item.source.id[0] in RIGHT:
            try:
                problems.append(expand(item.statement, item.scope))
            except ExpansionError:
                continue
            claims.append(item)
    return claims, problems


def _ask(peer: str, problems: list[Problem]) -> list[Done]:
    return sorted(run_tasks([Task(f"benchmarks.peers:{peer}", (problem,), CAP) for problem in problems], jobs=1))


def rows() -> Iterator[Row]:
    (claims, problems), (first_claims, first_problems) = _readable(CORPUS), _readable(WARM_UP)
    options = Options(timeout=CAP, jobs=1, repair=False)
    run(first_claims, options)
    report = run(claims, options)
    ours, right = _charged(claims, [(result.verdict, result.seconds) for result in report])
    for name, function in (("plain z3", "by_z3"), ("plain SymPy", "by_sympy")):
        _ask(function, first_problems)
        ends = _ask(function, problems)
        theirs, their_right = _charged(claims, [(done.answer, done.seconds) for done in ends])
        yield Row(f"Corpus of {len(claims)} claims, {right} right", ours, f"{name}, {their_right} right", theirs, 4)
        both = [
            (result.seconds, done.seconds)
            for claim, result, done in zip(claims, report, ends, strict=True)
            if result.verdict == done.answer == RIGHT[claim.source.id[0]]
        ]
        yield Row(f"The {len(both)} that both decide", sum(s for s, _ in both), name, sum(s for _, s in both), 2)
