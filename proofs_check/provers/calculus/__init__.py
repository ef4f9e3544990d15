"""The calculus provers."""

from proofs_check.provers.base import Rung

RUNGS: tuple[Rung, ...] = ()
