"""Each prover, with the screens that could hide its faults turned off, on goals that are false by construction."""

import pytest

from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import FULL
from proofs_check.provers.polynomial import inequality, setting, signs
from symbolic import domain
from tests.provers.polynomial.false_goals import cyclic_goal, false_goal
from tests.support import rungs_of

RUNGS = rungs_of("polynomial", "competition")
NAMES = sorted({rung.module.rpartition(".")[2] for rung in RUNGS})
GOALS = {"coefficient_signs": 300, "contradiction": 150, "smt": 80, "smt_long": 2, "squares": 15, "products": 15}
FOR_ROOTS = ("squaring", "squaring_long", "holder")


@pytest.fixture(autouse=True)
def no_screens(monkeypatch):
    monkeypatch.setattr(ProverLadder, "plausible", lambda self, facts, target: True)
    monkeypatch.setattr(inequality.Inequality, "fails_on_a_sample", lambda self: False)


def proved_by(name, facts, target, *helpers):
    ladder = ProverLadder(60, {f"polynomial.{name}", "polynomial.coefficient_signs", "structure.logic", *helpers})
    return ladder.climb(ladder.prepare([*facts, *domain.conditions(target)]), target, FULL)


@pytest.mark.parametrize("name", NAMES)
def test_no_false_goal_is_proved(name):
    for seed in range(GOALS.get(name, 30)):
        atoms = "roots" if name in FOR_ROOTS else (None, None, "roots", "all")[seed % 4]
        facts, target, point = false_goal(f"{name} {seed}", atoms)
        assert not proved_by(name, facts, target), (facts, target, point)


@pytest.mark.parametrize("name", ["holder", "homogenise", "tangent_line", "symmetric"])
def test_no_cyclic_sum_is_proved_past_its_extreme(name):
    for seed in range(8):
        facts, target, _ = cyclic_goal(f"{name} {seed}")
        assert not proved_by(name, facts, target, "polynomial.one_variable"), (facts, target)


def test_the_goals_catch_a_prover_that_takes_weak_for_strict(monkeypatch):
    honest = signs.from_coefficients
    monkeypatch.setattr(signs, "from_coefficients", lambda *args: (found := honest(*args)) - signs.ZERO or found)
    # Nothing that the faulty prover finds may stay in the caches.
    monkeypatch.setattr(setting, "_cached_setting", setting.PolynomialFacts)
    monkeypatch.setattr(setting, "_setting", setting._setting.__wrapped__)
    assert sum(bool(proved_by("coefficient_signs", *false_goal(seed)[:2])) for seed in range(40)) >= 5
