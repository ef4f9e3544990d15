"""For each method, claims that it settles and the quick rungs do not; and near misses that it must not prove."""

import pytest

from tests.support import proves

QUICK_RUNGS = {"polynomial.identity", "polynomial.coefficient_signs", "structure.logic"}
POSITIVE = "assume a, b, c > 0\n"
SIMPLEX = "assume a, b, c, d > 0\nassume a + b + c + d = 1\n"

# The rungs, the text with a place for the part that varies, what makes it true there, and what makes it false.
CASES = [
    ("integrality", "integer n\nclaim 0 \\cdot \\binom{x}{n(n+1)/@} = 0", "2", "4"),
    ("contradiction", "assume x + y > 2\nclaim x > 1 or y > @", "1", "1.01"),
    ("ideal", "assume x^2 + y^2 = 1, x^3 + y^3 = 1\nclaim x^2 y^2 (3 - 2 x y) = @", "0", "1"),
    ("squaring", "assume a, b > 0\nclaim \\sqrt{a^2 + b^2} < a + @ b", "1", "0.99"),
    ("one_variable", "claim (a x + b y + c z)^2 \\le @ (a^2 + b^2 + c^2)(x^2 + y^2 + z^2)", "1", "0.999"),
    ("smt", "assume x^2 + y^2 \\le 1\nclaim x + y^3 < @", "1.2", "1"),
    ("smt", "assume x > 0\nclaim exists y \\in (0, @): y^2 + y = x/(1+x)", "1", "0.6"),
    ("smt", "integer n\nclaim n^2 \\ne @", "2", "4"),
    ("endpoints", "assume -3 \\le x \\le 3\nclaim x^4 + (x - y)^2 @ 81 + 2 y^2 + 18", "\\le", "<"),
    ("smt_long", "claim x^4 + y^4 + 1 \\ge @ x y", "2.8", "2.9"),
    ("factorwise one_variable", "assume x \\ne 0\nclaim x^2 + @ x y + y^2 \\ne 0", "1", "2"),
    ("orderings", POSITIVE + "claim a^3 + b^3 + c^3 + @ a b c \\ge a b (a+b) + b c (b+c) + c a (c+a)", "3", "2.99"),
    ("orderings", POSITIVE + "claim \\frac{a}{b+c} + \\frac{b}{c+a} + \\frac{c}{a+b} @ 3/2", "\\ge", ">"),
    ("one_sided orderings", "assume a, b, c \\in (0, 1)\nclaim (a + b + c)^3 \\ge @ a b c", "27", "27.01"),
    ("two_points", "assume 0 < r @ s\nclaim \\frac{r}{1 - (1+r)^{-360}} < \\frac{s}{1 - (1+s)^{-360}}", "<", "\\le"),
    ("two_points", "assume 0 < r < s\nclaim \\frac{r}{1 - (1+r)^{-360}} @ \\frac{s}{1 - (1+s)^{-360}}", "<", ">"),
    ("polya", POSITIVE + "claim a^2 + b^2 + c^2 > @ (a b + b c + c a)", "0.8", "1"),
    ("am_gm", "claim x^4 y^2 + x^2 y^4 + 1 @ 3 x^2 y^2", "\\ge", ">"),
    ("am_gm", "claim x^4 y^2 + x^2 y^4 + @ > 3 x^2 y^2", "1.1", "1"),
    ("products", "assume x^2 + y^2 + z^2 \\le 1\nclaim x y + y z + z x \\le @", "1", "0.99"),
    ("squares", "claim (x^2 + y^2 + z^2)^2 \\ge @ (x^3 y + y^3 z + z^3 x)", "2.9", "3.01"),
    ("squares", "claim x^4 + y^4 + z^4 + w^4 @ 4 x y z w", "\\ge", ">"),
    ("squares", "assume x^2 + y^2 + z^2 \\le 1\nclaim x + y + z < @", "1.74", "1.73"),
    ("homogenise orderings", POSITIVE + "assume a b + b c + c a = 1\nclaim a^4 + b^4 + c^4 \\ge @", "1/3", "0.34"),
    ("homogenise orderings", POSITIVE + "assume a b c = 1\nclaim a^2 + b^2 + c^2 @ a + b + c", "\\ge", ">"),
    ("squaring_long orderings", POSITIVE + "claim a + b + c \\ge \\sqrt{@ (a b + b c + c a)}", "3", "3.01"),
    ("tangent_line", SIMPLEX + "claim 1/a + 1/b + 1/c + 1/d @ 16", "\\ge", ">"),
    ("symmetric", POSITIVE + "assume a^2 + b^2 + c^2 + a b c = 4\nclaim a + b + c @ 3", "\\le", "<"),
    (
        "holder orderings",
        POSITIVE + "claim \\frac{a}{\\sqrt{a^2+8bc}} + \\frac{b}{\\sqrt{b^2+8ca}} + \\frac{c}{\\sqrt{c^2+8ab}} @ 1",
        "\\ge",
        ">",
    ),
    (
        "holder",
        POSITIVE + "assume a + b + c = 3\nclaim \\sqrt{a+1} + \\sqrt{b+1} + \\sqrt{c+1} @ \\sqrt{18}",
        "\\le",
        "<",
    ),
]


@pytest.mark.parametrize(("names", "text", "true", "false"), CASES)
def test_method(names, text, true, false):
    rungs = QUICK_RUNGS | {f"{family}.{name}" for name in names.split() for family in ("polynomial", "competition")}
    assert proves(text.replace("@", true), rungs)
    assert not proves(text.replace("@", true), QUICK_RUNGS)
    assert not proves(text.replace("@", false), rungs)


@pytest.mark.parametrize("facts", ["r < s, r \\ne 0, s \\ne 0", "r < s, r^2 > 0, s^2 > 0", "r < 0 < s"])
def test_a_slope_says_nothing_across_a_pole(facts):
    assert not proves(f"assume {facts}\nclaim 1/r > 1/s", QUICK_RUNGS | {"polynomial.two_points"})
