"""Solvers for the one-arm bandit game of Rosenberg, Solan and Vieille (2007), from its primitives alone."""
