"""The theorems of Doob and Berk for finitely many models, and their rates."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from math import comb, prod
from pathlib import Path
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from numeric import likelihood
from numeric.models.bayes import concentration, divergence, learner
from numeric.models.bayes.divergence import Law
from numeric.models.bayes.learner import Learner
from numeric.roots import ball
from proofs_check.catalogue import AtMost, Fails, crosscheck, instances, lemma, result, tightest, unchecked
from proofs_check.models.bayes import THREE_COINS
from proofs_check.models.model import Comparison
from proofs_check.papers.bayesian_learning._examples import OUTCOMES, law, laws, learners
from proofs_check.papers.printed import same_as_derived
from proofs_check.papers.strategies import MIDDLING
from proofs_check.solution import solve
from symbolic.models import bayes as derived

_BALLS = "exact probabilities, with logarithms and powers in ball arithmetic"
_PATHS = st.lists(st.integers(0, OUTCOMES - 1), max_size=8)
_DRAWS = st.integers(1, 12)
_CASES = (
    {"truth": ["1/2", "1/4", "1/4"], "models": [["1/2", "1/4", "1/4"], ["1/4", "1/2", "1/4"]], "t": 30},
    {**THREE_COINS, "t": 100},
    {"truth": ["0.1", "0.9"], "models": [["0.02", "0.98"], ["0.22", "0.78"]], "prior": ["3/4", "1/4"], "t": 100},
    {"truth": ["1/3", "2/3"], "models": [["1/7", "6/7"], ["4/7", "3/7"], ["5/7", "2/7"], [0, 1]], "t": 100},
)


def _compare(**params: Any) -> tuple[Comparison, ...]:
    return solve("bayes", params).outcome.comparisons


def _marginals_agree(truth: Law, draws: int) -> bool:
    """Dropping the last draw of a path one longer gives back the law of the counts."""
    shorter = dict.fromkeys(expected := learner.count_law(truth, draws), Fraction(0))
    for path in product(range(OUTCOMES), repeat=draws + 1):
        shorter[tuple(map(path[:-1].count, range(OUTCOMES)))] += prod(truth[y] for y in path)
    return shorter == expected


def _updates_multiply(agent: Learner, path: list[int]) -> bool:
    weights = [mass * prod(model[y] for y in path) for mass, model in zip(agent.prior, agent.models, strict=True)]
    return [mass * sum(weights) for mass in agent.posterior(path)] == weights


def _ratios(truth: Law, first: Law, second: Law, draws: int) -> list[tuple[Fraction, Fraction]]:
    """The law of Z_t, the likelihood ratio of the first model to the second, as pairs of a probability and a value."""
    return [
        (chance, prod(((p / q) ** n for p, q, n in zip(first, second, counts, strict=True)), start=Fraction(1)))
        for counts, chance in learner.count_law(truth, draws).items()
    ]


def _mean_stays_negative(truth: Law, model: Law, draws: int) -> AtMost:
    assume(truth != model)
    steps = [ball(q / p).log() for p, q in zip(truth, model, strict=True)]
    half = sum(ball(p) * step for p, step in zip(truth, steps, strict=True)) / 2
    tail = sum(chance for chance, z in _ratios(truth, model, truth, draws) if not ball(z).log() < draws * half)
    bound = (-2 * draws * (half / (max(steps) - min(steps))) ** 2).exp()
    return AtMost(ball(tail), bound)


def _ratio_contracts(agent: Learner, draws: int) -> bool:
    best = agent.models[agent.minimisers[0]]
    for k in set(range(len(agent.models))) - set(agent.minimisers):
        if not (found := concentration.contraction(agent.truth, agent.models[k], best)):
            return False
        ratios = _ratios(agent.truth, agent.models[k], best, draws)
        if not (found.factor**draws).overlaps(sum(ball(chance) * ball(z) ** found.power for chance, z in ratios)):
            return False
    return True


def _worse_models_vanish(agent: Learner, draws: int, learnt: list[int]) -> bool | AtMost:
    best, bounds = learnt[0], []
    for k in set(range(len(agent.models))) - set(learnt):
        if not (found := concentration.contraction(agent.truth, agent.models[k], agent.models[best])):
            return False
        mass, bound = agent.expected_mass([k], draws), found.bound(agent.prior[k] / agent.prior[best], draws)
        bounds.append(AtMost(float(mass.value - mass.error), float(bound.upper())))
    return tightest(bounds)


def _slower_than_the_slope(agent: Learner, draws: int) -> bool:
    gap = ball(divergence.divergence(agent.truth, agent.models[1]))
    now, later = (ball(agent.expected_mass([1], t)) * (t * gap).exp() for t in (draws, draws + 20))
    return bool(later > 2 * now)


def _sanov(truth: Law, draws: int, level: Fraction) -> AtMost:
    """`level` is exp(-tc), and exp(-t R(f‖p)) is the rational number Π (p/f)^n."""
    far = sum(
        chance
        for counts, chance in learner.count_law(truth, draws).items()
        if prod((p * draws / n) ** n for p, n in zip(truth, counts, strict=True) if n) <= level
    )
    return AtMost(far, comb(draws + OUTCOMES - 1, draws) * level)


def _mixture(first: Law, second: Law, weight: Fraction) -> Law:
    return [(1 - weight) * p + weight * q for p, q in zip(first, second, strict=True)]


def _flat_off_support(truth: Law, shared: Law, weight: Fraction) -> bool:
    """Two models put their spare mass on different impossible outcomes."""
    zero = Fraction(0)
    first, second = (*shared, zero), (*shared[:-1], zero, shared[-1])
    return divergence.compare_fit((*truth, zero, zero), _mixture(first, second, weight), first) == 0


def _one_minimiser(truth: Law, first: Law, second: Law) -> bool | Fails:
    """On a segment of models, every point of a grid that is not at the minimiser found fits strictly worse."""
    finite = divergence.is_finite(truth, _mixture(first, second, Fraction(1, 2)))
    best = likelihood.least_divergence(zip(truth, first, second, strict=True), 20).value if finite else Fraction(0)
    for weight in (Fraction(n, 8) for n in range(9)):
        rival, found = _mixture(first, second, weight), _mixture(first, second, best)
        if abs(weight - best) > Fraction(1, 10**6) and divergence.compare_fit(truth, rival, found) <= 0:
            return Fails({"a minimiser": found, "another": rival})
    return True


_PROOF, _BERK, _RATES = "Proof of consistency", "Berk's theorem", "Uniform exponential concentration"
_KL, _CITED = "Kullback-Leibler divergence", "It is cited from another paper, and not proved in the slides."
_TRUE_AND_FALSE = Learner(law("1/2", "1/2"), (law("1/2", "1/2"), law("1/4", "3/4")), law("1/2", "1/2"))
_FAIR = law("1/2", "1/2")
_CLOSE_MODELS = [{"agent": Learner(_FAIR, (_FAIR, law("2/5", "3/5")), _FAIR), "draws": t} for t in (1, 4)]
# Hoeffding's bound is near 1 at the first of these, and has nearly the right exponent at the second.
_FAR_MODELS = [
    {"truth": law("0.999", "0.001"), "model": law("0.9999", "0.0001"), "draws": 1},
    {"truth": _FAIR, "model": law(1 - Fraction(1, 10**9), Fraction(1, 10**9)), "draws": 200},
]

ENTRIES = [
    lemma(
        "iid-extension",
        "Environment",
        "The laws of the first t draws are consistent with each other",
        _marginals_agree,
        {"truth": laws(), "draws": st.integers(0, 3)},
        examples=20,
        note="Kolmogorov's theorem then gives the unique extension to sequences.",
    ),
    lemma(
        "bayes-formula-paths",
        "Beliefs",
        "Updating draw by draw gives the prior times the product of the likelihoods",
        _updates_multiply,
        {"agent": learners(), "path": _PATHS},
        examples=30,
    ),
    same_as_derived(
        "bayes-formula-derived",
        "Beliefs",
        "The posterior",
        Path(__file__).with_name("slides.claims"),
        "B",
        lambda: derived.posterior().result.right,
    ),
    crosscheck(
        "kl-definition",
        _KL,
        "The derived divergences and expected posteriors are the solver's",
        _compare,
        _CASES,
        method="decimal cross-entropies, and the law of the posterior moved forward draw by draw",
    ),
    lemma(
        "kl-flat-off-support",
        _KL,
        "The divergence is constant between models that differ only on impossible outcomes",
        _flat_off_support,
        {"truth": laws(2), "shared": laws(), "weight": MIDDLING},
        examples=25,
    ),
    lemma(
        "kl-unique-minimiser",
        _BERK,
        "On a closed segment of models of finite divergence, exactly one fits best",
        lambda truth, first, second: assume(first != second) and _one_minimiser(truth, first, second),
        {"truth": laws(), "first": laws(), "second": laws(least=0)},
        examples=30,
    ),
    result("Theorem (consistency)"),
    lemma(
        "doob-consistency",
        "Consistency of correctly specified learning",
        "The mean posterior of each false model is below a geometric sequence, so that of the truth tends to 1 a.s.",
        lambda agent, draws: _worse_models_vanish(agent, draws, [0]),
        {"agent": learners(correct=True), "draws": st.integers(1, 60)},
        examples=20,
        method=_BALLS,
        hard=lambda: _CLOSE_MODELS,
    ),
    lemma(
        "llr-slln",
        _PROOF,
        "The average log-likelihood ratio is above half its mean with a geometrically small chance",
        _mean_stays_negative,
        {"truth": laws(2), "model": laws(2), "draws": st.integers(1, 30)},
        examples=25,
        method=_BALLS,
        note="The bound is Hoeffding's. It is summable, so the sum tends to minus infinity a.s.",
        hard=lambda: _FAR_MODELS,
    ),
    lemma(
        "lr-vanishes",
        _PROOF,
        "For a false model, E Z_t^s = ρ^t with s > 0 and ρ < 1, so Z_t tends to 0 a.s.",
        _ratio_contracts,
        {"agent": learners(correct=True), "draws": st.integers(1, 6)},
        examples=20,
        method=_BALLS,
    ),
    result("Theorem (Berk)"),
    lemma(
        "berk-finite",
        _BERK,
        "The mean posterior of each model but the minimisers is below a geometric sequence, so it tends to 0 a.s.",
        lambda agent, draws: _worse_models_vanish(agent, draws, agent.minimisers),
        {"agent": learners(), "draws": st.integers(1, 60)},
        examples=20,
        method=_BALLS,
        hard=lambda: _CLOSE_MODELS,
    ),
    lemma(
        "berk-lr-zero",
        "Proof of Berk's theorem",
        "Against a minimiser, E Z_t^s = ρ^t with s > 0 and ρ < 1",
        _ratio_contracts,
        {"agent": learners(), "draws": st.integers(1, 6)},
        examples=20,
        method=_BALLS,
    ),
    unchecked(
        "berk-compact",
        "Misspecified beliefs",
        "Berk's theorem holds for compact sets of models",
        f"{_CITED} It must be read of neighbourhoods of the minimisers, since a single point may have prior 0.",
    ),
    result("A uniform rate, for finitely many models"),
    instances(
        "finite-uniform-rate",
        _RATES,
        "The mean posterior of a false model falls more slowly than exp(-tR): their ratio doubles in 20 draws",
        _slower_than_the_slope,
        lambda: ({"agent": _TRUE_AND_FALSE, "draws": t} for t in (10, 40, 80, 160)),
        method="floats with an error estimate",
        note="The strong law gives the slope R only along each path, from a random time on. A uniform rate needs the "
        "slower geometric bound of berk-finite.",
    ),
    lemma(
        "sanov",
        _RATES,
        "P(R(f‖p) ≥ c) ≤ T exp(-tc), where the frequencies f of t draws can take T values",
        _sanov,
        {"truth": laws(), "draws": _DRAWS, "level": st.integers(2, 7).map(lambda n: Fraction(1, 10**n))},
        examples=30,
        hard=lambda: [{"truth": law("1/3", "1/3", "1/3"), "draws": 1, "level": Fraction(1, 3)}],
    ),
]
