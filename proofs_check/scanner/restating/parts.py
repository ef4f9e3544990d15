"""What every custom needs: a reading's parts, and the reading with some of them replaced."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms, standard
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.tree import Expr


def parts(reading: Reading) -> list[Any]:
    return list(t.walk(*filter(None, (reading.left, reading.right))))


def totals(reading: Reading) -> list[Any]:
    return [part for part in parts(reading) if isinstance(part, t.Sum | t.Integral)]


def factors(expr: Expr) -> list[Expr]:
    return [each for factor in expr.factors for each in factors(factor)] if isinstance(expr, t.Mul) else [expr]


def plain_name(node: t.Node) -> str:
    """With its subscript, but without marks, fonts and the place of its bar."""
    name = atoms.name_of(node).lstrip(atoms.MARKS).partition(atoms.GIVEN)[0].rstrip(atoms.CHANCE)
    for font in (r"\mathrm{", r"\mathcal{"):
        before, found, after = name.partition(font)
        name = before + after.replace("}", "", 1) if found else name
    return name


def replaced(reading: Reading, values: Mapping[Any, Expr], assumed: str) -> Reading:
    """Under binders too, and from the outside in."""

    def visit(node: Any) -> Any:
        return values[node] if node in values else node.map(visit)

    if not values:
        return reading
    return replace(reading, left=visit(reading.left), right=visit(reading.right), assumed=(*reading.assumed, assumed))


def defined(reading: Reading, values: Mapping[Any, Expr], assumed: str) -> Reading:
    """As `replaced`, but each part is still shown as it was written."""
    return replaced(reading, {old: standard.meaning(old, new) for old, new in values.items()}, assumed)
