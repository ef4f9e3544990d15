"""The chain rule over a paper's symbols. Each moves with its arguments, or if it is listed as moving."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from proofs_check.scanner.algebra import atoms, gradients
from proofs_check.scanner.algebra.matrices import expanded, holds_matrix, is_matrix
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import ONE, ZERO, Call, Derivative, Expr, Node, Var

MAX_SIZE = 3_000
_LINEAR = (atoms.EXPECTATION, atoms.TRANSPOSE)
_RUNNING = "°"
_ROUGH = ("max", "min", "abs", "Gamma", "factorial", "binom")


def unresolved(body: Expr, by: Iterable[Expr]) -> Derivative:
    """The derivative of a symbol whose dependence is not shown. It is an atom."""
    if isinstance(body, Derivative):
        return unresolved(body.body, [*body.variables, *by])
    return Derivative(body, cast("tuple[Var, ...]", tuple(sorted(by, key=atoms.order_key))))


def slope(expr: Expr, by: Expr, moving: frozenset[Expr] = frozenset()) -> Expr:
    if atoms.size(expr) > MAX_SIZE:
        raise TooLarge
    if holds_matrix(expr) and expr != by:
        # With one matrix in each term, the rules for numbers keep the order.
        expr = expanded(expr)
        if is_matrix(by) and gradients.is_compound(expr):
            return gradients.jacobian(expr, by, moving) or unresolved(expr, [by])
    stand_ins: dict[Expr, Var] = {}

    def hidden(node: Any) -> Node:
        is_rough = isinstance(node, t.Apply) and (node.function in _ROUGH or gradients.may_not_commute(node, by))
        if isinstance(node, atoms.ARITHMETIC) and not is_rough:
            return node.map(hidden)
        return node if isinstance(node, t.Num | t.Const) else stand_ins.setdefault(node, Var(str(len(stand_ins))))

    outline = cast(Expr, hidden(expr))
    inner = {stand_in: _of_atom(atom, by, moving) for atom, stand_in in stand_ins.items()}
    total = t.add(*(derivative(outline, var) * rate for var, rate in inner.items() if rate != ZERO))
    meanings: dict[Node, Node] = {stand_in: atom for atom, stand_in in stand_ins.items()}
    return t.rewrite(total, lambda node: meanings.get(node, node))


def _of_atom(atom: Expr, by: Expr, moving: frozenset[Expr]) -> Expr:
    def d(part: Expr) -> Expr:
        return slope(part, by, moving)

    if atom == by:
        return ONE
    if atom in moving or (isinstance(atom, Derivative) and atom.body in moving):
        return unresolved(atom, [by])
    members = atoms.quantities(atom) if isinstance(atom, t.Sum | t.Product) else ()
    runs_through = atoms.name_of(by) in map(atoms.name_of, members)
    if atoms.parts_of(atom).isdisjoint({by, *moving}) and not runs_through:
        return ZERO
    if gradients.is_product(atom):
        return gradients.of_product(atom, by, moving, d) or unresolved(atom, [by])
    inner = (part for part in atoms.in_role(atom, atoms.ARGUMENT) if part != by and by in atoms.parts_of(part))
    if is_matrix(by) and any(map(is_matrix, inner)):
        return unresolved(atom, [by])
    if isinstance(atom, Call) and atoms.is_symbol(atom):
        return t.add(*(atoms.differentiated(atom, at) * d(arg) for at, arg in enumerate(atom.args)))
    if isinstance(atom, Call) and atom.name.startswith(_LINEAR):
        return Call(atom.name, (d(atom.args[0]), *atom.args[1:]), atom.orders, atom.parameters)
    if isinstance(atom, t.Sum) and not any(by in atoms.parts_of(end) for end in (atom.lower, atom.upper)):
        return t.Sum(atom.var, d(atom.body), atom.lower, atom.upper) + _own_terms(atom, by)
    if isinstance(atom, t.Integral):
        ends = [t.substitute(atom.body, {atom.var: end}) * d(end) for end in (atom.upper, atom.lower)]
        return ends[0] - ends[1] + t.Integral(atom.var, d(atom.body), atom.lower, atom.upper)
    return unresolved(atom, [by])


def _own_terms(total: t.Sum, by: Expr) -> Expr:
    """A sum over s of terms in x_s and x_{s+1} moves with x_t through the terms s = t and s = t - 1."""
    if not isinstance(by, Call):
        return ZERO
    # Only the members that run are varied. One that stands in every term has been already.
    varied, places = replace(cast(Call, rational.canonical(by)), name=by.name + _RUNNING), []

    def marked(node: Any) -> Any:
        if atoms.name_of(node) != by.name or not any(total.var in t.free_variables(arg) for arg in node.args):
            return node
        for own, wanted in zip(node.args, by.args, strict=False):
            places.extend([rational.normal(wanted - own + total.var)] * (total.var in t.free_variables(own)))
        return replace(node, name=varied.name)

    def unmarked(node: Any) -> Any:
        return replace(node, name=by.name) if atoms.name_of(node) == varied.name else node

    body = t.rewrite(total.body, marked)
    left_out = total.lower.children if r"\ne" in atoms.name_of(total.lower) else ()
    terms = [t.substitute(body, {total.var: at}) for at in dict.fromkeys(places) if at not in left_out]
    tidied = [t.rewrite(term, lambda n: rational.canonical(n) if atoms.is_symbol(n) else n) for term in terms]
    return t.rewrite(t.add(*(slope(term, varied) for term in tidied)), unmarked)


@lru_cache(maxsize=1 << 12)
def movers(*sides: Expr) -> frozenset[tuple[Expr, Expr]]:
    """The pairs (y, x) for which the sides speak of dy/dx without showing how y depends on x."""
    found = [node for side in sides for node in atoms.parts_of(side) if isinstance(node, Derivative)]
    return frozenset(
        (node.body, by)
        for node in found
        for by in node.variables
        if atoms.is_symbol(node.body) and by not in atoms.parts_of(node.body)
    )


def carried_out(expr: Expr, moves: frozenset[tuple[Expr, Expr]]) -> Expr:
    """With every written derivative worked out as far as it can be."""

    def rule(node: Node) -> Node:
        if not isinstance(node, Derivative):
            return node
        body = node.body
        for by in node.variables:
            moving = frozenset(mover for mover, cause in moves if cause == by)
            if atoms.parts_of(body).isdisjoint({by, *moving}):
                # Nobody differentiates a constant, so any symbol here may depend on the variable.
                moving = frozenset(q for q in atoms.quantities(body) if not atoms.in_role(q, atoms.ARGUMENT))
                moving = moving or atoms.quantities(body)
            body = slope(body, by, moving)
        return body

    return t.rewrite(expr, rule) if any(isinstance(part, Derivative) for part in atoms.parts_of(expr)) else expr
