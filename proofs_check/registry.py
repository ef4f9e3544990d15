"""The bundled papers and models. Each is imported only when it is asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from proofs_check.inputs.parameters import unknown

if TYPE_CHECKING:
    from proofs_check.catalogue import Paper
    from proofs_check.models.model import Model

PAPERS = ("esponda-pouzo", "bayesian-learning", "bandit-games", "case-based-reasoning", "one-arm-bandit")
MODELS = ("monopoly", "search", "growth", "bayes", "poisson-bandit", "case-based", "one-arm", "smdp")


def paper(name: str) -> Paper:
    if name not in PAPERS:
        raise unknown("paper", name, PAPERS)
    return import_module(f"proofs_check.papers.{name.replace('-', '_')}").PAPER


def model(name: str) -> Model:
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    return import_module(f"proofs_check.models.{name.replace('-', '_')}").MODEL
