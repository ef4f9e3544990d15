"""How often the Berk–Nash solver finds a verified equilibrium of a random regular problem.

    python benchmarks/berk_nash.py [COUNT [FIRST_SEED]]

Problems have 2 to 6 states, 2 or 3 actions and 1 or 2 parameters, and pass through the reader as a user's would. In
about a third the true kernel is sparse, so that strategies leave states unvisited or split them into several classes.
"""

from __future__ import annotations

import sys
import time
from collections import Counter
from fractions import Fraction
from random import Random
from typing import Any

from numeric.berk_nash.conditions import regular
from numeric.berk_nash.solver import one_equilibrium
from numeric.berk_nash.verify import GLOBAL_TOLERANCE, verify
from numeric.value import NotConverged
from proofs_check.models.smdp import subjective_mdp

KINDS = ("finite", "affine", "by action", "polynomial", "logit")


def _distribution(random: Random, size: int, sparse: bool = False) -> list[Fraction]:
    weights = [random.randint(1, 6) ** 2 for _ in range(size)]
    kept = random.sample(range(size), random.randint(1, 2)) if sparse else range(size)
    return [Fraction(weights[state] * (state in kept), sum(weights[k] for k in kept)) for state in range(size)]


def _believed_row(random: Random, kind: str, size: int, names: list[str], action: int) -> list[str]:
    a, b = names[0], names[-1]
    if kind == "logit":
        terms = [rf"\exp({random.randint(-3, 3)} {a} + ({random.randint(-3, 3)}) {b})" for _ in range(size)]
        return [rf"\frac{{{term}}}{{{' + '.join(terms)}}}" for term in terms]
    if kind == "by action":
        # As in the monopoly: an action that is not used teaches nothing, and at an end of Θ some states are ruled out.
        shares = [own := names[action % len(names)], f"1 - {own}"]
        mixed = [_distribution(random, size), _distribution(random, size, sparse=True)]
    else:
        curved = [f"4 {a} (1 - {a}) {b}^2", f"(2 {a} - 1)^2 (1 - {b})"]
        shares = curved if kind == "polynomial" else [f"{a}/2", f"{b}/2"]
        shares.append(f"1 - ({shares[0]}) - ({shares[1]})")
        mixed = [_distribution(random, size) for _ in shares]
    return [
        " + ".join(rf"({row[s]}) \cdot ({share})" for row, share in zip(mixed, shares, strict=True))
        for s in range(size)
    ]


def random_problem(seed: int) -> tuple[str, dict[str, Any]]:
    """The kind of family, and the parameters of `smdp`."""
    random, kind = Random(seed), KINDS[seed % len(KINDS)]
    size, actions, names = random.randint(2, 6), random.randint(2, 3), ["a", "b"][: random.randint(1, 2)]
    sparse = random.random() < 1 / 3
    # Payoffs that depend mostly on the next state make beliefs matter, and mixed equilibria common.
    prizes = [random.randint(0, 20) for _ in range(size)]

    def table(row: Any) -> list[list[Any]]:
        return [[row(action) for action in range(actions)] for _ in range(size)]

    params = {
        "states": list(range(size)),
        "actions": list("xyz"[:actions]),
        "delta": random.choice(["0", "0.5", "0.9", "0.99"]),
        "transitions": table(lambda _: _distribution(random, size, sparse)),
        "payoffs": table(lambda _: [prize + random.randint(0, 2) for prize in prizes]),
    }
    if kind == "finite":
        return kind, params | {
            "model": [table(lambda _: _distribution(random, size)) for _ in range(random.randint(2, 6))]
        }
    theta = dict.fromkeys(names, [-1, 1] if kind == "logit" else [0, 1])
    return kind, params | {
        "theta": theta,
        "model": table(lambda action: _believed_row(random, kind, size, names, action)),
    }


def attempt(seed: int) -> list[str]:
    """What came of one problem, as labels to count."""
    problem = subjective_mdp(**random_problem(seed)[1])
    assert regular(problem).holds
    try:
        found = one_equilibrium(problem)
    except NotConverged:
        return ["not found"]
    assert verify(problem, found.profile).largest <= GLOBAL_TOLERANCE
    mixed_strategy = any(0 < probability < 1 for probability in found.profile.strategy)
    return ["verified", *["mixed strategy"] * mixed_strategy, *["mixed belief"] * (len(found.profile.belief) > 1)]


def main(count: int = 200, first: int = 0) -> None:
    tally: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    seconds: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for seed in range(first, first + count):
        kind, start = KINDS[seed % len(KINDS)], time.process_time()
        tally[kind].update(labels := attempt(seed))
        seconds[kind].append(time.process_time() - start)
        if "verified" not in labels:
            print(f"seed {seed} ({kind}): no equilibrium found", flush=True)
    for kind, times in seconds.items():
        if times:
            print(f"{kind:11} {dict(tally[kind])}, mean {sum(times) / len(times):.2f} s, longest {max(times):.2f} s")
    print(f"{sum(counts['verified'] for counts in tally.values())} of {count} verified")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
