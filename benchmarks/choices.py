"""Models from their payoffs, beside a SymPy script that differentiates, solves and simplifies, and proves nothing.

Each model has a number of its own in it, so that no cache on either side helps.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import sympy

import proofs_check
from benchmarks.timing import Row, side_by_side

a, c, g, v, w, m, p, q, x, y, alpha = sympy.symbols("a c g v w m p q x y alpha", positive=True)
x_1, x_2 = sympy.symbols("x_1 x_2", positive=True)


def _stationary(*choices: tuple[Any, Any]) -> dict[Any, Any]:
    return sympy.solve([sympy.diff(payoff, var) for payoff, var in choices], [var for _, var in choices], dict=True)[0]


def _leader(n: int) -> Any:
    reply = _stationary(((a - n * (x + y) - c) * y, y))
    return _stationary((((a - n * (x + y) - c) * x).subs(reply), x))[x] - (a - c) / (2 * n)


def _research(n: int) -> Any:
    first, second = ((a - x - y - c + e) * own - n * g * e**2 / 2 for own, e in ((x, x_1), (y, x_2)))
    outputs = _stationary((first, x), (second, y))
    return _stationary((first.subs(outputs), x_1), (second.subs(outputs), x_2))[x_1] - 4 * (a - c) / (9 * n * g - 4)


def _contest(n: int) -> Any:
    efforts = _stationary((v * x / (x + y) - n * x, x), (w * y / (x + y) - n * y, y))
    return efforts[x] - v**2 * w / (n * (v + w) ** 2)


def _consumer(n: int) -> Any:
    utility = alpha * sympy.log(x) + (1 - alpha) * sympy.log((n * m - p * x) / q)
    return _stationary((utility, x))[x] - alpha * n * m / p


def _firm(n: int) -> Any:
    return _stationary((p * x**alpha - n * w * x, x))[x] - (alpha * p / (n * w)) ** (1 / (1 - alpha))


MODELS: list[tuple[str, Callable[[int], Any], str]] = [
    (
        "Quantity leadership",
        _leader,
        r"""0 < c < a
        solve y as R(x): y maximises (a - N (x + y) - c) y
        solve x as x^*: x maximises (a - N (x + R(x)) - c) x
        x^* = \frac{a - c}{2 \cdot N}""",
    ),
    (
        "Research, then Cournot",
        _research,
        r"""0 < c < a, g > 1
        let U = (a - x - y - c + x_1) x - N g x_1^2/2
        let V = (a - x - y - c + x_2) y - N g x_2^2/2
        solve x, y as X, Y: x maximises U; y maximises V
        solve x_1, x_2 as x_1^*, x_2^*: x_1 maximises U|_{x = X, y = Y}; x_2 maximises V|_{x = X, y = Y}
        x_1^* = \frac{4(a - c)}{9 \cdot N g - 4}""",
    ),
    (
        "A lottery contest",
        _contest,
        r"""v > 0, w > 0
        solve x, y as x^*, y^*: x maximises \frac{v x}{x + y} - N x subject to x > 0; """
        r"""y maximises \frac{w y}{x + y} - N y subject to y > 0
        x^* = \frac{v^2 w}{N (v + w)^2}""",
    ),
    (
        "A consumer",
        _consumer,
        r"""0 < \alpha < 1, p > 0, q > 0, m > 0
        solve x, y as x^*, y^*: x, y maximise \alpha \ln x + (1 - \alpha) \ln y """
        r"""subject to p x + q y = N m, x > 0, y > 0
        x^* = \frac{N \alpha m}{p}""",
    ),
    (
        "A competitive firm",
        _firm,
        r"""0 < \alpha < 1, p > 0, w > 0
        solve x as x^*: x maximises p x^{\alpha} - N w x subject to x > 0
        x^* = \left(\frac{\alpha p}{N w}\right)^{1/(1 - \alpha)}""",
    ),
]


def rows() -> Iterator[Row]:
    numbers = count(2)
    for title, script, text in MODELS:

        def ours(text: str = text) -> None:
            *lines, claim = text.replace("N", str(next(numbers))).splitlines()
            assert proofs_check.prove(claim, lines).verdict == "proved", claim

        def theirs(script: Callable[[int], Any] = script) -> None:
            sympy.simplify(script(next(numbers)))

        mine, other = side_by_side(ours, theirs)
        yield Row(f"{title}, solved and proved", mine, "a SymPy script", other, 1)
