"""Antiderivatives, term by term, on an interval on which the integrand is defined and continuous."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from proofs_check.provers.calculus.guesses.partial_fractions import partial_fractions
from proofs_check.provers.calculus.guesses.substitutions import by_chain_rule, by_inverting
from proofs_check.provers.calculus.setting import NoMethod, RangeFacts, at, literal_integer, moves
from proofs_check.provers.calculus.term_forms import root_and_slope, total_exponent
from proofs_check.provers.calculus.terms import Term, TermExpander, degree, line, polynomial
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.tree import ONE, PI, ZERO, Apply, Expr, Root, Var, apply

MAX_DEPTH = 7
MAX_SUBSTITUTIONS = 2
MAX_TERMS_TRIED = 40
# Functions whose derivatives are simpler than they are.
_DIFFERENTIATED_AWAY = ("ln", "Phi", "arctan", "arcsin")


@dataclass(frozen=True)
class Integrator:
    """`setting` confines `var` to the interval. Each rule returns None for a term that is not of its form."""

    var: Var
    setting: RangeFacts
    depth: int = 0
    substitutions: int = 0
    # Shared with every integrator made from this one, so that a hopeless search ends soon.
    tried: list[Term] = field(default_factory=list)

    @property
    def expander(self) -> TermExpander:
        return TermExpander(self.var, self.setting)

    def of(self, expr: Expr) -> Expr:
        if self.depth > MAX_DEPTH:
            raise NoMethod
        deeper = replace(self, depth=self.depth + 1)
        return tree.add(*map(deeper.of_term, self.expander.terms(expr)))

    def of_term(self, term: Term) -> Expr:
        self.setting.ladder.spend()
        self.tried.append(term)
        if len(self.tried) > MAX_TERMS_TRIED:
            raise NoMethod
        for base, exponent in term.powers:
            parts = rational.coefficients(base, self.var)
            if parts and len(parts) > 1 and not self.setting.is_(parts[-1], "!="):
                lower = rational.normal(base - parts[-1] * self.var ** (len(parts) - 1))
                return self.of(term.without(base).expr * tree.Pow(lower, exponent))
        return tree.add(*map(self._by_a_rule, partial_fractions(term, self.expander)))

    def _by_a_rule(self, term: Term) -> Expr:
        rules: tuple[Callable[[Term], Expr | None], ...] = (
            self._polynomial,
            self._power,
            self._exponential,
            self._over_quadratic,
            self._wave,
            self._substituted,
            self._by_parts,
            self._lowering_the_polynomial,
            self._inverted,
        )
        for rule in rules:
            with suppress(NoMethod):
                if (found := rule(term)) is not None:
                    return found
        raise NoMethod

    def _polynomial(self, term: Term) -> Expr | None:
        if term.powers:
            return None
        parts = polynomial(term.coefficient, self.var)
        return tree.add(*(part * self.var ** (n + 1) / (n + 1) for n, part in enumerate(parts)))

    def _power(self, term: Term) -> Expr | None:
        if len(term.powers) != 1 or moves(term.coefficient, self.var):
            return None
        base, exponent = term.powers[0]
        if moves(exponent, self.var) or not line(base, self.var):
            return None
        scale = term.coefficient / root_and_slope(base, self.expander)[1]
        if self.setting.is_(exponent + 1, "!="):
            return scale * base ** rational.normal(exponent + 1) / (exponent + 1)
        return scale * self._ln_abs(base)

    def _ln_abs(self, expr: Expr) -> Expr:
        sign = self.setting.known_sign(expr)
        return apply("ln", sign * expr if sign else apply("abs", expr))

    def _exponential(self, term: Term) -> Expr | None:
        """P exp(G), with G of degree two at most. If P = q G' + r, it is (q exp(G))' + (r - q') exp(G)."""
        parts = polynomial(total_exponent(term, self.var, self.setting), self.var)
        while len(parts) > 1 and not self.setting.is_(parts[-1], "!="):
            parts = parts[:-1]
        if len(parts) == 1:
            return term.kernel * self.of(term.coefficient)
        if len(parts) > 3:
            return None
        slope = tree.add(*(n * part * self.var ** (n - 1) for n, part in enumerate(parts) if n))
        rest, outside = rational.normal(term.coefficient), ZERO + ZERO
        while rest != ZERO and len(top := polynomial(rest, self.var)) >= len(parts) - 1:
            step = top[-1] * self.var ** (len(top) - len(parts) + 1) / ((len(parts) - 1) * parts[-1])
            outside, rest = outside + step, rational.normal(rest - step * slope - derivative(step, self.var))
        if rest == ZERO:
            return outside * term.kernel
        if not self.setting.is_(parts[2], "<"):
            return None
        mean, precision = rational.normal(-parts[1] / (2 * parts[2])), Root(rational.normal(-2 * parts[2]))
        mass = at(term.kernel, self.var, mean) * Root(2 * PI) / precision
        return outside * term.kernel + rest * mass * apply("Phi", precision * (self.var - mean))

    def _over_quadratic(self, term: Term) -> Expr | None:
        """P Q^m with Q quadratic and m a negative integer or half of an odd one."""
        if len(term.powers) != 1 or degree(term.powers[0][0], self.var) != 2:
            return None
        (base, exponent), x = term.powers[0], self.var
        if (twice := literal_integer(2 * exponent)) is None or abs(twice) > 2 * MAX_DEPTH:
            return None
        c, b, a = polynomial(base, x)
        slope, gap = 2 * a * x + b, rational.normal(4 * a * c - b**2)
        top = polynomial(term.coefficient, x)
        if len(top) > 2:
            step = top[-1] * x ** (len(top) - 3) / a
            lower = Term(rational.normal(term.coefficient - step * base), term.powers)
            return self._reduced(Term(step, term.powers).times(base)) + self._reduced(lower)
        if len(top) == 2:
            raised = self._ln_abs(base) if twice == -2 else base ** (exponent + 1) / (exponent + 1)
            return top[1] / (2 * a) * raised + self._reduced(Term(top[0] - top[1] * b / (2 * a), term.powers))
        if not self.setting.is_(gap, "!="):
            return None
        # (Q' Q^m)' = 2a (2m + 1) Q^m - m gap Q^(m - 1), which steps m towards -1 or -1/2.
        if twice < -2:
            above = self._reduced(Term(2 * a * (2 * exponent + 3), term.powers).times(base))
            return top[0] * (above - slope * base ** (exponent + 1)) / ((exponent + 1) * gap)
        if twice > 0:
            below = self._reduced(Term(exponent * gap, term.powers).times(base, -1))
            return top[0] * (slope * base**exponent + below) / (2 * a * (2 * exponent + 1))
        if twice == -2 and self.setting.is_(gap, ">"):
            return top[0] * 2 / Root(gap) * apply("arctan", slope / Root(gap))
        if twice == -2:
            return top[0] / Root(-gap) * self._ln_abs((slope - Root(-gap)) / (slope + Root(-gap)))
        if self.setting.is_(a, ">"):
            return top[0] / Root(a) * self._ln_abs(slope + 2 * Root(a) * Root(base))
        return -top[0] / Root(-a) * apply("arcsin", slope / Root(-gap))

    def _reduced(self, term: Term) -> Expr:
        return tree.add(*map(self._by_a_rule, self.expander.collected([term])))

    def _wave(self, term: Term) -> Expr | None:
        """An exponential times sines and cosines, whose products are first made into sums."""
        waves = [(b, literal_integer(e) or 0) for b, e in term.powers if getattr(b, "function", "") in ("sin", "cos")]
        if not waves or moves(term.coefficient, self.var) or any(not 0 < n <= MAX_DEPTH for _, n in waves):
            return None
        first, *others = (wave for wave, n in waves for _ in range(n) if isinstance(wave, Apply))
        if others:
            rest = term.times(first, -1).times(others[0], -1).expr
            return self.of(rest * _product_as_sum(first, others[0]))
        rest, angle = term.without(first).expr, first.args[0]
        growth = polynomial(total_exponent(term.without(first), self.var, self.setting), self.var)
        if len(growth) > 2:
            return None
        p, q = (*growth, ZERO)[1], root_and_slope(angle, self.expander)[1]
        other = apply("sin", angle) if first.function == "cos" else -apply("cos", angle)
        return rest * (p * first + q * other) / (p**2 + q**2)

    def _substituted(self, term: Term) -> Expr | None:
        if self.substitutions < MAX_SUBSTITUTIONS:
            for change in by_chain_rule(term, self.expander):
                with suppress(NoMethod):
                    return self._after(*change)
        return None

    def _inverted(self, term: Term) -> Expr | None:
        if self.substitutions < MAX_SUBSTITUTIONS:
            for change in by_inverting(term, self.expander):
                with suppress(NoMethod):
                    return self._after(*change)
        return None

    def _after(self, new: Var, value: Expr, integrand: Expr) -> Expr:
        inner = replace(self, var=new, setting=self.setting.naming(new, value), substitutions=self.substitutions + 1)
        return at(inner.of(integrand), new, value)

    def _by_parts(self, term: Term) -> Expr | None:
        for base, exponent in term.powers:
            simpler = isinstance(base, Apply) and base.function in _DIFFERENTIATED_AWAY
            if simpler and (literal_integer(exponent) or 0) > 0 and self.setting.shows(smoothness(base, self.var)):
                integrated = self.of(term.without(base).expr)
                if base in tree.walk(integrated) and any(isinstance(b, Apply) for b, _ in term.without(base).powers):
                    continue
                return integrated * base**exponent - self.of(integrated * derivative(base**exponent, self.var))
        return None

    def _lowering_the_polynomial(self, term: Term) -> Expr | None:
        # Lowering the polynomial must not be undone by a power of another.
        if not moves(term.coefficient, self.var) or any(degree(base, self.var) for base, _ in term.powers):
            return None
        integrated = self.of(Term(ONE, term.powers).expr)
        return term.coefficient * integrated - self.of(derivative(term.coefficient, self.var) * integrated)


def _product_as_sum(first: Apply, second: Apply) -> Expr:
    first, second = (second, first) if first.function == "cos" else (first, second)
    plus, minus = first.args[0] + second.args[0], first.args[0] - second.args[0]
    if first.function != second.function:
        return (apply("sin", plus) + apply("sin", minus)) / 2
    return (apply("cos", minus) + (1 if first.function == "cos" else -1) * apply("cos", plus)) / 2
