"""`evaluate` lines: the kernel encloses the value, at rising precision, until the digits asked for are certain."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import Any

from flint import ctx

from numeric.kernel import Outcome, Undefined, Unknown, closely, truth
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.forms import EXACT
from numeric.kernel.scalars import ball
from numeric.roots import bits_for
from numeric.value import Bounded, Number, bounded, decimal_text, right_digits
from proofs_check.choices.findings import title
from proofs_check.derivation.points import PLACEHOLDER, BadPoint, Placed, broken, left_side, placed
from proofs_check.derivation.roots import Roots
from proofs_check.engine.attempt import facts_of, with_closed_forms
from proofs_check.engine.ladder import ProverLadder
from proofs_check.engine.shown import assumptions_of, definitions_used
from proofs_check.provers.base import CALCULUS, NORMAL, features
from proofs_check.records.claim import Claim, Evaluate
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import Finding, Verdict
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.domain import side_conditions
from symbolic.expand import ExpansionError
from symbolic.expand.choices import has_choices
from symbolic.latex.printer import latex
from symbolic.tree import Expr, Statement

_FIRST_BITS, _MOST_QUADRATURE_BITS = 48, 1024
_STEPS_FOR_A_CLOSED_FORM = 3000
_MOST_INSTANCES = 20_000
# Beyond this power of 2, a number's digits take too long to write out.
_LARGEST_EXPONENT = 10**6


def evaluations(request: Evaluate, seconds: float, digits: int) -> Iterator[Ruling]:
    """Each has more digits than the last, so that a worker that is killed leaves some behind."""
    assert request.expression
    ladder = ProverLadder(seconds)
    names, values = tuple(var for var, _ in request.point), tuple(value for _, value in request.point)
    asked = t.At(names, request.expression, values) if names else request.expression
    claim = Claim(request.source, t.Defined(asked), request.scope)
    blank = Ruling(request.source, Finding(Verdict.UNDECIDED), latex(asked), definitions_used(claim))
    blank = replace(blank, assumptions=assumptions_of(claim))
    try:
        for early in (True, False)[: 1 + has_choices(request.scope, asked)]:
            point = placed(request.expression, request.point, request.scope, ladder, early)
            evaluation = _Evaluation(asked, point, ladder)
            result = None
            for numbers in evaluation.enclosures(digits):
                yield (result := evaluation.ruling(blank, numbers, digits))
            if result:
                return
            yield replace(blank, finding=evaluation.failure())
    except ExpansionError as error:
        place = f"{request.source.file}:{request.source.line}: " if request.source.file else ""
        yield replace(blank, finding=Finding(Verdict.ERROR, message=f"{place}{error}"))
    except (TooLarge, RecursionError):
        yield replace(blank, finding=Finding(Verdict.UNDECIDED, message="written out, the expression is too large"))


class _Evaluation:
    def __init__(self, asked: Expr, point: Placed, ladder: ProverLadder) -> None:
        self.asked = asked
        self.point, self.ladder, self.roots = point, ladder, Roots(ladder)
        self.settled = [pair for solver in point.solvers for pair in solver.used.items()]
        self.methods = [method for _, settled in self.settled for method in settled.methods]
        self.trusts = {"FLINT", *(name for _, settled in self.settled for name in settled.trusts)}
        self.cause = ""
        self.unshown = tuple(latex(s) for s in point.assumed if not self._is_met(s))
        self._refuse_contradiction()
        self._refuse_undefined()
        whole = self.roots.named(t.substitute(point.general, point.values))
        self.shape = whole.rows if isinstance(whole, t.Matrix) else None
        self.cells = [self._closed(cell) for row in self.shape or [[whole]] for cell in row]

    def _given(self, bits: int) -> dict[t.Var, Any]:
        """The kernel looks up the members of a family by itself."""
        return {**self.point.values, **self.roots.values(bits)}

    def _is_met(self, assumption: Statement) -> bool:
        """One that holds a name without a value is about that name."""
        if "Indexed" in features(assumption):
            self._refuse_broken_members(assumption)
        if t.free_variables(assumption) or features(assumption) & {"Call", "Moment", "Indexed"}:
            return True
        named = self.roots.named(assumption)
        outcome = truth(named, self._given(256), 256)
        if Outcome.TRUE in outcome and (outcome.settled or self.ladder.prove((), named, NORMAL)):
            return True
        if Outcome.TRUE not in outcome or self.ladder.prove((), t.negate(named), NORMAL):
            raise broken(self.point.assumed[assumption], {})
        return False

    def _refuse_broken_members(self, assumption: Statement) -> None:
        """An assumption on a whole family is tried at each index that a given member may have."""
        labels = (re.findall(r"-?\d+", var.name) for var in self.point.values)
        numbers = {int(digits) for label in labels for text in label for digits in (text, *text.lstrip("-"))}
        pending = [assumption]
        while pending:
            match pending.pop():
                case t.ForAll(indices, domain, body) if all(index.kind == "integer" for index in indices):
                    near = sorted({Fraction(number + step) for number in numbers for step in (-1, 0, 1)})
                    tuples = (
                        dict(zip(indices, map(t.Num, one), strict=True)) for one in product(near, repeat=len(indices))
                    )
                    pending += [t.substitute(t.Implies(domain, body), one) for one in islice(tuples, _MOST_INSTANCES)]
                case t.Implies(premise, conclusion):
                    pending += [conclusion] if truth(premise, self.point.values) is Outcome.TRUE else []
                case t.And(parts):
                    pending += parts
                case part if Outcome.TRUE not in truth(part, self.point.values):
                    raise broken(part, {})

    def _refuse_contradiction(self) -> None:
        left = tuple(s for s in self.point.assumed if t.free_variables(s) and "Implied" not in features(s))
        if left and self.ladder.prove(facts_of(left), t.FALSE):
            names = ", ".join(var.name for var in t.variables_of(*left))
            raise BadPoint(f"the point breaks the assumptions, whatever is taken for {names}")

    def _refuse_undefined(self) -> None:
        for condition, exact in side_conditions(self.point.general):
            outcome = truth(condition, self.point.values) if not features(condition) & CALCULUS else Outcome.UNKNOWN
            if exact and outcome is Outcome.FALSE:
                raise self._undefined(condition)
            if outcome is not Outcome.TRUE:
                return

    def _undefined(self, condition: Statement = t.FALSE) -> BadPoint:
        said = [*self.roots.remarks, *(f"{title(line)} has {s.remark}" for line, s in self.settled if s.remark)]
        if not said and isinstance(condition, t.Or):
            said = ["a power has no value at its base"] if features(condition) & {"IsInteger"} else []
        if not said and isinstance(condition, t.Compare | t.Or):
            said = [f"it needs {latex(condition)}"]
        if not said and features(self.asked, self.point.general) & CALCULUS:
            said = ["a sum, integral or limit in it has no finite value, or is outside a function's domain"]
        return BadPoint(": ".join(["the value is undefined there", *said[:1]]))

    def _closed(self, expr: Expr) -> list[Expr]:
        """Its closed form first, if it has one."""
        if not features(expr) & CALCULUS or "Indexed" in features(expr):
            return [expr]
        expr = t.rewrite(expr, self._shown_to_apply)
        problem = t.Problem((), t.Compare(expr, "=", PLACEHOLDER))
        found = self.ladder.guarded(lambda: with_closed_forms(problem, self.ladder), _STEPS_FOR_A_CLOSED_FORM)
        closed = left_side(found[0].target) if found else None
        if not (found and closed and closed != expr):
            return [expr]
        self.methods += found[1].methods
        self.trusts |= found[1].trusts
        return [closed, expr]

    def _shown_to_apply(self, node: t.Node) -> t.Node:
        """The kernel cannot check a condition on a whole range, as Leibniz's rule has. The provers may."""
        if not (isinstance(node, t.Guarded) and "ForAll" in features(node.condition)):
            return node
        found = self.ladder.prove(self.roots.facts(node.condition), node.condition, NORMAL)
        self.trusts |= found.trusts if found else set()
        return node.value if found else node

    def enclosures(self, digits: int) -> Iterator[list[Number]]:
        """Those that have a right digit in every cell, and more of them than any before."""
        if any(settled.mismatch for _, settled in self.settled):
            return
        goal = bits_for(digits)
        if any(_is_quadrature(node) for forms in self.cells for node in t.walk(forms[0])):
            rising = [_FIRST_BITS << n for n in range(6) if 3 * (_FIRST_BITS << n) < 2 * goal]
            levels = [bits for bits in (*rising, goal - 16, 2 * goal) if bits <= _MOST_QUADRATURE_BITS]
        else:
            levels = [goal, 2 * goal + 64, 4 * goal + 1024, 4 * goal + 16384]
        best = 0
        for bits in levels:
            try:
                numbers = [self._number(forms, bits) for forms in self.cells]
            except Unknown as cause:
                self.cause = str(cause) or "the precision did not suffice"
                continue
            right = min(right_digits(number, digits) for number in numbers)
            if right > best:
                yield numbers
            elif best:
                return
            else:
                worst = bounded(min(numbers, key=lambda number: right_digits(number, digits)))
                size = decimal_text(2 * (abs(worst.value) + worst.error), 1)
                self.cause = f"its size is below {size}, and it was not shown to be 0"
            if (best := max(best, right)) == digits:
                return

    def _number(self, forms: list[Expr], bits: int) -> Number:
        try:
            value = self._enclosure(forms[0], bits)
        except Undefined:
            raise self._undefined() from None
        except Unknown:
            if not forms[1:]:
                raise
            return self._number(forms[1:], bits)
        if isinstance(value, Fraction):
            return value
        if any(abs(part.man_exp()[1]) > _LARGEST_EXPONENT for part in (value.mid(), value.rad())):
            raise Unknown("it is too large or too small to write out")
        return self._rational(forms[0], Bounded.of_ball(value))

    def _enclosure(self, form: Expr, bits: int) -> Any:
        try:
            return closely(form, self._given(bits + 32), bits)
        except Unknown:
            if features(form) & CALCULUS:
                raise
        # Balls cannot tell which case holds at a tie, as in √2·√2 ≤ 2.
        with ctx.workprec(bits):
            return ball(Evaluator(self._given(bits), EXACT).value(form))

    def _rational(self, form: Expr, near: Bounded) -> Number:
        """The simple fraction that it is shown to be, or else its enclosure."""
        guess = near.value.limit_denominator(10**4)
        if abs(guess - near.value) <= near.error < Fraction(1, 10**10) and not features(form) & CALCULUS:
            equal = t.compare(form, "=", guess)
            with ctx.workprec(256), suppress(Unknown):
                if Evaluator(self._given(256), EXACT).truth(equal) is Outcome.TRUE:
                    return guess
            if not guess and (found := self.ladder.prove(self.roots.facts(equal), equal, NORMAL)):
                self.trusts |= found.trusts
                return guess
        return near

    def ruling(self, blank: Ruling, numbers: list[Number], digits: int) -> Ruling:
        texts = [decimal_text(number, digits) for number in numbers]
        right = min(right_digits(number, digits) for number in numbers)
        said = [f"only {right} digit{'s' * (right > 1)} could be certified"] * (right < digits)
        is_exact = all(isinstance(n, Fraction) and n == Fraction(text) for n, text in zip(numbers, texts, strict=True))
        value: Any = numbers[0]
        derived, shown = texts[0], _typeset(texts[0])
        if self.shape:
            width = len(self.shape[0])
            value = tuple(tuple(numbers[n : n + width]) for n in range(0, len(numbers), width))
            rows = (" & ".join(map(_typeset, texts[n : n + width])) for n in range(0, len(texts), width))
            derived = shown = r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
        elif isinstance(value, Fraction) and not is_exact and max(map(abs, value.as_integer_ratio())) < 10**20:
            said.append(f"it is exactly {value}")
        how = "exact arithmetic" if all(isinstance(n, Fraction) for n in numbers) else "ball arithmetic"
        finding = Finding(
            Verdict.CONDITIONAL if self.unshown else Verdict.PROVED,
            "; ".join(dict.fromkeys([*self.methods, *["a certified root"] * bool(self.roots), how])),
            "; ".join(said),
            tuple(sorted(self.trusts | self.roots.trusts)),
            conditions=self.unshown,
        )
        sign = "=" if is_exact else r"\approx"
        return replace(blank, finding=finding, read_as=f"{blank.read_as} {sign} {shown}", derived=derived, value=value)

    def failure(self) -> Finding:
        if mismatch := next((settled.mismatch for _, settled in self.settled if settled.mismatch), ""):
            return Finding(Verdict.MISMATCH, "a numerical search from the primitives", mismatch)
        unsolved = [f"{title(line)} was not solved: {s.failure}" for line, s in self.settled if s.failure]
        if self.cause.endswith(" has no value"):
            raise BadPoint(f"{self.cause}; give one after `at`")
        if self.cause == "a closed form may not apply":
            self.cause = "a derivative or a solution in it was not shown to exist at this point"
        causes = [*unsolved, *self.roots.doubts, f"no digit could be certified: {self.cause}"]
        return Finding(Verdict.UNDECIDED, message=causes[0])


def _is_quadrature(node: t.Node) -> bool:
    return isinstance(node, t.Integral) or (isinstance(node, t.Sum) and node.upper == t.INFINITY)


def _typeset(decimal: str) -> str:
    mantissa, _, exponent = decimal.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
