"""Chooses the earlier equations that a link may rest on, likeliest first: cited, near, and in the same symbols."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, product

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.algebra.normal import normalised
from proofs_check.scanner.judging import dynamics, optimality, unfolding
from proofs_check.scanner.judging.facts import BEYOND_REACH, RECENT, Fact, Facts, is_in_scope, key_of
from proofs_check.scanner.judging.instances import instances, stand_ins
from proofs_check.scanner.reading.purposes import Purpose
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import ZERO, Expr, Num

# The search ends early if so many premises leave symbols that cannot cancel untouched.
MAX_PREMISES, PATIENCE = 10, 5
MAX_COST, MAX_BONUS = 8.0, 1.75
MAX_LIVE = 60
MAX_CONDITIONS = 4
# For how many displays an equation in prose such as `x = 0` is taken to hold, and how far back a law of motion may lie.
PASSING_REMARK, FAR = 2, 40
_MOVES = Purpose.ITERATED | Purpose.STEADY | Purpose.LINEARISED | Purpose.SUMMED
EQUATING_REACH, CASE_REACH = 4, 10


@dataclass(frozen=True)
class Policy:
    """`equating` lets two values of one symbol stand together, and lets a defined symbol move with its definition.

    `first` and `also` may be equations that the paper only implies. The first is taken first, and the others if needed.
    """

    equating: bool = False
    as_written: bool = False
    first: Fact | None = None
    without: Fact | None = None
    also: tuple[Fact, ...] = ()


class Chooser:
    def __init__(self, facts: Facts, target: Fact, later: list[Fact]) -> None:
        self.facts, self.target, self.link = facts, target, target.link
        self.cited = facts.cited_by(self.link)
        self.properties = facts.properties_in(target)
        self.near = [*later, *self.cited, *self.properties, *facts.equations[: -RECENT - 1 : -1]]
        self.values = stand_ins(target.quantities)
        self._has_excluded = False
        self._written = [side for side in (self.link.readings[0].left, self.link.readings[0].right) if side is not None]

    def policies(self) -> Iterator[Policy]:
        """A symbol that cannot cancel and that no equation has mentioned rules out a proof, though not a slip."""
        met = frozenset().union(*(fact.keys for fact in self.near))
        new = {q for q in self.target.lone if not (self.facts.has_met(q) or key_of(q) in met)} - {atoms.PLUS_OR_MINUS}
        yield from (Policy(first=fact) for fact in self._by_components())
        if new and not self.link.cue.optimum:
            yield from [Policy()] * (len(new) == 1 and self.target.subject not in new)
            yield from chain(self._optimal(), self._moved())
            return
        yield Policy()
        has_slopes = any(isinstance(q, t.Derivative) for q in self.target.quantities)
        if self._has_excluded or has_slopes:
            yield Policy(equating=True)
        yield from [Policy(as_written=True, first=fact) for fact in self.near if fact.slip][:2]
        yield from self._optimal()
        yield from self._moved()
        unfolded = unfolding.derivatives(self.target, self.facts, lambda fact: self._admits(fact, Policy()))
        yield from (Policy(first=fact) for fact in unfolded)
        yield from (Policy(first=root) for root in self._roots())
        yield from (Policy(first=fact) for fact in islice(self._multiplied_through(), MAX_CONDITIONS))

    def _multiplied_through(self) -> Iterator[Fact]:
        """A recent equation in matrices, times an inverse that the link brings in, on the left or on the right."""
        inverses = atoms.ordered(_inverses(self.target))
        for fact in self.near[:2] if inverses else ():
            if is_matrix(fact.left) and is_matrix(fact.right) and self._admits(fact, Policy()):
                for inverse, step in product((part for part in inverses if part not in _inverses(fact)), (1, -1)):
                    if atoms.quantities(inverse) <= fact.quantities:
                        left, right = (normalised(t.Mul((inverse, side)[::step])) for side in (fact.left, fact.right))
                        yield replace(fact, left=left, right=right, how=f"multiplied by {shown(inverse)}", implied=True)

    def _by_components(self) -> Iterator[Fact]:
        """u'v as the sum of u_i v_i, if the link sums over the entries of such vectors."""
        sums = [node for node in t.walk(*self._written) if isinstance(node, t.Sum)]
        parts = t.walk(*(fact.difference for fact in (self.target, *self.near[:3]))) if sums else ()
        for word in (part for part in parts if atoms.is_operator(part, atoms.WORD) and len(part.children) == 2):
            row, column = word.children
            vectors = [*row.children, column] if atoms.is_operator(row, atoms.TRANSPOSE) else []
            for total in sums[:2] if vectors and all(isinstance(vector, t.Var) for vector in vectors) else ():
                entries = {key_of(q): q for q in atoms.quantities(total.body) if q.children == (total.var,)}
                if all(key_of(vector) in entries for vector in vectors):
                    whole = replace(total, body=t.Mul(tuple(entries[key_of(vector)] for vector in vectors)))
                    yield Fact(word, normalised(whole), self.link, "by components", implied=True)  # type: ignore[arg-type]

    def _roots(self) -> Iterator[Fact]:
        """If the link gives a symbol a value with a square root, the roots of the last quadratic in that symbol."""
        target = self.target
        if target.subject is None or not any(isinstance(part, t.Root) for part in atoms.parts_of(target.right)):
            return
        for fact in self.near[:MAX_CONDITIONS]:
            for unknown in (q for q in atoms.ordered(fact.quantities) if key_of(q) == key_of(target.subject)):
                found = rational.coefficients(fact.difference, unknown)
                if found and len(found) == 3:
                    c, b, a = found
                    sign = atoms.PLUS_OR_MINUS if atoms.PLUS_OR_MINUS in target.quantities else t.ONE
                    for root in (sign * t.Root(b**2 - 4 * a * c), -sign * t.Root(b**2 - 4 * a * c)):
                        yield replace(fact, left=target.subject, right=(root - b) / (2 * a), how="as one of its roots")
                    return

    def _optimal(self) -> Iterator[Policy]:
        purpose, target = self.link.purpose, self.target
        # A step that works a derivative out is no condition on it.
        is_worked = any(isinstance(p, t.Derivative) and not atoms.is_symbol(p.body) for p in t.walk(*self._written))
        if (is_worked or isinstance(self.link.head, t.Derivative) and self.link.rank) and target.right != ZERO:
            return
        if Purpose.SET_TO_ZERO in purpose:
            yield from (Policy(first=fact) for fact in islice(optimality.set_to_zero(target, self.near[:3]), 2))
        if Purpose.MARGINAL_PRODUCT in purpose:
            yield from (Policy(first=fact) for fact in optimality.marginal_products(target, self.facts))
        is_announced = self.link.cue.optimum or Purpose.EULER in purpose
        if not (is_announced or purpose & (Purpose.ENVELOPE | Purpose.COSTATE)):
            return
        live: dict[str, list[Expr]] = {}
        for quantity in atoms.ordered(target.quantities):
            live.setdefault(key_of(quantity), []).append(quantity)
        found: dict[Expr, Policy] = {}
        for problem in optimality.problems(self.link, self.facts):
            also = (*problem.constraints, *optimality.gathered(problem.sure_conditions()))
            if Purpose.ENVELOPE in purpose:
                yield from (Policy(first=fact, also=also) for fact in optimality.gathered(problem.envelopes()))
            if Purpose.COSTATE in purpose:
                yield from (
                    Policy(first=fact, also=also) for fact in optimality.gathered(problem.costates(target, self.facts))
                )
            for fact in problem.conditions(target.quantities) if is_announced else ():
                for form in filter(optimality.balances, instances(fact, live, self.values, _nothing)):
                    found.setdefault(form.difference, Policy(first=form, also=also))
        ranked = sorted(found, key=lambda gap: len(atoms.quantities(gap) ^ target.quantities))
        yield from (found[gap] for gap in ranked[:MAX_CONDITIONS])

    def _moved(self) -> Iterator[Policy]:
        """What the words say was done to a law of motion: to one that is cited, or in the step's own letters."""
        purpose, target = self.link.purpose, self.target
        has_changes = sum(map(dynamics.is_change, target.quantities)) > 1 and Purpose.DIFFUSION not in purpose
        is_path = target.subject is not None and any(map(atoms.is_exponential, atoms.parts_of(target.right)))
        if not (has_changes or is_path or purpose & _MOVES):
            return
        letters = dynamics.letters(target)
        sources = list(dict.fromkeys([*self.near, *self.facts.about(target.quantities)]))
        if purpose & (Purpose.STEADY | Purpose.LINEARISED):
            sources += [fact for fact in self.facts.equations[: -FAR - 1 : -1] if fact not in sources]
        sources = [fact for fact in sources if not fact.slip and self._admits(fact, Policy())]
        sources.sort(key=lambda fact: (fact not in self.cited, len(dynamics.letters(fact) ^ letters)))
        for fact in sources[:3]:
            with suppress(*BEYOND_REACH):
                if Purpose.ITERATED in purpose:
                    yield from (Policy(first=form) for form in dynamics.iterated(fact, target))
                if Purpose.LINEARISED in purpose and (form := dynamics.linearised(fact, target)):
                    yield Policy(first=form, also=tuple(filter(None, [dynamics.steady(fact, target)])))
                elif Purpose.STEADY in purpose and (form := dynamics.steady(fact, target)):
                    yield Policy(first=form)
                if is_path and (form := dynamics.integrated(fact, target)):
                    yield Policy(first=form)
                if Purpose.SUMMED in purpose and (form := dynamics.summed(fact, self._totals())):
                    yield Policy(first=form)
                if has_changes and (form := dynamics.differential(fact, target)):
                    yield Policy(first=form)

    def _totals(self) -> Iterator[t.Sum]:
        readings = (fact.link.readings[0] for fact in (self.target, *self.near))
        sides = (side for reading in readings for side in (reading.left, reading.right) if side is not None)
        return (node for side in sides for node in t.walk(side) if isinstance(node, t.Sum))

    def premises(self, policy: Policy) -> Iterator[Fact]:
        chosen: list[Fact] = []
        live: set[Expr] = set()
        by_key: dict[str, list[Expr]] = {}
        favoured = [*policy.also, *(self.facts.properties_in(policy.first) if policy.first else ())]
        sources = dict.fromkeys([*favoured, *self.near])
        candidates: dict[Fact, float] = {}
        seen: set[Expr] = set()
        tried: set[Fact] = set()
        admitted: dict[Fact, bool] = {}
        slopes = False
        uncovered = set(self.target.lone)
        newest: Fact | None = self.target
        while newest and len(chosen) < (PATIENCE if len(uncovered) > 1 else MAX_PREMISES):
            fresh = atoms.ordered(newest.quantities.difference(live))[: max(MAX_LIVE - len(live), 0)]
            live.update(fresh)
            for quantity in fresh:
                by_key.setdefault(key_of(quantity), []).append(quantity)
            sources |= dict.fromkeys(self.facts.about(fresh))
            keys = set(map(key_of, fresh))
            slopes = any(isinstance(quantity, t.Derivative) for quantity in fresh) or slopes
            added: dict[str, list[Expr]] = {}
            for quantity in fresh:
                added.setdefault(key_of(quantity), []).append(quantity)
            for source in sources:
                if keys.isdisjoint(source.keys):
                    continue
                if source not in admitted:
                    admitted[source] = self._admits(source, policy)
                if admitted[source]:
                    wanted = added if source in tried and not slopes else by_key
                    tried.add(source)
                    for form in instances(source, wanted, self.values, self._hidden if policy.equating else _nothing):
                        # What defines an objective is no identity in what is chosen.
                        is_varied = policy.first and policy.first.implied and "differentiated" in form.how
                        if form.difference not in seen and not is_varied:
                            seen.add(form.difference)
                            distance = 0.3 if source in favoured else self._distance(source)
                            candidates[form] = distance + 0.6 * (form is not source)
            newest = (
                policy.first if policy.first and not chosen else self._best(candidates, live, uncovered, chosen, policy)
            )
            if newest:
                chosen.append(newest)
                uncovered -= newest.quantities
                candidates.pop(newest, None)
                yield newest

    def _hidden(self, by: Expr) -> frozenset[Expr]:
        defining = [fact for fact in self.facts.about([by]) if by in atoms.quantities(fact.right)]
        return frozenset(f.subject for f in defining if f.subject is not None and by not in atoms.parts_of(f.subject))

    def _admits(self, fact: Fact, policy: Policy) -> bool:
        if (policy.without and fact.link is policy.without.link) or (fact.repaired if policy.as_written else fact.slip):
            return False
        if fact.link.position == self.link.position and fact.link.rank and not (fact.derived or fact.link.aside):
            return False
        if not is_in_scope(fact, self.target) or (self.facts.is_stale(fact) and fact not in self.cited):
            return False
        return not fact.link.aside or self._still_holds(fact)

    def _still_holds(self, remark: Fact) -> bool:
        """Prose that sets a symbol to a number or to another symbol mostly speaks of a passing case."""
        age = self.link.position - remark.link.position
        if remark.is_property:
            return remark.link.section == self.link.section
        if remark.right == ZERO:
            # Whoever sets a symbol to 0 does not go on writing it.
            return age <= PASSING_REMARK and not (atoms.is_symbol(remark.left) and self._writes(remark.left))
        if isinstance(remark.right, Num) or (atoms.is_symbol(remark.left) and atoms.is_symbol(remark.right)):
            return age <= CASE_REACH and remark.link.section == self.link.section
        return True

    def _writes(self, symbol: Expr) -> bool:
        """Whether the link holds it, or holds it at other arguments if it stands for all of them."""
        if not t.free_variables(symbol):
            return False
        form = (atoms.name_of(symbol), getattr(symbol, "orders", ()))
        return any((atoms.name_of(q), getattr(q, "orders", ())) == form for q in self.target.quantities)

    def _distance(self, fact: Fact) -> float:
        if fact in self.cited or fact in self.properties:
            return 0.3
        age = abs(self.link.position - fact.link.position)
        return (
            min(0.8 * math.log2(1 + age), 4.0) + 0.4 * fact.link.aside + 0.8 * (fact.link.section != self.link.section)
        )

    def _excludes(self, chosen: Fact, other: Fact, policy: Policy) -> bool:
        """Two values of one symbol are equated only if they were stated together, or one is cited.

        What was worked out for different values of one symbol never stands together.
        """
        if any(a == b and x != y for (a, x), (b, y) in product(chosen.settings, other.settings)):
            return True
        if not _supersedes(chosen, other):
            return False
        self._has_excluded = True
        is_cited = any(fact.link is cited.link for fact in (chosen, other) for cited in self.cited)
        are_close = abs(chosen.link.position - other.link.position) <= EQUATING_REACH
        return not (policy.equating and (is_cited or are_close) and atoms.size(other.right) > 1)

    def _best(
        self, candidates: dict[Fact, float], live: set[Expr], uncovered: set[Expr], chosen: list[Fact], policy: Policy
    ) -> Fact | None:
        best, least = None, MAX_COST
        copies = Counter(id(fact.link) for fact in chosen)
        for fact, distance in candidates.items():
            # Most candidates are too distant to win, whatever bonuses they get below.
            if distance - MAX_BONUS < least and (shared := len(fact.quantities & live)):
                new = len(fact.quantities) - shared
                cost = distance + 4 * new / (new + shared) + 0.2 * min(new, 5) - 0.7 * (fact.subject in live)
                cost += 0.5 * fact.quantities.isdisjoint(self.target.quantities)
                # A recursion has endless shifted copies, each of which calls for the next.
                is_needed = fact.subject in uncovered
                cost += (
                    (0.3 if fact.subject in live else 0.8)
                    * copies[id(fact.link)] ** 2
                    * bool(fact.how and not is_needed)
                )
                cost -= 1.0 * (is_needed and not new)
                if cost < least and not any(self._excludes(other, fact, policy) for other in chosen):
                    best, least = fact, cost
        return best


def _inverses(fact: Fact) -> frozenset[Expr]:
    parts = atoms.parts_of(fact.difference)
    return frozenset(part for part in parts if isinstance(part, t.Call) and part.name == atoms.INVERSE)


def _nothing(_: Expr) -> frozenset[Expr]:
    return frozenset()


def _supersedes(chosen: Fact, other: Fact) -> bool:
    """Whether they are rival definitions of one symbol."""
    if chosen.subject is None or chosen.subject != other.subject or chosen.link.position == other.link.position:
        return False
    is_condition = isinstance(chosen.subject, t.Derivative) or ZERO in (chosen.right, other.right)
    return not (chosen.derived or is_condition) or (isinstance(chosen.right, Num) and isinstance(other.right, Num))
