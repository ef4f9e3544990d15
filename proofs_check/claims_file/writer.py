"""A claim as a claims text of its own, in which a declaration settles every name."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace

from proofs_check.claims_file.indices import as_solved, index_lines, is_implied
from proofs_check.claims_file.laws import chance_lines, law_parts
from proofs_check.records.claim import Claim
from symbolic import tree as t
from symbolic.latex.printer import latex, name_latex


def standalone(claim: Claim) -> str:
    """The text reads back as the same statement, with the same assumptions and definitions."""
    scope = claim.scope
    roots: list[t.Node] = [claim.statement, *scope.assumptions, *law_parts(scope)]
    for definition in scope.definitions.values():
        roots += [definition.body, *definition.parameters]
    for implicit in scope.implicits:
        roots += [*implicit.equations, *implicit.parameters]
    nodes = list(t.walk(*roots))
    unknowns = {unknown.name for implicit in scope.implicits for unknown in implicit.unknowns}
    taken = {*scope.definitions, *unknowns}
    beside = taken | {node.name for node in nodes if isinstance(node, t.Var | t.Call)}

    def show(*parts: t.Node) -> str:
        return ", ".join(latex(part, beside) for part in parts)

    lines = _declarations(nodes, roots, taken | scope.ranges.keys(), beside) + index_lines(scope, show)
    named = {
        name: name_latex(name) + (f"({show(*definition.listed)})" if definition.listed else "")
        for name, definition in scope.definitions.items()
    }
    for name, definition in scope.definitions.items():
        if isinstance(body := definition.body, t.AnyMatrix):
            lines.append(f"matrix {named[name]}: {show(body)}")
        elif not isinstance(body, t.Solution):
            lines.append(f"let {named[name]} = {show(body)}")
        elif not body.position:
            conditions = "; ".join(show(as_solved(condition)) for condition in body.conditions)
            lines.append(f"solve {show(*body.variables)} as {', '.join(named[n] for n in body.names)}: {conditions}")
    for number, total in enumerate(_family_sums(nodes, scope.ranges), 1):
        lines.append(rf"let \mathrm{{Family}}_{{{number}}} = {show(total)}")
    for implicit in scope.implicits:
        heads = ", ".join(f"{show(unknown)}({show(*implicit.parameters)})" for unknown in implicit.unknowns)
        lines.append(f"implicit {heads}: {show(*implicit.equations)}")
    lines += chance_lines(scope, show)
    lines += [f"assume {show(assumption)}" for assumption in scope.assumptions if not is_implied(assumption, scope)]
    label = re.sub(r"[\s\\$=<>{}|,%]+", "-", claim.source.id) or "claim"
    lines.append(f"{'erratum' if claim.source.erratum else 'claim'} {label}: {show(claim.statement)}")
    return "\n".join(lines) + "\n"


def _family_sums(nodes: list[t.Node], declared: Collection[str]) -> list[t.Sum]:
    """`x_n` is a member of a family only beside a sum over it, and that sum may have been in another claim."""
    members = [node for node in nodes if isinstance(node, t.Indexed)]
    indices = {node.var for node in nodes if isinstance(node, t.Sum | t.Product | t.Limit)}
    indices |= {t.Var(name, "integer") for name in declared}
    summed = {(member.stem, member.suffix) for member in members if t.free_variables(member) & indices}
    index = t.fresh(t.Var(r"\iota", "integer"), *nodes)
    return [
        t.Sum(index, replace(member, subscript=(index,)), t.ONE, t.add(*t.variables_of(member)))
        for member in members
        if (member.stem, member.suffix) not in summed
    ]


def _declarations(nodes: list[t.Node], roots: list[t.Node], taken: set[str], beside: set[str]) -> list[str]:
    declared: dict[str, set[str]] = {
        keyword: set() for keyword in ("real", "integer", "random", "constant", "function")
    }
    functions = {node.name for node in nodes if isinstance(node, t.Call)}
    variables = set(t.variables_of(*roots))
    for node in nodes:
        if isinstance(node, t.Limit | t.Statement | t.At | t.Solution | t.Extremum):
            variables.update(t.bound_variables(node))
        elif isinstance(node, t.Indexed) and node.kind != "real":
            declared[node.kind].add(latex(node))
        elif isinstance(node, t.Call) and node.name not in taken:
            declared["function"].add(f"{name_latex(node.name)}({', '.join(map(name_latex, node.parameters))})")
        elif isinstance(node, t.Apply) and node.function in ("Phi", "phi", "Gamma"):
            declared["constant"].add("\\" + node.function)
        elif node in (t.E, t.PI) or (isinstance(node, t.Apply) and node.function == "exp"):
            declared["constant"] |= {r"\pi" if node == t.PI else "e"} - beside
    for var in variables:
        if not isinstance(var, t.VariedMember) and var.name not in taken | functions | declared["constant"]:
            declared[var.kind].add(name_latex(var.name))
    # A definition's parameter is real whatever the name means outside it, and needs no declaration.
    declared["real"] -= declared["integer"] | declared["random"]
    return [f"{keyword} {', '.join(sorted(names))}" for keyword, names in declared.items() if names]
