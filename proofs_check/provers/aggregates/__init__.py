"""Sums, products and integrals of unknown terms, for every length. Each becomes a number of which facts are known."""
