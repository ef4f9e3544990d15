"""Bayesian learning from independent draws, with the martingale and reputation arguments that build on it."""
