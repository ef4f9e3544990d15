import pytest

from proofs_check.engine.referee import judge
from proofs_check.repair import with_repairs
from proofs_check.repair.unneeded import with_unneeded
from tests.support import SECONDS, claim, verdict

FOOTNOTE_18 = r"""
assume 0 < q_{0H} < q_{0L} < q_{1L} < 1, q_{0H} < q_{1H} < q_{1L}
assume q_{1L}/q_{1H} < q_{0L}/q_{0H}
let D_2 = (1-q_{1H})\frac{q_{0L}}{q_{0H}} + q_{1L}
"""


def repairs(text, kind):
    read = claim(text)
    results = list(with_repairs(read, judge(read, SECONDS), SECONDS, 0))
    return [repair.latex for result in results[-1:] for repair in result.repairs if repair.kind == kind]


@pytest.mark.parametrize(
    ("scope", "slip", "fix"),
    [
        (FOOTNOTE_18, "D_2 < q_{0L}/q_{1H}", r"D_2 < \frac{q_{0L}}{q_{0H}}"),
        ("", "(x - y)^2 = x^2 + 2xy + y^2", "(x - y)^2 = x^2 - 2 x y + y^2"),
        ("", "(x + y)^2 = x^2 + xy + y^2", "(x + y)^2 = x^2 + 2 x y + y^2"),
        ("", "x^2 + y^2 > 2xy", r"x^2 + y^2 \ge 2 x y"),
        ("assume 0 < a < b < 1", "1 - a < 1 - b", "1 - a > 1 - b"),
        ("assume x > 0", r"\frac{d}{dx} \ln(x) = \frac{1}{x^2}", r"\frac{d}{dx}(\ln x) = \frac{1}{x}"),
        ("assume x > 0", "1/x is increasing in x", r"\frac{1}{x} \text{ is decreasing in } x"),
        ("", "-(x - y) = -x - y", "-(x - y) = -x + y"),
        ("assume x, y > 0", r"\ln(x y) = \ln(x) \cdot \ln(y)", r"\ln(x y) = \ln x + \ln y"),
        ("assume x > 0", r"\int_0^x t dt = x^2", r"\int_{0}^{x} t \, dt = \frac{x^2}{2}"),
        ("assume x > 0", r"\frac{d}{dx} x^a = a x^a", r"\frac{d}{dx}(x^a) = a x^{a - 1}"),
        ("", r"\sqrt{2} \approx 1.415", r"\sqrt{2} \approx 1.414"),
    ],
)
def test_the_first_repair_is_what_was_meant_and_reads_back(scope, slip, fix):
    assert repairs(f"{scope}\nclaim {slip}", "edit")[0] == fix
    assert verdict(f"{scope}\nclaim {fix}") == "proved"


@pytest.mark.parametrize(
    "text", [r"claim J \ge 0", "assume a, b > 0\nclaim a < b", "assume r \\ne 0\nclaim -1/r is increasing in r"]
)
def test_nothing_trivial_is_offered(text):
    assert repairs(text, "edit") == []


@pytest.mark.parametrize(
    ("slip", "absurd"), [(r"x^2 \ge x", r"x^1 \ge x"), ("x > 1", "1 + x > 1"), ("0 < 1 + x < 1", "0 < 1 + x > 1")]
)
def test_what_nobody_would_write_is_no_repair(slip, absurd):
    assert absurd not in repairs(f"assume x > 0\nclaim {slip}", "edit")


def test_a_side_that_no_edit_mends_is_worked_out():
    assert repairs("claim (x + 1)^3 - (x - 1)^3 = x", "side") == ["(x + 1)^3 - (x - 1)^3 = 2(1 + 3 x^2)"]


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("assume r > 0, t > 0\nclaim (1+r)^t \\ge 1 + rt", r"t \ge 1"),
        ("assume x > 0\nclaim a x^2 + x > 0", r"a \ge 0"),
        ("assume 0 < g, 0 < r\nclaim \\frac{1+g}{1+r} < 1", "g < r"),
    ],
)
def test_the_missing_assumption(text, missing):
    assert repairs(text, "assumption")[0] == missing


def test_unneeded_assumptions_can_all_go_at_once():
    read = claim("assume 0 < x < 1, y > 0, x > 1/2\nclaim x^2 < x")
    *_, last = with_unneeded(read, judge(read, SECONDS), SECONDS, 0)
    assert last.unneeded == ("y > 0", r"x > \frac{1}{2}")
