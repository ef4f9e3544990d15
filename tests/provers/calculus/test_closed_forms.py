"""Closed forms, and the conditions under which they exist, against evaluation that uses none."""

from fractions import Fraction

import pytest

from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.calculus.closed_forms import close
from symbolic.latex.printer import latex
from symbolic.tree import Guarded
from tests.provers.calculus import generated
from tests.support import SECONDS, problem


@pytest.mark.parametrize(
    ("make", "seeds"), [(generated.finite, 8), (generated.series, 10), (generated.integral, 8), (generated.limit, 25)]
)
def test_generated_closed_forms_have_the_right_value_or_none(make, seeds):
    compared = [found for seed in range(100, 100 + seeds) for found in generated.comparisons(make, seed)]
    assert len(compared) >= 5
    assert not [(latex(node), *rest) for node, *rest in compared if not generated.agree(*rest[1:])]


def closed(expression, assume=""):
    read = problem(f"real a\n{assume}\nclaim {expression} = y")
    return close(read.target, read.assumptions, ProverLadder(SECONDS))[0].left


@pytest.mark.parametrize(
    ("expression", "converges"),
    [
        (r"\int_0^1 x^a\,dx", lambda a: a > -1),
        (r"\int_1^\infty x^a\,dx", lambda a: a < -1),
        (r"\int_0^\infty x^a\,dx", lambda a: False),
        (r"\int_0^\infty x^a e^{-x}\,dx", lambda a: a > -1),
        (r"\int_0^\infty x e^{ax}\,dx", lambda a: a < 0),
        (r"\int_0^\infty \frac{x^a}{1+x}\,dx", lambda a: -1 < a < 0),
        (r"\int_0^1 \frac{1}{x-a}\,dx", lambda a: not 0 <= a <= 1),
        (r"\int_0^1 \frac{1}{\sqrt{|x-a|}}\,dx", lambda a: True),
        (r"\int_0^1 \ln(x-a)\,dx", lambda a: a <= 0),
        (r"\int_2^\infty \frac{(\ln x)^a}{x}\,dx", lambda a: a < -1),
        (r"\int_1^\infty \left(\frac{1}{x} - \frac{a}{x+1}\right) dx", lambda a: a == 1),
        (r"\int_{-\infty}^\infty e^{a x^2}\,dx", lambda a: a < 0),
        (r"\sum_{k=0}^\infty a^k", lambda a: -1 < a < 1),
        (r"\sum_{k=0}^\infty k a^{k-1}", lambda a: -1 < a < 1 and a != 0),
        (r"\sum_{k=0}^\infty (a-2) a^k", lambda a: -1 < a < 1 or a == 2),
        (r"\sum_{k=1}^\infty \frac{a^k}{k}", lambda a: -1 <= a < 1),
        (r"\sum_{k=0}^\infty \frac{1}{(1+a)^k}", lambda a: a > 0 or a < -2),
    ],
)
def test_the_condition_is_exactly_that_of_convergence(expression, converges):
    value = closed(expression)
    assert not generated.has_operator(value)
    for a in [*generated.REALS, Fraction(-3)]:
        found = generated.by_kernel(value, {generated.a: a})
        assert found is not None and (found != generated.UNDEFINED) == converges(a), a


def test_a_condition_is_given_in_the_plainest_terms():
    value = closed(r"\sum_{t=1}^\infty \frac{D(1+g)^{t-1}}{(1+r)^t}", "assume D > 0, g > 0, r > 0")
    assert isinstance(value, Guarded) and value.exact and latex(value.condition) == "g < r"


def test_an_assumption_on_a_name_says_nothing_of_a_bound_variable_of_that_name():
    assert generated.by_kernel(closed(r"\int_{-1}^1 |x|\,dx", "assume x > 0"), {}) == 1


@pytest.mark.parametrize("point", ["0^+", "1^-"])
def test_an_inada_condition_is_left_as_it_stands(point):
    read = problem("function u(c)\n" + rf"claim \lim_{{c \to {point}}} u'(c) = \infty")
    assert close(read.target, [], ProverLadder(SECONDS))[0] == read.target
