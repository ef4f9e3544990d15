"""Partial fractions. If A is linear and B = qA + r with r a nonzero constant, then 1/(AB) = (1/A - q/B)/r."""

from __future__ import annotations

from proofs_check.provers.calculus.setting import at, literal_integer
from proofs_check.provers.calculus.term_forms import in_powers_of, root_and_slope
from proofs_check.provers.calculus.terms import Term, TermExpander, degree, line
from symbolic.algebra import rational
from symbolic.tree import Expr


def partial_fractions(term: Term, expander: TermExpander) -> list[Term]:
    """Terms with one polynomial denominator at most. One whose only polynomial base is linear has a constant on top."""
    done, pending = [], [term]
    while pending:
        expander.setting.ladder.spend()
        term = pending.pop()
        bases = [base for base, _ in term.powers if degree(base, expander.var)]
        poles = [base for base in bases if (literal_integer(dict(term.powers)[base]) or 0) < 0]
        linear = [base for base in (poles if len(poles) > 1 else bases) if line(base, expander.var)]
        if len(poles) > 1 and linear:
            other = next(base for base in poles if base != linear[0])
            pending += expander.collected(_separated(term, linear[0], other, expander))
        elif len(bases) == 1 and linear:
            done += in_powers_of(term, linear[0], expander)
        else:
            done.append(term)
    return expander.collected(done)


def _separated(term: Term, linear: Expr, other: Expr, expander: TermExpander) -> list[Term]:
    remainder = rational.normal(at(other, expander.var, root_and_slope(linear, expander)[0]))
    quotient = rational.normal((other - remainder) / linear)
    if expander.setting.is_(remainder, "!="):
        return [term.times(other).scaled(1 / remainder), term.times(linear).scaled(-quotient / remainder)]
    exponent = dict(term.powers)[other]
    return [term.without(other).times(linear, exponent) * expander.power(quotient, exponent)]
