"""Appendix B: the best reply as a problem of optimal stopping, on exact finite trees."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, pairwise, product

from hypothesis import strategies as st

from proofs_check.catalogue import AtMost, Entry, lemma, result
from proofs_check.papers.one_arm_bandit._tree import ACTIVE, STAGES, History, Path, Tree, chances, trees

_DEPTH = 3
_NODES = [node for depth in range(_DEPTH + 1) for node in product((0, 1), repeat=depth)]
_CELLS = 5


def _stopping_times(node: Path = ()) -> Iterator[list[Path]]:
    """Every stopping time on the binary tree, as the nodes at which it stops."""
    yield [node]
    if len(node) < _DEPTH:
        yield from (left + right for left, right in product(_stopping_times((*node, 0)), _stopping_times((*node, 1))))


def snell_envelope(reward: dict[Path, int]) -> dict[Path, Fraction]:
    envelope: dict[Path, Fraction] = {}
    for node in reversed(_NODES):
        onward = (envelope[(*node, 0)] + envelope[(*node, 1)]) / 2 if len(node) < _DEPTH else reward[node]
        envelope[node] = Fraction(max(reward[node], onward))
    return envelope


def _first_contact_is_earliest_optimum(rewards: list[int]) -> bool:
    reward = dict(zip(_NODES, rewards, strict=True))
    envelope = snell_envelope(reward)
    contacts = {node for node in _NODES if envelope[node] == reward[node]}
    first = [node for node in contacts if not any(node[:n] in contacts for n in range(len(node)))]

    def value(stops: list[Path]) -> Fraction:
        return sum((Fraction(reward[node], 2 ** len(node)) for node in stops), Fraction(0))

    best = max(map(value, _stopping_times()))
    optimal = (node for stops in _stopping_times() if value(stops) == best for node in stops)
    return value(first) == best and all(any(node[: len(stop)] == stop for stop in first) for node in optimal)


def _plans(tree: Tree, history: History, horizon: int) -> set[Fraction]:
    """The payoff of every stopping rule from this history on."""
    if len(history.path) == horizon:
        return {Fraction(0)}
    totals = {tree.flow(history)}
    for after, chance in tree.successors(history).items():
        totals = {total + chance * plan for plan in _plans(tree, after, horizon) for total in totals}
    return totals | {Fraction(0)}


def _recursion_is_optimal(tree: Tree) -> bool:
    start, horizons = History((), ACTIVE), range(1, STAGES + 1)
    values = [max(0, tree.staying(horizon)[start]) for horizon in horizons]
    return values == sorted(values) and values == [max(_plans(tree, start, horizon)) for horizon in horizons]


def _comparable(tree: Tree) -> Iterator[tuple[Fraction, Fraction, Fraction]]:
    """For two histories of one stage and status: the rise in the private belief, and W at the lower and the higher."""
    worth = tree.staying()
    for first, second in combinations(sorted(worth, key=lambda history: tree.beliefs[history.path]), 2):
        if (len(first.path), first.status) == (len(second.path), second.status):
            yield tree.beliefs[second.path] - tree.beliefs[first.path], worth[first], worth[second]


def _depends_on_state_only(tree: Tree) -> bool:
    return all(lower == higher for rise, lower, higher in _comparable(tree) if not rise)


def _increases(tree: Tree) -> bool:
    return all(lower < higher for rise, lower, higher in _comparable(tree) if rise)


def _is_cutoff_rule(tree: Tree) -> bool:
    return all(higher > 0 for rise, lower, higher in _comparable(tree) if rise and lower >= 0)


def measure(density: tuple[Fraction, ...], lower: Fraction, upper: Fraction) -> Fraction:
    """Of an interval, under a density that is constant between whole numbers."""
    cells = map(Fraction, range(len(density)))
    overlaps = (max(Fraction(0), min(upper, cell + 1) - max(lower, cell)) for cell in cells)
    return sum((height * overlap for height, overlap in zip(density, overlaps, strict=True)), Fraction(0))


def _translates_continuously(density: tuple[Fraction, ...], ends: list[int], nudge: Fraction) -> AtMost:
    intervals = list(pairwise(Fraction(end, 2) for end in sorted(ends)))[::2]
    changes = (measure(density, a + nudge, b + nudge) - measure(density, a - nudge, b - nudge) for a, b in intervals)
    return AtMost(abs(sum(changes, Fraction(0))), 2 * nudge * len(intervals) * max(density))


def _on_trees(id: str, place: str, statement: str, holds: Callable[..., bool], note: str = "") -> Entry:
    return lemma(id, place, statement, holds, {"tree": trees()}, examples=25, method="exact trees", note=note)


ENTRIES = [
    result("Lemma 11 (optimal stopping)"),
    lemma(
        "rsv-lemma11",
        "Lemma 11",
        "Stopping at the first contact with the Snell envelope is optimal, and no optimal rule stops sooner",
        _first_contact_is_earliest_optimum,
        {"rewards": st.lists(st.integers(-2, 2), min_size=len(_NODES), max_size=len(_NODES))},
        method="every stopping time on a tree",
    ),
    lemma(
        "rsv-recursion",
        "Equation (3)",
        "The recursion gives the best payoff within each horizon, and that payoff rises with the horizon",
        _recursion_is_optimal,
        {"tree": trees(most_signals=2)},
        examples=20,
        method="every stopping time on a tree",
        note="As transcribed the recursion starts at k = 1, which leaves that case undefined. It must start at k = 0.",
    ),
    result("Lemma 12 (the state suffices)"),
    _on_trees(
        "rsv-lemma12",
        "Lemma 12",
        "The continuation payoff depends only on the private belief and the rival's status",
        _depends_on_state_only,
    ),
    result("Lemmas 13 and 14 (the continuation payoff)"),
    _on_trees("rsv-lemma14", "Lemma 14", "The continuation payoff increases with the private belief", _increases),
    result("Lemma 15 (translates)"),
    lemma(
        "rsv-lemma15",
        "Lemma 15",
        "Under a density, the measure of a translated set moves continuously",
        _translates_continuously,
        {
            "density": chances(_CELLS),
            "ends": st.lists(st.integers(-1, 2 * _CELLS + 1), min_size=2, max_size=6, unique=True),
            "nudge": st.integers(1, 6).map(lambda zeros: Fraction(1, 10**zeros)),
        },
        method="unions of intervals, exactly",
        hard=lambda: [{"density": (Fraction(1),), "ends": [1, 3], "nudge": Fraction(1, 10)}],
    ),
    result("Theorem 4 and Lemma 16 (cutoff strategies), if p0 > π*"),
    _on_trees(
        "rsv-lemma16",
        "Lemma 16",
        "At each stage and status, a player is indifferent at one belief at most, stays above it and leaves below it",
        _is_cutoff_rule,
        "From stage 1 on that belief has probability 0, by Assumption A, and so the optimal rule is unique.",
    ),
]
