"""Beliefs that never settle, and hidden Markov models that cannot be told apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations, product
from math import comb

from hypothesis import assume
from hypothesis import strategies as st

from numeric.markov import exact_stationary_laws
from numeric.models.bayes import divergence, learner
from numeric.models.bayes.divergence import Law
from numeric.models.bayes.hidden_markov import HiddenMarkov
from numeric.models.bayes.learner import Learner
from numeric.rational_matrix import rational_matrix
from numeric.roots import ball
from proofs_check.catalogue import Fails, instances, lemma, result, unchecked
from proofs_check.papers.bayesian_learning._examples import OUTCOMES, law, laws

_FAIR, _UNIFORM = law("1/2", "1/2"), law("1/3", "1/3", "1/3")
_COINS = Learner(_FAIR, (law("1/4", "3/4"), law("3/4", "1/4"), law("1/10", "9/10")), _UNIFORM)


def _two_coins_remain(draws: int) -> bool:
    miss = 1 - ball(_COINS.expected_mass(_COINS.minimisers, draws))
    return _COINS.minimisers == [0, 1] and bool(miss < ball(Fraction(4, 5) ** draws))


def _odds_are_reached(lead: int, draws: int) -> bool | Fails:
    """Odds of 3^lead between the tied coins are missed just as often as the reflection principle says."""
    waiting: dict[Law, Fraction] = {_FAIR: Fraction(1)}
    for _ in range(draws):
        earlier, waiting = waiting, defaultdict(Fraction)
        for (belief, chance), y in product(earlier.items(), (0, 1)):
            after = learner.update(belief, (coin[y] for coin in _COINS.models[:2]))
            if after[0] < 3**lead * after[1]:
                waiting[after] += chance * _COINS.truth[y]
    missed = sum(waiting.values())
    reflected = Fraction(sum(comb(draws, h) for h in range(draws + 1) if -lead <= 2 * h - draws < lead), 2**draws)
    return (missed == reflected and missed**2 * draws <= lead**2) or Fails({"chance of a miss": missed})


def _each_minimiser_has_its_luck(model: Law) -> bool:
    """Under a uniform truth all rearrangements of a model tie. Each wins when the frequencies stray towards it."""
    models = sorted(set(permutations(model)))
    tied = divergence.minimisers(_UNIFORM, models, range(len(models)))
    return len(tied) == len(models) and all(
        divergence.log_sign([(p - true, p / q) for p, q, true in zip(own, rival, _UNIFORM, strict=True)]) > 0
        for own, rival in permutations(models, 2)
    )


def _words(model: HiddenMarkov, length: int) -> Iterator[tuple[int, ...]]:
    return product(range(len(model.outputs[0])), repeat=length)


def _told_apart(truth: HiddenMarkov, rival: HiddenMarkov) -> bool | Fails:
    """Chains with k states that agree on all words of length 2k - 1 agree on all words (Paz, 1971)."""
    words = _words(truth, 2 * len(truth.start) - 1)
    return any(truth.likelihood(w) != rival.likelihood(w) for w in words) or Fails({"posterior of the truth": "1/2"})


def _moves_are_identified(moves: Sequence[Law], outputs: Sequence[Law]) -> bool:
    """The stationary law of two outputs is K' diag(π) M K, from which an invertible K recovers M."""
    kernel, states = rational_matrix(outputs), range(OUTCOMES)
    assume(kernel.det() != 0)
    [start] = exact_stationary_laws(moves)
    pairs = rational_matrix([[HiddenMarkov(start, moves, outputs).likelihood((y, z)) for z in states] for y in states])
    flows = (kernel.inv().transpose() * pairs * kernel.inv()).tolist()
    return [[flow / sum(row) for flow in row] for row in flows] == rational_matrix(moves).tolist()


_OSCILLATION, _HIDDEN = "Oscillation in beliefs", "Consistency in hidden Markov models"
_CITED = "It is cited from another paper, whose model the slides do not state in full."
_BLURRED = law(1, 0), _FAIR, law(0, 1)
_MATRICES = st.lists(laws(), min_size=OUTCOMES, max_size=OUTCOMES)

ENTRIES = [
    unchecked(
        "three-coins-numbers",
        _OSCILLATION,
        "The biases of the three coins",
        "They are illegible as transcribed. The other entries take 1/4, 3/4 and 9/10, which meet three-coins-third.",
    ),
    unchecked("active-best-reply", _OSCILLATION, "Limit actions are best replies to every minimiser", _CITED),
    unchecked(
        "diaconis-freedman",
        "Oscillation in location experiments",
        "Beliefs can oscillate under a correct prior of infinite dimension",
        _CITED,
    ),
    unchecked("hmm-weaker-conditions", _HIDDEN, "The positivity of M can be relaxed", "The conditions are not stated."),
    result("Oscillation in beliefs"),
    instances(
        "three-coins-berk",
        _OSCILLATION,
        "The two tied coins get all but (4/5)^t of the mean posterior",
        _two_coins_remain,
        lambda: ({"draws": t} for t in (1, 10, 40, 80)),
        method="floats with an error estimate",
    ),
    instances(
        "three-coins-oscillate",
        _OSCILLATION,
        "Odds of 3^c on a tied coin are reached within t draws, except with probability at most c/√t",
        _odds_are_reached,
        lambda: ({"lead": c, "draws": t} for c in (1, 5) for t in (9, 50)),
        note="Any odds are thus reached almost surely, from any prior and after any history.",
    ),
    lemma(
        "oscillation-general",
        _OSCILLATION,
        "With finitely many models, each minimiser beats the others when the frequencies stray in its direction",
        _each_minimiser_has_its_luck,
        {"model": laws()},
        examples=25,
        note="The central limit theorem and the Hewitt-Savage law then give it an upper limit of 1.",
    ),
    result("Theorem (De Gunst and Shcherbakova), as the slides quote it"),
    instances(
        "hmm-consistency-printed",
        _HIDDEN,
        "With positive q and M, the posterior concentrates on the true (q, M)",
        _told_apart,
        lambda: [
            {
                "truth": HiddenMarkov(_UNIFORM, [_UNIFORM] * 3, _BLURRED),
                "rival": HiddenMarkov(_UNIFORM, [law("1/4", "1/2", "1/4")] * 3, _BLURRED),
            }
        ],
        erratum="result",
        trusts=("exact fractions", "numeric.models.bayes.hidden_markov", "Paz (1971) on the length of words"),
        note="As quoted, it omits that the outputs must identify M. These two chains both emit a fair coin, so an even "
        "prior never moves. Nor is q ever learnt, since a path starts only once.",
    ),
    lemma(
        "hmm-consistency",
        _HIDDEN,
        "If the output kernel has full rank, the law of two outputs determines M",
        _moves_are_identified,
        {"moves": _MATRICES, "outputs": _MATRICES},
        examples=20,
        note="This is the identification that consistency of the marginal on M needs.",
        hard=lambda: [{"moves": [_UNIFORM] * 3, "outputs": [_UNIFORM] * 3}],
    ),
]
