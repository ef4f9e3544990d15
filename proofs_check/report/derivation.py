"""A derivation as LaTeX."""

from __future__ import annotations

import sympy

from symbolic.models.derivation import Derivation, Step


def equation_latex(step: Step, relation: str = "=") -> str:
    return f"{sympy.latex(step.left)} {relation} {sympy.latex(step.right)}"


def steps_latex(derivation: Derivation) -> str:
    rows = [rf"  {equation_latex(step, '&=')} && \text{{{step.why}}}" for step in derivation.steps]
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"
