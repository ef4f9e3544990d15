"""The derivations, as they are printed."""

from proofs_check.papers.derivations import as_printed

_MEANS = {"theta_high": "1.5", "theta_low": "-0.5"}
_ARM = {"delta": "0.7", **_MEANS, "sigma": "1.3"}
_STATUS = {"chance_high": "0.2", "chance_low": "0.7"}

ENTRIES = [
    as_printed("one-arm.private_odds", "Equation (1)", {**_MEANS, "sigma": 2, "p0": "0.3", "payoffs": [1, "-0.3", 2]}),
    as_printed("one-arm.posterior_odds", "Equation (2)", {"p": "0.3", **_STATUS}),
    as_printed("one-arm.cutoff_after_exit", "Section 1.2", {"pi_star": "0.3", **_STATUS}),
    as_printed("one-arm.one_player_cutoff", "Section 1.2", _ARM),
    as_printed("one-arm.large_game_cutoff", "Section 1.2.1", {"delta": "0.7", **_MEANS}),
    as_printed("one-arm.critical_share", "Section 1.2.1", {**_ARM, "p0": "0.4"}, {**_ARM, "p0": "0.05"}),
]
