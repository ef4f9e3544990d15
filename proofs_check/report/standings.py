"""How each numbered result of a paper stands, given the verdicts on its claims. No rule here may overstate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from proofs_check import registry
from proofs_check.records.result import Ruling, Run
from proofs_check.records.verdict import HOLDS, Source, Verdict

Standing = Literal["proved", "amended", "false", "evidence", "unchecked"]

# What the grounds count, in this order. The braces take a plural's s.
_FAULTS = {"proof": "fault{} in the proof", "typo": "typo{}", "edge": "boundary case{}"}
_PROOFS = {"statement": "proved", "step": "step{} proved", "instances": "case{} proved"}
_KINDS = [*_FAULTS.values(), *_PROOFS.values(), *Verdict, "not read"]


@dataclass(frozen=True)
class NumberedResult:
    paper: str
    title: str
    rulings: tuple[Ruling, ...]

    @property
    def standing(self) -> Standing:
        against = [ruling for ruling in self.rulings if _refutes_the_statement(ruling)]
        rest = [ruling for ruling in self.rulings if not _is_known_fault(ruling)]
        whole = [ruling for ruling in rest if ruling.source.covers == "statement"]
        in_doubt = any(ruling.source.erratum or ruling.verdict is Verdict.MISMATCH for ruling in rest)
        proved = bool(whole) and all(ruling.verdict is Verdict.PROVED for ruling in whole) and not in_doubt
        if against:
            return "amended" if proved and all(map(self._is_mended, against)) else "false"
        if proved:
            return "proved"
        return "evidence" if any(r.verdict in HOLDS and not r.source.erratum for r in rest) else "unchecked"

    def _is_mended(self, fault: Ruling) -> bool:
        """A changed conclusion must be stated, as the next claim. A typo or a boundary case leaves it as it was."""
        if not fault.source.erratum:
            return False
        position = next(n for n, ruling in enumerate(self.rulings) if ruling is fault)
        following = next((ruling for ruling in self.rulings[position:] if not ruling.source.erratum), None)
        return fault.source.gravity in ("typo", "edge") or bool(following and following.source.covers == "statement")

    @property
    def grounds(self) -> str:
        """The findings that change it, by name, and then a count of everything else."""
        kinds = [_kind(ruling) for ruling in self.rulings]
        named = [ruling.id for ruling, kind in zip(self.rulings, kinds, strict=True) if not kind]
        counted = [f"{n} {kind.format('s' * (n > 1))}" for kind in dict.fromkeys(_KINDS) if (n := kinds.count(kind))]
        return "; ".join(filter(None, [", ".join(named), ", ".join(counted)]))


def _is_known_fault(ruling: Ruling) -> bool:
    return ruling.source.erratum and ruling.verdict is Verdict.REFUTED


def _refutes_the_statement(ruling: Ruling) -> bool:
    """One false instance is enough, but a false step is not."""
    return ruling.verdict is Verdict.REFUTED and ruling.source.covers != "step" and ruling.source.gravity != "proof"


def _kind(ruling: Ruling) -> str:
    if ruling.verdict is Verdict.REFUTED:
        return _FAULTS.get(ruling.source.gravity) or ("" if _refutes_the_statement(ruling) else _FAULTS["proof"])
    if ruling.verdict is Verdict.PROVED:
        return _PROOFS[ruling.source.covers]
    return "not read" if ruling.verdict is Verdict.ERROR else ruling.verdict


def _key(source: Source) -> tuple[str, str]:
    return source.paper or source.file, source.result


def numbered_results(report: Run) -> list[NumberedResult]:
    """In the paper's order. A result is left out unless all of its claims were checked."""
    incomplete = set(map(_key, report.left_out))
    members: dict[tuple[str, str], list[Ruling]] = {}
    for ruling in report:
        if ruling.source.result and _key(ruling.source) not in incomplete:
            members.setdefault(_key(ruling.source), []).append(ruling)
    papers = list(dict.fromkeys(paper for paper, _ in members))
    results = [NumberedResult(*key, tuple(rulings)) for key, rulings in members.items()]
    return sorted(results, key=lambda result: (papers.index(result.paper), _position(result)))


def _position(result: NumberedResult) -> int:
    paper = result.rulings[0].source.paper
    titles: Sequence[str] = registry.paper(paper).results if paper else ()
    return titles.index(result.title) if result.title in titles else len(titles)
