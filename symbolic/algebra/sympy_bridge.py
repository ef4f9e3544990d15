"""Expanded trees to SymPy and back, node by node: no text is ever parsed.

SymPy simplifies as it builds (`x/x` is 1), so its expression has the tree's value wherever the tree is defined, and
may have a value elsewhere too. Collect side conditions first, and convert late.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symbolic import tree
from symbolic.tree import Expr, Node, Op, Statement, Var

# SymPy works out powers and factorials of numbers at once, and cannot be interrupted while it does.
MAX_BITS = 100_000
MAX_FACTORIAL = 5_000

_CONSTANTS = {tree.PI: sympy.pi, tree.E: sympy.E, tree.INFINITY: sympy.oo}
_FUNCTIONS: dict[str, Any] = {
    "exp": sympy.exp,
    "ln": sympy.log,
    "abs": sympy.Abs,
    "max": sympy.Max,
    "min": sympy.Min,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "factorial": sympy.factorial,
    "binom": sympy.binomial,
    "Gamma": sympy.gamma,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": sympy.tan,
    "arcsin": sympy.asin,
    "arccos": sympy.acos,
    "arctan": sympy.atan,
    "sinh": sympy.sinh,
    "cosh": sympy.cosh,
    "tanh": sympy.tanh,
}
_FUNCTION_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_COMPOSITES: dict[str, Callable[..., Any]] = {
    "log": lambda base, x: sympy.log(x) / sympy.log(base),
    "Phi": lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2,
    "phi": lambda x: sympy.exp(-(x**2) / 2) / sympy.sqrt(2 * sympy.pi),
}
_RELATIONS: dict[Op, Any] = {
    "=": sympy.Eq,
    "!=": sympy.Ne,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
}
_RELATION_NAMES = {relation: op for op, relation in _RELATIONS.items()}
_RANGES: dict[Any, Any] = {tree.Sum: sympy.Sum, tree.Product: sympy.Product, tree.Integral: sympy.Integral}
_RANGE_NODES = {operator: node for node, operator in _RANGES.items()}
_CONNECTIVES: dict[Any, Any] = {
    tree.Not: sympy.Not,
    tree.And: sympy.And,
    tree.Or: sympy.Or,
    tree.Implies: sympy.Implies,
    tree.Iff: sympy.Equivalent,
}


class Untranslatable(ValueError):
    """The other side has no such expression, or it is too large to build."""


def to_sympy(node: Node, positive: Collection[Var] = ()) -> Any:
    """Each variable becomes the real or integer symbol of its name, known to be positive if it is in `positive`."""
    done: dict[Node, Any] = {}

    def visit(part: Node) -> Any:
        if part not in done:
            done[part] = _symbol(part, part in positive) if isinstance(part, Var) else _built(part, visit)
        return done[part]

    try:
        return visit(node)
    except (TypeError, ValueError) as error:  # SymPy will not order 1/0 or the root of a negative number
        raise Untranslatable(str(error)) from error


def _symbol(var: Var, positive: bool) -> Any:
    known = {"integer": True} if var.kind == "integer" else {"real": True}
    return sympy.Symbol(var.name, **known, **({"positive": True} if positive else {}))


def _built(node: Node, visit: Callable[[Node], Any]) -> Any:
    match node:
        case tree.Num(value):
            return sympy.Rational(value.numerator, value.denominator)
        case tree.Const():
            return _CONSTANTS[node]
        case tree.Add(terms):
            return sympy.Add(*map(visit, terms))
        case tree.Neg(arg):
            return -visit(arg)
        case tree.Mul(factors):
            return sympy.Mul(*map(visit, factors))
        case tree.Div(numerator, denominator):
            return visit(numerator) / visit(denominator)
        case tree.Pow(base, exponent):
            return _bounded_power(visit(base), visit(exponent))
        case tree.Root(arg, index):
            x, power = visit(arg), sympy.Rational(1, index)
            return sympy.sign(x) * abs(x) ** power if index % 2 and not x.is_nonnegative else x**power
        case tree.Apply(function, args) if function in _FUNCTIONS or function in _COMPOSITES:
            return _applied(function, [visit(arg) for arg in args])
        case tree.Call(name, args, orders) if not any(orders):
            return sympy.Function(name, real=True)(*map(visit, args))
        case tree.Cases(branches):
            return sympy.Piecewise(*((visit(value), visit(condition)) for condition, value in branches))
        case tree.Guarded(value):
            return visit(value)
        case tree.Sum() | tree.Product() | tree.Integral():
            return _RANGES[type(node)](visit(node.body), (visit(node.var), visit(node.lower), visit(node.upper)))
        case tree.Limit(var, body, point, side):
            return sympy.Limit(visit(body), visit(var), visit(point), side or "+-")
        case tree.Truth(value):
            return sympy.true if value else sympy.false
        case tree.Compare(left, op, right):
            return _RELATIONS[op](visit(left), visit(right))
        case tree.Not() | tree.And() | tree.Or() | tree.Implies() | tree.Iff():
            return _CONNECTIVES[type(node)](*map(visit, node.children))
    raise Untranslatable(f"SymPy has no counterpart of this {type(node).__name__}")


def _bounded_power(base: Any, exponent: Any) -> Any:
    # A power of a product is distributed, and a power of a power multiplied out, so any number in the base counts.
    literal = exponent.as_coeff_Add()[0]
    if literal.is_Rational:
        bits = sum(number.p.bit_length() + number.q.bit_length() for number in base.atoms(sympy.Rational))
        if abs(literal) * bits > MAX_BITS:
            raise Untranslatable("a power is too large to work out")
    return base**exponent


def _applied(function: str, args: list[Any]) -> Any:
    if function in ("factorial", "binom", "Gamma") and any(x.is_Rational and abs(x) > MAX_FACTORIAL for x in args):
        raise Untranslatable("a factorial is too large to work out")
    if function == "exp" and args[0].has(sympy.log):  # SymPy turns exp(n ln 2) into 2^n
        for term in sympy.Add.make_args(args[0]):
            if term.has(sympy.log) and abs(term.as_coeff_Mul()[0]) > MAX_FACTORIAL:
                raise Untranslatable("a power is too large to work out")
    if function == "binom" and not args[1].is_integer:  # else SymPy finds a pole at each negative integer on top
        return sympy.binomial(args[0], sympy.floor(args[1]))
    return (_FUNCTIONS.get(function) or _COMPOSITES[function])(*args)


def from_sympy(expr: Any) -> Expr:
    """The tree of a real SymPy expression, laid out as a person would write it. Symbols' names must be LaTeX."""
    if isinstance(expr, int | Fraction):
        return tree.as_expr(expr)
    if expr.is_Rational:
        return tree.Num(Fraction(int(expr.p), int(expr.q)))
    if expr.is_Symbol:
        return Var(expr.name, "integer" if expr.is_integer else "real")
    for constant, value in _CONSTANTS.items():
        if expr in (value, -value):
            return constant if expr == value else -constant
    if expr.is_Add:
        terms = [from_sympy(term) for term in expr.as_ordered_terms()]
        if _is_negative(terms[0]):
            terms.sort(key=_is_negative)
        return tree.Add(tuple(terms))
    if expr.is_Mul or expr.is_Pow:
        return _quotient(expr)
    return _operator(expr)


