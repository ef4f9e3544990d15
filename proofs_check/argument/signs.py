"""The sign of a difference: from its factors, as a sum of terms of one sign, or by comparing squares."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations

from proofs_check.argument.certificate import Term, as_sum_of_products
from proofs_check.argument.page import Case, NoArgument, Steps, difference, first_of, upward
from proofs_check.provers.base import CALCULUS, features
from proofs_check.provers.polynomial import signs as sign_of
from proofs_check.provers.polynomial.setting import comparisons, connected
from proofs_check.provers.polynomial.signs import ALLOWED, ANY, NONNEGATIVE, POSITIVE, Signs
from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.algebra.tidy import length
from symbolic.tree import Compare, Expr, Op, Statement

Argue = Callable[[Statement, Case, Statement], Steps]
_OPS: dict[Signs, Op] = {signs: op for op, signs in ALLOWED.items()}
# Side conditions bring in long facts that the author never stated.
MAX_SLACK_LENGTH = 30
MAX_SQUARED_VARIABLES = 5
MAX_MULTIPLIERS = 4
_OPERATORS = {"Derivative", *CALCULUS}


class Glance:
    """The signs that a reader sees at once: those of assumed quantities, and of their sums and products."""

    def __init__(self, case: Case, about: Statement) -> None:
        self._case = case
        self._known: dict[Expr, Signs] = {}
        self.slacks: list[Expr] = []
        self.zeros: list[Expr] = []
        facts = connected(comparisons(case.facts), about)
        self._bounds = tuple(f for f in facts if all(isinstance(s, t.Num | t.Var | t.Call) for s in f.children))
        for fact in (part for whole in facts for part in _without_abs(whole)):
            gap, signs = rational.normal(difference(fact)), ALLOWED[fact.op]
            for form, allowed in ((gap, signs), (rational.normal(-gap), sign_of.opposite(signs))):
                self._known[_scaled(form)] = self._known.get(_scaled(form), ANY) & allowed
                if allowed in (POSITIVE, NONNEGATIVE) and length(form) <= MAX_SLACK_LENGTH and form not in self.slacks:
                    self.slacks.append(form)
            self.zeros += [gap] if fact.op == "=" else []
        self.slacks = list(dict.fromkeys(map(self._cleared, self.slacks)))

    def _cleared(self, slack: Expr) -> Expr:
        """Times its denominator, where the sign of that is plain."""
        if isinstance(slack, t.Div) and (below := self.sign(slack.denominator) - {0}) and len(below) == 1:
            cleared = rational.normal(min(below) * slack.numerator)
            self._known[_scaled(cleared)] = self._known[_scaled(slack)]
            return cleared
        return slack

    def sign(self, expr: Expr) -> Signs:
        value = t.substitute(expr, self._case.page.names)
        found = self._known.get(_scaled(value), ANY) & sign_of.from_parts(expr, self.sign)
        match expr:
            case t.Const() | t.Apply("exp" | "Phi" | "phi" | "cosh"):
                return POSITIVE
            case t.Add((t.ONE, t.Neg(t.Apply("Phi")))):
                return POSITIVE
            case t.Pow(base) | t.Root(base) if self.sign(base) == POSITIVE:
                return POSITIVE
            case t.Root(_, 2) | t.Apply("abs") | t.Moment("Var"):
                return found & NONNEGATIVE
            case t.Apply("ln" | "log", args):
                return found & reduce(sign_of.times, (self.sign(arg - 1) for arg in args))
            case t.Add((t.ONE, t.Neg(t.Apply("exp", (arg,))))):
                return found & sign_of.opposite(self.sign(arg))
            case t.Add((t.ONE, t.Neg(t.Pow(base, arg)))) if self.sign(base) == POSITIVE:
                return found & sign_of.times(self.sign(1 - base), self.sign(arg))
            case t.Add((power, t.Num(-1))) if isinstance(power, t.Pow | t.Apply):
                return found & sign_of.opposite(self.sign(t.Add((t.ONE, -power))))
            case t.Var() if value != expr:
                return found & self.sign(self._case.page.plain_tidier(value))
            case t.Var() | t.Call() if len(found) > 1:
                # It may follow from a chain such as 0 < a < b.
                ladder, ops = self._case.page.ladder, _OPS.values()
                shown = (ALLOWED[op] for op in ops if op != "=" and ladder.prove(self._bounds, t.compare(expr, op), 3))
                return found.intersection(*shown)
        return found


def _scaled(expr: Expr) -> Expr:
    """The same for all positive multiples of an expression."""
    ring = rational.Ring(expr)
    lead = ring.quotient(expr).numerator.leading_coefficient()
    return rational.normal(expr / (abs(quotient.to_fraction(lead)) or 1))


def _without_abs(fact: Compare) -> list[Compare]:
    """|u| < b says that u < b and -u < b."""
    match upward(fact):
        case Compare(bound, ">" | ">=" as op, t.Apply("abs", (arg,))):
            return [fact, Compare(bound, op, arg), Compare(bound, op, -arg)]
    return [fact]


def _factors(expr: Expr) -> Iterator[tuple[Expr, bool]]:
    """Each with whether it is squared."""
    match expr:
        case t.Neg() | t.Mul() | t.Div():
            for child in expr.children:
                yield from _factors(child)  # type: ignore[arg-type]
        case t.Pow(base, t.Num(power)) if power.denominator == 1:
            yield from ((factor, squared or power % 2 == 0) for factor, squared in _factors(base))
        case t.Pow(base) | t.Root(base):
            yield from _factors(base)
        case t.Num() | t.Const() | t.Apply("exp"):
            pass
        case _:
            yield expr, False


def at_a_glance(target: Compare, case: Case, shown: Compare) -> Steps:
    gap = difference(upward(shown))
    if Glance(case, target).sign(gap) <= ALLOWED[upward(shown).op]:
        return case.step("By the assumptions," if t.free_variables(target) else "Plainly,", shown, always=True)
    raise NoArgument


def by_factors(target: Compare, case: Case, shown: Compare, argue: Argue) -> Steps:
    """The difference as a product, and the sign of each factor. `argue` is asked for those that are not plain."""
    gap, written, op = difference(upward(target)), difference(upward(shown)), upward(shown).op
    glance, tidier = Glance(case, target), case.page.tidier
    if upward(target).op != op:
        gap = -gap
    forms = case.forms(gap)
    factored = [case.page.familiar(tidier.factored(form)) for form in forms]
    layouts = sorted(dict.fromkeys([*factored, *(case.page.familiar(tidier(form)) for form in forms)]), key=length)
    plain = [layout for layout in layouts if glance.sign(layout) <= ALLOWED[op]]
    products = [written] * (len(list(_factors(written))) > 1 and not features(written) & _OPERATORS)
    products += factored
    product = plain[0] if plain else min(products, key=lambda p: (_doubt(p, glance), length(p)))
    factors = list(dict.fromkeys(_factors(product)))
    if not plain and _is_one_factor(product):
        raise NoArgument
    if isinstance(product, t.Add):
        steps = case.equality("Collecting terms,", written, product)
        return steps + case.step("No term on the right has the opposite sign, so", shown)
    steps = case.equality(
        "Factoring," if factors[1:] or any(squared for _, squared in factors) else "Simplifying,", written, product
    )
    seen, hard = [], []
    for factor, squared in factors:
        known = glance.sign(factor)
        if known in _OPS and sign_of.one_sided(known) and (0 not in known or 0 in ALLOWED[op]):
            seen.append(t.compare(factor, _OPS[known]))
        elif not (squared and 0 in ALLOWED[op]):
            ops: tuple[Op, ...] = (">", "<", "!=") if squared else (">", "<", ">=", "<=")
            sign = case.relation(_valued(factor, case), ops)
            hard += argue(sign, case, t.compare(factor, sign.op))
    if seen and seen != [upward(shown)]:
        steps += case.step("By the assumptions,", t.all_of(seen), always=True)
    reason = (
        "As a square is never negative,"
        if any(squared for _, squared in factors) and not hard and 0 in ALLOWED[op]
        else "Hence"
    )
    return steps + hard + case.step(reason, shown)


def _is_one_factor(product: Expr) -> bool:
    if isinstance(product, t.Neg | t.Mul | t.Div):
        varying = [part for part in product.children if not isinstance(part, t.Num)]
        above = not isinstance(product, t.Div) or isinstance(product.denominator, t.Num)
        return above and len(varying) == 1 and _is_one_factor(varying[0])  # type: ignore[arg-type]
    return not isinstance(product, t.Pow)


def _doubt(product: Expr, glance: Glance) -> float:
    return sum(length(f) for f, squared in _factors(product) if not squared and not sign_of.one_sided(glance.sign(f)))


def _valued(expr: Expr, case: Case) -> Expr:
    return t.substitute(expr, case.page.names)


def by_terms(target: Compare, case: Case, shown: Compare) -> Steps:
    """The difference, perhaps times something positive, as a sum of products of assumed quantities and squares."""
    polynomial = rational.normal((1 if ">" in target.op else -1) * difference(target))
    if target.op in ("=", "!=") or isinstance(polynomial, t.Div):
        raise NoArgument
    glance = Glance(case, target)
    signed = [atom for atom in rational.ordered(rational.atoms(polynomial)) if glance.sign(atom) <= NONNEGATIVE]
    slacks, variables = list(dict.fromkeys([*signed, *glance.slacks])), t.variables_of(polynomial)
    squares = [(a - b) ** 2 for a, b in combinations(variables, 2) if len(variables) <= MAX_SQUARED_VARIABLES]
    squares += [var**2 for var in variables if var not in signed]
    multipliers = [slack for slack in slacks if glance.sign(slack) == POSITIVE][:MAX_MULTIPLIERS]
    tries = [(t.ONE, slacks), (t.ONE, slacks + squares), *((multiplier, slacks) for multiplier in multipliers)]
    for multiplier, blocks in tries:
        for zeros in dict.fromkeys([(), tuple(glance.zeros)]):
            found = as_sum_of_products(multiplier * polynomial, blocks, zeros, case.page.ladder)
            if found and (
                "=" in shown.op or any(all(glance.sign(s) == POSITIVE for s, _ in parts) for _, parts in found)
            ):
                return _regrouped(found, multiplier, bool(zeros), case, shown)
    raise NoArgument


def _regrouped(found: list[Term], multiplier: Expr, by_equations: bool, case: Case, shown: Compare) -> Steps:
    sign, written = 1 if ">" in upward(shown).op else -1, difference(upward(shown))
    terms = [
        t.multiply(sign * weight, *sorted((_bracket(slack, case) ** n for slack, n in parts), key=length))
        for weight, parts in found
    ]
    left = written if multiplier == t.ONE else t.Mul((_bracket(multiplier, case), written))
    text = "Using the assumed equations and regrouping," if by_equations else "Regrouping,"
    steps = case.equality(text, left, t.Add(tuple(terms)) if terms[1:] else terms[0])
    if not terms[1:] and multiplier == t.ONE:
        return steps + case.step("So by the assumptions," if steps else "By the assumptions,", shown)
    reason = f"By the assumptions no term is {'negative' if sign > 0 else 'positive'}"
    reason += "" if "=" in shown.op else " and not all are zero"
    reason += "" if multiplier == t.ONE else f", and {case.page.inline(_bracket(multiplier, case))} is positive"
    return steps + case.step(f"{reason}, so", shown)


def _bracket(slack: Expr, case: Case) -> Expr:
    """With its own sign kept inside, so that the reader sees the assumption."""
    shown = case.page.tidier(slack)
    if isinstance(shown, t.Neg) and isinstance(shown.arg, t.Add):
        return t.Add(tuple(sorted((-term for term in shown.arg.terms), key=lambda term: isinstance(term, t.Neg))))
    return shown


def by_squares(target: Compare, case: Case, shown: Compare, argue: Argue) -> Steps:
    """a > b, with a square root in one of them, from a >= 0 and a^2 > b^2."""
    gap = (1 if ">" in target.op else -1) * difference(target)
    roots = [atom for atom in rational.ordered(rational.atoms(gap)) if isinstance(atom, t.Root) and atom.index == 2]
    parts = rational.coefficients(gap, roots[0]) if len(roots) == 1 and target.op not in ("=", "!=") else None
    if not parts or len(parts) != 2:
        raise NoArgument
    rest, weight = parts
    sides = [(rest, rest**2), (weight * roots[0], weight**2 * roots[0].arg)]
    op: Op = ">=" if "=" in target.op else ">"

    def compared(high: tuple[Expr, Expr], low: tuple[Expr, Expr]) -> Steps:
        larger, smaller = case.tidy(high[0]), case.tidy(-low[0])
        sign, squares = case.relation(high[0], (">=",)), case.relation(high[1] - low[1], (op,))
        steps = argue(sign, case, replace(sign, left=larger))
        steps += argue(squares, case, Compare(t.Pow(larger, t.as_expr(2)), op, t.Pow(smaller, t.as_expr(2))))
        return steps + case.step("Taking square roots,", shown)

    return first_of(partial(compared, *sides), partial(compared, *sides[::-1]))
