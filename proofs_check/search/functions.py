"""Families of actual functions, with free coefficients, to try for unknown ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from random import Random

from proofs_check.witness.functions import Function, calls
from symbolic import tree as t
from symbolic.algebra.differentiate import derivative
from symbolic.tree import Call, Expr, Statement, Var

_MAX_COEFFICIENTS = 40
_STRETCHES = tuple(map(Fraction, ("1", "1", "1", "2", "10", "1/10")))


@dataclass(frozen=True)
class Template(Function):
    """Any other variables in the body are coefficients still to be chosen.

    With coefficients that meet `bounds`, the assumptions that are `granted` hold by construction.
    """

    bounds: tuple[Statement, ...] = ()
    granted: frozenset[Statement] = frozenset()


Curve = Callable[[Expr], Expr]
# Each curve, and whether it is defined everywhere. Early ones differ most in the signs of their derivatives.
_CURVES: tuple[tuple[Curve, bool], ...] = (
    (lambda x: x**2, True),
    (lambda x: 1 / x, False),
    (lambda x: t.apply("ln", x), False),
    (lambda x: t.apply("exp", -x), True),
    (lambda x: t.apply("exp", x), True),
    (lambda x: t.apply("arctan", x), True),
    (lambda x: t.Root(x), False),
    (lambda x: x**3, True),
    (lambda x: 1 / (1 + x), False),
    (lambda x: 1 / (1 + x**2), True),
    (lambda x: t.apply("ln", 1 + (x + 1) ** 2), True),
    (lambda x: 1 / (1 + t.apply("exp", -x)), True),
    (lambda x: t.Root(1 + x**2), True),
    (lambda x: t.Root(x) * x, False),
    (lambda x: 1 / x**2, False),
    (lambda x: (x - 1) ** 4, True),
    (lambda x: (x - 1) ** 3, True),
    (lambda x: t.apply("ln", 1 + x), False),
    (lambda x: t.apply("ln", 1 + t.apply("exp", x)), True),
    (lambda x: x * t.apply("ln", x), False),
)
_EVERYWHERE = tuple(curve for curve, total in _CURVES if total)


class _Family:
    """Builds one function's candidates. `total` asks for those that are defined everywhere.

    A function that is `bounded` by 0 all along, as demand is, is first tried with no constant term.
    """

    def __init__(self, uses: Sequence[Call], total: bool, bounded: bool, rng: Random) -> None:
        self.name, self.rng, self.total, self.bounded = uses[0].name, rng, total, bounded
        self.xs = tuple(map(Var, uses[0].parameters))
        self.order = max(sum(use.orders) for use in uses)
        self.curves = _EVERYWHERE if total else tuple(curve for curve, _ in _CURVES)

    def coefficient(self, index: int | str) -> Var:
        return Var(f"#{self.name}{index}")

    def spanned(self, terms: Sequence[Expr]) -> Template:
        return Template(self.xs, t.add(*(self.coefficient(i) * term for i, term in enumerate(dict.fromkeys(terms)))))

    def polynomial(self, degree: int) -> Template:
        terms = [
            t.multiply(*(x ** factors.count(x) for x in self.xs))
            for total in range(degree + 1)
            for factors in combinations_with_replacement(self.xs, total)
        ]
        return self.spanned(terms[:_MAX_COEFFICIENTS][::-1])

    def curve(self) -> Expr:
        """A curve in one argument, perhaps with a rate of its own; or one that mixes several."""
        x, y = self.rng.choice(self.xs), self.rng.choice(self.xs)
        first, second = self.rng.choice(self.curves), self.rng.choice(self.curves)
        if x != y:
            return self.rng.choice([x * y, first(x + y), first(x) * second(y), self.rng.choice(_EVERYWHERE)(x - y)])
        return first(x * self.rng.choice(_STRETCHES))

    def classics(self) -> Iterator[list[Expr]]:
        rate = self.coefficient("rate")
        if len(self.xs) == 1:
            (x,) = self.xs
            yield from ([curve(x)] for curve in self.curves[:7])
            yield [t.apply("exp", rate * x)]
            yield from ([] if self.total else [[x**rate]])
            yield from ([curve(x)] for curve in self.curves[7:12])
            yield [t.apply("arctan", rate * x)]
            yield from ([curve(x)] for curve in self.curves[12:])
            return
        size = len(self.xs)
        if not self.total:
            yield [1 / t.add(*(1 / x for x in self.xs))]
            yield [t.multiply(*(t.Root(x, size) for x in self.xs))]
            yield [t.multiply(*(t.Root(x, size + 1) for x in self.xs))]
        for curve in self.curves[:6]:
            yield [*(curve(x) for x in self.xs), curve(t.add(*self.xs))]

    def steep_at(self, edge: Expr, side: int) -> Iterator[Template]:
        """Curves that are singular at the edge, as Stone-Geary utility is at subsistence."""
        if len(self.xs) == 1 and self.xs[0] not in t.free_variables(edge):
            distance = side * (self.xs[0] - edge)
            yield from (self.spanned([curve, t.ONE]) for curve in (t.apply("ln", distance), 1 / distance))

    def candidates(self, pointwise: bool) -> Iterator[Template]:
        """Polynomials can meet any conditions at finitely many points. A `for all` needs curves of a known shape."""
        if pointwise:
            yield from (self.polynomial(max(self.order, 1) + extra) for extra in (0, 1, 2, 3, 5))
        else:
            yield self.polynomial(1)
            yield from ([self.polynomial(2)] if len(self.xs) > 1 else [])
            classics = list(self.classics())
            # After the first two, curves with a linear part start from the middle, so that neighbours differ.
            middle = len(classics) // 2
            for bare, tilted in zip(classics, classics[:2] + classics[middle:] + classics[2:middle], strict=True):
                yield self.spanned(bare if self.bounded and len(bare) == 1 else [*bare, t.ONE])
                yield self.spanned([*tilted, *self.xs, t.ONE])
            while True:
                terms = [self.curve() for _ in range(self.rng.choice([2, 2, 3]))]
                yield self.spanned([*terms, *(self.xs if self.rng.random() < 0.5 else ()), t.ONE])


def slope_conditions(shape: t.Shape) -> Iterator[Statement]:
    """What an assumed shape asks of a smooth function's derivatives. It is far easier to screen than its definition."""
    if calls(shape.expr) and shape.var.kind == "real":
        slope = derivative(shape.expr, shape.var)
        slope = slope if shape.shape in ("increasing", "decreasing") else derivative(slope, shape.var)
        var = Var(f"#{shape.var.name}")
        signed = t.compare(slope, ">=" if shape.shape in ("increasing", "convex") else "<=")
        yield t.ForAll((var,), *(t.substitute(part, {shape.var: var}) for part in (shape.domain, signed)))


