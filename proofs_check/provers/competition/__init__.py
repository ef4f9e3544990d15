"""Provers for inequalities of the olympiad kind, which economics seldom needs."""
