"""What a result says of the choices behind it."""

import json
from dataclasses import replace

import pytest

import proofs_check as pc
from proofs_check.choices import settling, shared_through, store
from proofs_check.claims_file import read_claims
from proofs_check.claims_file.writer import standalone
from proofs_check.engine.referee import judge
from proofs_check.replay import replay
from tests.support import SECONDS

MONOPOLY = r"assume 0 < c < 1" + "\n" + r"solve q as q^*: q maximises (1 - q - c)\,q subject to 0 \le q \le 1/4"


def judged(text):
    return judge(read_claims(text)[-1], SECONDS)


@pytest.fixture
def nothing_kept(monkeypatch):
    monkeypatch.setattr(store, "_kept", {})


def test_a_refutation_shows_the_better_choice_and_what_it_pays():
    result = judged("assume c = 1/4\nsolve q as q^*: q maximises (1 - q - c) q\nclaim q^* = 1/2")
    assert result.finding.message == "the best choice is q^* = 3/8, which gives 9/64, while 1/2 gives 1/8"


def test_a_choice_under_a_binder_is_not_shown_at_the_witness():
    result = judged(MONOPOLY + "\n" + r"claim \left. q^* \right|_{c = 3/4} = 1/4")
    assert (result.verdict, result.finding.message) == ("refuted", "")


def test_it_says_where_there_is_no_solution_and_where_there_are_several():
    result = judged("solve x as x^*: x maximises a x^2\nclaim x^* = 0")
    assert result.verdict == "conditional"
    assert "several solutions where a = 0, and no solution where a > 0" in result.finding.message


def test_conditional_says_what_is_not_shown():
    result = judged("function f(x)\nassume f'(z) > 0 for all z\nsolve x as x^*: f(x) = a\nclaim f(x^*) = a")
    assert result.finding.conditions == (r"x^* \text{ exists}",)


def test_a_problem_beyond_reach_names_the_step():
    result = judged("solve x as x^*: x maximises \\lfloor x \\rfloor - x^2\nclaim x^* = 0")
    assert result.verdict == "undecided"
    assert result.finding.message == "the line for x^* was not solved: the payoff has jumps from rounding"


@pytest.mark.parametrize(
    "line, planted, says",
    [
        ("q maximises (1 - q - c) q", lambda value: value / 2, "beats the closed form"),
        (r"q maximises q subject to q \le c", lambda value: value + 1, "does not meet"),
        ("q^2 = c", lambda value: pc.derive(r"\sqrt{c}", "c > 0").tree, "another solution"),
    ],
)
def test_a_wrong_closed_form_is_a_mismatch(line, planted, says, monkeypatch, nothing_kept):
    def faulty(node, region, settle=settling.settle):
        settled = settle(node, region)
        return replace(settled, values=tuple(map(planted, settled.values)))

    monkeypatch.setattr(settling, "settle", faulty)
    result = judged(f"assume 0 < c < 1\nsolve q as q^*: {line}\nclaim q^* > -5")
    assert result.verdict == "mismatch"
    assert says in result.finding.message


def test_a_line_is_settled_once_for_all_workers(tmp_path, monkeypatch, nothing_kept):
    with shared_through(str(tmp_path)):
        assert judged(MONOPOLY + "\nclaim q^* > 0").verdict == "proved"
        monkeypatch.setattr(store, "_kept", {})
        monkeypatch.setattr(settling, "settle", lambda *_: pytest.fail("it was settled again"))
        assert judged(MONOPOLY + "\nclaim q^* < 1").verdict == "proved"


def test_a_script_reads_back_as_the_same_lines():
    text = MONOPOLY + "\n" + r"solve x, y as X(c), Y: x, y minimise x^2 + y^2 subject to x + y = c; x > -1"
    claim = read_claims(text + "\n" + r"claim \max_{0 < z < c, w \ge z}(z - w) < X(c) + \arg\min_{z}(z^2) + Y")[-1]
    again = read_claims(standalone(claim))[-1]
    assert (again.statement, again.scope) == (claim.statement, claim.scope)


def test_from_python_to_a_repair_and_a_replay():
    result = pc.prove(
        r"q^* = \frac{1 + c}{2}", ["0 < c < 1", "solve q as q^*: q maximises (1 - q - c) q"], timeout=SECONDS
    )
    assert result.verdict == "refuted"
    assert "1 - c" in result.repairs[0].latex
    assert [one.status for one in replay(json.loads(result.render("json")))] == ["holds"]