def _edges(quantifier: t.ForAll | t.Exists) -> Iterator[tuple[Expr, int]]:
    """Each open end of its range other than 0, and the side of it on which the range lies."""
    for part in t.conjuncts(quantifier.domain):
        if isinstance(part, t.Compare) and part.op in ("<", ">"):
            above = 1 if part.op == ">" else -1
            for var, edge, side in ((part.left, part.right, above), (part.right, part.left, -above)):
                fixed = t.free_variables(edge).isdisjoint(quantifier.variables) and not calls(edge)
                if var in quantifier.variables and fixed and edge != t.ZERO and t.INFINITY not in t.walk(edge):
                    yield edge, side


def _degrees(quantifier: t.ForAll | t.Exists) -> Iterator[Expr]:
    """The r of an identity such as F(tx, ty) = t^r F(x, y)."""
    for node in t.walk(quantifier.body) if getattr(quantifier.body, "op", "") == "=" else ():
        if isinstance(node, t.Pow) and node.base in quantifier.variables and not calls(node):
            yield from [node.exponent] if t.free_variables(node.exponent).isdisjoint(quantifier.variables) else []


def candidates(name: str, statements: Sequence[Statement], rng: Random) -> Iterator[Template]:
    """Families for one unknown function, plainest first."""
    binders = [node for node in t.walk(*statements) if t.bound_variables(node) and name in calls(node)]
    quantifiers = [node for node in binders if isinstance(node, t.ForAll | t.Exists)]
    # Where being undefined would make a statement false, only a function with no gaps is a fair example.
    total = any(isinstance(node, t.Exists) or name in calls(node.domain) for node in quantifiers)
    signs = [n.body for n in quantifiers if isinstance(n.body, t.Compare) and n.body.right == t.ZERO]
    bounded = any(isinstance(s.left, Call) and s.left.name == name and not any(s.left.orders) for s in signs)
    family = _Family(calls(*statements)[name], total, bounded, rng)
    for edge, side in dict.fromkeys(edge for node in quantifiers for edge in _edges(node)) if not total else ():
        yield from family.steep_at(edge, side)
    for degree in dict.fromkeys(degree for node in quantifiers for degree in _degrees(node)) if not total else ():
        yield family.spanned([t.multiply(*(x ** (degree / len(family.xs)) for x in family.xs))])
        yield family.spanned([x**degree for x in family.xs])
    yield from family.candidates(pointwise=not quantifiers)
