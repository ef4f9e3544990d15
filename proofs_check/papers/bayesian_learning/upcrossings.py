"""Dubins' and Doob's inequalities and the steps of their proofs, checked node by node on rational trees."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, pairwise, product
from typing import Any

from hypothesis import strategies as st

from numeric.models.bayes import martingales
from numeric.models.bayes.martingales import Path, Process, Values
from proofs_check.catalogue import AtMost, Entry, Fails, Outcome, crosscheck, instances, lemma, result
from proofs_check.models.model import Comparison
from proofs_check.papers.bayesian_learning._examples import PAIRS_ON_ONE_TREE, POSITIVE_SUPERMARTINGALES, bold_play, law
from proofs_check.solution import formula

_HALF, _ONE, _TWO = Fraction(1, 2), Fraction(1), Fraction(2)
_LEVELS = st.sampled_from([(_ONE, _TWO), (_ONE, Fraction(5, 4)), (_TWO, Fraction(3)), (_HALF, _ONE)])
_COUNTS = range(1, 4)


def _at_least_crosses(process: Process, a: Fraction, b: Fraction, k: int) -> Fraction:
    return process.mean(lambda values: martingales.upcrossings(values, a, b) >= k)


def _dubins_bound(process: Process, a: Fraction, b: Fraction, k: int) -> Fraction:
    return (a / b) ** k * process.mean(lambda values: min(values[0] / a, _ONE))


def _ancillary(process: Process, a: Fraction, b: Fraction, k: int) -> Process:
    return process.mapped(lambda values: martingales.ancillary(values, a, b, k))


def _bold_plays() -> Iterator[dict[str, Any]]:
    levels = _TWO, Fraction(3)
    for start, k in product((_HALF, _TWO, Fraction(5)), (1, 2)):
        yield {"process": bold_play(start, *levels, k), "levels": levels, "k": k}


def _on_trees(id: str, place: str, statement: str, holds: Callable[..., Outcome], note: str = "") -> Entry:
    """`holds(process, a, b, k)` for random positive supermartingales."""
    given: dict[str, Any] = {"process": POSITIVE_SUPERMARTINGALES, "levels": _LEVELS, "k": st.integers(1, 2)}
    return lemma(
        id,
        place,
        statement,
        lambda process, levels, k: holds(process, *levels, k),
        given,
        hard=_bold_plays,
        examples=20,
        note=note,
    )


def _crossings_are_adapted(process: Process, a: Fraction, b: Fraction, k: int) -> bool:
    known: dict[tuple[int, ...], list[int]] = {}
    for _, branches, values in process.paths:
        times = martingales.crossing_times(values, a, b)
        for n in range(len(values)):
            so_far = [time for time in times if time <= n]
            if known.setdefault(branches[: n + 1], so_far) != so_far:
                return False
    return True


def _greedy_count_is_greatest(values: Values) -> bool:
    def crosses(times: tuple[int, ...]) -> bool:
        return all(values[s] <= _ONE and values[t] >= _TWO for s, t in zip(times[::2], times[1::2], strict=True))

    most = max(k for k in range(len(values)) if any(map(crosses, combinations(range(len(values)), 2 * k))))
    return martingales.upcrossings(values, _ONE, _TWO) == most


def _switch_keeps_it(first: Process, second: Process, node: tuple[int, ...], own_past: bool) -> bool | Fails:
    """The switch is offered at nodes that end with these branches."""
    mixed = martingales.switched(first, second, lambda branches: branches[-len(node) :] == node)
    given = first.is_supermartingale(own_past) and second.is_supermartingale(own_past)
    return not given or mixed.is_supermartingale(own_past) or Fails({"after the switch": mixed})


def _fair_coin(*paths: Values, known_at_start: bool = False) -> Process:
    return Process([Path(_HALF, (side * known_at_start, side), values) for side, values in enumerate(paths)])


def _ancillary_starts_highest(process: Process, a: Fraction, b: Fraction, k: int) -> bool:
    capped = _ancillary(process, a, b, k)
    starts = all(y.values[0] == min(1, x.values[0] / a) for x, y in zip(process.paths, capped.paths, strict=True))
    return starts and capped.mean(lambda values: values[-1] - values[0]) <= 0


def _ancillary_covers_the_event(process: Process, a: Fraction, b: Fraction, k: int) -> bool:
    return all(
        y >= (b / a) ** k * (len(martingales.crossing_times(path.values[: n + 1], a, b)) >= 2 * k)
        for path in process.paths
        for n, y in enumerate(martingales.ancillary(path.values, a, b, k))
    )


def _same_event(values: Values, k: int) -> bool | Fails:
    count = martingales.upcrossings(values, _ONE, _TWO)
    finite = len(martingales.crossing_times(values, _ONE, _TWO)) >= 2 * k
    return finite == (count >= k) or Fails({"upcrossings of [1, 2]": count})


def _short_paths() -> Iterator[Values]:
    return product(law(1, "3/2", 2), repeat=6)


def _tight(X0: Fraction, a: Fraction, b: Fraction, k: int) -> Iterator[Comparison]:
    [bound] = formula("bayes.upcrossing_bound").evaluate(X0=X0, a=a, b=b, k=k).numbers.values()
    assert not isinstance(bound, str)
    yield Comparison("the printed bound", bound, _dubins_bound(_fair_coin([X0], [X0]), a, b, k))
    yield Comparison("the greatest probability", bound, martingales.most_likely_upcrossings(X0, a, b, k))


def _doob(process: Process, a: Fraction, b: Fraction, room: Callable[[Fraction, Fraction], Fraction]) -> AtMost:
    """The process and the levels are moved down, so that it takes both signs."""
    signed, a, b = process.mapped(lambda values: [x - _TWO for x in values]), a - _TWO, b - _TWO
    crossed = (b - a) * signed.mean(lambda values: martingales.upcrossings(values, a, b))
    return AtMost(crossed, signed.mean(lambda values: room(a, values[-1])))


def _means_fall(process: Process, a: Fraction, b: Fraction, k: int) -> bool:
    sizes = [
        sum(path.chance * abs(path.values[n]) for path in process.paths) for n in range(len(process.paths[0].values))
    ]
    return all(later <= earlier for earlier, later in pairwise(sizes))


def _diverges_by_crossing(start: list[int], cycle: list[int]) -> bool:
    """The sequence repeats `cycle` for ever, so it has infinitely many upcrossings if each repeat adds one."""

    def count(repeats: int, a: Fraction) -> int:
        return martingales.upcrossings(law(*start, *cycle * repeats), a, a + _HALF)

    levels = (n + Fraction(1, 4) for n in range(-3, 3))
    return (min(cycle) < max(cycle)) == any(count(3, a) > count(2, a) for a in levels)


_DEFINITIONS, _DUBINS = "Martingales and upcrossings", "Dubins' upcrossing inequality"
_PROOF, _DOOB = "Proof of Dubins' inequality", "Doob's upcrossing lemma"
_SWITCHING = "Switching to a lower supermartingale at a stopping time gives a supermartingale"
_WHOLE = st.lists(st.integers(-3, 3), min_size=1, max_size=4)

ENTRIES = [
    _on_trees("stopping-time-def", _DEFINITIONS, "The crossing times are stopping times", _crossings_are_adapted),
    _on_trees(
        "supermartingale-def",
        _DEFINITIONS,
        "A supermartingale for the filtration is one given its own past",
        lambda process, a, b, k: process.is_supermartingale(own_past=True),
        "The converse is false, and the switching lemma needs the definition by the filtration.",
    ),
    instances(
        "upcrossing-def",
        "Upcrossing numbers",
        "Counting crossing times gives the greatest number of upcrossings",
        _greedy_count_is_greatest,
        lambda: ({"values": values} for values in _short_paths()),
        note="The signs are illegible as transcribed. They are read as weak, and a crossing may start at time 0.",
    ),
    result("Theorem (Dubins' inequality)"),
    instances(
        "switching-lemma-printed",
        _PROOF,
        f"{_SWITCHING}, each given its own past",
        lambda first, second: _switch_keeps_it(first, second, (0,), own_past=True),
        lambda: [
            {
                "first": _fair_coin(law(1, 1), law(1, 1), known_at_start=True),
                "second": _fair_coin(law(1, "3/2"), law(1, "1/2"), known_at_start=True),
            }
        ],
        erratum="proof",
        trusts=("exact fractions", "numeric.models.bayes.martingales"),
        note="The slides define a supermartingale by conditioning on its own past, where the filtration is needed. "
        "Here a coin that is known at time 0 tells when to switch, and the mean rises to 5/4.",
    ),
    lemma(
        "switching-lemma",
        _PROOF,
        f"{_SWITCHING}, all for one filtration",
        lambda pair, node: _switch_keeps_it(pair[0], pair[1], tuple(node), own_past=False),
        {"pair": PAIRS_ON_ONE_TREE, "node": st.lists(st.integers(0, 1), min_size=1, max_size=2)},
        examples=15,
    ),
    _on_trees(
        "dubins",
        _DUBINS,
        "P(U ≥ k) ≤ (a/b)^k E min(X_0/a, 1) for k ≥ 1",
        lambda process, a, b, k: AtMost(_at_least_crosses(process, a, b, k), _dubins_bound(process, a, b, k)),
        "The transcription has U > k, which is weaker. It loses the bars of weak inequalities throughout.",
    ),
    crosscheck(
        "dubins-tight",
        _DUBINS,
        "Some supermartingale attains the bound on P(U ≥ k), and none passes it",
        _tight,
        (
            {"X0": x, "a": _ONE, "b": b, "k": k}
            for x, b in ((_HALF, _TWO), (_ONE, Fraction(5)), (Fraction(3), _TWO))
            for k in _COUNTS
        ),
        method="a linear programme over the laws of paths on {0, a, b}",
    ),
    _on_trees(
        "dubins-one-step",
        _DUBINS,
        "P(U ≥ k + 1) ≤ (a/b) P(U ≥ k)",
        lambda process, a, b, k: AtMost(
            _at_least_crosses(process, a, b, k), a / b * _at_least_crosses(process, a, b, k - 1)
        ),
    ),
    _on_trees(
        "ancillary-supermartingale",
        _PROOF,
        "The ancillary process Y is a supermartingale",
        lambda process, a, b, k: _ancillary(process, a, b, k).is_supermartingale(),
    ),
    _on_trees("ancillary-start", _PROOF, "Y_0 = min(1, X_0/a), and E Y_n ≤ E Y_0", _ancillary_starts_highest),
    _on_trees("ancillary-bound", _PROOF, "Y_n ≥ (b/a)^k once v_2k ≤ n, and Y_n ≥ 0", _ancillary_covers_the_event),
    instances(
        "dubins-event",
        _PROOF,
        "v_2k is finite exactly when U ≥ k",
        _same_event,
        lambda: ({"values": values, "k": k} for values in _short_paths() for k in _COUNTS),
    ),
    result("Doob's upcrossing lemma"),
    _on_trees(
        "doob-upcrossing",
        _DOOB,
        "(b - a) E U_N ≤ E max(a - X_N, 0)",
        lambda process, a, b, k: _doob(process, a, b, lambda a, x: max(a - x, Fraction(0))),
    ),
    _on_trees(
        "upcrossings-finite",
        _DOOB,
        "(b - a) E U_N ≤ |a| + E |X_N|, so U is finite a.s. if E |X_n| is bounded",
        lambda process, a, b, k: _doob(process, a, b, lambda a, x: abs(a) + abs(x)),
    ),
    result("Theorem (martingale convergence)"),
    lemma(
        "nonconvergence-union",
        "The martingale convergence theorem",
        "A sequence that ends in a cycle diverges exactly when it crosses some rational interval infinitely often",
        _diverges_by_crossing,
        {"start": _WHOLE, "cycle": _WHOLE},
        examples=30,
    ),
    _on_trees(
        "positive-supermartingale",
        "The martingale convergence theorem, corollary",
        "E |X_n| never rises along a positive supermartingale",
        _means_fall,
    ),
]
