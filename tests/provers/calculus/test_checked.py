"""A planted wrong guess never becomes a closed form."""

import pytest

from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.calculus.closed_forms import close, has_operator
from proofs_check.provers.calculus.guesses import antiderivatives, antidifferences, products, substitutions
from proofs_check.provers.calculus.setting import NoValue
from symbolic import tree as t
from tests.support import SECONDS, problem

X = t.Var("x")
INTEGRATOR = (antiderivatives.Integrator, "of_term")


def diverges(found, *arguments):
    raise NoValue


PLANTED = {
    "doubled": (r"\int_0^2 x^3\,dx", INTEGRATOR, lambda found, *_: 2 * found),
    "a jump": (r"\int_0^2 x^3\,dx", INTEGRATOR, lambda found, *_: found + t.apply("floor", X)),
    "a hidden pole": (r"\int_0^2 x^3\,dx", INTEGRATOR, lambda found, *_: found + t.apply("abs", X - 1) / (X - 1)),
    "right at one value": (r"\int_1^2 x^a\,dx", INTEGRATOR, lambda found, by, _: found + (t.Var("a") - 1) * by.var),
    "no value": (r"\int_0^2 x^3\,dx", INTEGRATOR, diverges),
    "no Jacobian": (
        r"\int_0^\infty \exp(-x^3)\,dx",
        (substitutions, "by_inverting"),
        lambda found, *_: (change._replace(integrand=change.integrand * change.new) for change in found),
    ),
    "geometric": (r"\sum_{k=0}^n k\,2^k", (antidifferences, "geometric_factor"), lambda found, *_: found + 1),
    "telescoping": (r"\sum_{k=1}^n \frac{1}{k(k+1)}", (antidifferences, "telescoped"), lambda f, *_: (-f[0], f[1])),
    "a lost term": (
        r"\sum_{k=1}^\infty \frac{1}{k^2(k+1)}",
        (antidifferences, "telescoped"),
        lambda found, *_: (found[0], []),
    ),
    "a wrong start": (r"\prod_{k=1}^n \frac{k}{k+1}", (products, "product"), lambda found, *_: 2 * found),
    "a wrong step": (
        r"\prod_{k=1}^n \frac{k}{k+1}",
        (products, "product"),
        lambda found, _, span, __: found * span.upper,
    ),
}


def is_closed(expression):
    read = problem(f"integer n\nassume n \\ge 2, a > 0\nclaim {expression} = y")
    return not has_operator(close(read.target, read.assumptions, ProverLadder(SECONDS))[0])


@pytest.mark.parametrize("name", PLANTED)
def test_a_wrong_guess_is_dropped(name, monkeypatch):
    expression, (owner, finder), spoil = PLANTED[name]
    assert is_closed(expression)
    right = getattr(owner, finder)
    monkeypatch.setattr(owner, finder, lambda *arguments: spoil(right(*arguments), *arguments))
    assert not is_closed(expression)