def _is_negative(term: Expr) -> bool:
    return isinstance(term, tree.Neg) or (isinstance(term, tree.Num) and term.value < 0)


def _quotient(expr: Any) -> Expr:
    coefficient, rest = expr.as_coeff_Mul(rational=True)
    above: list[Expr] = [tree.as_expr(abs(int(coefficient.p)))]
    below: list[Expr] = [tree.as_expr(int(coefficient.q))]
    for factor in rest.as_ordered_factors():
        if not factor.is_Pow:
            above.append(from_sympy(factor))
        elif factor.exp.is_Rational and factor.exp < 0:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(factor.base, factor.exp))
    quotient = tree.multiply(*above) / tree.multiply(*below)
    return -quotient if coefficient < 0 else quotient


def _power(base: Any, exponent: Any) -> Expr:
    return tree.Root(from_sympy(base)) if exponent == sympy.S.Half else from_sympy(base) ** from_sympy(exponent)


def _operator(expr: Any) -> Expr:
    if expr.func in _RANGE_NODES and all(len(limits) == 3 for limits in expr.limits):
        body = from_sympy(expr.function)
        for var, lower, upper in expr.limits:
            body = _RANGE_NODES[expr.func](from_sympy(var), body, from_sympy(lower), from_sympy(upper))
        return body
    if expr.func is sympy.Piecewise:
        return tree.Cases(tuple((statement_from_sympy(test), from_sympy(value)) for value, test in expr.args))
    if isinstance(expr, sympy.Derivative):
        variables = tuple(map(from_sympy, expr.variables))
        return tree.Derivative(from_sympy(expr.expr), variables, len(expr.expr.free_symbols) > 1)  # type: ignore[arg-type]
    if isinstance(expr, AppliedUndef):
        names = tuple(arg.name if arg.is_Symbol else str(place) for place, arg in enumerate(expr.args, 1))
        return tree.Call(expr.name, tuple(map(from_sympy, expr.args)), (0,) * len(names), names)
    if expr.func in _FUNCTION_NAMES:
        return tree.Apply(_FUNCTION_NAMES[expr.func], tuple(map(from_sympy, expr.args)))
    if expr.func in (sympy.erf, sympy.erfc):
        twice = 2 * tree.apply("Phi", from_sympy(sympy.expand_mul(sympy.sqrt(2) * expr.args[0])))
        return twice - 1 if expr.func is sympy.erf else 2 - twice
    if expr.func is sympy.sign:
        x = from_sympy(expr.args[0])
        return tree.Cases(((tree.compare(x, ">"), tree.ONE), (tree.compare(x, "<"), -tree.ONE), (tree.TRUE, tree.ZERO)))
    raise Untranslatable(f"the tree has no counterpart of SymPy's {type(expr).__name__}")


def statement_from_sympy(statement: Any) -> Statement:
    """The tree of a SymPy relation, or of a Boolean combination of relations."""
    if statement in (sympy.true, sympy.false):
        return tree.Truth(bool(statement))
    if statement.func in _RELATION_NAMES:
        return tree.Compare(from_sympy(statement.lhs), _RELATION_NAMES[statement.func], from_sympy(statement.rhs))
    if statement.func in (sympy.And, sympy.Or):
        return (tree.all_of if statement.func is sympy.And else tree.any_of)(map(statement_from_sympy, statement.args))
    for node in (tree.Not, tree.Implies, tree.Iff):
        if statement.func is _CONNECTIVES[node] and len(statement.args) <= 2:
            return node(*map(statement_from_sympy, statement.args))
    raise Untranslatable(f"the tree has no counterpart of SymPy's {type(statement).__name__}")
