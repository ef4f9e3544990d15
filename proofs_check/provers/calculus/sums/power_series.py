"""The exponential, binomial, negative binomial and logarithmic series, weighted by a polynomial.

With j^(i) the falling factorial, and a_(j) the rising one,

    sum of j^(i) r^j / j!          = r^i exp(r)
    sum of j^(i) C(N, j) r^j       = N^(i) r^i (1 + r)^(N - i)
    sum of j^(i) a_(j) r^j / j!    = a_(i) r^i (1 - r)^(-a - i)       for |r| < 1.

Terms that the range leaves out are then taken away. 1/Gamma is read as the entire function, zero at 0, -1, -2, ...
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from math import factorial

from proofs_check.provers.calculus.finite_differences import differences, falling
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import NoMethod, NoValue, at, literal_integer, moves
from proofs_check.provers.calculus.sums.geometric import ratio, shrinks, slopes
from proofs_check.provers.calculus.terms import Term, line
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ONE, PI, ZERO, Apply, Expr, apply, compare

TABLE = "a table of standard series"
MAX_LEFT_OUT = 8
_ZETA = {2: PI**2 / 6, 4: PI**4 / 90, 6: PI**6 / 945}


@dataclass
class _Parts:
    """coefficient * geometric * prod Gamma(k + a) / (prod Gamma(k + b) * prod Gamma(c - k) * prod (k + d))."""

    coefficient: Expr
    geometric: Term
    above: list[Expr] = field(default_factory=list)
    below: list[Expr] = field(default_factory=list)
    mirrored: list[Expr] = field(default_factory=list)
    poles: list[Expr] = field(default_factory=list)

    def take_gamma(self, arg: Expr, count: int, span: Range) -> None:
        if not moves(arg, span.var):
            if not span.outside.is_(arg, ">"):
                raise NoMethod
            self.coefficient *= apply("Gamma", arg) ** count
            return
        shift, slope = line(arg, span.var) or (ZERO, ZERO)
        lists = {(ONE, True): self.above, (ONE, False): self.below, (-ONE, False): self.mirrored}
        if (slope, count > 0) not in lists:
            raise NoMethod
        lists[slope, count > 0].extend([shift] * abs(count))


def _parts(term: Term, span: Range) -> _Parts:
    moving = [(base, exponent) for base, exponent in term.powers if moves(base, span.var)]
    parts = _Parts(term.coefficient, Term(ONE, term.without(*dict(moving)).powers))
    for base, exponent in moving:
        if (count := literal_integer(exponent)) is None or abs(count) > MAX_LEFT_OUT:
            raise NoMethod
        match base:
            case Apply("Gamma", (arg,)):
                parts.take_gamma(arg, count, span)
            case Apply("binom", (n, k)) if count > 0 and span.inside.shows(compare(n, ">", -1)):
                for arg, power in ((n + 1, count), (k + 1, -count), (n - k + 1, -count)):
                    parts.take_gamma(rational.normal(arg), power, span)
            case _ if count < 0 and (found := line(base, span.var)) and span.outside.is_(found[1], "!="):
                parts.coefficient *= found[1] ** count
                parts.poles += [rational.normal(found[0] / found[1])] * -count
            case _:
                raise NoMethod
    return parts


def power_series(term: Term, span: Range) -> Expr:
    """These have no antidifference in closed form, so nothing checks them."""
    value = _by_its_kind(term, span)
    span.outside.note("", trusts=[TABLE])
    return value


def _by_its_kind(term: Term, span: Range) -> Expr:
    parts = _parts(term, span)
    if not (parts.below or parts.above or parts.mirrored):
        return _polylogarithm(parts, span)
    if len(parts.below) == len(parts.mirrored) == 2 and not (parts.above or parts.poles or parts.geometric.powers):
        return _vandermonde(parts, span)
    if len(parts.below) != 1 or len(parts.above) + len(parts.mirrored) > 1:
        raise NoMethod
    shift = _absorbing_poles(parts, span)
    # The index j = k + shift - 1 is that of the factorial below.
    var, setting, origin = span.var, span.outside, 1 - shift
    weights = rational.normal(at(parts.coefficient, var, var + origin))
    start, rate = at(parts.geometric.kernel, var, origin), ratio(parts.geometric, var, setting)
    moment: Callable[[int], Expr]
    if parts.mirrored:
        trials = rational.normal(parts.mirrored[0] - origin - 1)
        return _binomial(parts, weights, origin, trials, span)
    if span.upper != INFINITY:
        raise NoMethod
    if parts.above:
        a = rational.normal(parts.above[0] + origin)
        if not (setting.is_(a, ">") and shrinks(rate, setting)):
            raise NoMethod
        start *= apply("Gamma", a)
        moment, weight = (lambda i: (1 - rate) ** (-a - i)), (lambda j: falling(a + j - 1, j))
    else:
        moment, weight = (lambda i: apply("exp", rate)), (lambda j: ONE + ZERO)
    whole = (c * weight(i) * rate**i * moment(i) for i, c in enumerate(_newton(weights, span)))
    head = (at(weights, var, j) * weight(j) * rate**j / factorial(j) for j in range(_left_out(span.lower - origin)))
    return start * (tree.add(*whole) - tree.add(*head))


def _newton(weights: Expr, span: Range) -> list[Expr]:
    """The coefficients of a polynomial in the basis of falling factorials."""
    return [at(step, span.var, 0) / factorial(i) for i, step in enumerate(differences(weights, span.var))]


def _left_out(count: Expr) -> int:
    if (found := literal_integer(count)) is None or found > MAX_LEFT_OUT:
        raise NoMethod
    return found


def _absorbing_poles(parts: _Parts, span: Range) -> Expr:
    """1/((k + d) Gamma(k + b)) is (k + b)...(k + d - 1)/Gamma(k + d + 1). Returns the last such shift."""
    shift = parts.below[0]
    for pole in sorted(parts.poles, key=lambda pole: _left_out(pole - parts.below[0])):
        if (gap := _left_out(pole - shift)) < 0:
            raise NoMethod
        parts.coefficient *= falling(span.var + pole - 1, gap)
        shift = rational.normal(pole + 1)
    if not tree.is_integer(shift):
        raise NoMethod
    return shift


def _binomial(parts: _Parts, weights: Expr, origin: Expr, trials: Expr, span: Range) -> Expr:
    var, setting = span.var, span.outside
    if not (setting.shows(tree.IsInteger(trials)) and setting.is_(trials, ">=")):
        raise NoMethod
    # With r = up/down, each power of `down` is joined to the others, so that (a + b)^n comes out as written.
    rates = slopes(parts.geometric, var, setting)
    sinking = [(base, slope) for base, slope in rates if isinstance(slope, tree.Num) and slope.value < 0]
    up = Term(ONE, tuple(power for power in rates if power not in sinking)).kernel
    down = Term(ONE, tuple((base, -slope) for base, slope in sinking)).kernel
    both, start = tidy(up + down, setting), at(parts.geometric.kernel, var, origin)
    vanishes = not setting.is_(both, "!=")

    def moment(i: int) -> Expr:
        if vanishes:
            return ZERO if setting.is_(trials - i, "!=") else ONE
        return tree.multiply(both ** (trials - i), *(base ** (slope * (trials - i)) for base, slope in sinking))

    def member(j: Expr, nearest_end: int) -> Expr:
        choices = falling(trials, nearest_end) / factorial(nearest_end)
        return at(weights, var, j) * choices * at(parts.geometric.kernel, var, origin + j)

    found = [
        start * c * falling(trials, i) * (up / down) ** i * moment(i) for i, c in enumerate(_newton(weights, span))
    ]
    found += [-member(tree.as_expr(j), j) for j in range(_left_out(span.lower - origin))]
    if span.upper != INFINITY and not setting.shows(compare(span.upper - origin, ">=", trials)):
        found += [-member(trials - d, d) for d in range(_left_out(trials + origin - span.upper))]
    return tree.add(*found) / apply("Gamma", trials + 1)


def _vandermonde(parts: _Parts, span: Range) -> Expr:
    """The sum over all k of 1/(k! (m - k)! (n - k)! (c + k)!) is (m + n + c)!/(m! n! (m + c)! (n + c)!).

    Multiplying by k^(i) shifts the index by i, which lowers m and n and raises c.
    """
    var, setting = span.var, span.outside
    for shift, other in (parts.below, parts.below[::-1]):
        origin = 1 - shift
        m, n = (rational.normal(top - origin - 1) for top in parts.mirrored)
        c = rational.normal(other + origin - 1)
        ends = [] if span.upper == INFINITY else [tree.any_of(compare(span.upper - origin, ">=", x) for x in (m, n))]
        needed = [compare(span.lower, "<=", origin), *ends, *(compare(x, ">=") for x in (m, n, m + c, n + c))]
        if all(map(tree.is_integer, (origin, m, n, c))) and all(map(setting.shows, needed)):
            weights = _newton(rational.normal(at(parts.coefficient, var, var + origin)), span)
            if not setting.is_(m + n + c - len(weights) + 1, ">="):
                raise NoMethod
            top = (w * falling(m, i) * falling(n, i) * _factorial(m + n + c - i) for i, w in enumerate(weights))
            return tree.add(*top) / tree.multiply(*map(_factorial, (m, n, m + c, n + c)))
    raise NoMethod


def _factorial(arg: Expr) -> Expr:
    return apply("Gamma", arg + 1)


def _polylogarithm(parts: _Parts, span: Range) -> Expr:
    """The sum of r^j / j^s from 1: -ln(1 - r) for s = 1, and by Euler's values of zeta for even s and r = 1 or -1."""
    var, setting, order = span.var, span.outside, len(parts.poles)
    if span.upper != INFINITY or len(set(parts.poles)) != 1 or moves(parts.coefficient, var):
        raise NoMethod
    origin, rate = -parts.poles[0], ratio(parts.geometric, var, setting)
    if (first := _left_out(span.lower - origin)) < 1:
        raise NoMethod
    if order == 1 and setting.is_(rate + 1, ">=") and setting.is_(rate - 1, "<"):
        whole: Expr = -apply("ln", 1 - rate)
    elif order == 1 and setting.is_(parts.coefficient, "!="):
        raise NoValue
    elif order in _ZETA and rate in (ONE, -ONE):
        whole = _ZETA[order] * (1 if rate == ONE else Fraction(2, 2**order) - 1)
    else:
        raise NoMethod
    head = tree.add(*(rate**j / j**order for j in range(1, first)))
    return parts.coefficient * at(parts.geometric.kernel, var, origin) * (whole - head)
