"""The mean of a formula in variables that are independent given those that their laws name.

Variables with few outcomes are summed over first. The rest of the formula is cut into pieces and terms, and one
variable at a time is integrated out, between the greatest of its lower bounds and the least of its upper ones.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.chance import has_finite_moments
from symbolic.domain import Condition, side_conditions, unguarded
from symbolic.laws import families, normal
from symbolic.laws.bounds import as_line, intervals, is_seldom_zero, over_support
from symbolic.laws.continuous import between
from symbolic.laws.discrete import summed
from symbolic.laws.families import Laws, ancestry, is_discrete, laws_with, leaves
from symbolic.laws.pieces import Tests, by_regions, guarded, moves, pieces, unsure, where
from symbolic.laws.regions import INFINITIES, NoRule, Region, test
from symbolic.laws.terms import Term, terms, with_exponentials
from symbolic.scope import Law
from symbolic.tree import ONE, ZERO, Compare, Expr, Statement, Var, compare

_MAX_STEPS = 4000


class Integrator:
    """`region` is known of the constants. The variables in `laws` are plain ones here, and all else is constant."""

    def __init__(self, region: Region) -> None:
        self.region, self._room = region, _MAX_STEPS

    def inside(self, laws: Laws, tests: Tests = ()) -> Region:
        known = (fact for x, law in laws.items() for fact in (*families.allowed(law), *families.support(law, x)))
        ranked = [(x, law) for x, law in laws.items() if law.family == "unknown"]
        ranks = [families.below(law, x) or ZERO for x, law in ranked]
        positive = [*ranks, *(1 - rank for rank in ranks), *(families.density(law, x) for x, law in ranked)]
        return self.region.given([*known, *(compare(each, ">") for each in positive), *tests])

    def mean(self, expr: Expr, laws: Laws, tests: Tests = (), checked: bool = False) -> Expr:
        """Of the formula where the tests hold, and of 0 elsewhere. It is `checked` if it converges absolutely."""
        self._room -= 1
        if self._room < 0:
            raise NoRule
        laws = ancestry(t.variables_of(expr, *tests), laws)
        if not laws or expr == ZERO:
            return ZERO if expr == ZERO else where(tests, expr)
        for x, law in laws.items():
            if listed := families.outcomes(law):
                whole = where(tests, expr)
                parts = ((self.weighed(p, t.substitute(whole, {x: value})), value) for value, p in listed)
                return t.add(*(self.mean(part, laws_with(laws, x, value), (), checked) for part, value in parts))
        laws, values = normal.centred(laws)
        whole, region = t.substitute(where(tests, expr), values), self.inside(laws)
        needed = [self.needed(c, laws) for c in side_conditions(whole) if not region.shows(c.statement)]
        found = []
        for case, formula in pieces(unguarded(whole), laws, region):
            smooth = with_exponentials(unguarded(formula), laws)
            assert isinstance(smooth, Expr)
            summands = list(terms(smooth, laws))
            for term in summands:
                own = ancestry(t.variables_of(term.kernel, *case), laws)
                if not checked and self._may_cancel(term, own, case):
                    size = self.mean(t.apply("abs", term.kernel), own, case, checked=True)
                    needed.append(Condition(t.Defined(by_regions(size, self.region))))
                found.append(self._beside(summands, term, own, self._of_term(term, own, case)))
        return guarded(t.add(*found), needed)

    def weighed(self, chance: Expr, expr: Expr) -> Expr:
        """An outcome of probability 0 need have no value."""
        is_safe = all(self.region.shows(statement) for statement, _ in side_conditions(expr))
        return where([] if is_safe or self.region.sign(chance) else [compare(chance, "!=")], t.Mul((chance, expr)))

    def _beside(self, summands: Sequence[Term], term: Term, laws: Laws, mean: Expr) -> Expr:
        """The sum may have a mean where a term's formula is infinite: a factor may be 0, or others may offset it."""
        if not may_be_infinite([term.kernel], laws):
            return mean
        needed = [c for c in side_conditions(mean) if not self.region.shows(c.statement)]
        unbounded = any(set(families.ends(law)) & set(INFINITIES) for law in laws.values())
        has_pole = any(k < 0 or isinstance(base, t.Pow) for base, k in term.factors)
        is_known = not any(isinstance(node, t.Call) for node in t.walk(term.kernel))
        if not (needed and (unbounded or (has_pole and is_known))) and Condition(t.FALSE) not in needed:
            return mean
        rivals = [other for other in summands if moves(other.kernel, laws) and may_be_infinite([other.kernel], laws)]
        powers = all(other.exponent == ZERO and all(base in laws for base, _ in other.factors) for other in rivals)
        if (len(rivals) > 1 and not powers) or (len(laws) > 1 and any(map(is_discrete, laws.values()))):
            return unsure(mean)
        if all(k < 0 or self.region.sign(part) for part, k in rational.factors(term.weight)[1]):
            return mean
        if not all(exact and isinstance(statement, Compare | t.Truth) for statement, exact in needed):
            return unsure(mean)
        for statement, _ in reversed(needed):
            otherwise = t.Guarded(ZERO, compare(term.weight, "="))
            mean = otherwise if statement == t.FALSE else t.Cases(((statement, mean), (t.TRUE, otherwise)))
        return mean

    def _may_cancel(self, term: Term, laws: Laws, tests: Tests) -> bool:
        """Whether repeated integrals could have a value although the term has no mean."""
        waves = any(getattr(node, "function", "") in ("sin", "cos", "tan") for node in t.walk(term.kernel))
        if (len(laws) < 2 and not waves) or self.inside(laws, tests).sign(term.kernel):
            return False
        unbounded = [x for x, law in laws.items() if set(families.ends(law)) & set(INFINITIES)]
        if not (unbounded or waves) and len(t.free_variables(term.kernel).intersection(laws)) < 2:
            return False
        as_random = {x: Var(x.name, "random") for x in laws}
        plain = all(k > 0 and has_finite_moments(t.substitute(base, as_random)) for base, k in term.factors)
        gaussian = all(laws[x].family == "N" and not moves(laws[x].parameters[1], laws) for x in unbounded)
        tame = term.exponent == ZERO or (gaussian and has_finite_moments(t.substitute(term.exponent, as_random)))
        return not (plain and tame and has_all_moments(laws))

    def needed(self, condition: Condition, laws: Laws) -> Condition:
        """A side condition of the formula, as one on the constants."""
        statement, exact = condition
        last = statement
        while isinstance(last, t.Implies):
            last = last.conclusion
        continuous = [x for x, law in laws.items() if not is_discrete(law)]
        if isinstance(last, t.Defined) and moves(last, laws):
            return Condition(t.TRUE)  # It stays in the integrand.
        if isinstance(last, Compare) and last.op == "!=" and moves(last, continuous) and is_analytic(last, laws):
            parts = rational.factors(last.left - last.right)
            inside = self.inside(laws)
            sure = [
                compare(part, "!=") for part, k in parts[1] if k > 0 and not is_seldom_zero(part, continuous, inside)
            ]
            statement = t.substitute(statement, {last: t.all_of(sure) if parts[0] else t.FALSE})  # type: ignore[dict-item]
        elif isinstance(last, Compare) and last.op == "!=" and moves(last, continuous) and _has_kinks(last, laws):
            premises = [part.premise for part in t.walk(statement) if isinstance(part, t.Implies)]
            found = [
                self.needed(Condition(t.Implies(t.all_of(case), compare(gap, "!="))), laws).statement
                for case, gap in pieces(
                    t.Cases(((t.all_of(premises), last.left - last.right), (t.TRUE, ONE))), laws, self.inside(laws)
                )
            ]
            return Condition(t.all_of(found), exact)
        elif isinstance(last, t.Or) and isinstance(last.args[-1], t.And) and moves(last.args[0], continuous):
            statement, exact = t.substitute(statement, {last: last.args[0]}), False  # type: ignore[dict-item]
        return Condition(self.surely(statement, laws), exact)

    def surely(self, statement: Statement, laws: Laws) -> Statement:
        """A statement about the constants, which holds exactly if this one does with probability 1."""
        laws = ancestry(t.free_variables(statement), laws)
        if self.inside(laws).shows(unguarded(statement)) and not side_conditions(statement):
            return t.TRUE
        if not laws:
            return statement
        if isinstance(statement, t.And):
            return t.all_of(self.surely(part, laws) for part in statement.args)
        for x in laws:
            if (listed := families.outcomes(laws[x])) and not any(moves(p, laws) for p in laws[x].parameters):
                cases = ((p, self.surely(t.substitute(statement, {x: v}), laws_with(laws, x, v))) for v, p in listed)
                return t.all_of(self._given(compare(p, ">"), self._plainer(case)) for p, case in cases)
        if isinstance(statement, Compare):
            needed = [self.needed(condition, laws) for condition in side_conditions(statement)]
            for x in leaves(laws):
                if (parts := over_support(unguarded(statement), x, laws[x])) is not None:
                    defined = compare(guarded(ZERO, needed), "=") if any(s != t.TRUE for s, _ in needed) else t.TRUE
                    return t.all_of([defined, *_without_multiples(self.surely(part, laws) for part in parts)])
        failing = t.Cases(((statement, ZERO), (t.TRUE, ONE)))
        return self._plainer(compare(by_regions(self.mean(failing, laws), self.region), "="))

    def _given(self, premise: Statement, conclusion: Statement) -> Statement:
        return conclusion if conclusion == t.TRUE or self.region.shows(premise) else t.Implies(premise, conclusion)

    def _plainer(self, statement: Statement) -> Statement:
        if isinstance(statement, Compare):
            statement = statement.map(lambda side: side if side in INFINITIES else by_regions(side, self.region))
        return t.TRUE if not side_conditions(statement) and self.region.shows(statement) else statement

    def _of_term(self, term: Term, laws: Laws, tests: Tests) -> Expr:
        if not laws:
            return where(tests, term.weight * term.kernel)

        # A change of variable may put a divisor into any test that moves, so those that guard it must come first.
        tests = tuple(sorted(tests, key=lambda each: moves(each, laws)))

        def difficulty(x: Var) -> tuple[bool | int, ...]:
            own = [each for each in tests if moves(each, [x])]
            rank = families.below(laws[x], x)
            rough = any(as_line(each, x) is None for each in own) or any(base != rank for base, _ in term.rough([x]))
            rough |= laws[x].family in ("unknown", "defined") and bool(term.degree(x))
            pinned = is_discrete(laws[x]) and any(getattr(each, "op", "") == "=" for each in own)
            return not pinned, rough, laws[x].family == "N", moves(term.kernel, [x]), len(own)

        x = min(leaves(laws), key=difficulty)
        if laws[x].family == "N" and (changed := self._among_normals(term, laws, tests)) is not None:
            return changed
        law, rest = laws[x], {other: law for other, law in laws.items() if other != x}
        outside, own = term.only([x])
        others = tuple(each for each in tests if not moves(each, [x]))
        mine = tuple(each for each in tests if moves(each, [x]))
        if is_discrete(law):
            return self.mean(t.Mul((outside, summed(own, x, law, mine))), rest, others, True)
        lines = [as_line(each, x) for each in mine]
        if None in lines:
            zeros = (each.left for each in mine if isinstance(each, Compare) and each.op == "=")
            if any(is_seldom_zero(zero, [x], self.inside(laws)) for zero in zeros):
                return ZERO
            whole = t.Integral(x, where(mine, own.kernel * families.density(law, x)), *families.ends(law))
            return self.mean(t.Mul((outside, whole)), rest, others, True)
        found = []
        known = self.inside(rest, (*families.allowed(law), *others))
        for case, lower, upper in intervals([line for line in lines if line], law, known):
            value = between(own, x, law, lower, upper, known.given(case))
            found.append(self.mean(t.Mul((outside, value)), rest, (*others, *case), True))
        return t.add(*found)

    def _among_normals(self, term: Term, laws: Laws, tests: Tests) -> Expr | None:
        """Removes an exponential, or brings the rough factors and the tests down to one variable."""
        noises = [x for x in leaves(laws) if laws[x].family == "N"]
        for x in noises:
            if moves(term.exponent, [x]) and (tilt := normal.tilted(term.exponent, x, laws[x].parameters[1])):
                mass, mean, variance = tilt
                rest = t.Mul((term.weight, mass, term._replace(exponent=ZERO).kernel))
                # The new law is a law only where the mass is finite, so that is asked of the old ones.
                finite = [self.needed(condition, laws) for condition in side_conditions(where(tests, mass))]
                return guarded(self.mean(rest, laws | {x: Law("N", (mean, variance))}, tests, True), finite)
        rough = term.rough(noises)
        inner = [node for node in (*tests, *(base for base, _ in rough), term.exponent) if moves(node, noises)]
        match inner, rough:
            case [_], [(t.Apply("Phi", (arg,)) as rank, 1)] if normal.linear_form(arg, noises):
                z = t.fresh(Var("z"), term.kernel, term.weight, *tests, *_parts(laws))
                others = rational.normal(term.weight * term.kernel / rank)
                return self.mean(others, laws | {z: Law("N", (ZERO, ONE))}, (*tests, test(z, "<", arg)), True)
        if len(set(t.variables_of(*inner)).intersection(noises)) < 2:
            return None
        forms = [form for node in inner for form in _forms_in(node, noises)]
        first = next((form for form in forms if form and len(form.slopes) > 1), None)
        if first is None or not all(form and _are_parallel(form, first) for form in forms):
            return None
        variance, w = first.variance(laws), t.fresh(Var("w"), term.kernel, term.weight, *tests, *_parts(laws))
        values = first.pinned(w + first.constant, laws)
        moved = rational.normal(t.substitute(term.weight * term.kernel, values))
        spread = self.inside(laws, tests).sign(variance) == 1
        new = tuple(t.substitute(each, values) for each in tests)
        inside = self.mean(moved, laws | {w: Law("N", (ZERO, variance))}, new, True)
        if spread:
            return inside
        ratios = (form.slopes[x] / slope for form in forms if form for x, slope in first.slopes.items())
        if not moves(variance, laws) and not any(t.free_variables(rational.normal(ratio)) for ratio in ratios):
            still = dict.fromkeys(noises, ZERO)
            factors = tuple((t.substitute(b, still) if (b, k) in rough else b, k) for b, k in term.factors)
            constant = Term(ONE, factors, t.substitute(term.exponent, still)).kernel
            flat = self.mean(t.Mul((term.weight, constant)), laws, tuple(t.substitute(s, still) for s in tests), True)
            return t.Cases(((compare(variance, ">"), inside), (t.TRUE, flat)))
        return t.Guarded(inside, self.surely(compare(variance, ">"), laws), exact=False)


