"""Definite integrals with no elementary antiderivative: Euler's Gamma and Beta integrals, and a table of others."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, at, literal_integer, moves
from proofs_check.provers.calculus.term_forms import in_powers_of, root_and_slope, total_exponent
from proofs_check.provers.calculus.terms import Term, TermExpander, line, polynomial
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ONE, PI, ZERO, Apply, Expr, Root, apply

TABLE = "a table of standard integrals"


def standard_integral(term: Term, span: Range) -> Expr:
    for method in (_euler, _log_of_wave, _tabulated):
        with suppress(NoMethod):
            return method(term, span)
    raise NoMethod


def _gamma(arg: Expr, span: Range) -> Expr:
    if not span.outside.is_(arg, ">"):
        raise NoMethod
    return apply("Gamma", arg)


def _euler(term: Term, span: Range) -> Expr:
    """A power of the distance from the lower end, times an exponential or a power of another linear function."""
    expander = TermExpander(span.var, span.inside)
    linear = [base for base, exponent in term.powers if line(base, span.var) and not moves(exponent, span.var)]
    if span.lower in INFINITIES or not all(span.inside.known_sign(base) > 0 for base in linear):
        raise NoMethod
    vanishing = [base for base in linear if span.outside.shows(tree.compare(at(base, span.var, span.lower), "="))]
    if not vanishing:
        raise NoMethod
    near = vanishing[0]
    slope = root_and_slope(near, expander)[1]
    parts = in_powers_of(term, near, expander)
    span.outside.note("Gamma and Beta integrals", trusts=[TABLE])
    powers = (dict(part.powers).get(near, ZERO) for part in parts)
    return tree.add(
        *(slope**p * _moment(p + 1, part.without(near), span) for p, part in zip(powers, parts, strict=True))
    )


def _moment(a: Expr, weight: Term, span: Range) -> Expr:
    """The integral of (x - lower)^(a - 1) times the weight."""
    var, setting = span.var, span.outside
    start = at(weight.expr, var, span.lower)
    if len(weight.powers) == 1 and (found := line(weight.powers[0][0], var)):
        (base, exponent), slope = weight.powers[0], found[1]
        height = at(base, var, span.lower)
        if moves(exponent, var) or not setting.is_(height, ">"):
            raise NoMethod
        if span.upper == INFINITY and setting.is_(slope, ">"):
            b, width = -exponent - a, height / slope
        elif span.upper != INFINITY and setting.shows(tree.compare(at(base, var, span.upper), "=")):
            b, width = exponent + 1, span.upper - span.lower
        else:
            raise NoMethod
        return start * width**a * _gamma(a, span) * _gamma(b, span) / apply("Gamma", a + b)
    found = line(total_exponent(weight, var, setting), var)
    if span.upper != INFINITY or found is None or not setting.is_(found[1], "<"):
        raise NoMethod
    return start * _gamma(a, span) / (-found[1]) ** a


def normal_mixture(term: Term, span: Range) -> Expr:
    """For X normal with mean m and variance v, and s^2 = 1 + b^2 v, z = (a + b m)/s:

    E Phi(a + b X) = Phi(z), and E (X - m) Phi(a + b X) = v b phi(z)/s.
    """
    var = span.var
    factors = [b for b, e in term.powers if isinstance(b, Apply) and b.function == "Phi" and e == ONE]
    if len(factors) != 1 or not {span.lower, span.upper} <= INFINITIES.keys():
        raise NoMethod
    weight, index = term.without(*factors), line(factors[0].args[0], var)
    exponent, linear = polynomial(total_exponent(weight, var, span.outside), var), polynomial(term.coefficient, var)
    if not index or len(exponent) != 3 or len(linear) > 2 or not span.outside.is_(exponent[2], "<"):
        raise NoMethod
    span.outside.note(TABLE, trusts=[TABLE])
    variance = rational.normal(-1 / (2 * exponent[2]))
    mean, spread = exponent[1] * variance, Root(1 + index[1] ** 2 * variance)
    z = (index[0] + index[1] * mean) / spread
    tilt = (*linear, ZERO)[1] * variance * index[1] * apply("phi", z) / spread
    return (
        at(weight.kernel, var, mean)
        * Root(2 * PI * variance)
        * (at(term.coefficient, var, mean) * apply("Phi", z) + tilt)
    )


def _log_of_wave(term: Term, span: Range) -> Expr:
    """Over whole half-periods the mean of ln(a + b cos x) is ln((a + sqrt(a^2 - b^2))/2), by Jensen's formula.

    For a = 0, over a quarter-period on which it is defined, the mean is ln(|b|/2).
    """
    match term:
        case Term(scale, ((Apply("ln", (arg,)), tree.ONE),)) if not moves(scale, span.var):
            waves = [atom for atom in rational.atoms(arg) if moves(atom, span.var)]
        case _:
            raise NoMethod
    wave, ends = waves[0], (span.lower, span.upper)
    if len(waves) > 1 or not isinstance(wave, Apply) or wave.function not in ("sin", "cos"):
        raise NoMethod
    parts = rational.coefficients(arg, wave)
    if parts is None or len(parts) != 2 or not line(wave.args[0], span.var) or any(end in INFINITIES for end in ends):
        raise NoMethod
    a, b = parts
    phase = wave.args[0] - (PI / 2 if wave.function == "sin" else ZERO)
    first, last = (literal_integer(2 * at(phase, span.var, end) / PI) for end in ends)
    if first is None or last is None or first == last:
        raise NoMethod
    if a == ZERO:
        mean = apply("abs", b) / 2
    elif (last - first) % 4 == 0 or first % 2 == last % 2 == 0:
        mean = (a + Root(a**2 - b**2)) / 2
    else:
        raise NoMethod
    span.outside.note(TABLE, trusts=[TABLE])
    return scale * (span.upper - span.lower) * apply("ln", mean)


def _table(x: Expr) -> Iterator[tuple[Expr, Expr, Expr]]:
    """(integrand, upper end, value), each from zero."""
    ln, exp, sin = (lambda u, name=name: apply(name, u) for name in ("ln", "exp", "sin"))
    yield ln(1 - x) / x, ONE, -(PI**2) / 6
    yield ln(1 + x) / x, ONE, PI**2 / 12
    yield ln(x) / (1 + x), ONE, -(PI**2) / 12
    yield ln(x) * ln(1 - x), ONE, 2 - PI**2 / 6
    yield ln(1 + x) / (1 + x**2), ONE, PI * ln(2) / 8
    yield ln(x) / Root(1 - x**2), ONE, -PI * ln(2) / 2
    yield x * ln(sin(x)), PI, -(PI**2) * ln(2) / 2
    yield x / (exp(x) - 1), INFINITY, PI**2 / 6
    yield x / (exp(x) + 1), INFINITY, PI**2 / 12
    yield x**3 / (exp(x) - 1), INFINITY, PI**4 / 15
    yield ln(x) / (1 + x**2), INFINITY, ZERO
    yield sin(x) / x, INFINITY, PI / 2
    yield sin(x) ** 2 / x**2, INFINITY, PI / 2


def _functions(expr: Expr) -> set[str]:
    return {part.function for part in tree.walk(expr) if isinstance(part, Apply)}


def _tabulated(term: Term, span: Range) -> Expr:
    """An entry of the table, after a linear change of variable that may turn the interval round."""
    var, expander = span.var, TermExpander(span.var, span.inside)
    if span.lower in INFINITIES:
        raise NoMethod
    for integrand, end, value in _table(var):
        if (end == INFINITY) != (span.upper == INFINITY) or _functions(integrand) != _functions(term.kernel):
            continue
        if end == INFINITY:
            inner = (part.args[0] for part in tree.walk(term.kernel) if isinstance(part, Apply))
            rates = [found[1] for arg in inner if (found := line(arg, var)) and span.outside.known_sign(found[1]) > 0]
            changes = [(rate, var - span.lower) for rate in (*rates, ONE)]
        else:
            changes = [(end / (span.upper - span.lower), gap) for gap in (var - span.lower, span.upper - var)]
        for rate, gap in changes:
            match expander.terms(at(integrand, var, rate * gap)):
                case [entry] if entry.powers == term.powers:
                    if not moves(ratio := rational.normal(term.coefficient / entry.coefficient), var):
                        span.outside.note(TABLE, trusts=[TABLE])
                        return tidy(ratio * value / rate, span.outside)
    raise NoMethod
