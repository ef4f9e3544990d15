"""A counterexample as a reader sees it: the witness as text, and the value of each side there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from flint import ctx, fmpq

from numeric.kernel import Outcome, Undefined, Unknown
from numeric.kernel.arithmetic import BALLS
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.forms import EXACT
from numeric.kernel.scalars import MAX_BITS, NOUGHT, Value, ball, fraction, signs
from numeric.value import Bounded, decimal_text, right_digits
from proofs_check.provers.base import Proof, features
from proofs_check.records.verdict import Finding, Verdict
from proofs_check.witness.candidate import Candidate
from proofs_check.witness.notation import written
from symbolic import tree as t
from symbolic.chance import is_random
from symbolic.domain import unguarded
from symbolic.latex.printer import latex
from symbolic.tree import Expr, Problem, Statement

_SHORT_BITS = 40
_DIGITS = (8, 16, 32, 64, 128)


def _text(value: Value, digits: int, exact: bool = True) -> str:
    if isinstance(value, float):
        return r"\infty" if value > 0 else r"-\infty"
    if isinstance(value, fmpq):
        return str(value) if exact and value.height_bits() <= _SHORT_BITS else decimal_text(fraction(value), digits)
    if signs(value) == NOUGHT:
        return "0"
    near = ball(value)
    if any(abs(part.man_exp()[1]) > MAX_BITS for part in (near.mid(), near.rad())):
        return near.str(digits, radius=False)
    number = Bounded.of_ball(near)
    return (
        decimal_text(number, digits)
        if right_digits(number, digits)
        else rf"0 \pm {near.abs_upper().str(2, radius=False)}"
    )


def _number(text: str) -> Decimal | str:
    """The text as something that is equal for 1 and 1.000."""
    try:
        return Decimal(text)
    except InvalidOperation:
        return text


class _Sides:
    def __init__(self, candidate: Candidate, problem: Problem) -> None:
        self.candidate, self.problem = candidate, problem
        self.costly = bool(features(problem.target) & {"Sum", "Integral"})

    def _at(self, statement: Statement, exact: bool = True) -> Evaluator:
        """The evaluator; for a statement about random variables themselves, that in an outcome where it is false."""
        at = self.candidate.witness.evaluator(EXACT if exact else BALLS)
        outcomes = [inner for _, inner in at.outcomes()] if is_random(statement) else []
        return next((inner for inner in outcomes if self._truth(statement, inner) is Outcome.FALSE), at)

    def _truth(self, statement: Statement, at: Evaluator) -> Outcome:
        return at.truth(self.candidate.put_in(statement, self.problem))

    def _pair(self, statement: Statement, sides: tuple[Expr, Expr]) -> list[str]:
        """Both values, with as many digits as it takes to tell them apart."""
        for exact in (True, False):
            with suppress(Unknown, Undefined):
                at = self._at(statement, exact)
                values = [at.extended(self.candidate.put_in(side, self.problem)) for side in sides]
                tied = not any(isinstance(v, float) for v in values) and len(signs(values[0] - values[1]) - {0}) != 1
                for digits in () if tied else _DIGITS:
                    if len({_number(_text(value, digits, exact=False)) for value in values}) > 1:
                        return [_text(value, digits) for value in values]
                return [_text(value, _DIGITS[0]) for value in values]
        return []

    def of(self, statement: Statement) -> Iterator[tuple[str, str]]:
        """The sides of the comparisons that make the statement false."""
        match statement:
            case t.Compare(left, _, right):
                names = (latex(unguarded(side)) for side in (left, right))
                yield from zip(names, self._pair(statement, (left, right)), strict=False)
            case t.Approx(expr, centre, places):
                quoted = t.Num(centre, places=max(places, 0))
                if texts := self._pair(statement, (expr, quoted)):
                    exact = "/" in texts[0] and decimal_text(Fraction(texts[0]), len(latex(quoted)) + 2)
                    yield from [(latex(unguarded(expr)), exact or texts[0]), (latex(quoted), latex(quoted))]
            case t.Implies(_, inner) | t.Not(t.Compare() as inner):
                yield from self.of(inner)
            case t.And(args):
                false = (arg for arg in args if Outcome.TRUE not in self._truth(arg, self._at(arg)))
                yield from self.of(next(false, t.FALSE))
            case t.Or(args):
                yield from (side for arg in args for side in self.of(arg))
            case t.Iff(first, second):
                outcomes = [self._truth(side, self._at(statement)) for side in (first, second)]
                if any(outcome.settled for outcome in outcomes):
                    holds = outcomes[0] is Outcome.TRUE or outcomes[1] is Outcome.FALSE
                    yield latex(unguarded(first)), "true" if holds else "false"
                    yield latex(unguarded(second)), "false" if holds else "true"


def sides_at(problem: Problem, candidate: Candidate) -> tuple[tuple[str, str], ...]:
    sides = _Sides(candidate, problem)
    with ctx.workprec(96 if sides.costly else 1024):
        return tuple(sides.of(problem.target))


def refutation(problem: Problem, candidate: Candidate, shown: Proof) -> Finding:
    """`shown` proves what the kernel could not settle at the witness."""
    values, texts = sides_at(problem, candidate), written(candidate, problem)
    method, trusts = "a counterexample, verified in exact or ball arithmetic", {"FLINT"}
    if shown.methods:
        method += "; " + "; ".join(shown.methods)
        trusts |= {*shown.trusts, "a proof of each quantified statement at the witness"}
    return Finding(Verdict.REFUTED, method, trusts=tuple(sorted(trusts)), witness=texts, sides=values)
