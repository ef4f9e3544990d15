"""The derivations, as they are printed."""

from proofs_check.papers.bandit_games._games import EFFICIENT, TEN_PLAYERS, UNEVEN
from proofs_check.papers.derivations import as_printed

# p̂ is strictly between the two cutoffs, at the lower one, and at the upper one.
_REGIMES = (UNEVEN[0], EFFICIENT, UNEVEN[1])
_ALONE = [{name: value for name, value in game.items() if name != "N"} for game in _REGIMES]
_BELIEFS = ("0.05", "0.6")
_PERIODS = [{**game, "p": p, "Delta": "0.01"} for game in _REGIMES for p in _BELIEFS]
_EXPANSIONS = "A Bound on Experimentation"

ENTRIES = [
    as_printed("poisson-bandit.jump", _EXPANSIONS, *({"lambda0": low, "lambda1": 2, "p": "0.3"} for low in (0, "0.5"))),
    as_printed("poisson-bandit.exponent_equation", "Upper Bound", *_REGIMES),
    as_printed("poisson-bandit.planner_cutoff", "Upper Bound", *_REGIMES),
    as_printed(
        "poisson-bandit.value", "Upper Bound", *({**game, "p": p, "q": "0.3"} for game in _REGIMES for p in _BELIEFS)
    ),
    as_printed("poisson-bandit.single_agent_cutoff", "Lower Bound", *_ALONE),
    as_printed(
        "poisson-bandit.single_agent_value", "Lower Bound", *({**game, "p": p} for game in _ALONE for p in _BELIEFS)
    ),
    as_printed("poisson-bandit.risky_expansion", _EXPANSIONS, *_PERIODS),
    as_printed("poisson-bandit.safe_expansion", _EXPANSIONS, *_PERIODS),
    as_printed("poisson-bandit.p_hat_equation", "Trade-Off", *_REGIMES, {**TEN_PLAYERS, "N": 1}),
]
