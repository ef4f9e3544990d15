"""p̂ and w^M through the Python interface, certified, beside `mpmath.findroot` on the same equations.

The peer starts from a good guess and certifies nothing. Parameters change on every call, and the answers must agree.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import count

import mpmath
from mpmath import findroot, mpf

import proofs_check
from benchmarks.timing import Row, side_by_side
from numeric.value import bounded, exact


def _p_hat(r: mpf) -> mpf:
    s, h, low, high, players = 1, mpf(3) / 2, mpf(1) / 5, 1, 5
    gain, loss, spread = high * h - s, s - low * h, high - low
    alone, together = (
        findroot(lambda mu, n=n: r / n + low - mu * spread - low * (low / high) ** mu, 1) for n in (1, players)
    )
    odds_alone = alone * loss / ((alone + 1) * gain)

    def slack(z: mpf) -> mpf:
        option = low * loss / (alone + 1) * (low * odds_alone / (high * z)) ** alone
        own = players * spread * ((together + 1) * gain * z - together * loss)
        return own - (players - 1) * (high * gain * z - low * loss + option)

    odds = findroot(slack, odds_alone * mpf("0.9"))
    return odds / (1 + odds)


def _wage(a: mpf, b: mpf, delta: mpf) -> mpf:
    firing, offers, cov = mpf(1) / 5, mpf(1) / 2, mpf(-1) / 20

    def gap(w: mpf) -> mpf:
        above = mpmath.betainc(a, b, w, 1, regularized=True)
        gain = a / (a + b) * mpmath.betainc(a + 1, b, w, 1, regularized=True) - w * above
        return (1 - delta + delta * firing) * w - delta * offers * firing / (firing - cov * above) * (1 - firing) * gain

    return findroot(gap, mpf("0.2"))


def _row(work: str, formula: str, moving: str, fixed: dict[str, str], peer: Callable[[mpf], mpf], digits: int) -> Row:
    closed_form, mine, theirs = proofs_check.formula(formula), count(900), count(900)
    answers: list[Fraction] = []

    def ours() -> None:
        found = closed_form.evaluate(digits, **fixed, **{moving: Fraction(next(mine), 1000)})
        assert not found.errors
        answers.append(bounded(next(iter(found.numbers.values()))).value)

    def peers() -> None:
        with mpmath.workdps(digits + 5):
            assert abs(exact(peer(mpf(next(theirs)) / 1000)) - answers[-1]) < Fraction(1, 10**digits)

    seconds, peer_seconds = side_by_side(ours, peers)
    return Row(f"{work} to {digits:,} digits", seconds, "mpmath.findroot", peer_seconds, 2 if digits < 100 else 5)


def rows() -> Iterator[Row]:
    game = {"s": "1", "h": "1.5", "lambda0": "0.2", "lambda1": "1", "N": "5"}
    market = {"gamma_bar": "0.2", "lambda_bar": "0.5", "cov": "-0.05"}
    for digits in (50, 1000):
        yield _row("p̂", "poisson-bandit.p_hat_equation", "r", game, _p_hat, digits)
        for a, b in (("2", "5"), ("2.5", "3.25")):
            wage = partial(_wage, mpf(a), mpf(b))
            offers = market | {"a": a, "b": b}
            yield _row(f"w^M, Beta({a}, {b}),", "search.reservation_wage_equation", "delta", offers, wage, digits)
