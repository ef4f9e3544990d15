"""The direct route for quadratic payoffs: what it must leave alone, and that it agrees with the general one."""

from fractions import Fraction
from random import Random

import pytest

from proofs_check.choices import settling, store
from proofs_check.claims_file import read_claims
from proofs_check.engine.referee import judge
from symbolic import tree as t
from tests.choices import problems
from tests.support import SECONDS


@pytest.fixture
def answers(monkeypatch):
    """What the direct route gives for each line."""
    found = []

    def recorded(*args, direct=settling.linear_solution):
        found.append(direct(*args))
        return found[-1]

    monkeypatch.setattr(store, "_kept", {})
    monkeypatch.setattr(settling, "linear_solution", recorded)
    return found


def verdict(assume, line, claim):
    return judge(read_claims(f"{assume}\nsolve {line}\nclaim {claim}")[-1], SECONDS).verdict


ONE, TWO = "x as x^*: x maximises ", "x, y as x^*, y^*: "


@pytest.mark.parametrize(
    ("assume", "line", "value"),
    [
        ("assume b > 0", ONE + "a x - b x^2", "a/(2b)"),
        ("assume b < 0", ONE + "x + x^2/b", "-b/2"),
        ("assume b > 0", "x as x^*: x minimises b x^2 - a x", "a/(2b)"),
        ("assume 0 < a < 1", ONE + r"a x - x^2 subject to 0 \le x \le 1", "a/2"),
        ("assume -2 < a < 2", TWO + "x, y maximise x - x^2 - y^2 + a x y", "2/(4 - a^2)"),
        ("assume a > 2", TWO + "x maximises x - x^2 + a x y; y maximises a x y - y^2", "2/(4 - a^2)"),
        ("real a", TWO + "x maximises y x - x^2; y = a - x", "a/3"),
    ],
)
def test_it_settles(assume, line, value, answers):
    assert verdict(assume, line, f"x^* = {value}") == "proved"
    assert answers and all(answers)
    assert verdict(assume, line, f"x^* = {value} + 1/1000") == "refuted"


@pytest.mark.parametrize(
    ("assume", "line", "stationary"),
    [
        ("real b", ONE + "-b x^2", "0"),
        (r"assume b \ge 0", ONE + "-b x^2", "0"),
        ("assume b > 0", ONE + "x + x^2/b", "-b/2"),
        ("assume b > 0", "x as x^*: x minimises a x - b x^2", "a/(2b)"),
        ("real b", ONE + "x/b - x^2/b^2", "b/2"),
        ("real a", ONE + "x - x^2 + a/a", "1/2"),
        ("real a", ONE + "x - x^2 + (2x - 1)/(2x - 1)", "1/2"),
        ("real a", ONE + "x^3 - x^2", "0"),
        ("assume 0 < a < 3", ONE + r"a x - x^2 subject to 0 \le x \le 1", "a/2"),
        (r"assume a \ge 0", ONE + "a x - x^2 subject to x > 0", "a/2"),
        ("integer x", ONE + "x - 3 x^2", "1/6"),
        ("assume a > 2", TWO + "x, y maximise x - x^2 - y^2 + a x y", "2/(4 - a^2)"),
        (r"assume 0 \le a \le 2", TWO + "x, y maximise a x y - x^2 - y^2", "0"),
        ("real a", TWO + "x, y maximise x y", "0"),
        ("real a", TWO + "x maximises a x y - x^2; y maximises a x y - y^2", "0"),
        ("real a", TWO + "x maximises x y^2 - x^2; y maximises x y - y^2", "0"),
        ("real a", TWO + "x maximises x y; y maximises x y - y^2", "1"),
        (
            "real a",
            TWO + r"x maximises 4 x y - x^2 subject to x \le 1; y maximises 4 x y - y^2 subject to y \le 1",
            "0",
        ),
        ("real a", TWO + "x maximises y x - x^2; y = 1 - x; y > 1", "1/3"),
    ],
)
def test_a_stationary_point_that_is_not_the_one_solution_is_not_proved(assume, line, stationary, answers):
    assert verdict(assume, line, f"x^* = {stationary}") != "proved"
    assert not any(answers)


def generated(seed):
    """A choice of several variables, or a game, that is concave for some seeds and for some values of a."""
    rng = Random(seed)
    names = "xyz"[: rng.choice([1, 2, 2, 3])]

    def payoff(own):
        bent = (rf"- {rng.choice(['3', '4', '(a^2 + 2)', '(a + 4)', '6/(a + 5)', 'a'])} \cdot {u}^2" for u in own)
        terms = [*names, *(f"{u} {v}" for u in names for v in names if u < v)]
        return " + ".join(rf"{rng.choice(['1', '(-1)', '2', 'a', '(1/2)'])} \cdot {u}" for u in terms) + " ".join(bent)

    if rng.random() < 0.5:
        conditions = "; ".join(f"{u} maximises {payoff(u)}" for u in names)
    else:
        conditions = f"{', '.join(names)} maximise {payoff(names)}" + rng.choice(["", "", " subject to x < 3"])
    solved = [f"{u}^*" for u in names]
    assumed = rng.choice(["-3 < a < 3", "0 < a < 2", r"0 \le a \le 1"])
    line = f"solve {', '.join(names)} as {', '.join(solved)}: {conditions}"
    return f"assume {assumed}\n{line}\nclaim {' = '.join(solved)} = 0"


def values(text, monkeypatch):
    monkeypatch.setattr(store, "_kept", {})
    return [problems.value_at(form, Fraction(n, 7)) for form in problems.solved(text)[1] for n in (1, 3, 6)]


def test_it_agrees_with_the_general_route(answers, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(settling, "solutions", lambda *_: ([], t.TRUE))
        direct = {text: values(text, patch) for text in map(generated, range(20))}
    settled = [text for text, answer in zip(direct, answers, strict=True) if answer]
    monkeypatch.setattr(settling, "linear_solution", lambda *_: None)
    assert 8 <= len(settled) < len(direct)
    for text in settled:
        assert values(text, monkeypatch) == direct[text], text
