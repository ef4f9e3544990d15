"""Finds antiderivatives, substitutions, antidifferences and running products. None of it is trusted.

Only `calculus.checked` may import this package, and it differentiates or differences whatever it is given.
"""
