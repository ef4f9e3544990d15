"""Tidy expressions for the irrational values of a witness."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import fmpq

from numeric.kernel import Undefined, Unknown
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.forms import EXACT, Atom, Form, Monomial, atom_sign
from numeric.kernel.scalars import Value, fraction
from symbolic import tree as t
from symbolic.tree import Expr, Var

_MAX_NODES = 40
_MAX_BITS = 3000


def printable(number: fmpq) -> Fraction:
    """Raises `Unknown` for a number that is too long to be part of a witness."""
    if number.height_bits() > _MAX_BITS:
        raise Unknown("a number is too long to print")
    return fraction(number)


def tidied(node: Any) -> Any:
    """The node rebuilt by the operators, which drop zero terms and unit factors."""
    match node:
        case t.Add(terms):
            return t.add(*terms)
        case t.Mul(factors):
            return t.multiply(*factors)
        case t.Neg(arg):
            return -arg
        case t.Div(numerator, denominator):
            return numerator / denominator
        case t.Pow(t.Apply("exp", (t.ONE,)), exponent):
            return t.apply("exp", exponent)
        case t.Pow(base, exponent):
            return base**exponent
    return node


def _atom(atom: Atom) -> Expr:
    match atom.kind:
        case "integer":
            return t.Num(printable(fmpq(atom.of)))
        case "sum":
            return _written(atom.of)
        case "pi":
            return 4 * t.apply("arctan", 1)
        case "root":
            raise Unknown("a root has no closed form")
    return atom_sign(atom) * t.apply(atom.kind, _atom(atom.of) if atom.kind == "ln" else _written(atom.of))


def _product(monomial: Monomial) -> Expr:
    """Integers with the same exponent share one root."""
    bases: dict[Fraction, list[Expr]] = defaultdict(list)
    rates = [printable(exponent) * _written(atom.of) for atom, exponent in monomial if atom.kind == "exp"]
    for atom, exponent in monomial:
        if atom.kind != "exp":
            bases[printable(exponent)].append(_atom(atom))
    powers = [(t.multiply(*sorted(parts, key=repr)), exponent) for exponent, parts in sorted(bases.items())]
    factors = [t.Root(base, n.denominator) if n.numerator == 1 and n < 1 else base**n for base, n in powers]
    return t.multiply(*factors, *([t.apply("exp", t.add(*sorted(rates, key=repr)))] if rates else []))


def _written(value: Value) -> Expr:
    if isinstance(value, fmpq):
        return t.Num(printable(value))
    if not isinstance(value, Form):
        raise Unknown("a ball has no closed form")
    terms = [printable(coefficient) * _product(monomial) for monomial, coefficient in value.terms.items()]
    return t.add(*sorted(terms, key=lambda term: (isinstance(term, t.Neg), repr(term))))


def folded(expr: Expr, values: Mapping[Var, Any], at: Evaluator | None = None) -> Fraction | Expr:
    """The value if it is rational. Otherwise its exact form, or the expression with its rational parts worked out.

    Expressions that share parts may share `at`, an evaluator of the same values.
    """
    at = at or Evaluator(values)
    if isinstance(value := at.value(expr), fmpq):
        return printable(value)

    def fold(node: Any) -> Any:
        if isinstance(node, Expr):
            with suppress(Undefined, Unknown):
                if isinstance(part := at.value(node), fmpq):
                    return t.Num(printable(part))
        if isinstance(node, Var) and isinstance(values.get(node), Expr):
            return fold(values[node])
        if t.bound_variables(node):
            return t.substitute(node, {var: fold(var) for var in t.free_variables(node)})
        return tidied(t.apply("exp", 1) if node == t.E else _atom(Atom("pi")) if node == t.PI else node.map(fold))

    choices = [fold(expr)]
    with suppress(Unknown):
        if sum(1 for _ in t.walk(choices[0])) <= _MAX_NODES:
            choices.insert(0, _written(Evaluator(values, EXACT).value(choices[0])))
    best = min(choices, key=lambda choice: len(repr(choice)))
    return best.value if isinstance(best, t.Num) else best
