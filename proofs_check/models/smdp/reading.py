"""From a parameter file to a subjective MDP. docs/models/smdp.md describes the file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from numeric.berk_nash.families import Family, Point, Points
from numeric.berk_nash.problem import Belief, Profile, SubjectiveMDP
from proofs_check.inputs.parameters import rational, unknown
from proofs_check.models.model import Params, require
from proofs_check.models.smdp.formulas import Formulas, box_family, check_rows, finite_family
from proofs_check.records.errors import InputError

MAX_STATES = 30
MAX_PAIRS = 120
MAX_PARAMETERS = 6
MAX_POINTS = 200
MAX_CONSTANTS = 500
OTHERS, REST, WEIGHT = "*", "rest", "weight"


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _is_list(raw: Any) -> bool:
    return isinstance(raw, list | tuple | np.ndarray)


def _names(raw: Any, kind: str, most: int) -> tuple[str, ...]:
    if not _is_list(raw) or not len(raw) or not all(isinstance(name, str | int | np.integer) for name in raw):
        raise InputError(f'give a list of the {kind}s\' names, such as ["low", "high"]')
    if len(raw) > most:
        raise InputError(f"there may be at most {most} {kind}s")
    names = tuple(map(str, raw))
    if len(set(names)) < len(names) or OTHERS in names:
        raise InputError(f"each {kind} needs a name of its own, other than {OTHERS}")
    return names


def _spread(raw: Any, names: Sequence[str], kind: str, default: Any = None, known: Sequence[str] = ()) -> list[Any]:
    """An entry for each name: from a list in their order, or from an object, where "*" stands for the others."""
    if _is_list(raw):
        if len(raw) != len(names):
            raise InputError(f"the list has {len(raw)} entries, but needs one for each {kind}: {', '.join(names)}")
        return list(raw)
    if not isinstance(raw, Mapping):
        raise InputError(f"give a list or an object with an entry for each {kind}: {', '.join(names)}")
    given = {str(key): value for key, value in raw.items()}
    for key in given:
        if key not in (*names, *known, OTHERS):
            raise unknown(kind, key, names)
    default = given.get(OTHERS, default)
    if default is None and (missing := [name for name in names if name not in given]):
        raise InputError(f'the {kind} {missing[0]} has no entry; give one, or give "{OTHERS}" for all the others')
    return [given.get(name, default) for name in names]


@dataclass(frozen=True)
class Layout:
    """The states and the feasible pairs, by which every table in the file is laid out."""

    states: tuple[str, ...]
    pairs: tuple[tuple[int, str], ...]

    def place(self, table: str, pair: int, state: int | None = None) -> str:
        origin, action = self.pairs[pair]
        end = "" if state is None else f", next state {self.states[state]}"
        return f"{table}: state {self.states[origin]}, action {action}{end}"

    def by_pair(self, table: str, raw: Any, default: Any = None) -> list[Any]:
        with _at(table):
            by_state = _spread(raw, self.states, "state")
        entries = []
        for number, (state, part) in enumerate(zip(self.states, by_state, strict=True)):
            # An entry that several states share may name actions that this one lacks.
            shared = isinstance(raw, Mapping) and state not in map(str, raw)
            actions = [action for origin, action in self.pairs if origin == number]
            with _at(f"{table}: state {state}"):
                entries += _spread(part, actions, "action", default, [action for _, action in self.pairs if shared])
        return entries

    def table(self, table: str, raw: Any, read: Callable[[Any], Any], uniform: bool = False) -> np.ndarray:
        """An entry for each pair and next state. With `uniform`, one value may stand for a whole row."""
        rows = np.empty((len(self.pairs), len(self.states)), dtype=object)
        for pair, row in enumerate(self.by_pair(table, raw)):
            single = uniform and not (_is_list(row) or isinstance(row, Mapping))
            with _at(self.place(table, pair)):
                cells = _spread({OTHERS: row} if single else row, self.states, "next state", 0)
                rest = [state for state, cell in enumerate(cells) if isinstance(cell, str) and cell == REST]
                if len(rest) > (not uniform):
                    raise InputError(f'"{REST}" may stand for just one probability in a row')
            for state, cell in enumerate(cells):
                with _at(self.place(table, pair, state)):
                    rows[pair, state] = read(0 if state in rest else cell)
            for state in rest:
                rows[pair, state] = 1 - sum(rows[pair])
        return rows

    def kernel(self, table: str, raw: Any, formulas: Formulas) -> np.ndarray:
        rows = self.table(table, raw, formulas.number)
        check_rows(rows, partial(self.place, table))
        return rows


def _layout(params: Params) -> Layout:
    with _at("states"):
        states = _names(params["states"], "state", MAX_STATES)
    with _at("actions"):
        raw = params["actions"]
        shared = _is_list(raw) and not any(map(_is_list, raw))
        actions = [
            _names(part, "action", MAX_PAIRS) for part in _spread({OTHERS: raw} if shared else raw, states, "state")
        ]
        if sum(map(len, actions)) > MAX_PAIRS:
            raise InputError(f"there may be at most {MAX_PAIRS} pairs of a state and an action")
    return Layout(states, tuple((state, action) for state, names in enumerate(actions) for action in names))


def parameter_names(theta: Any) -> tuple[str, ...]:
    """The parameters as the file spells them. With no `theta`, the one parameter is the number of a listed kernel."""
    if theta is None:
        return ("model",)
    first = theta[0] if _is_list(theta) and len(theta) else theta
    if not isinstance(first, Mapping) or not first:
        raise InputError('theta: give a box such as {"p": [0, 1]}, or points such as [{"p": 0.25}, {"p": 0.75}]')
    with _at("theta"):
        return _names(list(first), "parameter", MAX_PARAMETERS)


def _family(params: Params, layout: Layout, formulas: Formulas) -> Family:
    theta, model, names = params["theta"], params["model"], parameter_names(params["theta"])
    if theta is None and not (_is_list(model) and len(model)):
        raise InputError("give `theta`, the set of parameters; or else give `model` as a list of kernels")
    if not isinstance(theta, Mapping) and len(model if theta is None else theta) > MAX_POINTS:
        raise InputError(f"Θ may have at most {MAX_POINTS} points; for more, give it as a box")
    if theta is None:
        kernels = [layout.kernel(f"model {number}", raw, formulas) for number, raw in enumerate(model, 1)]
        return Points(names, tuple((Fraction(number + 1),) for number in range(len(model))), np.array(kernels))
    entries, place = layout.table("model", model, formulas.formula), partial(layout.place, "model")
    if _is_list(theta):
        with _at("theta"):
            points = [tuple(map(formulas.number, _spread(point, names, "parameter"))) for point in theta]
        return finite_family(entries, formulas.variables, list(dict.fromkeys(points)), place)
    ends = []
    for name, raw in theta.items():
        with _at(f"theta: {name}"):
            if not (_is_list(raw) and len(raw) == 2):
                raise InputError("give its two ends, such as [0, 1]; a finite Θ is a list of points")
            ends.append(tuple(map(formulas.number, raw)))
            if ends[-1][0] >= ends[-1][1]:
                raise InputError("the lower end must be below the upper; a known value goes under `constants`")
    lower, upper = zip(*ends, strict=True)
    return box_family(entries, formulas.variables, lower, upper, place)


def read_problem(params: Params) -> SubjectiveMDP:
    require(0 <= params["delta"] < 1, "0 <= delta < 1")
    layout, constants = _layout(params), params["constants"] or {}
    if not isinstance(constants, Mapping) or len(constants) > MAX_CONSTANTS:
        raise InputError(f'constants: give an object of at most {MAX_CONSTANTS} names, such as {{"H": 1.6}}')
    formulas = Formulas(constants, () if params["theta"] is None else parameter_names(params["theta"]))
    truth = layout.kernel("transitions", params["transitions"], formulas)
    payoffs = layout.table("payoffs", params["payoffs"], formulas.number, uniform=True)
    return SubjectiveMDP(
        layout.states, layout.pairs, truth, payoffs, params["delta"], _family(params, layout, formulas)
    )


def read_belief(place: str, raw: Any, family: Family, names: Sequence[str]) -> Belief:
    """A list of points, each with a `weight`; or for a finite Θ, just the weights."""
    with _at(place):
        if not _is_list(raw) or not 0 < len(raw) <= MAX_POINTS:
            example = ", ".join(f'"{name}": …' for name in (*names, WEIGHT))
            raise InputError(f"give a list of up to {MAX_POINTS} points, each as {{{example}}}")
        atoms: list[tuple[Point, Fraction]]
        if isinstance(family, Points) and not isinstance(raw[0], Mapping):
            numbers = [str(number + 1) for number in range(len(family.points))]
            atoms = list(zip(family.points, map(rational, _spread(raw, numbers, "point of Θ")), strict=True))
        else:
            rows = [[rational(value) for value in _spread(atom, (*names, WEIGHT), "entry")] for atom in raw]
            atoms = [(tuple(row[:-1]), row[-1]) for row in rows]
        if not all(point in family for point, _ in atoms):
            raise InputError("every point must be in Θ")
        if min(weight for _, weight in atoms) < 0 or sum(weight for _, weight in atoms) != 1:
            raise InputError("the weights must be nonnegative and sum to 1")
    return tuple(atom for atom in atoms if atom[1])


def read_profile(raw: Any, problem: SubjectiveMDP, names: Sequence[str]) -> Profile:
    """A profile to verify. Its `outcomes` may be left out if the strategy has just one stationary distribution."""
    with _at("verify"):
        if not isinstance(raw, Mapping):
            raise InputError("give an object with a `strategy`, a `belief` and, if you wish, `outcomes`")
        strategy, belief, outcomes = _spread({"outcomes": (), **raw}, ("strategy", "belief", "outcomes"), "part")
        layout = Layout(problem.states, problem.pairs)

        def probabilities(table: str, given: Any) -> np.ndarray:
            entries = layout.by_pair(table, given, 0)
            with _at(table):
                if min(values := [rational(entry) for entry in entries]) < 0:
                    raise InputError("a probability is below 0")
            return np.array(values)

        strategy = probabilities("strategy", strategy)
        if (problem.state_sums(strategy) != 1).any():
            raise InputError("strategy: the probabilities must sum to 1 at each state")
        laws = [probabilities("outcomes", outcomes)] if "outcomes" in raw else problem.stationary_outcomes(strategy)
        if len(laws) > 1:
            raise InputError("the strategy has several stationary distributions; say which under `outcomes`")
        if laws[0].sum() != 1:
            raise InputError("outcomes: the probabilities must sum to 1")
        return Profile(tuple(strategy), tuple(laws[0]), read_belief("belief", belief, problem.family, names))
