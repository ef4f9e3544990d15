"""What a result shows of its claim, besides the finding."""

from __future__ import annotations

from proofs_check.records.claim import Claim
from symbolic import tree as t
from symbolic.latex.printer import latex
from symbolic.tree import Statement

_LONGEST_SIDE = 200


def assumptions_of(claim: Claim) -> tuple[str, ...]:
    equations = [equation for system in claim.scope.implicits for equation in system.equations]
    shown = tuple(map(latex, (*claim.scope.assumptions, *equations)))
    if not (claim.scope.laws or claim.scope.independences):
        return shown
    from proofs_check.claims_file.laws import chance_latex  # It loads the grammar, which most workers never need.

    return (*shown, *chance_latex(claim.scope))


def definitions_used(claim: Claim) -> tuple[str, ...]:
    shown = []
    names = {getattr(node, "name", "") for node in claim.scope.parts_used(claim.statement, *claim.scope.assumptions)}
    for name, definition in claim.scope.definitions.items():
        if name in names:
            arguments = f"({', '.join(map(latex, definition.listed))})" if definition.listed else ""
            sign = ":" if isinstance(definition.body, t.AnyMatrix) else " ="
            shown.append(f"{name}{arguments}{sign} {latex(definition.body)}")
    return tuple(shown)


def sides_as_written(
    sides: tuple[tuple[str, str], ...], statement: Statement, target: Statement
) -> tuple[tuple[str, str], ...]:
    """The search names each side with its definitions and derivatives written out, which can fill a page."""
    while isinstance(statement, t.Implies):
        statement = statement.conclusion
    while isinstance(target, t.Implies):
        target = target.conclusion
    if isinstance(statement, t.Compare) and isinstance(target, t.Compare) and len(sides) == 2:
        return tuple((latex(side), value) for side, (_, value) in zip(statement.children, sides, strict=True))
    return sides if all(len(side) <= _LONGEST_SIDE for side, _ in sides) else ()
