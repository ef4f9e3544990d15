"""Solves the `solve` lines and extrema of a claim, by questions to the provers."""

from proofs_check.choices.findings import with_choices
from proofs_check.choices.solver import equipped

__all__ = ["equipped", "with_choices"]
