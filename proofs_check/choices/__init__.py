"""Solves the `solve` lines and extrema of a claim, by questions to the provers."""

from proofs_check.choices.findings import with_choices
from proofs_check.choices.solver import equipped
from proofs_check.choices.store import shared_through

__all__ = ["equipped", "shared_through", "with_choices"]
