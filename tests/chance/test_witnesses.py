"""A witness for an open joint law meets every declaration, replays, and comes with the missing line."""

from dataclasses import replace
from fractions import Fraction

import pytest

import proofs_check
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.scalars import ball
from proofs_check.claims_file import standalone
from proofs_check.replay import replay
from proofs_check.witness.joint_laws import JOINT_LAW, with_joint_laws
from symbolic import tree as t
from symbolic.expand import expand, expand_expression
from symbolic.expand.outcomes import FINITE_MOMENTS
from symbolic.laws.independence import Independences
from symbolic.scope import Independence
from tests.support import claim, result

NORMALS = "random X, Y \\sim N(0, 1)\n"
SIGNALS = "random W \\sim Bernoulli(1/2)\nrandom X, Y \\sim Bernoulli(1/4 + W/2)\n"


def checked(text, tmp_path):
    (path := tmp_path / "model.claims").write_text(text, encoding="utf-8")
    return proofs_check.check(path, jobs=1, timeout=60).data()


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (NORMALS + "claim Var(X + Y) = 2", "independent X, Y"),
        (SIGNALS + "claim Cov(X, Y) = 1/16", "independent X, Y given W"),
        ("random X, Y\nclaim E[X | Y] = E[X]", "independent X, Y"),
    ],
)
def test_the_missing_line_is_offered_and_the_witness_replays(text, line, tmp_path):
    report = checked(text, tmp_path)
    (entry,) = report["claims"]
    assert entry["missing_assumptions"][0] == line
    assert [each.status for each in replay(report)] == ["holds"]
    entry["witness"][JOINT_LAW] = r"\text{independent}"
    assert [each.status for each in replay(report)] == ["fails"]


def test_a_witness_of_finitely_many_outcomes_does_not_replay_under_a_law(tmp_path):
    report = checked(NORMALS + "claim E[X^2 Y^2] = 1", tmp_path)
    report["claims"][0]["witness"] = {"X": "(1, -1)", "Y": "(2, 0)", r"\Pr": "(1/2, 1/2)"}
    assert [each.status for each in replay(report)] == ["fails"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("N(1, 4)", "N(0, 9)"),
        ("U[1, 3]", "U[0, 1]"),
        ("Bernoulli(1/3)", "Bernoulli(3/4)"),
        ("U[0, 2]", "Bernoulli(1/3)"),
    ]
    + [("Binomial(3, 1/4)", "Poisson(2)")],
)
def test_each_joint_law_keeps_the_marginals(first, second):
    lines = f"random X \\sim {first}\nrandom Y \\sim {second}\n"
    # The product is there so that both variables are drawn together.
    read = claim(lines + "claim E[X^2 + Y^3 + 0 \\cdot X Y] = E[X Y]")
    found, products = set(), set()
    for scope in [read.scope, *with_joint_laws(expand(read.statement, read.scope), read.scope)]:
        sides = [expand_expression(side, scope) for side in read.statement.children]
        at = Evaluator(dict.fromkeys((v for v in t.variables_of(*sides) if v.kind == "real"), Fraction(1, 3)))
        found.add(round(float(ball(at.value(sides[0]))), 9))
        products |= {round(float(ball(at.value(sides[1]))), 9)} if scope.joint_law else set()
    assert len(found) == 1
    assert len(products) >= 3


def test_a_script_carries_the_lines():
    text = "let G(x) = x^2\nrandom W \\sim G on [0, 1]\nrandom V \\sim F on [a, \\infty)\nrandom X, Y \\sim U[0, W]\n"
    read = claim(text + "independent X, Y given W\nclaim \\Pr(X > Y \\mid W, V > 1) = E[\\mathbf{1}\\{X < V\\}]")
    assert replace(claim(standalone(read)), source=read.source) == read


@pytest.mark.parametrize(
    ("text", "is_needed"),
    [
        ("random X, Y\nclaim E[E[X | Y]] = E[X]", True),
        ("random X\nclaim Var(X) \\ge 0", True),
        ("random X, Y\nassume 0 \\le X \\le 1\nclaim E[E[X | Y]] = E[X]", False),
        ("random X\nclaim \\Pr(X > 0) \\le 1", False),
        (NORMALS + "claim Var(X + Y) \\le 4", False),
    ],
)
def test_the_convention_of_finite_moments_is_shown_where_it_is_needed(text, is_needed):
    found = result(text)
    assert (found.verdict, FINITE_MOMENTS in found.finding.trusts) == ("proved", is_needed)


def test_what_follows_from_independence():
    x, y, z = (t.Var(name, "random") for name in "XYZ")
    chained = Independences([Independence((x, y)), Independence((x, z), (y,))], {})
    assert chained.hold([x], [y, z]) and chained.hold([x], [y], [z]) and not chained.hold([y], [z])
    pairwise = Independences([Independence(pair) for pair in ((x, y), (x, z), (y, z))], {})
    assert not pairwise.hold([x], [y, z]) and not pairwise.hold([x], [y], [z])


KYLE = r"""
assume s > 0, u > 0
random v \sim N(0, s^2)
random z \sim N(0, u^2)
independent v, z
solve b, k as b^*, k^*: b maximises E[(v - k \cdot (b v + z)) b v]; k \cdot (b v + z) = E[v \mid b v + z]
derive depth: k^*
derive residual: Var(v \mid b^* v + z)
evaluate profit: E[(v - k^* \cdot (b^* v + z)) b^* v] at s = 3, u = 1/2
evaluate tail: \Pr(v + z > 1) at s = 3/5, u = 4/5
"""


def test_derive_and_evaluate(tmp_path):
    derived = {entry["id"]: entry["derived"].split("=")[-1] for entry in checked(KYLE, tmp_path)["claims"]}
    assert derived["depth"].replace(" ", "") == r"\frac{s}{2u}"
    assert derived["residual"].replace(" ", "") == r"\frac{s^2}{2}"
    assert "0.75" in derived["profit"] or "3" in derived["profit"] and "4" in derived["profit"]
    assert "0.158655" in derived["tail"]
