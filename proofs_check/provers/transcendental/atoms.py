"""The transcendental atoms of a normal form, and how hard they make it."""

from __future__ import annotations

from functools import lru_cache

from symbolic import tree
from symbolic.algebra import powers, quotient, rational
from symbolic.tree import Apply, Expr, Node, Var

FUNCTIONS = frozenset({"exp", "ln", "Phi", "phi", "sin", "cos", "arctan", "arcsin", "arccos"})

Weight = tuple[int, ...]


def is_call_of(node: Node, *functions: str) -> bool:
    return isinstance(node, Apply) and node.function in functions


def argument(atom: Expr) -> Expr:
    return atom.children[0]  # type: ignore[return-value]


def depends(node: Node, var: Var | None) -> bool:
    """On the variable, or on any variable if none is given."""
    return var in tree.free_variables(node) if var else bool(tree.free_variables(node))


@lru_cache(maxsize=1 << 12)
def transcendentals(node: Node) -> tuple[Apply, ...]:
    """The transcendental atoms, innermost first, that are defined wherever the node is."""
    if not isinstance(node, powers.TRANSPARENT):
        return ()
    found = [atom for child in node.children for atom in transcendentals(child)]
    if isinstance(node, Apply) and node.function in FUNCTIONS:
        found.append(node)
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 12)
def height(atom: Expr, var: Var | None = None) -> int:
    """How deeply the functions of a variable are nested. exp counts double, so that logarithms are the lighter form."""
    inner = (height(other, var) for other in transcendentals(atom)[:-1] if depends(other, var))
    return 1 + is_call_of(atom, "exp") + max(inner, default=0)


def weight(node: Node, var: Var | None = None) -> Weight:
    """The heights of the atoms that vary, greatest first. No sequence of weights can fall for ever."""
    return tuple(sorted((height(atom, var) for atom in transcendentals(node) if depends(atom, var)), reverse=True))


def outermost(expr: Expr, var: Var | None = None) -> list[Expr]:
    """The varying transcendental atoms of which the expression is a rational function, highest first."""
    found = (atom for atom in rational.atoms(expr) if is_call_of(atom, *FUNCTIONS) and depends(atom, var))
    return sorted(rational.ordered(found), key=lambda atom: -height(atom, var))


def grouped(expr: Expr, atoms: list[Expr]) -> dict[tuple[int, ...], Expr]:
    """The numerator as a polynomial in some of its atoms: the coefficient of each of their monomials."""
    ring = rational.Ring(expr, *atoms)
    positions = [ring.index[rational.canonical(atom)] for atom in atoms]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], object]] = {}
    for monomial, number in quotient.terms(ring.quotient(expr).numerator).items():
        rest = tuple(0 if position in positions else degree for position, degree in enumerate(monomial))
        groups.setdefault(tuple(monomial[p] for p in positions), {})[rest] = quotient.to_fmpq(number)
    return {degrees: ring.expr(ring.context.from_dict(terms)) for degrees, terms in groups.items()}


def exponent_of(degrees: tuple[int, ...], exponentials: list[Expr]) -> Expr:
    """The logarithm of a monomial in exponentials."""
    return tree.add(*(degree * argument(atom) for degree, atom in zip(degrees, exponentials, strict=True)))


def binomial(polynomial: Expr, atom: Expr) -> tuple[Expr, int, Expr] | None:
    """(a, k, b) such that the polynomial is a atom^k + b, with k > 0. The atom may still occur inside other atoms."""
    groups = grouped(polynomial, [atom])
    constant = groups.pop((0,), tree.ZERO)
    if len(groups) != 1:
        return None
    [((degree,), leading)] = groups.items()
    return leading, degree, constant
