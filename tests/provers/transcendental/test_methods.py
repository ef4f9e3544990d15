"""Each method settles a claim that its helpers cannot, and none of the false claims next to it."""

import pytest

from tests.support import proves, rungs_of

ALGEBRA = {"logic", "polynomial.identity", "coefficient_signs", "polynomial.contradiction"}
LAWS = {"power_laws"}
ORDER = {"power_laws", "monotone", "closed"}
COINS = r"0 < p < 1, 0 < q < 1"

# The method, its helpers, the assumptions, a true claim, and false ones with their own assumptions if those differ.
CASES = [
    ("closed", set(), "x = x", r"2^{1/3} + \ln 2 < 1.9531", [r"2^{1/3} + \ln 2 < 1.953", r"\ln(2) \ne \ln(4)/2"]),
    ("rounding", set(), "0.51 < x < 0.52", r"x \approx 0.5", [r"x \approx 0.51", r"x \approx 0.52"]),
    (
        "power_laws",
        set(),
        "x > 0, y > 0",
        r"(x^2 y)^a = x^{2a} y^a",
        [("y > 0", r"(x^2 y)^{1/2} = x y^{1/2}"), "(x+y)^a = x^a + y^a", (r"x \ne 0", r"\ln(x^2) = 2\ln(|x| + 1)")],
    ),
    (
        "monotone",
        LAWS,
        "x > 0, y > 0, a < 0",
        r"x^a < y^a \iff x > y",
        [(r"x > 0, y > 0, a \le 0", r"x^a < y^a \iff x > y"), r"x^a < y^a \iff x \ge y", r"\ln(x) + \ln(y) > 0"],
    ),
    (
        "monotone",
        LAWS,
        "0 < x < y < 3",
        r"\cos(x) > \cos(y)",
        [("0 < x < y < 4", r"\cos(x) > \cos(y)"), r"\sin(x) < \sin(y)", (r"0 \le x < 3", r"\cos(x) < 1")],
    ),
    ("kinks", ORDER, "x = x", r"\max(x, y) < \ln(e^x + e^y)", [r"\max(x, y) + 0.1 < \ln(e^x + e^y)"]),
    (
        "tangents",
        ORDER,
        COINS,
        r"p\ln(p/q) + (1-p)\ln\frac{1-p}{1-q} \ge 0",
        [r"p\ln(p/q) + (1-p)\ln\frac{1-p}{1-q} > 0", r"(2p-1)\ln(p/q) \ge (2p-1)(1 - q/p)"],
    ),
    (
        "jensen",
        ORDER,
        "0 < p < 1, x > 0, y > 0",
        r"p\ln(x) + (1-p)\ln(y) \le \ln(px + (1-p)y)",
        [
            r"p\ln(x) + (1-p)\ln(y) < \ln(px + (1-p)y)",
            ("p > 0, x > y > 0", r"p\ln(x) + (1-p)\ln(y) \le \ln(px + (1-p)y)"),
        ],
    ),
    (
        "equations",
        LAWS,
        "x > 0, y > 0, a > 0, x^a = 2y^a",
        r"x = 2^{1/a}y",
        [(r"x > 0, y > 0, x^a = y^a", "x = y"), (r"x^2 = e^{2y}", "x = e^y"), (r"(x - 1)(e^x - 1) = 0", "x = 1")],
    ),
    (
        "bases",
        LAWS,
        r"x \ge 0, a > 0",
        r"x^{a+1} = x \cdot x^a",
        ["x^a > 0", ("x \\ge 0\ninteger n\nassume n \\ge 0", r"x^n \le x^{n/2 + 1} + 2^n x")],
    ),
    (
        "groups",
        ORDER,
        "x > 0, y > 0",
        r"x\ln(x+y) + y\ln(x+y) > x\ln(x) + y\ln(y)",
        [r"x\ln(x+y) + y\ln(x+y) > x\ln(2x) + y\ln(y)", (r"x \ge 1, y \ge 1", r"x\ln(x) + y\ln(y) > 0")],
    ),
    (
        "factors",
        ORDER | {"derivative_sign"},
        "x = x",
        r"x(e^x - 1 - x - x^2/2) \ge 0",
        [r"x(e^x - 1 - x - x^2/2) > 0", r"x(e^x - 1 - x) \ge 0"],
    ),
    (
        "derivative_sign",
        ORDER,
        COINS,
        r"p\ln(p/q) + (1-p)\ln\frac{1-p}{1-q} \ge 2(p-q)^2",
        [
            ("x > -1", r"\ln(1+x) < x"),
            ("x > -1", r"\ln(1+x) \ge x - x^2/2"),
            (r"x \ge 0, x \ne 1", r"e^x - \frac{1}{x-1} \ge 2"),
            (r"x^2 > 1", r"e^x > 1 - 1/x"),
            (r"x > 0, a \ge 0", r"e^{ax} > 1 + ax"),
            (r"x > 0, y > 0, xy > 1", r"\ln(x) + y > 1 + x/9"),
            ("x > 0", r"e^{-x} + 1/x > 1/100"),
            ("x > 0", r"x - \lfloor x \rfloor + \ln(1+x) \ge x/2"),
        ],
    ),
    (
        "contraposition",
        ORDER | {"derivative_sign"},
        r"e^x \le 1 + x",
        "x = 0",
        ["x > 0", (r"e^x \le 1 + 2x", "x = 0")],
    ),
    (
        "interior_minimum",
        ORDER,
        r"0 < x \le 1.5936",
        r"e^{-x} < 1 - x/2",
        [
            (r"0 < x \le 1.5937", r"e^{-x} < 1 - x/2"),
            (r"0 \le x \le 1", r"e^{-x} < 1 - x/2"),
            (r"0 < x < 1", r"e^{x} \ge 1 + 1.5x"),
            (r"0 < x < 2, x \ne 1", r"\ln(1+x) + 2 > \frac{1}{(x-1)^2}"),
        ],
    ),
    (
        "lemmas",
        set(),
        "x > 0",
        r"e^x > \ln(x) + 2",
        [r"e^x > \ln(x) + 2.4", r"\ln(x) < x - 1", r"x^a \ge 1 + a(x-1)"],
    ),
    (
        "balls",
        set(),
        r"1 \le x \le 2, 0 \le y \le x",
        r"\cos(xy) + e^{-y} + x > 0.9",
        [r"\cos(xy) + e^{-y} + x > 1.2", (r"1 \le x", r"\ln(x) < 5"), (r"0 \le x \le 1", r"\sin(x) > 0")],
    ),
    (
        "tails",
        ORDER | {"derivative_sign", "balls"},
        "x > 0",
        r"e^x - \ln(x) > 2.3",
        [r"\ln(1 + x) < 7"],
    ),
]


def text(assumptions, claim):
    return f"constant e\nreal a\nassume {assumptions}\nclaim {claim}"


def test_every_method_has_a_case():
    assert {case[0] for case in CASES} == {rung.module.rpartition(".")[2] for rung in rungs_of("transcendental")}


@pytest.mark.parametrize("method, helpers, assumptions, claim, _", CASES, ids=[case[0] for case in CASES])
def test_the_method_is_needed(method, helpers, assumptions, claim, _):
    assert proves(text(assumptions, claim), ALGEBRA | helpers | {f"transcendental.{method}"})
    assert not proves(text(assumptions, claim), ALGEBRA | helpers)


@pytest.mark.parametrize("method, helpers, assumptions, _, neighbours", CASES, ids=[case[0] for case in CASES])
def test_false_neighbours_are_not_proved(unscreened, method, helpers, assumptions, _, neighbours):
    for neighbour in neighbours:
        false = text(*neighbour) if isinstance(neighbour, tuple) else text(assumptions, neighbour)
        assert not proves(false, ALGEBRA | helpers | {f"transcendental.{method}"}), false
