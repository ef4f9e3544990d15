"""Definite integrals in closed form."""
