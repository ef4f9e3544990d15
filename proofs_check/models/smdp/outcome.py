"""What `solve smdp` reports: equilibria or a profile's residuals, the conditions, and a Bayesian's values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from math import inf

from numeric.bayesian_agent import BayesianAgent
from numeric.berk_nash import conditions
from numeric.berk_nash.completeness import is_complete
from numeric.berk_nash.conditions import Answer
from numeric.berk_nash.equilibrium import Equilibrium, exhausts_learning
from numeric.berk_nash.families import Box
from numeric.berk_nash.problem import Belief, Profile, SubjectiveMDP
from numeric.berk_nash.solver import MAX_EQUILIBRIA, equilibria, one_equilibrium
from numeric.berk_nash.verify import GLOBAL_TOLERANCE, Residuals, verify
from numeric.value import Bounded, Number
from proofs_check.models.model import Comparison, Params, SolvedModel, require
from proofs_check.models.smdp.reading import parameter_names, read_belief, read_problem, read_profile

METHOD = "a verifier of the three equilibrium conditions in exact or ball arithmetic, apart from the search"
Named = Iterator[tuple[str, Number | str]]
_WORDS = {True: "yes", False: "no", None: "not shown"}


def solve(params: Params, digits: int) -> SolvedModel:
    problem, names, tremble = read_problem(params), parameter_names(params["theta"]), params["epsilon"]
    require(0 <= tremble * max(map(len, problem.by_state(problem.origin))) < 1, "0 <= epsilon < 1/(number of actions)")
    prior = None if params["prior"] is None else read_belief("prior", params["prior"], problem.family, names)
    if params["verify"] is None:
        found = _found(problem, names, tremble, digits)
    else:
        profile = read_profile(params["verify"], problem, names)
        require(min(profile.strategy) >= tremble, "that the strategy gives each action at least epsilon")
        require(params["tolerance"] >= 0, "tolerance >= 0")
        found = _judged(problem, profile, tremble, params["tolerance"])
    weak, strong = conditions.identified(problem)
    answers = {
        "regular": conditions.regular(problem),
        "correctly_specified": conditions.correctly_specified(problem),
        "weakly_identified": weak,
        "strongly_identified": strong,
        "full_communication": conditions.full_communication(problem),
    }
    values = {**found.values, **{name: _WORDS[answer.holds] for name, answer in answers.items()}}
    values.update(_learning(problem, prior, digits) if prior else ())
    return SolvedModel(values, found.comparisons, METHOD, (*found.notes, *map(_explained, answers, answers.values())))


def _explained(name: str, answer: Answer) -> str:
    return f"{name.replace('_', ' ').capitalize()}: {_WORDS[answer.holds]}; {answer.reason}."


def _rounded_up(bound: Fraction | float) -> str:
    if bound in (0, inf):
        return "inf" if bound else "0"
    return format(Context(prec=2, rounding=ROUND_CEILING).divide(*Fraction(bound).as_integer_ratio()), "e")


def _residuals(residuals: Residuals) -> dict[str, Fraction | float]:
    return {f"{name}_residual": getattr(residuals, name) for name in ("optimality", "belief", "stationarity")}


def _pair_labels(problem: SubjectiveMDP) -> list[tuple[str, str]]:
    return [(problem.states[state], action) for state, action in problem.pairs]


def _described(problem: SubjectiveMDP, names: Sequence[str], found: Equilibrium) -> Named:
    def shown(value: Fraction, exact: bool = False) -> Number:
        if value in (0, 1):
            return int(value)
        return value if exact or not found.error else Bounded(value, found.error, certified=False)

    profile, labels = found.profile, _pair_labels(problem)
    yield from ((f"sigma({x}|{s})", shown(p)) for (s, x), p in zip(labels, profile.strategy, strict=True))
    yield from ((f"m({s},{x})", shown(p)) for (s, x), p in zip(labels, profile.outcomes, strict=True))
    for number, (point, weight) in enumerate(profile.belief, 1):
        suffix = f"[{number}]" if len(profile.belief) > 1 else ""
        for name, value in zip(names, point, strict=True):
            yield name.replace("\\", "") + suffix, shown(value, exact=not isinstance(problem.family, Box))
        if suffix:
            yield "weight" + suffix, shown(weight)
    yield from ((name, _rounded_up(bound)) for name, bound in _residuals(found.residuals).items())
    yield "exhaustive_learning", _WORDS[found.exhaustive]
    yield "perfect", _WORDS[found.perfect or None]


def _found(problem: SubjectiveMDP, names: Sequence[str], tremble: Fraction, digits: int) -> SolvedModel:
    found = [one_equilibrium(problem, digits, tremble)] if tremble else equilibria(problem, digits)
    complete = not tremble and is_complete(problem, [one.profile for one in found])
    values: dict[str, Number | str] = {"equilibria": len(found), "complete": _WORDS[complete or None]}
    comparisons, notes = [], []
    for number, one in enumerate(found, 1):
        values.update((f"{number}.{name}", value) for name, value in _described(problem, names, one))
        for name, bound in _residuals(one.residuals).items():
            allowed = GLOBAL_TOLERANCE * (1 + problem.payoff_span * name.startswith("optimality"))
            comparisons.append(Comparison(f"{number}.{name}", 0, _between(0, bound), allowed))
        if not one.isolated:
            notes.append(f"Equilibrium {number} appears to be one of a continuum, of which the others are not listed.")
    if complete:
        notes.append("Eliminating beliefs and actions in turn leaves no other strategy or distribution.")
    else:
        stopped = f" The search stops at {MAX_EQUILIBRIA}." * (len(found) >= MAX_EQUILIBRIA)
        notes.append("There may be equilibria that are not listed." + stopped)
    return SolvedModel(values, tuple(comparisons), METHOD, tuple(notes))


def _between(low: Fraction | float, high: Fraction | float) -> Bounded:
    """An infinite residual is shown as a huge one."""
    lower, upper = (Fraction(min(end, 10**300)) for end in (low, high))
    return Bounded((lower + upper) / 2, (upper - lower) / 2)


def _judged(problem: SubjectiveMDP, profile: Profile, tremble: Fraction, tolerance: Fraction) -> SolvedModel:
    residuals = verify(problem, profile, tremble)
    most = _residuals(residuals)
    least = {**most, "belief_residual": residuals.belief_at_least}
    holds = True if residuals.largest <= tolerance else False if max(least.values()) > tolerance else None
    values = {
        "equilibrium": _WORDS[holds],
        **{name: _rounded_up(bound) for name, bound in most.items()},
        "exhaustive_learning": _WORDS[exhausts_learning(problem, profile)],
    }
    comparisons = tuple(Comparison(name, 0, _between(least[name], most[name]), tolerance) for name in most)
    return SolvedModel(values, comparisons, METHOD, (f"A residual of up to {float(tolerance):.2g} is allowed.",))


def _learning(problem: SubjectiveMDP, prior: Belief, digits: int) -> Named:
    points, weights = zip(*prior, strict=True)
    prospects = BayesianAgent(problem, points).prospects(weights, Fraction(1, 10 ** (digits + 2)))
    yield from ((f"W({state})", value) for state, value in zip(problem.states, prospects.values, strict=True))
    for name, column in (("W", prospects.pair_values), ("ValueExp", prospects.experimentation)):
        yield from ((f"{name}({s},{x})", value) for (s, x), value in zip(_pair_labels(problem), column, strict=True))
