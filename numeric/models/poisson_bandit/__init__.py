"""Solvers for the Poisson bandit game of Hörner, Klein and Rady (2015), from its primitives alone."""
