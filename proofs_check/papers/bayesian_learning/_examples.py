"""Random laws, learners and processes. Small whole weights make exact ties common."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from numeric.models.bayes.divergence import Law
from numeric.models.bayes.learner import Learner
from numeric.models.bayes.martingales import Path, Process

OUTCOMES = 3
_DEPTH = 5


def laws(size: int = OUTCOMES, least: int = 1) -> st.SearchStrategy[Law]:
    weights = st.lists(st.integers(least, 6), min_size=size, max_size=size).filter(any)
    return weights.map(lambda drawn: tuple(Fraction(weight, sum(drawn)) for weight in drawn))


def law(*probabilities: Any) -> Law:
    return tuple(map(Fraction, probabilities))


@st.composite
def learners(draw: st.DrawFn, correct: bool = False) -> Learner:
    """Three different models. The truth is the first of them if the learner is `correct`."""
    models = draw(st.lists(laws(), min_size=3, max_size=3, unique=True))
    return Learner(models[0] if correct else draw(laws()), models, draw(laws()))


def _supermartingale(shape: bytes, sizes: bytes) -> Process:
    """A binary tree with two roots. Nodes are numbered as in a heap, and each reads its own bytes."""
    nodes = {2 + side: Path(Fraction(1, 2), (side,), (Fraction(1 + sizes[side] % 6, 2),)) for side in (0, 1)}
    for _ in range(_DEPTH):
        parents, nodes = nodes, {}
        for node, (chance, branches, values) in parents.items():
            up = Fraction(1 + shape[node] % 3, 4)
            spread, kept = (Fraction(1, 2), 3, 8, 1)[sizes[node] % 4], Fraction(3, 4) if sizes[node] > 200 else 1
            low = values[-1] * kept / (up * spread + 1 - up)
            nodes[2 * node] = Path(chance * (1 - up), (*branches, 0), (*values, low))
            nodes[2 * node + 1] = Path(chance * up, (*branches, 1), (*values, low * spread))
    return Process(list(nodes.values()))


def bold_play(start: Fraction, a: Fraction, b: Fraction, rounds: int) -> Process:
    """Jumps to b or to 0 with no drift, drops to a, and jumps again. It attains the bounds of Dubins and of Doob."""
    first = [start, min(start, a)]
    chances = [Fraction(1), *(first[1] / b * (a / b) ** won for won in range(rounds)), Fraction(0)]
    return Process(
        [
            Path(
                chances[won] - chances[won + 1],
                (0, 0, *[1] * 2 * won, *[0] * 2 * (rounds - won)),
                (*first, *(b, a) * won, *[Fraction(0)] * 2 * (rounds - won)),
            )
            for won in range(rounds + 1)
        ]
    )


_BYTES = st.binary(min_size=2 ** (_DEPTH + 1), max_size=2 ** (_DEPTH + 1))
POSITIVE_SUPERMARTINGALES = st.builds(_supermartingale, _BYTES, _BYTES)
PAIRS_ON_ONE_TREE = st.builds(
    lambda shape, *both: [_supermartingale(shape, one) for one in both], _BYTES, _BYTES, _BYTES
)
