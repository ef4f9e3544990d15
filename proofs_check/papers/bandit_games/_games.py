"""The games that the entries are checked on."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from proofs_check.inputs.parameters import read_parameters
from proofs_check.models.poisson_bandit import PRIMITIVES
from proofs_check.papers.strategies import POSITIVE, SHARE


def _game(*values: str | int) -> dict[str, Any]:
    return read_parameters(PRIMITIVES, {p.name: value for p, value in zip(PRIMITIVES, values, strict=True)})


# In the order r, s, h, λ0, λ1, N.
TWO_PLAYERS = _game(1, 1, "1.5", "0.2", 1, 2)
FIVE_PLAYERS = _game(1, 1, "1.5", "0.2", 1, 5)
TEN_PLAYERS = _game("0.5", 1, 2, "0.05", 1, 10)
EFFICIENT = _game("0.1", 1, "1.25", "0.6", 1, 5)
SMALL_NEWS = _game(1, "0.995", 1, "0.99", 1, 2)
# No parameter is 1, so that a product cannot pass for a quotient.
UNEVEN = [_game("1.7", "1.3", "1.1", low, 2, 3) for low in ("0.4", 0)]
CONCLUSIVE = [_game(1, 1, 2, 0, 1, players) for players in (2, 3, 5)]


@st.composite
def games(draw: st.DrawFn, ratio: st.SearchStrategy[Fraction] = SHARE) -> dict[str, Any]:
    """λ0/λ1 is drawn from `ratio`. r is bounded, since p̂ nears p_1* exponentially as it grows."""
    high, h, players = draw(POSITIVE), draw(POSITIVE), draw(st.integers(2, 50))
    low = high * draw(ratio)
    s = (low + (high - low) * draw(SHARE)) * h
    return {"r": 3 * players * high * draw(SHARE), "s": s, "h": h, "lambda0": low, "lambda1": high, "N": players}
