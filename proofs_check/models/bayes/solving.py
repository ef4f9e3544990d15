"""Divergences and the expected posterior from their closed forms, beside the solver's."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb

from flint import arb

from numeric.models.bayes import divergence
from numeric.models.bayes.divergence import Law
from numeric.models.bayes.learner import Learner
from numeric.roots import ball
from numeric.value import Bounded, Number, bounded
from proofs_check.models.bayes import check_assumptions
from proofs_check.models.closed_form import evaluate, on_balls, to_digits
from proofs_check.models.model import Comparison, Params, SolvedModel, require
from proofs_check.records.errors import InputError
from symbolic.models import bayes as derived
from symbolic.models.derivation import Derivation

MAX_OUTCOMES, MAX_PROBABILITIES, MAX_DRAWS = 100, 5000, 10_000
MAX_POWERS = 1_000_000  # Draws × models × outcomes.
MAX_TERMS = 2_000_000  # Count vectors × (models + outcomes).
_TERM_DIGITS = 200_000_000  # A long sum is given fewer digits: terms × digits stays below this.
_SYMBOLS = {"X0": derived.start, "u": derived.high, "m": derived.low}


def _check(params: Params) -> None:
    outcomes = len(params["truth"])
    probabilities = outcomes * len(params["models"])
    if outcomes > MAX_OUTCOMES or probabilities > MAX_PROBABILITIES:
        raise InputError(f"the limit is {MAX_OUTCOMES} outcomes, and {MAX_PROBABILITIES:,} probabilities in all models")
    most = min(MAX_DRAWS, MAX_POWERS // (probabilities or 1))
    if params.get("t", 0) > most:
        raise InputError(f"t is too large: with these models the limit is {most:,} draws")
    check_assumptions(params)


def learner(params: Params) -> Learner:
    _check(params)
    truth, models = params["truth"], params["models"]
    prior = params["prior"] or [Fraction(1, len(models))] * len(models)
    require(
        any(mass and divergence.is_finite(truth, model) for mass, model in zip(prior, models, strict=True)),
        "that some model of positive prior allows every outcome that can occur (absolute continuity)",
    )
    return Learner(truth, models, prior)


def _divergence(truth: Law, model: Law, digits: int) -> Number | str:
    if not divergence.is_finite(truth, model):
        return "inf"
    term = on_balls(derived.divergence().result.right.function, {}, derived.p, derived.theta)
    pairs = [(p, q) for p, q in zip(truth, model, strict=True) if p and p != q]
    return to_digits(lambda: sum(term(ball(p), ball(q)) for p, q in pairs), digits) if pairs else Fraction(0)


def divergences(params: Params, digits: int) -> dict[str, Number | str]:
    _check(params)
    return {f"kl_{k}": _divergence(params["truth"], model, digits) for k, model in enumerate(params["models"])}


def _mean_posterior(agent: Learner, draws: int) -> arb:
    """The posterior of the minimisers at each count vector, weighted by its multinomial probability."""
    factor = on_balls(derived.likelihood().result.right.function, {}, derived.theta, derived.n)
    chosen = agent.minimisers
    others = [k for k, mass in enumerate(agent.prior) if mass and k not in chosen]
    share = sum(agent.prior[k] for k in chosen)
    posterior = on_balls(derived.posterior().result.right, {derived.mu: share}, derived.L, derived.M)

    def factors(y: int) -> list[list[arb]]:
        """For each count: the truth's factor over the count's factorial, then each model's."""
        p, thetas = ball(agent.truth[y]), [ball(agent.models[k][y]) for k in chosen + others]
        return [[factor(p, n) / n.fac(), *(factor(q, n) for q in thetas)] for n in map(arb, range(draws + 1))]

    tables, split, zero = [factors(y) for y, p in enumerate(agent.truth) if p], 1 + len(chosen), arb(0)

    def total(outcome: int, left: int, so_far: Sequence[arb]) -> arb:
        if left and outcome < len(tables) - 1:
            rows = enumerate(tables[outcome][: left + 1])
            return sum(total(outcome + 1, left - n, list(map(operator.mul, so_far, row))) for n, row in rows)
        weights = list(map(operator.mul, so_far, tables[outcome][left]))
        return weights[0] * posterior(sum(weights[1:split], zero), sum(weights[split:], zero))

    within = [agent.prior[k] / share for k in chosen] + [agent.prior[k] / (1 - share) for k in others]
    return total(0, draws, [arb(draws).fac(), *map(ball, within)])


def _expected_mass(agent: Learner, draws: int, digits: int) -> Bounded:
    outcomes = sum(p > 0 for p in agent.truth)
    terms = comb(draws + outcomes - 1, draws) * (len(agent.models) + len(agent.truth))
    if terms > MAX_TERMS:
        raise InputError(
            f"the sum is too large: the limit on count vectors × (models + outcomes) is {MAX_TERMS:,}; lower t"
        )
    return to_digits(lambda: _mean_posterior(agent, draws), min(digits, _TERM_DIGITS // terms))


def _notes(agent: Learner) -> tuple[str, ...]:
    best = agent.minimisers
    notes = [f"Least divergence: model{'s' * (len(best) > 1)} {', '.join(map(str, best))}."]
    if len({tuple(q for p, q in zip(agent.truth, agent.models[k], strict=True) if p) for k in best}) > 1:
        notes.append("They tie exactly, so the posterior never settles among them.")
    if not all(agent.prior):
        notes.append("A model of prior 0 never gains mass, and is not counted as a minimiser.")
    return tuple(notes)


def solve(params: Params, digits: int) -> SolvedModel:
    agent = learner(params)
    mass = _expected_mass(agent, params["t"], digits)
    values = divergences(params, digits)
    finite = {k: bounded(value) for k, value in enumerate(values.values()) if not isinstance(value, str)}
    solved = {k: divergence.divergence(agent.truth, agent.models[k]) for k in finite}
    # The least of several balls lies within the widest radius of the least midpoint.
    held = [value for k, value in finite.items() if agent.prior[k]]
    least = Bounded(min(value.value for value in held), max(value.error for value in held))
    comparisons = (
        *(Comparison(f"kl_{k}", finite[k], solved[k]) for k in finite),
        *(Comparison(f"kl_{k} is least", least, solved[k]) for k in agent.minimisers),
        Comparison("expected_mass", mass, agent.expected_mass(agent.minimisers, params["t"])),
    )
    method = "cross-entropies in decimal arithmetic, and the law of the posterior moved forward one draw at a time"
    return SolvedModel(values | {"expected_mass": mass}, comparisons, method, _notes(agent))


def formula(derive: Callable[[], Derivation], params: Params, digits: int) -> Number:
    check_assumptions(params)
    values = {_SYMBOLS.get(name) or getattr(derived, name): value for name, value in params.items()}
    return evaluate(derive().result.right, values, digits)
