"""The long run of two case-based reasoners with two actions each, as a rational function of the noise ε.

A state is the payoff that each player last got from each of her actions. She picks uniformly among those that paid
most, or with probability ε among both. The stationary law solves the balance equations over the polynomials in ε.
"""

from __future__ import annotations

from functools import cache
from itertools import product

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from symbolic.models.derivation import Derivation, DerivationError

epsilon = sp.Symbol(r"\epsilon", positive=True)
_RING = sp.QQ[epsilon]
_PROFILES = (0, 0), (0, 1), (1, 0), (1, 1)

Pair = tuple[int, int]
Payoffs = tuple[Pair, ...]  # Both players' payoffs at CC, CD, DC and DD.
Memories = tuple[int, ...]  # The row player's from C and from D, then the column player's.


def _chance(memories: Memories, profile: Pair) -> sp.Expr:
    def chooses(player: int) -> sp.Expr:
        own, other = memories[2 * player + profile[player]], memories[2 * player + 1 - profile[player]]
        return (1 - epsilon) * sp.Rational((own > other) + (own >= other), 2) + epsilon / 2

    return chooses(0) * chooses(1)


@cache
def _stationary_weights(payoffs: Payoffs) -> dict[Memories, sp.Expr]:
    """Polynomials that are proportional to the stationary law."""
    paid = dict(zip(_PROFILES, payoffs, strict=True))
    states = list(product(*({paid[p][i] for p in _PROFILES if p[i] == a} for i, a in _PROFILES)))
    flows = -sp.eye(len(states))
    for (source, state), profile in product(enumerate(states), _PROFILES):
        after = list(state)
        after[profile[0]], after[2 + profile[1]] = paid[profile]
        flows[states.index(tuple(after)), source] += _chance(state, profile)
    balance = DomainMatrix.from_list([[_RING.from_sympy(entry) for entry in row] for row in flows.tolist()], _RING)
    laws = balance.nullspace()
    if laws.shape[0] != 1 or not (balance * laws.transpose()).is_zero_matrix:
        raise DerivationError("the balance equations should have one solution")
    return dict(zip(states, laws.primitive()[1].to_Matrix(), strict=True))


@cache
def outcome(payoffs: Payoffs, profile: Pair) -> Derivation:
    """The long-run probability of a profile, whose actions are 0 for C and 1 for D."""
    steps = Derivation(meanings={epsilon: "the chance that a player trembles"})
    weights = {state: weight for state, weight in _stationary_weights(payoffs).items() if weight != 0}
    symbols = {state: sp.Symbol(f"m_{{{','.join(map(str, state))}}}") for state in weights}
    scale = sp.gcd_list([sp.Poly(weight, epsilon).primitive()[0] for weight in weights.values()])
    why = "Weights that solve the balance equations, indexed by what each player last got from C and from D"
    for state, weight in weights.items():
        steps.equals(why, symbols[state], weight / scale)
    chance = sp.Symbol("P_{" + "".join("CD"[action] for action in profile) + "}")
    chances = {symbols[state]: sp.factor(_chance(state, profile)) for state in weights}
    alike = (one * sum(m for m in chances if chances[m] == one) for one in dict.fromkeys(chances.values()))
    average = sp.Add(*alike) / sum(symbols.values())
    steps.define("Average the chance of the profile over the states", chance, average)
    solved = average.xreplace({symbols[state]: weight for state, weight in weights.items()})
    above, below = (_RING.from_sympy(part) for part in solved.as_numer_denom())
    above, below = above.cancel(below)
    steps.equals("Put in the weights", chance, above.as_expr() / below.as_expr())
    return steps
