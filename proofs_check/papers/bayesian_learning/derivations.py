"""The derivations, as they are printed."""

from proofs_check.papers.derivations import as_printed

_MODELS = {"truth": ["1/2", "1/3", "1/6", 0], "models": [["1/4", "1/4", "1/4", "1/4"], ["1/2", "1/3", "1/6", 0]]}
_LEVELS = {"a": 2, "b": 5, "k": 3}

ENTRIES = [
    as_printed("bayes.divergence", "Kullback-Leibler divergence", _MODELS),
    as_printed("bayes.posterior", "Beliefs", {"mu": "0.3", "L": "0.2", "M": "0.7"}),
    as_printed("bayes.tying_truth", "Oscillation in beliefs", {"x": "0.2", "z": "0.7"}, {"x": "0.9", "z": "0.6"}),
    as_printed("bayes.upcrossing_bound", "Dubins' upcrossing inequality", {**_LEVELS, "X0": 1}, {**_LEVELS, "X0": 3}),
    as_printed("bayes.bad_periods", "Reputation effects, outline of proof", {"mu": "0.1", "eta": "0.3"}),
    as_printed("bayes.reputation_bound", "Theorem (Fudenberg and Levine)", {"delta": "0.9", "k": 3, "u": 2, "m": -1}),
]
