"""A bundled paper: its `.claims` files, and the entries that need a program to check them.

Every public module in a paper's package may hold `ENTRIES`, a list of `Entry`.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from proofs_check.records.verdict import Coverage, Finding, Source, Verdict

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from proofs_check.models.model import Comparison


@dataclass(frozen=True)
class Entry:
    """`run(seed)` does the check. The statement is plain text."""

    source: Source
    run: Callable[[int], Finding]


@dataclass(frozen=True)
class Paper:
    """`results` are the titles of its numbered results, in its own order."""

    package: str
    citation: str
    models: tuple[str, ...] = ()
    results: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return Path(import_module(self.package).__path__[0])

    @cached_property
    def entries(self) -> dict[str, Entry]:
        names = sorted(found.name for found in pkgutil.iter_modules([str(self.folder)]))
        modules = [import_module(f"{self.package}.{name}") for name in names]
        return {entry.source.id: entry for module in modules for entry in getattr(module, "ENTRIES", ())}


def _text(values: Mapping[str, Any]) -> dict[str, str]:
    def show(value: Any) -> str:
        if hasattr(value, "tolist"):
            return show(value.tolist())
        return f"[{', '.join(map(show, value))}]" if isinstance(value, list | tuple) else str(value)

    return {name: show(value) for name, value in values.items()}


def unchecked(id: str, place: str, statement: str, reason: str) -> Entry:
    return Entry(Source(id, statement, place=place), lambda seed: Finding(Verdict.UNCHECKED, message=reason))


def crosscheck(
    id: str,
    place: str,
    statement: str,
    compare: Callable[..., Iterable[Comparison]],
    cases: Iterable[Mapping[str, Any]],
    *,
    method: str,
    note: str = "",
) -> Entry:
    """`compare(**case)` sets a closed form beside an independent solver, at each of the cases."""
    all_cases = list(cases)

    def run(seed: int) -> Finding:
        gaps = []
        for case in all_cases:
            for pair in compare(**case):
                if not pair.agrees:
                    message = f"{pair.name} differs by {float(pair.gap):.3g}; {float(pair.allowed):.3g} is allowed"
                    return Finding(Verdict.MISMATCH, method, message, witness=_text(case))
                gaps.append(pair.gap)
        message = f"{len(gaps)} values agree in {len(all_cases)} cases; the largest gap is {float(max(gaps)):.2g}"
        return Finding(Verdict.SUPPORTED, method, message, trials=len(all_cases))

    return Entry(Source(id, statement, place=place, covers="instances", note=note), run)


@dataclass(frozen=True)
class Fails:
    """What a property returns in place of False, to show the values that break it."""

    sides: Mapping[str, Any]

    def __bool__(self) -> bool:
        return False


def _refuted(method: str, case: Mapping[str, Any], outcome: bool | Fails) -> Finding:
    sides = tuple(_text(outcome.sides).items()) if isinstance(outcome, Fails) else ()
    return Finding(Verdict.REFUTED, method, witness=_text(case), sides=sides)


def instances(
    id: str,
    place: str,
    statement: str,
    holds: Callable[..., bool | Fails],
    cases: Callable[[], Iterable[Mapping[str, Any]]],
    *,
    method: str = "exact arithmetic",
    exhaustive: bool = False,
    covers: Coverage = "statement",
    erratum: bool = False,
    note: str = "",
) -> Entry:
    """`holds(**case)` at each listed case. It is a proof only if the cases are all there are and `holds` is exact."""

    def run(seed: int) -> Finding:
        count = 0
        for case in cases():
            if not (outcome := holds(**case)):
                return _refuted(method, case, outcome)
            count += 1
        if not count:
            return Finding(Verdict.UNDECIDED, method, "there was no case to check")
        verdict = Verdict.PROVED if exhaustive else Verdict.SUPPORTED
        return Finding(
            verdict,
            method,
            f"holds in {'all ' * (exhaustive and count > 1)}{count} case{'s' * (count > 1)}",
            trials=count,
        )

    coverage = covers if exhaustive or erratum else "instances"
    return Entry(Source(id, statement, erratum=erratum, place=place, covers=coverage, note=note), run)


def lemma(
    id: str,
    place: str,
    statement: str,
    holds: Callable[..., bool | Fails],
    given: Mapping[str, SearchStrategy[Any]],
    *,
    examples: int = 50,
    method: str = "exact arithmetic",
    erratum: bool = False,
    note: str = "",
) -> Entry:
    """A Hypothesis property: `holds(**example)`, with arguments drawn from `given`. It may call `assume`."""
    label = f"Hypothesis property, {method}"

    def run(seed: int) -> Finding:
        from hypothesis import HealthCheck, Phase, find, settings
        from hypothesis.errors import NoSuchExample, Unsatisfiable
        from hypothesis.strategies import fixed_dictionaries

        count = 0
        failure: bool | Fails = False

        def fails(case: dict[str, Any]) -> bool:
            nonlocal count, failure
            outcome = holds(**case)
            count += 1
            # Hypothesis ends by running the shrunk example once more.
            failure = failure if outcome else outcome
            return not outcome

        quiet = settings(
            max_examples=examples,
            database=None,
            deadline=None,
            derandomize=False,
            suppress_health_check=list(HealthCheck),
            phases=(Phase.generate, Phase.shrink),
        )
        try:
            case = find(fixed_dictionaries(dict(given)), fails, settings=quiet, random=Random(f"{id}/{seed}"))
        except Unsatisfiable:
            return Finding(Verdict.UNDECIDED, label, "no example met the hypotheses")
        except NoSuchExample:
            return Finding(Verdict.SUPPORTED, label, f"holds on {count} random examples", trials=count)
        return _refuted(label, case, failure)

    coverage: Coverage = "statement" if erratum else "instances"
    return Entry(Source(id, statement, erratum=erratum, place=place, covers=coverage, note=note), run)
