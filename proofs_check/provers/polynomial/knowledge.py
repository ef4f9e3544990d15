"""What is known of an atom from its kind alone. Every axiom is true wherever the atom is defined."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import cast

from flint import fmpz

from numeric.kernel import Undefined, Unknown, evaluate
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import (
    TRUE,
    And,
    Apply,
    Call,
    Cases,
    Const,
    Expr,
    Implies,
    Moment,
    Node,
    Num,
    Operand,
    Pow,
    Root,
    Statement,
    all_of,
    any_of,
    compare,
)

# A power with a larger denominator stays an atom of its own.
MAX_ROOT_INDEX = 12
ROOT_DECIMALS = 10**6
CONSTANTS = {"pi": Fraction("3.14159265358979"), "e": Fraction("2.71828182845904")}
CONSTANT_ERROR = Fraction(1, 10**14)
SIGN_PRESERVING = ("sinh", "tanh", "arctan", "arcsin")
INCREASING = ("exp", "ln", "Phi", *SIGN_PRESERVING)


@lru_cache(maxsize=1 << 14)
def plainer(node: tree.N) -> tree.N:
    """Outside binders, writes x^(p/q) as a power of a root, and works out functions of numbers with rational values.

    The result is defined wherever the node is, and equal to it.
    """
    if tree.bound_variables(node):
        return node
    changed = node.map(plainer)
    return cast(tree.N, _plainer_atom(changed)) if isinstance(changed, Pow | Root | Apply) else changed


def _plainer_atom(atom: Expr) -> Expr:
    if isinstance(atom, Pow):
        exponent = rational.canonical(Pow(tree.ONE, atom.exponent)).children[1]
        if isinstance(exponent, Num) and 1 < exponent.value.denominator <= MAX_ROOT_INDEX:
            return _plainer_atom(Root(atom.base, exponent.value.denominator)) ** exponent.value.numerator
    elif not any(map(rational.atoms, atom.children)):
        with suppress(Undefined, Unknown):
            if isinstance(value := evaluate(atom, {}), Fraction):
                return Num(value)
    return atom


@lru_cache(maxsize=1 << 14)
def is_finite(node: Node) -> bool:
    return tree.INFINITY not in rational.atoms(node)


def domain(atom: Expr) -> Statement:
    """Where the atom's axioms can be met, whatever values its arguments have."""
    match atom:
        case Root(arg, index) if index % 2 == 0:
            return compare(arg, ">=")
    return TRUE


def is_determined(atom: Expr) -> bool:
    """Whether the axioms leave the atom one value."""
    return isinstance(atom, Root | Cases) or (
        isinstance(atom, Apply) and atom.function in ("abs", "max", "min", "floor", "ceil")
    )


@lru_cache(maxsize=1 << 12)
def axioms(atom: Expr) -> tuple[Statement, ...]:
    match atom:
        case Const(name) if name in CONSTANTS:
            return compare(atom, ">", CONSTANTS[name]), compare(atom, "<", CONSTANTS[name] + CONSTANT_ERROR)
        case Root():
            return tuple(_root(atom))
        case Pow():
            return tuple(_power(atom))
        case Apply():
            return tuple(_function(atom))
        case Cases():
            return tuple(_branches(atom))
        case Moment("Var"):
            return (compare(atom, ">="),)
    return ()


def _same_sign(cause: Expr, effect: Expr, given: Statement = TRUE) -> Iterator[Statement]:
    for op in (">", ">=", "<", "<="):
        yield Implies(all_of([given, compare(cause, op)]), compare(effect, op))


def _between(low: Operand, atom: Expr, high: Operand, op: tree.Op = "<") -> list[Statement]:
    return [compare(low, op, atom), compare(atom, op, high)]


def _root(atom: Root) -> Iterator[Statement]:
    yield compare(atom**atom.index, "=", atom.arg)
    if atom.index % 2 == 0:
        yield compare(atom, ">=")
        yield Implies(compare(atom.arg, ">"), compare(atom, ">"))
    else:
        yield from _same_sign(atom.arg, atom)
    if isinstance(atom.arg, Num) and atom.arg.value > 0 and atom.index <= MAX_ROOT_INDEX:
        low = int(fmpz(int(atom.arg.value * ROOT_DECIMALS**atom.index)).root(atom.index))
        yield from _between(Fraction(low, ROOT_DECIMALS), atom, Fraction(low + 1, ROOT_DECIMALS), "<=")


def _power(atom: Pow) -> Iterator[Statement]:
    base, exponent = atom.base, atom.exponent
    if base == -tree.ONE:
        yield compare(atom**2, "=", 1)
        yield from _between(-1, atom, 1, "<=")
        return
    positive = compare(base, ">")
    yield Implies(positive, compare(atom, ">"))
    yield Implies(compare(base, ">="), compare(atom, ">="))
    yield Implies(compare(base, "!="), compare(atom, "!="))
    yield Implies(And((compare(base, "="), compare(exponent, ">"))), compare(atom, "="))
    yield from _same_sign((base - 1) * exponent, atom - 1, positive)
    yield from _same_sign(base - 1, atom - 1, And((compare(base, ">="), compare(exponent, ">"))))


