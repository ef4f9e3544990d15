"""Each prover, with the screens that could hide its faults turned off, on goals that are false by construction."""

import sys
from importlib import import_module

import pytest

from proofs_check.ladder import Climber
from proofs_check.provers.base import FULL
from proofs_check.provers.polynomial import RUNGS
from proofs_check.provers.polynomial.inequality import Inequality
from symbolic import domain
from tests.provers.polynomial.false_goals import false_goal

NAMES = sorted({rung.module.rpartition(".")[2] for rung in RUNGS})
GOALS = {"coefficient_signs": 500, "contradiction": 400, "smt": 150, "smt_long": 10, "squares": 30, "products": 30}
FOR_ROOTS = ("squaring", "squaring_long", "holder")


@pytest.fixture(autouse=True)
def no_screens(monkeypatch):
    for rung in RUNGS:
        import_module(rung.module)
    for name, module in list(sys.modules.items()):
        if name.startswith(("proofs_check.provers.polynomial", "proofs_check.search")) and hasattr(module, "plausible"):
            monkeypatch.setattr(module, "plausible", lambda facts, target: True)
    monkeypatch.setattr(Inequality, "fails_on_a_sample", lambda self: False)


def proved_by(name, facts, target):
    ladder = Climber(60, {f"polynomial.{name}", "polynomial.coefficient_signs"})
    return ladder.climb(ladder.prepare([*facts, *domain.conditions(target)]), target, FULL)


@pytest.mark.parametrize("name", NAMES)
def test_no_false_goal_is_proved(name):
    for seed in range(GOALS.get(name, 60)):
        atoms = "roots" if name in FOR_ROOTS else (None, None, "roots", "all")[seed % 4]
        facts, target, point = false_goal(f"{name} {seed}", atoms)
        assert not proved_by(name, facts, target), (facts, target, point)
