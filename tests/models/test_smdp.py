from fractions import Fraction as F
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from numeric.value import bounded, decimal_text
from proofs_check import registry
from proofs_check.inputs.parameters import parse_json, read_parameters
from proofs_check.models.smdp import MODEL
from proofs_check.models.smdp.examples import coin, investment, monopoly
from proofs_check.records.errors import InputError

EXAMPLE = parse_json((Path(__file__).parents[2] / "examples" / "monopoly-smdp.json").read_text(encoding="utf-8"))
ALWAYS_LOW = {"strategy": {"*": {"L": 1}}, "belief": [{"theta_L": "5/7", "theta_H": 0, "weight": 1}]}


def solve(params, digits=30, model=MODEL):
    return model.solve(read_parameters(model.parameters, params), digits)


def test_the_example_file_gives_the_papers_three_equilibria():
    outcome = solve(EXAMPLE)
    values = outcome.values
    assert values["equilibria"] == 3 and values["complete"] == "not shown"
    assert (values["1.sigma(H|0)"], values["1.sigma(H|1)"], values["1.theta_H"]) == (F(11, 21), F(11, 21), F(7, 17))
    assert {values["2.sigma(H|0)"], values["3.sigma(H|0)"]} == {0, 1}
    assert [values[f"{n}.perfect"] for n in (1, 2, 3)] == ["yes", "not shown", "not shown"]
    assert all(pair.agrees and not pair.gap for pair in outcome.comparisons)


@pytest.mark.parametrize("changes", [{"H": "1.4", "delta": 0}, {"H": 2}, {"q0L": "0.37", "q1H": "0.71", "H": "1.5"}])
def test_the_monopoly_as_plain_input_reproduces_the_closed_form(changes):
    given = {"q0L": "0.5", "q0H": "0.2", "q1L": "0.8", "q1H": "0.6", "L": 1, "delta": "0.9", **changes}
    closed, found = solve(given, model=registry.model("monopoly")).values, solve(monopoly(**given)).values
    for theirs, ours in (
        ("sigma_H", "1.sigma(H|0)"),
        ("sigma_H", "1.sigma(H|1)"),
        ("theta_L", "1.theta_L"),
        ("theta_H", "1.theta_H"),
    ):
        assert abs(bounded(found[ours]).value - closed[theirs]) <= bounded(found[ours]).error < F(1, 10**30)


def test_only_right_digits_are_printed():
    params = coin(F(1, 2), []) | {"theta": {"p": [0, 1]}, "model": {"*": {"toss": ["rest", r"\exp(-p)"]}}}
    values = solve(params, 1000).values
    text = decimal_text(values["1.p"], 1000)
    assert 100 <= len(text) < 120 and text.startswith("0.69314718055994530941723212145817656807550013436025525412068")
    assert values["complete"] == "yes"


def test_a_given_profile_is_verified():
    accepted = solve(EXAMPLE | {"verify": ALWAYS_LOW})
    assert accepted.values["equilibrium"] == "yes" and all(pair.agrees for pair in accepted.comparisons)
    refused = solve(EXAMPLE | {"verify": ALWAYS_LOW | {"belief": [{"theta_L": 0, "theta_H": 0, "weight": 1}]}})
    assert (refused.values["equilibrium"], refused.values["belief_residual"]) == ("no", "inf")
    assert [pair.agrees for pair in refused.comparisons] == [True, False, True]


def test_a_prior_adds_the_bayesians_values():
    values = solve(investment(F(4, 5)) | {"prior": [0.5, 0.5]}).values
    assert [values[name].value for name in ("W(start)", "W(start,O)", "ValueExp(start,O)")] == [
        F(2, 3),
        F(1, 5),
        F(-5, 6),
    ]


def test_a_tremble_is_the_least_probability():
    assert solve(monopoly(H="1.4") | {"epsilon": "0.01"}).values["1.sigma(H|0)"] == F(1, 100)


def test_tables_may_be_lists_objects_or_json_text():
    changed = {
        "actions": {"0": ["L", "H"], "*": ["L", "H"]},
        "transitions": '[[[0.5, 0.5], {"1": 0.2, "0": "rest"}], {"L": ["1/5", "2 \\\\cdot 0.4"], "*": [0.4, 0.6]}]',
        "theta": {r"\theta_L": [0, 1], "θ_H": [0, 1]},
    }
    assert (
        solve(EXAMPLE | changed | {"verify": {**ALWAYS_LOW, "belief": [["5/7", 0, 1]]}}).values["equilibrium"] == "yes"
    )


