"""Reading a game's actions, payoffs and perceptions, and checking that they fit together."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from numeric.models.case_based.game import Game, History, Profile
from proofs_check.inputs.parameters import list_of, parse_json, rational, unknown
from proofs_check.models.model import Params
from proofs_check.records.errors import InputError

MAX_PLAYERS, MAX_PROFILES, MAX_MEMORY, MAX_HISTORIES, MAX_STATES = 6, 64, 6, 256, 100_000
_OTHERWISE = "*"
_VIEWS: dict[str, Callable[[int, Profile], Hashable]] = {
    "none": lambda player, last: None,
    "own": lambda player, last: last[player],
    "others": lambda player, last: last[:player] + last[player + 1 :],
    "profile": lambda player, last: last,
}

Perception = str | dict[str, str]


def _parsed(raw: Any) -> Any:
    return parse_json(raw) if isinstance(raw, str) and raw.lstrip().startswith(("{", "[")) else raw


def _name(raw: Any) -> str:
    if not isinstance(raw, str | int) or not (name := str(raw).strip()) or set(name) & set(",;*"):
        raise InputError(f"{raw!r} cannot name an action; use a word with no comma, semicolon or star")
    return name


def _keyed(table: Mapping[Any, Any], read: Callable[[Any], Any]) -> dict[str, Any]:
    """Spaces around the actions in a key are dropped. From Python, a profile may be a tuple."""
    found = {}
    for key, value in table.items():
        text = ",".join(map(str, key)) if isinstance(key, tuple) else str(key)
        text = ";".join(",".join(name.strip() for name in profile.split(",")) for profile in text.split(";"))
        if text in found:
            raise InputError(f"{text} is given twice")
        found[text] = read(value)
    return found


def read_actions(raw: Any) -> list[list[str]]:
    actions = list_of(list_of(_name))(raw)
    if not actions or not all(names and len(set(names)) == len(names) for names in actions):
        raise InputError("give each player a list of one or more different names")
    if len(actions) > MAX_PLAYERS or prod(map(len, actions)) > MAX_PROFILES:
        raise InputError(f"the game is too large: the limit is {MAX_PLAYERS} players and {MAX_PROFILES} profiles")
    return actions


def read_payoffs(raw: Any) -> dict[str, list[Fraction]]:
    if not isinstance(table := _parsed(raw), Mapping):
        raise InputError('give a table from profiles to payoffs, such as {"C,C": [3, 3], "C,D": [1, 4]}')
    return _keyed(table, list_of(rational))


def _perception(raw: Any) -> Perception:
    if isinstance(raw, Mapping):
        return _keyed(raw, str)
    if str(raw) not in _VIEWS:
        raise unknown("perception", str(raw), _VIEWS)
    return str(raw)


def read_perceptions(raw: Any) -> Perception | list[Perception]:
    given = _parsed(raw)
    return [_perception(one) for one in given] if isinstance(given, list | tuple) else _perception(given)


def profile_names(actions: Sequence[Sequence[str]], separator: str = ",") -> dict[Profile, str]:
    profiles = product(*(range(len(names)) for names in actions))
    return dict(zip(profiles, map(separator.join, product(*actions)), strict=True))


def _check_keys(table: Mapping[str, Any], keys: Sequence[str], what: str) -> None:
    if strange := [key for key in table if key not in keys]:
        raise InputError(f"{what}: {strange[0]!r} does not fit the actions; a key looks like {keys[0]!r}")
    if _OTHERWISE not in table and (missing := [key for key in keys if key not in table and key != _OTHERWISE]):
        raise InputError(f"{what}: give an entry for {missing[0]!r}")


def _ranked(payoffs: Mapping[str, list[Fraction]], names: Mapping[Profile, str]) -> dict[Profile, tuple[int, ...]]:
    _check_keys(payoffs, list(names.values()), "payoffs")
    for profile, name in names.items():
        if len(payoffs[name]) != len(profile):
            raise InputError(f"payoffs: {name!r} needs one payoff for each of the {len(profile)} players")
    orders = [sorted(set(own)) for own in zip(*payoffs.values(), strict=True)]
    return {
        profile: tuple(order.index(paid) + 1 for order, paid in zip(orders, payoffs[name], strict=True))
        for profile, name in names.items()
    }


def _view(player: int, given: Perception, names: Mapping[Profile, str]) -> tuple[int, Callable[[History], Hashable]]:
    """How many profiles she looks back on, and what she makes of a history that is at least so long."""
    if isinstance(given, str):
        return int(given != "none"), lambda history: _VIEWS[given](player, history[-1]) if history else None
    memory = max((key.count(";") + 1 for key in given), default=1)
    if memory > MAX_MEMORY or len(names) ** memory > MAX_HISTORIES:
        raise InputError(f"perceptions: the limit is {MAX_MEMORY} profiles back and {MAX_HISTORIES} histories")
    _check_keys(given, [*map(";".join, product(names.values(), repeat=memory)), _OTHERWISE], "perceptions")
    return memory, lambda history: given.get(";".join(names[p] for p in history[-memory:]), given.get(_OTHERWISE))


def read_game(params: Params) -> Game:
    """The game, with each payoff replaced by its rank. One that is too large is refused by counting alone."""
    players, names, given = len(params["actions"]), profile_names(params["actions"]), params["perceptions"]
    perceptions = given if isinstance(given, list) else [given] * players
    if len(perceptions) != players:
        raise InputError(f"perceptions: give one for all, or a list with one for each of the {players} players")
    memories, views = zip(*(_view(player, one, names) for player, one in enumerate(perceptions)), strict=True)
    game = Game(_ranked(params["payoffs"], names), lambda player, history: views[player](history), max(memories))
    if game.state_count > MAX_STATES:
        raise InputError(
            f"the chain is too large: the limit is {MAX_STATES:,} states; use fewer actions or perceptions"
        )
    return game