def _parts(laws: Laws) -> list[Expr]:
    return [*laws, *(part for law in laws.values() for part in law.parameters)]


def _forms_in(node: t.Node, noises: list[Var]) -> Iterator[normal.Form | None]:
    """The largest linear forms through which the node depends on the variables."""
    if isinstance(node, Expr) and (form := normal.linear_form(node, noises)):
        yield from [form] if form.slopes else []
    elif t.bound_variables(node):
        yield None
    else:
        yield from (form for child in node.children if moves(child, noises) for form in _forms_in(child, noises))


def _are_parallel(first: normal.Form, second: normal.Form) -> bool:
    if first.slopes.keys() != second.slopes.keys():
        return False
    return len({rational.normal(slope / second.slopes[x]) for x, slope in first.slopes.items()}) == 1


def has_all_moments(laws: Laws) -> bool:
    """Whether each variable plainly has finite moments of every order."""
    as_random = {x: Var(x.name, "random") for x in laws}
    for law in laws.values():
        parameters = [t.substitute(part, as_random) for part in law.parameters]
        if law.family in ("Pareto", "unknown", "defined") and set(families.ends(law)) & set(INFINITIES):
            return False
        if not all(map(has_finite_moments, parameters[:2])) or (law.family == "Exp" and t.is_random(parameters[0])):
            return False
    return True


