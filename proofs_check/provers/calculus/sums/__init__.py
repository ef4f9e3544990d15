"""Sums and products in closed form."""
