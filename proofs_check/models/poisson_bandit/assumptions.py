"""The assumptions of the Poisson bandit game."""

from proofs_check.models.assumptions import checker

check = checker(
    {
        "r > 0": lambda r: r > 0,
        "s > 0": lambda s: s > 0,
        "lambda1 > lambda0 >= 0": lambda lambda0, lambda1: lambda1 > lambda0 >= 0,
        "lambda1 h > s > lambda0 h": lambda lambda0, lambda1, h, s: lambda1 * h > s > lambda0 * h,
        "N >= 1": lambda N: N >= 1,
        "Delta > 0": lambda Delta: Delta > 0,
        "0 < p < 1": lambda p: 0 < p < 1,
        "0 < q < 1": lambda q: 0 < q < 1,
        "0 < p_low < p_high < 1": lambda p_low, p_high: 0 < p_low < p_high < 1,
    }
)