def may_be_infinite(factors: Iterable[Expr], laws: Laws) -> bool:
    """Of the mean of their product."""
    as_random = {x: Var(x.name, "random") for x in laws}
    return not (has_all_moments(laws) and all(has_finite_moments(t.substitute(f, as_random)) for f in factors))


def is_analytic(node: t.Node, variables: Collection[Var]) -> bool:
    kinks, nodes = ("abs", "max", "min", "floor", "ceil"), (part for part in t.walk(node) if moves(part, variables))
    return not any(isinstance(part, t.Cases) or getattr(part, "function", "") in kinks for part in nodes)


def _has_kinks(node: t.Node, laws: Laws) -> bool:
    """Whether it has some, and all are such as `pieces` removes."""
    nodes = [part for part in t.walk(node) if moves(part, laws)]
    kinked = any(isinstance(part, t.Cases) or getattr(part, "function", "") in ("abs", "max", "min") for part in nodes)
    return kinked and not any(map(t.bound_variables, nodes))


def _without_multiples(statements: Iterable[Statement]) -> list[Statement]:
    """An equation that has all the factors of another adds nothing."""
    parts = t.conjuncts(t.all_of(statements))
    equations = [part for part in parts if getattr(part, "op", "") == "=" and not side_conditions(part)]
    factors = {e: {part for part, _ in rational.factors(t.add(e.left, -e.right))[1]} for e in equations}  # type: ignore[attr-defined]
    kept: list[Statement] = []
    for equation in sorted(equations, key=lambda equation: len(factors[equation])):
        kept += [] if any(factors[other] and factors[other] <= factors[equation] for other in kept) else [equation]
    return [part for part in parts if part in kept or part not in factors]
