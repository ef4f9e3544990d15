"""Problems at which a bound is nearly attained, or which only one hypothesis of a result keeps out."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.berk_nash.families import Points
from numeric.berk_nash.problem import SubjectiveMDP
from proofs_check.models.smdp import subjective_mdp
from proofs_check.models.smdp.examples import investment
from proofs_check.papers.esponda_pouzo._random_problems import Case

_FAIR, _LIKELY, _UNLIKELY = ("1/2", "1/2"), ("1/4", "3/4"), ("3/4", "1/4")
_STAY = ((1, 0), (0, 1))


def among(*makers: Callable[[], Case]) -> Callable[[], list[dict[str, Case]]]:
    return lambda: [{"case": make()} for make in makers]


def _exact(table: Any) -> np.ndarray:
    return np.vectorize(Fraction, otypes=[object])(np.array(table, dtype=object))


def _around(problem: SubjectiveMDP, **pairs: Any) -> Case:
    """Unless given, the first of each thing puts its weight on first members, and the second on last ones."""
    assert isinstance(problem.family, Points)
    units, count = np.eye(len(problem.pairs), dtype=int), len(problem.family.points)
    last = [*(problem.first[1:] - 1), len(problem.pairs) - 1]
    usual = {
        "strategies": (units[problem.first].sum(axis=0).tolist(), units[last].sum(axis=0).tolist()),
        "outcomes": (units[0].tolist(), units[-1].tolist()),
        "beliefs": ([Fraction(1, count)] * count,) * 2,
        "values": ([0] * len(problem.states), [1] * len(problem.states)),
    }
    return Case(problem, **{name: (_exact(one), _exact(other)) for name, (one, other) in (usual | pairs).items()})


def _case(choices: tuple[int, ...], truth: Any, payoffs: Any, kernels: Any, discount: Any = 0, **pairs: Any) -> Case:
    """State s has `choices[s]` actions. Each table has a row for each pair, and a column for each next state."""
    names = tuple((state, "xyz"[action]) for state, count in enumerate(choices) for action in range(count))
    family = Points(("θ",), tuple((Fraction(j),) for j in range(len(kernels))), _exact(kernels))
    states = tuple("abc"[: len(choices)])
    return _around(SubjectiveMDP(states, names, _exact(truth), _exact(payoffs), Fraction(discount), family), **pairs)


def _two_arms(*models: tuple[Any, Any], truth: tuple[Any, Any] = (_FAIR, _FAIR)) -> Case:
    """The state is whether the last pull won."""
    return _case((2, 2), truth * 2, [(0, 1)] * 4, [model * 2 for model in models])


def leak() -> Case:
    """The best state is absorbing, but in the first model it leaks into the worst."""
    return _case((1, 1), _STAY, ((1, -1), (-1, -1)), [(("999/1000", "1/1000"), (0, 1)), _STAY], "9/10")


def steady_pay() -> Case:
    return _case((1, 1), _STAY, ((1, 1), (1, 1)), [_STAY, _STAY], "9/10")


def opposite_models() -> Case:
    """One model is sure of the best payoff, and the other of the worst."""
    beliefs = (("9/10", "1/10"), ("1/10", "9/10"))
    return _case((1, 1), _STAY, ((1, -1), (1, -1)), [((1, 0), (1, 0)), ((0, 1), (0, 1))], beliefs=beliefs)


def one_bad_row() -> Case:
    """No state is ever left. The first model is wrong only at the first, and the second only at the other."""
    return _case((1, 1), _STAY, ((0, 0), (0, 0)), [(_FAIR, (0, 1)), ((1, 0), _FAIR)])


def swapping() -> Case:
    swap = ((0, 1), (1, 0))
    return _case((1, 1), swap, ((0, 0), (0, 0)), [swap, swap])


def unreached_state() -> Case:
    """Every pair leads to the first state, and the models differ only at the second."""
    home = ((1, 0), (1, 0))
    return _case((2, 1), (*home, (1, 0)), [(0, 0)] * 3, [(*home, _LIKELY), (*home, _FAIR)], outcomes=((0, 1, 0),) * 2)


def staying_or_leaving() -> Case:
    """Only the rarer action keeps the first state."""
    moves = ((1, 0), (0, 1), (0, 1))
    return _case((2, 1), moves, [(0, 0)] * 3, [moves, moves], strategies=((0, 1, 1),) * 2)


def irregular() -> Case:
    """The model that fits x favours y, yet rules out that y loses. So there is no equilibrium."""
    return _two_arms((_FAIR, (0, 1)), (_LIKELY, _FAIR))


def each_arm_disappoints() -> Case:
    """The model that fits one arm favours the other, so the belief must mix them."""
    return _two_arms((_FAIR, _LIKELY), (_LIKELY, _FAIR))


def untried_arm() -> Case:
    """The second arm is better, but one model says otherwise and is never tested."""
    return _two_arms((_FAIR, _LIKELY), (_FAIR, _UNLIKELY), truth=(_FAIR, _LIKELY))


def only_a_wrong_model() -> Case:
    return _two_arms((_FAIR, _UNLIKELY), truth=(_FAIR, _LIKELY))


def tied_coins() -> Case:
    return _two_arms((_LIKELY, _LIKELY), (_UNLIKELY, _UNLIKELY))


def heaven_or_hell() -> Case:
    """The first action pays 1 more now. The models disagree on which leads to the best state and which the worst."""
    ends = ((0, 1, 0), (0, 0, 1))
    payoffs = [[flow] * 3 for flow in (1, 0, 100, -100)]
    return _case((2, 1, 1), ends * 2, payoffs, [ends * 2, ends[::-1] + ends])


def negative_experimentation() -> Case:
    """Section 5's example, in which the state matters."""
    return _around(subjective_mdp(**investment(Fraction(4, 5))))
