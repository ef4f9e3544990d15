"""The derivations, as they are printed."""

from collections.abc import Iterator
from fractions import Fraction

from numeric.models.bayes import divergence, learner
from numeric.value import bounded
from proofs_check.catalogue import crosscheck
from proofs_check.models.model import Comparison
from proofs_check.papers.derivations import as_printed
from proofs_check.solution import formula


def _value(name: str, **params: Fraction) -> Fraction:
    [number] = formula(name).at(params).numbers.values()
    assert not isinstance(number, str)
    return bounded(number).value


def _coins_tie(x: Fraction, z: Fraction) -> Iterator[Comparison]:
    """And a coin that rules out heads fits worse than either."""
    heads = _value("bayes.tying_truth", x=x, z=z)
    truth, first, second, sure = ((chance, 1 - chance) for chance in (heads, x, z, Fraction(0)))
    yield Comparison(
        "the divergences", divergence.divergence(truth, first), divergence.divergence(truth, second), 1e-20
    )
    yield Comparison("the sure coin against another", divergence.compare_fit(truth, sure, first), 1)
    yield Comparison("another against the sure coin", divergence.compare_fit(truth, first, sure), -1)


def _belief_reaches_one(eta: Fraction, periods: int) -> Iterator[Comparison]:
    """In each bad period the rational type plays the commitment action just often enough for a forecast of 1 - η."""
    belief = prior = (1 - eta) ** periods
    for _ in range(periods):
        belief = learner.update((belief, 1 - belief), (Fraction(1), (1 - eta - belief) / (1 - belief)))[0]
    yield Comparison("the belief", belief, 1)
    yield Comparison("the bad periods", _value("bayes.bad_periods", mu=prior, eta=eta), periods, 1e-20)


_MODELS = {"truth": ["1/2", "1/3", "1/6", 0], "models": [["1/4", "1/4", "1/4", "1/4"], ["1/2", "1/3", "1/6", 0]]}
_LEVELS = {"a": 2, "b": 5, "k": 3}

ENTRIES = [
    as_printed("bayes.divergence", "Kullback-Leibler divergence", _MODELS),
    as_printed("bayes.posterior", "Beliefs", {"mu": "0.3", "L": "0.2", "M": "0.7"}),
    as_printed("bayes.tying_truth", "Oscillation in beliefs", {"x": "0.2", "z": "0.7"}, {"x": "0.9", "z": "0.6"}),
    as_printed("bayes.upcrossing_bound", "Dubins' upcrossing inequality", {**_LEVELS, "X0": 1}, {**_LEVELS, "X0": 3}),
    as_printed("bayes.bad_periods", "Reputation effects, outline of proof", {"mu": "0.1", "eta": "0.3"}),
    as_printed("bayes.reputation_bound", "Theorem (Fudenberg and Levine)", {"delta": "0.9", "k": 3, "u": 2, "m": -1}),
    crosscheck(
        "tying-truth-solver",
        "Oscillation in beliefs",
        "At the derived truth, two coins have the same divergence",
        _coins_tie,
        [{"x": Fraction(1, 5), "z": Fraction(7, 10)}],
        method="decimal cross-entropies",
    ),
    crosscheck(
        "bad-periods-solver",
        "Reputation effects, outline of proof",
        "After the derived number of bad periods, the belief in a pure commitment has reached 1",
        _belief_reaches_one,
        [{"eta": Fraction(3, 10), "periods": 5}],
        method="Bayes' rule, period by period",
    ),
]
