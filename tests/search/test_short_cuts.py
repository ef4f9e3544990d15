"""What makes the search quick hides no counterexample."""

import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest

from numeric.kernel import evaluate
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import NORMAL
from proofs_check.search import gather, instances
from proofs_check.search.extremes import turning_scales
from proofs_check.search.identities import never_holds
from proofs_check.search.jets import jets
from proofs_check.search.logic import needed
from proofs_check.witness.evidence import Evidence
from proofs_check.witness.opening import opened
from symbolic import tree as t
from tests.support import SECONDS, problem


def after_a_proof(text, seed=0):
    gather(found := Evidence(problem(text), ProverLadder(SECONDS), instances), seed, NORMAL, proved=True)
    return found


@pytest.mark.parametrize(
    ("claim", "ruled_out"),
    [
        (r"(x + y)^2 = x^2 + 2xy + y^2", True),
        (r"\frac{x^2 - 1}{x - 1} \le x + 1", True),
        (r"x > 0 \implies x(y + 1) = xy + x", True),
        (r"x + y = y + x and xy = yx", True),
        (r"x + y = y + x and xy = x", False),
        (r"x + y < y + x", False),
        (r"x + y \ne y + x", False),
        (r"x = x + 10^{-300}", False),
        (r"x^{900} = x^{900} + 1", False),
        (r"x(x - 1)(x - 2)(x + 1)(2x - 1) = 0", False),
        (r"\sqrt{x^2} = x", False),
        (r"|x| = x", False),
        (r"\max(x, 7) = x", False),
        (r"\lfloor x \rfloor = x", False),
    ],
)
def test_only_a_rational_identity_is_ruled_out(claim, ruled_out):
    assert never_holds(needed(problem(f"claim {claim}").target, False), (), Random(0)) == ruled_out


def test_an_identity_may_rest_on_a_solved_equation():
    x, y = t.Var("x"), t.Var("y")
    wanted = t.compare(x * y, "!=", 1)
    assert never_holds(wanted, [(y, 1 / x)], Random(0))
    assert not never_holds(wanted, [(y, 2 / x)], Random(0))
    assert not never_holds(wanted, [(y, 1 / t.apply("abs", x))], Random(0))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "text",
    [
        "assume 0 \\le a \\le 1, 0 \\le x \\le 1, 0 \\le y \\le 1\nclaim a + (1 - x) + y > 0",
        "assume 0 \\le r \\le 1\nclaim \\int_0^r \\exp(x^2)\\,dx > 0",
        "integer m, n\nassume m \\ge 1, n \\ge 1\nclaim 19m + 29n \\ne 1500",
        "assume x > 0\nclaim (x^3 - x - 1)^2 > 0",
        "assume x > 0\nclaim 41x + \\frac{169}{41x} > 26",
        "assume x > 1, y > 0, z > 0\nclaim x < 999^{300} (1 + y + z)",
        "assume x > 1\nclaim \\sqrt[150]{\\sqrt[150]{x}} < 5",
        "assume x > 1, y > 0, z > 0\nclaim \\sqrt{x} < 999^{7} (1 + y + z)",
        "assume a, b, c, d, g, h, k, l, m > 0\nassume x > 1\nclaim x^{0.00001} < 5 + \\ln x",
    ],
    ids=[
        "corner",
        "empty-integral",
        "integers",
        "factor",
        "stationary",
        "huge-power",
        "high-root",
        "large-power",
        "idle-variables",
    ],
)
def test_the_search_after_a_proof_finds_a_thin_or_far_counterexample(text, seed):
    assert after_a_proof(text, seed).counterexample


def test_modest_numbers_need_no_points_beyond_fractions():
    assert not turning_scales(problem("assume x > 0\nclaim \\frac{40x}{x + 900} < 40"))


def test_an_identity_is_proved_without_numpy_or_the_grammar():
    script = (
        "import sys; from proofs_check.engine.referee import judge; from proofs_check.records.claim import Claim;"
        "from proofs_check.records.verdict import Source; from symbolic.scope import Scope;"
        "from symbolic.tree import *; x = Var('x');"
        "claim = Claim(Source('a', ''), compare((x + 1) * (x - 1), '=', x * x - 1), Scope());"
        "assert judge(claim).verdict == 'proved'; assert not {'numpy', 'lark'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_function_is_fitted_at_a_point_beyond_floats():
    posed = problem("function u(c)\nassume u'(c) > 0 for all c > 0\nassume x > 0\nclaim u(x) > 0")
    free = jets(opened(posed).problem)
    tiny = Fraction(1, 10**400)
    fitted = free.functions(dict.fromkeys(free.values.values(), Fraction(1)) | {t.Var("x"): tiny})["u"]
    assert evaluate(fitted.body, {t.Var("c"): tiny}) == 1
