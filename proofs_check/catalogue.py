"""A bundled paper: its `.claims` files, and the entries that need a program to check them.

Every public module in a paper's package may hold `ENTRIES`, a list of `Entry`. As in a claims file, the entries after
a `result(TITLE)` in that list belong to that numbered result.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from proofs_check.records.verdict import Coverage, Finding, Gravity, Source, Verdict

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from proofs_check.models.model import Comparison

# The share of a bound that some example must reach.
NEARLY_TIGHT = 0.9
_PHASES = ("explicit", "generate", "target", "shrink")


@dataclass(frozen=True)
class Entry:
    """`run(seed)` does the check. The statement is plain text."""

    source: Source
    run: Callable[[int], Finding]


@dataclass(frozen=True)
class ResultLine:
    title: str


def result(title: str) -> ResultLine:
    return ResultLine(title)


def _with_results(listed: Iterable[Entry | ResultLine]) -> Iterator[Entry]:
    title = ""
    for item in listed:
        if isinstance(item, ResultLine):
            title = item.title
        else:
            yield replace(item, source=replace(item.source, result=title))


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
        entries = (entry for module in modules for entry in _with_results(getattr(module, "ENTRIES", ())))
        return {entry.source.id: entry for entry in entries}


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
    within: float = 1e-5,
    note: str = "",
) -> Entry:
    """`compare(**case)` sets a closed form beside an independent solver, at each of the cases.

    Their errors may add up to `within` at most, since a broken solver can agree by widening its own error bar.
    """
    all_cases = list(cases)

    def run(seed: int) -> Finding:
        gaps = []
        for case in all_cases:
            for pair in compare(**case):
                if not pair.agrees:
                    message = f"{pair.name} differs by {float(pair.gap):.3g}; {float(pair.allowed):.3g} is allowed"
                    return Finding(Verdict.MISMATCH, method, message, witness=_text(case))
                if pair.allowed > within:
                    message = f"{pair.name} is known only to {float(pair.allowed):.3g}, and should be to {within:.3g}"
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


@dataclass(frozen=True)
class AtMost:
    """What a property returns for a bound, so that the search can aim at it. Neither side is negative."""

    value: Any
    bound: Any

    def __bool__(self) -> bool:
        return bool(self.value <= self.bound)

    @property
    def sides(self) -> Mapping[str, Any]:
        return {"the value": self.value, "its bound": self.bound}

    @property
    def closeness(self) -> float:
        return float(self.value / self.bound) if self.bound > 0 else 0.0


def tightest(bounds: Iterable[AtMost]) -> AtMost:
    """One that fails, or else the one that is nearest to failing."""
    return max(bounds, key=lambda bound: (not bound, bound.closeness), default=AtMost(0, 0))


Outcome = bool | Fails | AtMost
Case = Mapping[str, Any]


def _refuted(method: str, case: Case, outcome: Outcome, trusts: tuple[str, ...] = ()) -> Finding:
    sides = tuple(_text(outcome.sides).items()) if isinstance(outcome, Fails | AtMost) else ()
    return Finding(Verdict.REFUTED, method, trusts=trusts, witness=_text(case), sides=sides)


def instances(
    id: str,
    place: str,
    statement: str,
    holds: Callable[..., Outcome],
    cases: Callable[[], Iterable[Case]],
    *,
    method: str = "exact arithmetic",
    exhaustive: bool = False,
    covers: Coverage = "statement",
    erratum: Gravity | Literal[""] = "",
    trusts: tuple[str, ...] = (),
    note: str = "",
) -> Entry:
    """`holds(**case)` at each listed case. It is a proof only if the cases are all there are and `holds` is exact.

    `erratum` is the gravity of a statement that is known to be false. No program's verdict can be replayed, so a proof
    or an erratum names in `trusts` the code that it rests on.
    """
    if (exhaustive or erratum) and not trusts:
        raise ValueError(f"{id} must say what it trusts")

    def run(seed: int) -> Finding:
        count = 0
        for case in cases():
            if not (outcome := holds(**case)):
                return _refuted(method, case, outcome, trusts)
            count += 1
        if not count:
            return Finding(Verdict.UNDECIDED, method, "there was no case to check")
        message = f"holds in {'all ' * (exhaustive and count > 1)}{count} case{'s' * (count > 1)}"
        return Finding(Verdict.PROVED if exhaustive else Verdict.SUPPORTED, method, message, trusts, trials=count)

    coverage = covers if exhaustive or erratum else "instances"
    source = Source(id, statement, erratum=bool(erratum), place=place, covers=coverage, note=note, gravity=erratum)
    return Entry(source, run)


class _Falsified(Exception):
    def __init__(self, case: Case, outcome: Outcome) -> None:
        self.case, self.outcome = case, outcome


def lemma(
    id: str,
    place: str,
    statement: str,
    holds: Callable[..., Outcome | tuple[Outcome, ...]],
    given: Mapping[str, SearchStrategy[Any]],
    *,
    hard: Callable[[], Iterable[Case]] = tuple,
    examples: int = 50,
    method: str = "exact arithmetic",
    note: str = "",
) -> Entry:
    """A Hypothesis property: `holds(**example)`, with arguments drawn from `given`. It states hypotheses by `assume`.

    The `hard` cases come first: those at which it is nearly tight, and those that only a hypothesis keeps out. It may
    return a tuple of outcomes. The search aims at each that is an `AtMost`, and some example must nearly attain it.
    """
    label = f"Hypothesis property, {method}"

    def run(seed: int) -> Finding:
        from hypothesis.errors import Unsatisfiable

        try:
            count, shares = _tried(holds, given, hard(), examples, f"{id}/{seed}")
        except Unsatisfiable:
            return Finding(Verdict.UNDECIDED, label, "no example met the hypotheses")
        except _Falsified as found:
            return _refuted(label, found.case, found.outcome)
        message = f"holds on {count} examples" + (f", and reaches {min(shares):.0%} of its bound" if shares else "")
        if min(shares, default=1) < NEARLY_TIGHT:
            return Finding(Verdict.UNDECIDED, label, f"{message}, which is too little to test the bound")
        return Finding(Verdict.SUPPORTED, label, message, trials=count)

    return Entry(Source(id, statement, place=place, covers="instances", note=note), run)


def _tried(
    holds: Callable[..., Outcome | tuple[Outcome, ...]],
    given: Mapping[str, SearchStrategy[Any]],
    hard: Iterable[Case],
    examples: int,
    seed: str,
) -> tuple[int, list[float]]:
    """How many examples met the hypotheses, and how close the closest came to each bound."""
    import hypothesis
    from hypothesis import HealthCheck, Phase, Verbosity
    from hypothesis.strategies import fixed_dictionaries

    count, closest = 0, dict[int, float]()

    def attempt(case: Case) -> None:
        nonlocal count
        found = holds(**case)
        for n, outcome in enumerate(found if isinstance(found, tuple) else (found,)):
            if not outcome:
                raise _Falsified(case, outcome)
            if isinstance(outcome, AtMost):
                closest[n] = max(closest.get(n, 0), hypothesis.target(outcome.closeness, label=str(n)))
        count += 1

    test = hypothesis.given(case=fixed_dictionaries(dict(given)))(attempt)
    for case in hard:
        test = hypothesis.example(case=case)(test)
    quiet = hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
        phases=[Phase[name] for name in _PHASES],
    )
    hypothesis.seed(seed)(quiet(test))()
    return count, list(closest.values())
