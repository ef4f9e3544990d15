"""Brings a tree to where rational algebra can take over: equal symbols and operators become equal atoms."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from proofs_check.scanner.algebra import atoms, chance, kernels, matrices, moments, standard, tables
from proofs_check.scanner.algebra.growth import MAX_TESTED, bounded
from proofs_check.scanner.algebra.ranges import Ranges
from proofs_check.scanner.algebra.terms import logarithm
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr, Statement

_INVERTED = "^{-1}"


@lru_cache(maxsize=1 << 16)
def normalised(expr: Expr) -> Expr:
    """Of a tree whose derivatives are carried out."""
    return rebuilt(expr.map(normalised)) if expr.children else expr


@lru_cache(maxsize=1 << 16)
def rebuilt(node: Any) -> Expr:
    """The normal form of a node whose children are in normal form."""
    if any(map(tables.is_table, node.children)) and (table := tables.combined(node, normalised)) is not None:
        return table
    if not isinstance(node, t.Add | t.Mul | t.Neg | t.Div):
        bounded(node, MAX_TESTED)
    if (number := tables.measured(node)) is not None:
        return number
    if (product := matrices.rebuilt(node)) is not None:
        return product
    match node:
        case t.Add(terms) if atoms.ELLIPSIS in terms:
            return Ranges(normalised).continued(terms) or node
        case t.Sum() | t.Integral() | t.Product() | t.Limit():
            return Ranges(normalised).value(node)
        case t.Apply("ln", (t.Product(var, body, lower, upper),)):
            return Ranges(normalised).value(t.Sum(var, normalised(t.apply("ln", body)), lower, upper))
        case t.Apply("ln", (arg,)) if holds_product(arg) and (pieces := logarithm(arg)) is not None:
            return normalised(pieces)
        case t.Apply("phi", (arg,)):
            return standard.density("N", arg, (t.ZERO, t.ONE))
        case t.Apply("max" | "min" as name, args):
            return atoms.operator(f"\\{name}", sorted(map(rational.normal, args), key=atoms.order_key))
        case t.Call():
            return _operator(node) if atoms.is_operator(node) else _symbol(node)
    return node


def holds_product(expr: t.Node) -> bool:
    return any(isinstance(part, t.Product) for part in atoms.parts_of(expr))


def _operator(node: t.Call) -> Expr:
    match node:
        case t.Call(atoms.KERNEL, (body, *variables)):
            return kernels.reduced(body, variables)
        case t.Call(name) if name.startswith(atoms.EXPECTATION):
            return moments.expected(node, normalised)
        case t.Call(name) if name.startswith((atoms.VARIANCE, atoms.COVARIANCE)):
            return moments.covariance(node, normalised)
    return rational.canonical(node)


def _symbol(call: t.Call) -> Expr:
    if chance.is_written(call):
        return chance.as_joint(call)
    inner = call.args[-1]
    if (
        isinstance(inner, t.Call)
        and len(atoms.in_role(call, atoms.ARGUMENT)) == 1
        and not any(call.orders + inner.orders)
    ):
        names = sorted((call.name, inner.name), key=len)
        if names[0] + _INVERTED == names[1] and call.args[:-1] == inner.args[:-1]:
            return inner.args[-1]
    return rational.canonical(call)


def conditions(written: Expr) -> list[Statement]:
    """What the closed forms in its normal form rest on."""
    ranges = Ranges(normalised)
    for node in t.walk(written):
        if isinstance(node, atoms.Binder):
            ranges.value(node.map(normalised))
        elif isinstance(node, t.Add) and atoms.ELLIPSIS in node.terms:
            ranges.continued(node.map(normalised).terms)
        elif chance.sign_of(node):
            ranges.conditions += [t.compare(factor, ">") for factor in chance.divisors(node.map(normalised))]  # type: ignore[arg-type]
    return ranges.conditions
