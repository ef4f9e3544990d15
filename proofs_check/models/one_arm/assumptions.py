"""The assumptions of the one-arm bandit game."""

from proofs_check.models.assumptions import checker

check = checker(
    {
        "0 < delta < 1": lambda delta: 0 < delta < 1,
        "theta_low < 0 < theta_high": lambda theta_low, theta_high: theta_low < 0 < theta_high,
        "sigma > 0": lambda sigma: sigma > 0,
        "sigma_low > 0": lambda sigma_low: sigma_low > 0,
        "degrees > 1, so that payoffs have a mean": lambda degrees: degrees > 1,
        "0 < p0 < 1": lambda p0: 0 < p0 < 1,
        "0 < p < 1": lambda p: 0 < p < 1,
        "0 < pi_star < 1": lambda pi_star: 0 < pi_star < 1,
        "0 < chance_high <= 1": lambda chance_high: 0 < chance_high <= 1,
        "0 < chance_low <= 1": lambda chance_low: 0 < chance_low <= 1,
        "1 <= stages <= 200": lambda stages: 1 <= stages <= 200,
        "paths >= 1000": lambda paths: paths >= 1000,
        "2 <= players <= 10^12": lambda players: 2 <= players <= 10**12,
        "0 <= exits < players": lambda exits, players: 0 <= exits < players,
        "seed >= 0": lambda seed: seed >= 0,
    }
)
