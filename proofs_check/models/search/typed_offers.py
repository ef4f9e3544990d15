"""A distribution function of offers that the user typed in LaTeX.

It is cut into pieces on which it has one formula. Each piece is integrated by a power rule where that applies, and
otherwise by Arb's rigorous quadrature.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp
from flint import acb, arb, ctx

from numeric.models.search_offers import Offers
from numeric.roots import ball
from numeric.value import NotConverged, exact
from proofs_check.claims_file import read_single
from proofs_check.models.closed_form import on_balls, sampled
from proofs_check.models.model import require
from proofs_check.records.claim import Unreadable
from proofs_check.records.errors import InputError
from symbolic.algebra.sympy_bridge import Untranslatable, to_sympy
from symbolic.expand import expand_expression
from symbolic.tree import Expr, Var

MAX_PIECES = 100
MAX_DEGREE = 200
_SHAPE_CHECKS = 400
_QUADRATURE_POINTS = 60_000
_w = sp.Symbol("w", real=True)


def _read(text: str) -> Expr:
    """F has no parameters, so the standard constants can only mean themselves."""
    item = read_single("F = F", ["real w", r"constant \pi, e, \Phi, \phi, \Gamma", f"let F = {text}"])
    if isinstance(item, Unreadable):
        raise InputError(f"cannot read F: {item.message.split(': ', 1)[1]}")
    return expand_expression(Var("F"), item.scope)


def _first_switch(expr: Any) -> tuple[Any, Any] | None:
    """An innermost comparison, sign, `abs`, `max` or `min`, and what changes sign where it switches."""
    for part in sp.postorder_traversal(expr):
        if isinstance(part, sp.Abs | sp.sign):
            return part, part.args[0]
        if isinstance(part, sp.Rel | sp.Max | sp.Min):
            return part, part.args[0] - part.args[1]
    return None


def _resolved(switch: Any, test: Any) -> Any:
    """What the switch comes to where its test has the value `test`."""
    if isinstance(switch, sp.Rel):
        return switch.func(test, 0)
    if isinstance(switch, sp.Abs | sp.sign):
        return sp.sign(test) * (switch.args[0] if isinstance(switch, sp.Abs) else 1)
    first, second, *others = switch.args
    return switch.func(first if bool(test > 0) == isinstance(switch, sp.Max) else second, *others)


def _formulas(expr: Any, lower: Any, upper: Any) -> Iterator[tuple[Any, Any, Any]]:
    """(formula, lower, upper) for each stretch with a single formula."""
    if (found := _first_switch(expr)) is None:
        yield expr, lower, upper
        return
    switch, test = found
    rate = test.diff(_w)
    cut = -test.subs(_w, 0) / rate if rate.is_number and rate != 0 else lower
    if not (rate.is_number and cut.is_Rational):
        raise InputError("F must change formula at rational wages; write it with cases such as w < 0.3")
    if lower < cut < upper:
        yield from _formulas(expr, lower, cut)
        yield from _formulas(expr, cut, upper)
    else:
        yield from _formulas(
            expr.xreplace({switch: _resolved(switch, test.subs(_w, (lower + upper) / 2))}), lower, upper
        )


def _degree(expr: Any) -> float:
    """A bound on the degree in w, without multiplying out; infinite unless it is a polynomial."""
    if expr == _w or not expr.has(_w):
        return float(expr == _w)
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        return _degree(expr.base) * float(expr.exp)
    return (max if expr.is_Add else sum)(map(_degree, expr.args)) if expr.is_Add or expr.is_Mul else np.inf


def _antiderivative(expr: Any) -> Any:
    """By the rules for sums, polynomials, and powers and exponentials of a linear term; else it holds `nan`."""
    constant, rest = expr.as_independent(_w, as_Add=False)
    if rest.is_Add:
        return constant * sp.Add(*map(_antiderivative, rest.args))
    if rest.is_Pow and rest.exp.is_number and _degree(rest.base) == 1:
        raised = sp.log(rest.base**2) / 2 if rest.exp == -1 else rest.base ** (rest.exp + 1) / (rest.exp + 1)
        return constant * raised / rest.base.diff(_w)
    if isinstance(rest, sp.exp) and _degree(rest.exp) == 1:
        return expr / rest.exp.diff(_w)
    return constant * sp.Poly(rest, _w).integrate().as_expr() if _degree(rest) <= MAX_DEGREE else sp.nan


class _Piece:
    """F on [lower, upper], where it has one formula."""

    def __init__(self, formula: Any, lower: Any, upper: Any) -> None:
        self.lower, self.upper = exact(lower), exact(upper)
        self._formula, self.density = on_balls(formula, {}, _w), on_balls(formula.diff(_w), {}, _w)
        # Exact substitution keeps a root such as sqrt(w - 0.1) defined at the end itself.
        self.at_lower, self.at_upper = (on_balls(formula.subs(_w, end), {}) for end in (lower, upper))
        primitive = _antiderivative(formula)
        self._area = None
        if not primitive.has(sp.nan):
            area = primitive.subs(_w, upper) - primitive
            self._area = on_balls(area, {}, _w), on_balls(area.subs(_w, lower), {})
        self._halves: dict[tuple[Fraction, int], arb] = {}

    def at(self, wage: arb) -> arb:
        """F at an exact wage, held constant beyond the piece."""
        if self.lower < (point := exact(wage)) < self.upper:
            return self._formula(wage)
        return self.at_lower() if point <= self.lower else self.at_upper()

    def area_above(self, wage: arb) -> arb:
        """The integral of F over the part of the piece above an exact wage."""
        inside = exact(wage) > self.lower
        if self._area:
            return self._area[0](wage) if inside else self._area[1]()
        start = self._from_centre(wage) if inside else self._to_end(self.lower)
        return self._to_end(self.upper) - start

    def _to_end(self, end: Fraction) -> arb:
        """F may be singular at an end, which makes this integral slow; so it is kept, at a few precisions."""
        bits = next((bits for at, bits in self._halves if at == end and bits >= ctx.prec), ctx.prec * 5 // 4)
        if (end, bits) not in self._halves:
            with ctx.workprec(bits):
                self._halves[end, bits] = self._from_centre(ball(end))
        return self._halves[end, bits]

    def _from_centre(self, wage: arb) -> arb:
        calls = 0

        def integrand(z: acb, analytic: bool) -> acb:
            nonlocal calls
            calls += 1
            return self._formula(z) if analytic else acb(self.at(z.real.lower()).union(self.at(z.real.upper())))

        centre = ball((self.lower + self.upper) / 2)
        result = acb.integral(integrand, centre, wage, eval_limit=_QUADRATURE_POINTS).real
        if calls >= _QUADRATURE_POINTS:
            raise NotConverged("F could not be integrated to so many digits; ask for fewer")
        return result

    def check_shape(self) -> None:
        """Looks for a wage where F is undefined or falls, wherever balls cannot show at once that it rises."""
        pending = deque([(self.lower, self.upper)])
        for _ in range(_SHAPE_CHECKS):
            if not pending:
                return
            lower, upper = pending.popleft()
            middle = ball(centre := (lower + upper) / 2)
            value, near = self._formula(middle), f"near w = {float(centre):.4g}"
            require(value.is_finite(), f"that F is defined on [0, 1]: it is not {near}")
            require(not self.density(middle) < 0, f"that F never falls: it does {near}")
            require(not (value < self.at_lower() or value > self.at_upper()), f"that F never falls: see it {near}")
            span = ball(lower).union(ball(upper))
            if not (self.density(span) >= 0 and self._formula(span).is_finite()):
                pending += [(lower, centre), (centre, upper)]


class TypedOffers(Offers):
    def __init__(self, text: str) -> None:
        try:
            expr = to_sympy(_read(text))
            self._pieces = self._cut(expr)
        except Untranslatable as error:
            raise InputError(f"F cannot be worked with: {error}") from None
        except (LookupError, TypeError, ZeroDivisionError):
            raise InputError(
                "F must be a real number at every w in [0, 1], built from arithmetic, powers, exp, ln, "
                "trigonometric functions, Phi, abs, max, min and cases"
            ) from None
        with ctx.workprec(512):
            self._validate()

    @staticmethod
    def _cut(expr: Any) -> list[_Piece]:
        if others := sorted(symbol.name for symbol in expr.free_symbols - {_w}):
            raise InputError(f"F is a function of w alone; put numbers in place of {', '.join(others)}")
        pieces: list[_Piece] = []
        for formula in _formulas(expr, sp.S.Zero, sp.S.One):
            if len(pieces) == MAX_PIECES:
                raise InputError(f"F may have at most {MAX_PIECES} pieces")
            pieces.append(_Piece(*formula))
        return pieces

    def _validate(self) -> None:
        def same(first: arb, second: arb | int) -> bool:
            return (first - second).is_finite() and (first - second).contains(0)

        require(same(self._pieces[0].at_lower(), 0), "F(0) = 0")
        require(same(self._pieces[-1].at_upper(), 1), "F(1) = 1")
        for left, right in pairwise(self._pieces):
            require(same(left.at_upper(), right.at_lower()), f"that F is continuous: it jumps at w = {left.upper}")
        for piece in self._pieces:
            piece.check_shape()

    def _from(self, wage: arb) -> list[_Piece]:
        """The piece that holds an exact wage, and those above it."""
        return self._pieces[max(0, bisect_right(self._pieces, exact(wage), key=lambda piece: piece.lower) - 1) :]

    def _tail_at(self, wage: arb) -> tuple[arb, arb]:
        if wage == 1:
            return arb(0), arb(0)
        pieces = self._from(wage)
        return 1 - pieces[0].at(wage), 1 - wage - sum(piece.area_above(wage) for piece in pieces)

    def density(self, wage: arb) -> arb:
        first, *others = self._from(wage.lower())
        result = first.density(wage)
        for piece in others:
            if not wage < ball(piece.lower):
                result = result.union(piece.density(wage))
        return result

    def distribution(self, wages: np.ndarray) -> np.ndarray:
        values = np.array(sampled(lambda wage: self._from(wage)[0].at(wage), wages))
        rises = np.diff(values[np.argsort(wages)]) >= -np.finfo(float).eps
        require(bool(rises.all()), "that F is defined and never falls on [0, 1]")
        return values
