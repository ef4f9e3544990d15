"""Case-based reasoners who play a finite game again and again: the N-CBR model."""

from dataclasses import replace
from functools import partial

from proofs_check.inputs.parameters import Parameter
from proofs_check.models.assumptions import checker
from proofs_check.models.case_based.reading import read_actions, read_payoffs, read_perceptions
from proofs_check.models.deferred import deferred
from proofs_check.models.model import Formula, Model

EPSILON = Parameter("epsilon", "the probability that a player trembles")
# Both players' payoffs at CC, CD, DC and DD.
DILEMMA = ((3, 3), (1, 4), (4, 1), (2, 2))
STAG_HUNT = ((4, 4), (1, 3), (3, 1), (2, 2))
CHICKEN = ((3, 3), (2, 4), (4, 2), (1, 1))

check_assumptions = checker({"0 < epsilon <= 1": lambda epsilon: 0 < epsilon <= 1})


def _cooperation(game: str, payoffs: tuple[tuple[int, int], ...]) -> Formula:
    derive = partial(deferred("symbolic.models.case_based", "outcome"), payoffs, (0, 0))
    summary = f"The long-run probability that both cooperate in {game}"
    return Formula(summary, (EPSILON,), derive, partial(deferred(f"{__name__}.solving", "formula"), derive))


MODEL = Model(
    "Players who repeat what paid best when last tried, and sometimes tremble (N-CBR)",
    (
        Parameter("actions", 'the names of each player\'s actions, as [["C", "D"], ["C", "D"]]', read_actions),
        Parameter("payoffs", 'the players\' payoffs at each profile, as {"C,D": [1, 4], …}', read_payoffs),
        replace(EPSILON, default=None),
        Parameter(
            "perceptions", "what the players perceive: none, own, others, profile or a table", read_perceptions, "none"
        ),
    ),
    deferred(f"{__name__}.solving", "solve"),
    {
        "dilemma_cooperation": _cooperation("the prisoner's dilemma", DILEMMA),
        "stag_hunt_cooperation": _cooperation("the stag hunt", STAG_HUNT),
        "chicken_cooperation": _cooperation("chicken", CHICKEN),
    },
    read=deferred(f"{__name__}.readings", "read"),
)
