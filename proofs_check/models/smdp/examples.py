"""The finite examples of Esponda and Pouzo (2016), as parameters of `smdp`."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any


def monopoly(**constants: Any) -> dict[str, Any]:
    """Section 4.1. The state says whether there was a sale, which the firm thinks has no bearing on the next."""
    given = {"q0L": "0.5", "q0H": "0.2", "q1L": "0.8", "q1H": "0.6", "L": "1", "H": "1.6", "delta": "0.9", **constants}
    return {
        "states": ["0", "1"],
        "actions": ["L", "H"],
        "delta": given["delta"],
        "transitions": {s: {x: ["rest", given[f"q{s}{x}"]] for x in "LH"} for s in "01"},
        "payoffs": {"*": {x: [0, given[x]] for x in "LH"}},
        "theta": {"theta_L": [0, 1], "theta_H": [0, 1]},
        "model": {"*": {x: ["rest", f"theta_{x}"] for x in "LH"}},
    }


def _investment_table(theta: Any) -> dict[str, Any]:
    """Whether a risky investment has paid is shown by the state that it leads to."""
    on_one, on_zero = {"won": theta, "end": "rest"}, {"won": "rest", "end": theta}
    stop = {"end": 1}
    return {
        "start": {"A": on_zero, "B": on_one, "S": stop, "O": {"sA": theta, "sB": "rest"}},
        "sA": {"safe": stop, "risky": on_zero},
        "sB": {"safe": stop, "risky": on_one},
        "*": {"wait": stop},
    }


def investment(delta: Fraction, true_theta: int = 1, points: Iterable[Fraction | int] = (0, 1)) -> dict[str, Any]:
    """Section 5. A pays 1 - θ, B pays θ and S pays 2/3; O costs 1/3 and leads to a second choice."""
    return {
        "states": ["start", "sA", "sB", "won", "end"],
        "actions": {"start": ["A", "B", "S", "O"], "sA": ["safe", "risky"], "sB": ["safe", "risky"], "*": ["wait"]},
        "delta": delta,
        "transitions": _investment_table(true_theta),
        "payoffs": {
            "start": {"A": {"won": 1}, "B": {"won": 1}, "S": "2/3", "O": "-1/3"},
            "*": {"safe": "2/3", "risky": {"won": 3}, "wait": 0},
        },
        "theta": [{"p": point} for point in points],
        "model": _investment_table("p"),
    }


def coin(heads: Fraction | int, points: Iterable[Fraction | int]) -> dict[str, Any]:
    """Footnote 12. The state is the last toss of a coin, whose bias the agent takes to be one of the points."""
    return {
        "states": ["tails", "heads"],
        "actions": ["toss"],
        "delta": 0,
        "transitions": {"*": {"toss": ["rest", heads]}},
        "payoffs": {"*": {"toss": 0}},
        "theta": [{"p": point} for point in points],
        "model": {"*": {"toss": ["rest", "p"]}},
    }


def untried_arm() -> dict[str, Any]:
    """A safe arm wins half the time, as the agent knows. A risky one does better, which she learns only by trying."""
    return {
        "states": ["lost", "won"],
        "actions": ["safe", "risky"],
        "delta": "1/2",
        "transitions": {"*": {"safe": ["1/2", "1/2"], "risky": ["1/4", "3/4"]}},
        "payoffs": {"*": {"*": [0, 1]}},
        "theta": {"p": [0, 1]},
        "model": {"*": {"safe": ["1/2", "1/2"], "risky": ["rest", "p"]}},
    }


def deferred_investment(delta: Fraction, safe_flow: Fraction | int = 0) -> dict[str, Any]:
    """Section 5's choice with every payoff put off a period, θ in {1/10, 9/10}, and a useless action D that costs 1."""

    def table(theta: str) -> dict[str, Any]:
        stop, on_one, on_zero = {"end": 1}, {"won": theta, "end": "rest"}, {"won": "rest", "end": theta}
        start = {"A": {"a": 1}, "B": {"b": 1}, "S": {"s": 1}, "O": {"sA": theta, "sB": "rest"}, "D": stop}
        rows = {"a": on_zero, "b": on_one, "sA": on_zero, "sB": on_one, "*": stop}
        return {"start": start, **{state: {"wait": row, "D": stop} for state, row in rows.items()}}

    prizes = {"a": {"won": 1}, "b": {"won": 1}, "s": "2/3", "sA": {"won": 3}, "sB": {"won": 3}, "*": 0}
    return {
        "states": ["start", "a", "b", "s", "sA", "sB", "won", "end"],
        "actions": {"start": ["A", "B", "S", "O", "D"], "*": ["wait", "D"]},
        "delta": delta,
        "transitions": table("9/10"),
        "payoffs": {"start": {"S": safe_flow, "D": -1, "*": 0}, **{s: {"wait": p, "D": -1} for s, p in prizes.items()}},
        "theta": [{"p": "1/10"}, {"p": "9/10"}],
        "model": table("p"),
    }
