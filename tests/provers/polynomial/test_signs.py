"""What the quick sign prover must settle, since it discharges the side conditions; and where its strictness ends."""

import subprocess
import sys

import pytest

from tests.support import proves

QUICK_RUNGS = {"polynomial.identity", "polynomial.coefficient_signs", "structure.logic"}

# Assumptions, a true claim, and a false one close to it.
CASES = [
    ("0 < x < 1", "1 - x^{30} > 0", "1 - x^{30} > 1 - x^{31}"),
    ("0 < x < y < 1, 0 < d < 1", "(1 - (d x)^{60})/(1 - d x) < (1 - (d y)^{60})/(1 - d y)", "x^{60} > y^{60}"),
    ("0 \\le x \\le y", "y \\ge 0", "y > 0"),
    ("0 \\le x \\le 1", "x - x^2 \\ge 0", "x - x^2 > 0"),
    ("0 \\le x \\le 1, a > 0, b > 0", "a x + b (1-x) > 0", "a x > 0"),
    ("0 \\le x < 1, 0 \\le y \\le 1", "1 - x y > 0", "y - x y > 0"),
    ("x \\ge 0, y \\ge 0, x + y > 0", "x^2 + y^3 > 0", "x^2 + x y > 0"),
    ("x \\ge 0, y \\ge 0, z \\ge 0, x + y + z = 1", "x + 2 y + 3 z \\ge 1", "x + 2 y + 3 z > 1"),
    ("0 < a < b < d < 1, a < c < d", "d^2 > b c", "b > c"),
    ("x > 0, y > 0, x y > 1", "x^2 y^2 > 1", "x > 1"),
    ("|g| < b", "4 b^2 - g^2 > 0", "b^2 - 4 g^2 > 0"),
    ("x \\ne 0", "x^2 + y^2 > 0", "x^2 y^2 > 0"),
    ("x \\ne y", "(x - y)^3 \\ne 0", "x^2 - y^2 \\ne 0"),
    ("a x = b, a \\ne 0", "x = b/a", "x \\ge 0"),
    ("a x = a y, a \\ge 0", "a x^2 = a y^2", "x = y"),
    ("a/b > 1, b < 0", "a < b", "a > b"),
    ("0 < x < y", "\\sqrt{x} < y^{1/2}", "\\sqrt{x} < y"),
    ("x < 0", "\\sqrt[3]{x} < 0", "\\sqrt[3]{x} > -1"),
    ("0 < x < 1, a > 0", "x^a < 1", "x^a < x"),
    ("x > 1", "\\ln(1 + \\ln x) > 0", "\\ln(\\ln x) > 0"),
    ("x \\ge 0, a > 0", "x^a \\ge 0", "x^a > 0"),
    ("x > 0", "1 - \\exp(-x) > 0", "1 - \\exp(-x) > 1/2"),
    ("a c > b^2, a < 0", "c < 0", "b \\ne 0"),
]


@pytest.mark.parametrize(("assumptions", "true", "false"), CASES)
def test_sign(assumptions, true, false):
    assert proves(f"assume {assumptions}\nclaim {true}", QUICK_RUNGS)
    assert not proves(f"assume {assumptions}\nclaim {false}", {"polynomial", "structure.logic"}, effort=19)


def test_strict_bounds_tighten_for_integers_only():
    text = "assume n > 0\nclaim n^2 \\ge n"
    assert proves(f"integer n\n{text}", QUICK_RUNGS)
    assert not proves(text, QUICK_RUNGS)


def test_quick_rungs_import_no_heavy_library():
    script = (
        "import importlib, sys; from proofs_check.provers.base import QUICK;"
        "from proofs_check.engine.rungs import RUNGS;"
        "[importlib.import_module(rung.module) for rung in RUNGS"
        " if '.polynomial.' in rung.module and rung.cost <= QUICK];"
        "print(sorted({'sympy', 'numpy', 'z3'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
