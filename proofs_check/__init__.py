"""Checks the mathematics of economic theory."""
