"""Appendices A and D: what beliefs do, and what a rival's status tells, on exact finite trees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from hypothesis import strategies as st

from proofs_check.catalogue import (
    AtMost,
    Entry,
    lemma,
    result,
)
from proofs_check.papers.one_arm_bandit._tree import ACTIVE, STAGES, STATES, History, Path, Tree, chances, trees
from proofs_check.papers.strategies import MIDDLING

_ATOMS = 4


def _chances_of(tree: Tree, event: Callable[[Path], bool], length: int = STAGES) -> list[Fraction]:
    return [tree.probability(length, good, event) for good in STATES]


def _orthants(tree: Tree, corner: list[int]) -> bool:
    """The corner is the beliefs along one path, so that each orthant cuts through the tree."""
    levels = [tree.beliefs[tuple(signal % len(tree.high) for signal in corner[:n])] for n in range(1, STAGES + 1)]

    def below(path: Path) -> list[bool]:
        return [tree.beliefs[path[:n]] <= level for n, level in enumerate(levels, 1)]

    lower_high, lower_low = _chances_of(tree, lambda path: all(below(path)))
    upper_high, upper_low = _chances_of(tree, lambda path: not any(below(path)))
    return lower_high <= lower_low and upper_low <= upper_high


def _markov(tree: Tree) -> bool:
    laws: dict[tuple[int, Fraction, int], dict[tuple[Fraction, int], Fraction]] = {}
    for history in (history for stage in range(STAGES) for history in tree.histories(stage)):
        law: dict[tuple[Fraction, int], Fraction] = defaultdict(Fraction)
        for after, chance in tree.successors(history).items():
            law[tree.beliefs[after.path], after.status] += chance
        if laws.setdefault((len(history.path), tree.beliefs[history.path], history.status), law) != law:
            return False
    return True


def joint_law(first: tuple[Fraction, ...], second: tuple[Fraction, ...]) -> dict[tuple[int, int], Fraction]:
    return {(i, j): first[i] * second[j] for i, j in product(range(_ATOMS), repeat=2)}


def _factors(laws: list[tuple[Fraction, ...]], cells: list[list[int]], events: list[set[int]]) -> bool:
    """Each field is a partition of one coordinate, given by the cell of each atom."""
    joint = joint_law(*laws)

    def given(sides: tuple[int, ...], at: tuple[int, int]) -> Fraction:
        cell = [point for point in joint if all(cells[k][point[k]] == cells[k][at[k]] for k in sides)]
        inside = (point for point in cell if all(point[k] in events[k] for k in sides))
        return sum((joint[point] for point in inside), Fraction(0)) / sum(joint[point] for point in cell)

    return all(given((0, 1), at) == given((0,), at) * given((1,), at) for at in joint)


def _news(tree: Tree, stage: int, status: int) -> Fraction | None:
    """The likelihood ratio of a status, with which the posterior rises; None if it cannot occur."""
    found = tree.status_chances[stage].get(status)
    return found[True] / found[False] if found else None


def _survives_more_if_high(tree: Tree) -> bool:
    return all((_news(tree, stage, ACTIVE) or 1) >= 1 for stage in range(STAGES + 1))


def _active_is_best_news(tree: Tree) -> bool:
    return all(
        tree.posterior(History(path, ACTIVE)) >= tree.posterior(History(path, status))
        for stage in range(STAGES + 1)
        if ACTIVE in tree.status_chances[stage]
        for path, status in tree.histories(stage)
    )


def _equation_8(tree: Tree) -> bool:
    """Each inequality, wherever the rival may both leave and stay at the stage that it turns on."""
    for m in range(1, STAGES + 1):
        left, before, active = _news(tree, m, m - 1), _news(tree, m - 1, ACTIVE), _news(tree, m, ACTIVE)
        if left and before and active and not (left < active and before < active):
            return False
    return True


def _status_looks_one_stage_back(tree: Tree) -> bool:
    for path in (path for stage in range(1, STAGES + 1) for path in tree.paths(stage)):
        last, status = len(path) - 1, tree.status(path)
        if status in (ACTIVE, last) and (tree.beliefs[path[:last]] > tree.cutoffs[last]) != (status == ACTIVE):
            return False
    return all(a == b for m in range(STAGES) for a, b in pairwise(_news(tree, n, m) for n in range(m + 1, STAGES + 1)))


def _rarely_falls(tree: Tree, share: Fraction) -> tuple[AtMost, AtMost]:
    level = tree.prior * (1 + share) / 2
    falls = tree.probability(
        STAGES, True, lambda path: any(tree.beliefs[path[: n + 1]] <= level for n in range(STAGES))
    )
    sharp = level * (1 - tree.prior) / ((1 - level) * tree.prior)
    return AtMost(falls, sharp), AtMost(sharp, (1 - tree.prior) / (1 - level))


def _single_falls() -> Iterator[dict[str, Any]]:
    """One signal takes an even prior just to the level, and the other all but reveals a high arm."""
    half, usual = Fraction(1, 2), Fraction(999, 1000)
    for share in (half, Fraction(99, 100)):
        fall = usual * (1 + share) / (3 - share)
        yield {"tree": Tree((fall, 1 - fall), (usual, 1 - usual), half, (half,) * STAGES, half, half), "share": share}


def _two(strategy: st.SearchStrategy[object]) -> st.SearchStrategy[list[object]]:
    return st.lists(strategy, min_size=2, max_size=2)


def _on_trees(
    id: str, place: str, statement: str, holds: Callable[..., bool], note: str = "", **more: st.SearchStrategy[object]
) -> Entry:
    return lemma(id, place, statement, holds, {"tree": trees(), **more}, examples=30, method="exact trees", note=note)


_LEMMA_17 = "Proof of Lemma 17"

ENTRIES = [
    result("Lemma 7 (dominance of paths)"),
    _on_trees(
        "rsv-lemma7",
        "Lemma 7",
        "The vector of beliefs is less likely to be below a corner, and more likely to be above it, if the arm is high",
        _orthants,
        corner=st.lists(st.integers(0, 2), min_size=STAGES, max_size=STAGES),
    ),
    result("Proposition 9 (a Markov chain)"),
    _on_trees(
        "rsv-prop9",
        "Proposition 9",
        "The private belief and the rival's status together are a Markov chain",
        _markov,
        "Its transitions depend on the stage.",
    ),
    result("Lemma 10 (independent fields)"),
    lemma(
        "rsv-lemma10",
        "Lemma 10",
        "Conditional probabilities factor over independent fields",
        _factors,
        {
            "laws": _two(chances(_ATOMS)),
            "cells": _two(st.lists(st.integers(0, 1), min_size=_ATOMS, max_size=_ATOMS)),
            "events": _two(st.sets(st.integers(0, _ATOMS - 1), min_size=1)),
        },
        examples=30,
    ),
    result("Theorem 5, P3 (their order), if p0 > π*"),
    _on_trees(
        "rsv-d1-survival",
        "Appendix D.1",
        "A rival is more likely to be active if the arm is high",
        _survives_more_if_high,
    ),
    result("Lemma 17 (an active rival is the best news)"),
    _on_trees(
        "rsv-lemma17",
        "Lemma 17",
        "An active rival is better news than any exit",
        _active_is_best_news,
        "The exit must have a positive chance.",
    ),
    _on_trees(
        "rsv-eq8",
        "Equation (8)",
        "Staying at a stage is strictly better news than leaving then, and than not having decided yet",
        _equation_8,
        "Both need the rival's exit at that stage to be neither impossible nor sure, which fails at stage 0.",
    ),
    _on_trees(
        "rsv-eq8-proof",
        _LEMMA_17,
        "The status at m turns on the belief and cutoff at m - 1, and an exit at m tells the same from m + 1 on",
        _status_looks_one_stage_back,
    ),
    result("Lemma 18 (with a high arm she may stay for ever), stated for any prior"),
    lemma(
        "rsv-lemma18-bound",
        "Proof of Lemma 18",
        "If the arm is high, the belief ever falls to a level π with a chance of at most (1 - p0)/(1 - π)",
        _rarely_falls,
        {"tree": trees(), "share": MIDDLING},
        hard=_single_falls,
        examples=30,
        method="exact trees",
        note="The ratio of the odds of π and p0 is a sharper bound. Neither says anything unless p0 > π.",
    ),
]
