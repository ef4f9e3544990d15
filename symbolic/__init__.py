"""Exact mathematics: the expression tree, its LaTeX, and its algebra."""
