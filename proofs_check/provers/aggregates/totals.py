"""Proves a goal about members and their sums, products and integrals, by one about plain numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, permutations, repeat, takewhile, tee
from weakref import WeakKeyDictionary, proxy

from proofs_check.provers.aggregates.family_facts import FamilyFacts, points_of, sure_totals
from proofs_check.provers.aggregates.inequalities import Inequalities
from proofs_check.provers.aggregates.monomials import whole
from proofs_check.provers.aggregates.normal_form import MAX_WRITTEN_OUT
from proofs_check.provers.aggregates.place import Extent, Operator, is_of_integers
from proofs_check.provers.base import NORMAL, QUICK, Goal, Ladder, Proof, proof
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.members import as_member, indices, neutral
from symbolic.domain import plainly_true
from symbolic.tree import FALSE, Compare, Expr, Statement, Var, compare

METHOD = "linearity of sums"
MAX_PEELED = 3

_CLASSICAL: dict[str, Callable[[Inequalities], Iterator[Statement]]] = {
    "Cauchy-Schwarz": Inequalities.cauchy_schwarz,
    "the inequality of the means": Inequalities.log_sum,
    "Hölder's inequality": Inequalities.holder,
    "comparison term by term": Inequalities.monotone,
    "Jensen's inequality": Inequalities.jensen,
}
# A claim's goals come with ever more facts, and what was worked out under fewer still holds.
_PLACES: WeakKeyDictionary[Ladder, list[FamilyFacts]] = WeakKeyDictionary()


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not _is_for_us(goal, ladder.effort):
        return None
    *facts, target = _with_numbered_members([*goal.facts, goal.target])
    return _proof(facts, target, ladder)


def _proof(facts: Sequence[Statement], target: Statement, ladder: Ladder) -> Proof | None:
    if same := _one_index_for_two(facts):
        facts = [fact for s in facts if not _is_trivial(fact := t.substitute(s, same))]
        return _proof(facts, t.substitute(target, same), ladder)
    if any(isinstance(fact, Compare) and plainly_true(t.negate(fact)) for fact in facts):
        return proof("")
    place = _place(facts, ladder)
    if isinstance(target, t.Defined):
        return proof("", trusts=place.trusts) if place.holds(target) else None
    cases = _open_test(place, target)
    if not cases and place.holds(target):
        return proof(METHOD if sure_totals(target) else "", trusts=place.trusts)
    if cases := cases or _few_values(place, target):
        parts = list(takewhile(bool, (_proof([*facts, case], target, ladder) for case in cases)))
        return proof("cases of the indices", *filter(None, parts)) if len(parts) == len(cases) else None
    tried, again = tee(lemmas(place, target))
    efforts = chain(zip(tried, repeat(min(ladder.effort, NORMAL))), zip(again, repeat(ladder.effort)))
    for (method, given), effort in efforts:
        if found := place.proves(target, given, effort):
            return proof(METHOD, proof(method), Proof(found.methods), trusts=place.trusts)
    return None


def _is_for_us(goal: Goal, effort: int) -> bool:
    if goal.features & {"Moment", "random"} or ("Indexed" in goal.features and not goal.is_about_families):
        return False
    if isinstance(goal.target, t.Defined):
        return isinstance(goal.target.expr, t.Sum | t.Product) and bool(Extent.of(goal.target.expr))
    calls = [node for node in t.walk(*sure_totals(goal.target)) if isinstance(node, t.Call)]
    # An integral of a derivative is for the provers that integrate by parts.
    is_aggregate = bool(calls) and (effort > QUICK or not any(any(call.orders) for call in calls))
    return goal.is_about_families or is_aggregate


def _with_numbered_members(statements: list[Statement]) -> list[Statement]:
    families = [node for node in t.walk(*statements) if isinstance(node, t.Indexed)]
    named = (var for var in t.variables_of(*statements) if "_" in var.name)
    members = {var: member for var in named for family in families if (member := as_member(var, family))}
    return [t.substitute(statement, members) for statement in statements]


def _one_index_for_two(facts: Sequence[Statement]) -> dict[Var, Expr]:
    for fact in facts:
        if isinstance(fact, Compare) and fact.op == "=" and is_of_integers(fact):
            for var, value in ((fact.left, fact.right), (fact.right, fact.left)):
                if isinstance(var, Var) and t.is_integer(value) and var not in t.free_variables(value):
                    return {var: value}
    return {}


def _is_trivial(fact: Statement) -> bool:
    return isinstance(fact, Compare) and fact.op == "=" and fact.left == fact.right


def _place(facts: Sequence[Statement], ladder: Ladder) -> FamilyFacts:
    places, known = _PLACES.setdefault(ladder, []), set(facts)
    # One that is at work is missing the facts that it has set aside.
    usable = (place for place in places if not place.busy and known.issuperset(place.facts))
    nearest = max(usable, key=lambda place: len(place.facts), default=None)
    place = nearest.given(*facts) if nearest else FamilyFacts(facts, proxy(ladder))
    places += [] if place in places else [place]
    return place


def _open_test(place: FamilyFacts, target: Statement) -> list[Statement]:
    """The two cases of a test on free indices that the facts leave open."""
    plain = place.plain(target)
    for node in t.walk(plain):
        for test in t.conjuncts(node.branches[0][0]) if isinstance(node, t.Cases) else ():
            if (
                is_of_integers(test)
                and t.free_variables(test) <= t.free_variables(plain)
                and place.decide(test) is None
            ):
                return [test, t.negate(test)]
    return []


def _few_values(place: FamilyFacts, target: Statement) -> list[Statement]:
    """The cases of an index with a small range, beside numbered members."""
    points = [index for node in t.walk(target, *place.facts) if isinstance(node, t.Indexed) for index in indices(node)]
    if any(isinstance(point, t.Num) for point in points):
        for var in (var for var in t.variables_of(target) if var in points):
            bounds = [s for s in place.integer_facts if isinstance(s, Compare) and s.op == "<="]
            lows, highs = ([whole(s.children[n]) for s in bounds if s.children[1 - n] == var] for n in (0, 1))  # type: ignore[arg-type]
            low, high = (next((end for end in ends if end is not None), None) for ends in (lows, highs))
            if low is not None and high is not None and 0 <= high - low < MAX_WRITTEN_OUT:
                return [compare(var, "=", value) for value in range(low, high + 1)]
    return []


def lemmas(place: FamilyFacts, target: Statement) -> Iterator[tuple[str, list[Statement]]]:
    """Sets of facts to try, the plainest first."""
    plain, is_quick = place.plain(target), place.ladder.effort <= QUICK
    if not is_quick:
        yield "", []
    known = place.known_about(plain)
    totals, written = sure_totals(plain, *known), sure_totals(target, *place.facts)
    if not totals or (target == FALSE and is_quick):
        return
    for node in written:  # It grows, with those that stand inside another and do not move with it.
        inner = sure_totals(node.body) if place.has_members(Extent.of(node)) else []  # type: ignore[arg-type]
        written += [one for one in inner if node.var not in t.free_variables(one) and one not in written]
    extents = (extent for extent in dict.fromkeys(map(Extent.of, totals)) if extent and place.has_members(extent))
    ranges = [Inequalities(place, extent, _over(extent, totals), _over(extent, written)) for extent in extents]
    basic = [place.plain(place.sign_of(node)) for node in written if place.plain(node) not in totals]
    basic += [place.plain(part) for node in written for part in place.parts_of(node, points_of(plain))]
    basic += [*_peeled(place, totals), *(s for one in ranges for s in (*one.summed_facts(), *one.exchanged()))]
    if basic := [fact for fact in dict.fromkeys(basic) if fact != t.TRUE]:
        yield "facts summed over the range", basic
    every: list[list[Statement]] = []
    for method, find in _CLASSICAL.items() if not is_quick and target != FALSE else ():
        if found := list(dict.fromkeys(fact for one in ranges for fact in find(one))):
            every.append(found)
            yield method, [*basic, *found]
    if len(every) > 1:
        yield "the classical inequalities", [*basic, *(fact for found in every for fact in found)]


def _over(extent: Extent, nodes: Sequence[Operator]) -> list[Operator]:
    return [node for node in nodes if Extent.of(node) == extent]


def _peeled(place: FamilyFacts, totals: Sequence[Operator]) -> Iterator[Statement]:
    """One sum or product as another, with the few terms that the other lacks."""
    for long, short in permutations(totals, 2):
        if type(long) is type(short) and not isinstance(long, t.Integral) and (points := _lacking(place, long, short)):
            parts = [short, *(place.plain(t.substitute(long.body, {long.var: point})) for point in points)]
            yield Compare(long, "=", t.add(*parts) if isinstance(long, t.Sum) else t.multiply(*parts))


def _lacking(place: FamilyFacts, long: Operator, short: Operator) -> list[Expr]:
    extent, body = Extent.of(short), t.substitute(short.body, {short.var: long.var})
    if not extent or not place.has_members(extent, 0) or long.var in t.free_variables(short):
        return []
    below, above = (whole(rational.normal(gap)) for gap in (short.lower - long.lower, long.upper - short.upper))
    if body == long.body and below in range(MAX_PEELED + 1) and above in range(MAX_PEELED + 1):
        return [*(long.lower + n for n in range(below or 0)), *(long.upper - n for n in range(above or 0))]
    match body:
        case t.Cases(((Compare(var, "!=", point), term), (t.TRUE, rest))) if (var, term) == (long.var, long.body):
            is_index = t.is_integer(point) and is_of_integers(point) and var not in t.free_variables(point)
            if below == above == 0 and rest == neutral(long) and is_index and place.decide(extent.contains(point)):  # type: ignore[arg-type]
                return [point]
    return []