def _function(atom: Apply) -> Iterator[Statement]:
    arg = atom.args[0]
    match atom.function:
        case "exp":
            yield compare(atom, ">")
            yield from _same_sign(arg, atom - 1)
        case "ln":
            yield from _same_sign(arg - 1, atom)
        case "log":
            yield from _same_sign((arg - 1) * (atom.args[1] - 1), atom)
        case "abs":
            yield from (compare(atom, ">="), compare(atom**2, "=", arg**2))
            yield Implies(compare(arg, "!="), compare(atom, ">"))
            yield from _extreme(atom, ">=", (arg, -arg))
        case "max" | "min":
            yield from _extreme(atom, ">=" if atom.function == "max" else "<=", atom.args)
        case "floor":
            yield from (compare(atom, "<=", arg), compare(arg, "<", atom + 1))
            yield Implies(compare(arg, ">="), compare(atom, ">="))
        case "ceil":
            yield from (compare(atom, ">=", arg), compare(arg, ">", atom - 1))
            yield Implies(compare(arg, ">"), compare(atom, ">"))
        case "Gamma" | "factorial":
            yield Implies(compare(arg, ">", 0 if atom.function == "Gamma" else -1), compare(atom, ">"))
        case "binom":
            yield Implies(And((compare(arg, ">=", atom.args[1]), compare(atom.args[1], ">="))), compare(atom, ">"))
        case "Phi":
            yield from _between(0, atom, 1)
            yield from _same_sign(arg, 2 * atom - 1)
        case "phi":
            yield from _between(0, atom, Fraction(2, 5))
        case "sin" | "cos":
            yield from _between(-1, atom, 1, "<=")
        case "cosh":
            yield compare(atom, ">=", 1)
        case "arccos":
            yield compare(atom, ">=")
        case name if name in SIGN_PRESERVING:
            yield from _same_sign(arg, atom)
            yield from _between(-1, atom, 1) if name == "tanh" else ()


def _extreme(atom: Expr, op: tree.Op, candidates: tuple[Expr, ...]) -> Iterator[Statement]:
    yield from (compare(atom, op, candidate) for candidate in candidates)
    for position, candidate in enumerate(candidates):
        others = candidates[:position] + candidates[position + 1 :]
        yield Implies(all_of(compare(candidate, op, other) for other in others), compare(atom, "=", candidate))
    # These follow from the above, but without a split into cases.
    inward = tree.NEGATED[op]
    for bound in (inward, tree.MIRRORED[op]):
        yield Implies(all_of(compare(candidate, bound) for candidate in candidates), compare(atom, bound))


def _branches(atom: Cases) -> Iterator[Statement]:
    for position, (condition, value) in enumerate(atom.branches):
        earlier = any_of(passed for passed, _ in atom.branches[:position])
        yield Implies(And((tree.Not(earlier), condition)), compare(atom, "=", value))


def tangent_bounds(atom: Expr) -> list[Statement]:
    match atom:
        case Apply("exp", (arg,)) | Pow(Const("e"), arg):
            return [compare(atom, ">=", arg + 1)]
        case Apply("ln", (arg,)):
            return [compare(atom, "<=", arg - 1)]
    return []


def relations(first: Expr, second: Expr) -> list[Statement]:
    """Axioms that tie two values of one function together: congruence and monotonicity."""
    if _function_of(first) is None or _function_of(first) != _function_of(second):
        return []
    pairs = list(zip(arguments(first), arguments(second), strict=True))
    found: list[Statement] = [Implies(all_of(compare(a, "=", b) for a, b in pairs), compare(first, "=", second))]
    a, b = pairs[0]
    positive = And((compare(a, ">"), compare(b, ">")))
    if isinstance(first, Apply) and first.function in INCREASING:
        found += _same_sign(a - b, first - second, positive if first.function == "ln" else TRUE)
    elif isinstance(first, Pow):
        m, n = pairs[1]
        if a == b or m == n:
            found += _same_sign((a - 1) * (m - n) if a == b else (a - b) * m, first - second, positive)
    return found


def arguments(atom: Expr) -> tuple[Expr, ...]:
    """What the atom is a function of, point by point."""
    match atom:
        case Apply(args=args) | Call(args=args):
            return args
        case Pow(base, exponent):
            return base, exponent
        case Root(arg):
            return (arg,)
    return ()


def _function_of(atom: Expr) -> Hashable:
    match atom:
        case Call(name, args, orders):
            return name, len(args), orders
        case Apply(name, args) if not is_determined(atom):
            return name, len(args)
        case Pow():
            return "power"
    return None