def model(*row):
    return {"model": {"*": {"*": list(row)}}}


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"delta": 1}, "delta < 1"),
        ({"states": ["0", "0"]}, "states: each state needs a name of its own"),
        ({"states": list(range(31))}, "at most 30 states"),
        ({"states": 2}, "states: give a list"),
        ({"actions": [str(n) for n in range(61)]}, "at most 120 pairs"),
        ({"actions": ["L", "M"]}, "transitions: state 0: there is no action 'H'"),
        ({"transitions": {"0": {"*": [1, 0]}}}, "the state 1 has no entry"),
        ({"transitions": {"*": {"*": [0.5, 0.4]}}}, "state 0, action L: the probabilities sum to 1 - 0.1"),
        ({"transitions": {"*": {"*": [1.5, -0.5]}}}, "next state 1: the probability is -0.5"),
        ({"transitions": {"*": {"*": [1]}}}, "needs one for each next state"),
        ({"transitions": {"*": {"*": ["rest", "rest"]}}}, "just one probability"),
        ({"transitions": {"*": {"*": ["rest", "0,5"]}}}, "decimal comma"),
        ({"transitions": {"*": {"*": ["rest", "theta_L"]}}}, "only the formulas under `model`"),
        ({"transitions": {"*": {"*": ["rest", None]}}}, "is not a number"),
        ({"payoffs": {"*": {"*": r"\sqrt{2}"}}}, "not rational"),
        ({"payoffs": {"*": {"*": "1/0"}}}, "undefined"),
        ({"payoffs": {"*": {"*": "9^{9^{9^9}}"}}}, "payoffs: state 0, action L"),
        ({"constants": {"L": "H", "H": 2}}, "constants: L: H uses H"),
        ({"constants": {"L + 1": 1}}, "L + 1"),
        ({"theta": {"theta_L": [1, 0], "theta_H": [0, 1]}}, "lower end must be below"),
        ({"theta": {"theta_L": [0, 0.5, 1], "theta_H": [0, 1]}}, "a finite Θ is a list of points"),
        ({"theta": {"\theta_L": [0, 1]}}, "double each backslash"),
        ({"theta": dict.fromkeys("abcdefg", [0, 1])}, "at most 6 parameters"),
        ({"theta": [{"theta_L": 0, "theta_H": 0}] * 201}, "at most 200 points"),
        ({"theta": [{"theta_L": 0, "theta_H": 0}, {"theta_L": 0}]}, "the parameter theta_H has no entry"),
        ({"theta": None}, "give `theta`"),
        (model("rest", "q"), "q uses q"),
        (model("rest", "theta_L +"), "model: state 0, action L, next state 1: cannot read"),
        (model("rest", "2 theta_L"), r"the probability is -1 at \theta_L = 1"),
        (model("1/2", "theta_L"), "the probabilities sum to"),
        (model("rest", "5 theta_L (1 - theta_L)"), "below 0"),
        (model("rest", "theta_L/theta_L"), "undefined at"),
        (model("rest", r"\max(theta_L, theta_H)"), "list the points of Θ instead"),
        (model("rest", "__import__('os')"), "cannot read"),
        ({"epsilon": 0.5}, "epsilon"),
        ({"prior": [{"theta_L": 2, "theta_H": 0, "weight": 1}]}, "prior: every point must be in Θ"),
        ({"prior": [{"theta_L": 0, "theta_H": 0, "weight": 0.5}]}, "sum to 1"),
        ({"verify": ALWAYS_LOW | {"strategy": {"*": {"L": 0.5}}}}, "must sum to 1 at each state"),
        ({"verify": {"strategy": {"*": {"L": 1}}}}, "the part belief has no entry"),
    ],
)
def test_bad_input_names_its_cause(changes, message):
    with pytest.raises(InputError) as raised:
        solve(EXAMPLE | changes)
    assert message in str(raised.value)


def test_the_figure_draws_a_path_beside_an_equilibrium():
    figure, canvas = MODEL.figures["learning"], Figure()
    figure.draw(canvas, read_parameters(figure.parameters, {"periods": 50}))
    assert [len(axes.lines) for axes in canvas.axes] == [4, 8]
    assert sum(line.get_ydata()[-1] for line in canvas.axes[1].lines[::2]) == pytest.approx(1)
