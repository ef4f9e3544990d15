"""Questions about members and totals, put to the ladder as questions about plain numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice, product

from proofs_check.provers.aggregates.normal_form import NormalForms
from proofs_check.provers.aggregates.place import Extent, Operator, is_of_integers
from proofs_check.provers.aggregates.substitutions import first_value, spread
from proofs_check.provers.base import CALCULUS, QUICK, Proof, features
from proofs_check.provers.known_facts import by_arithmetic
from proofs_check.provers.structure import universal
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.members import indices, names_in
from symbolic.domain import conditions, consequences, plainly_true
from symbolic.tree import FALSE, TRUE, Expr, Node, Statement, Var

MAX_INSTANCES = 27
# With more parts, a question is worth a look at some points before it is put.
_SMALL = 16
_WEAK: dict[t.Op, t.Op] = {"<": "<=", "<=": "<=", ">": ">=", ">=": ">="}


class FamilyFacts(NormalForms):
    @cached_property
    def _answers(self) -> dict[object, bool]:
        return {}

    def holds(self, statement: Statement) -> bool:
        if statement in self.facts or plainly_true(statement):
            return True
        if self.outer and self.var and self.var not in t.free_variables(statement):
            return self.outer.holds(statement)
        if (key := (statement, frozenset(self.busy))) not in self._answers and statement not in self._answers:
            self.ladder.spend()
            before = len(self.passed_over)
            found = self._was_shown(statement) or self._holds(statement)
            # With a fact set aside for the moment, a failure is not final.
            self._answers[statement if found or len(self.passed_over) == before else key] = found
        elif statement not in self._answers:
            self.passed_over.append(key)
        return self._answers.get(statement, False)

    def _was_shown(self, statement: Statement) -> bool:
        return self._answers.get(statement) or bool(self.outer and self.outer._was_shown(statement))

    def _holds(self, statement: Statement) -> bool:
        if (plain := by_arithmetic(statement)) is not None:
            return plain
        match statement:
            case t.And(args):
                return all(map(self.holds, args))
            case t.Or(args) if any(map(self.holds, args[:2])):
                return True
            case t.Implies(premise, conclusion):
                return (
                    is_of_integers(premise) and self.decide(premise) is False or self.given(premise).holds(conclusion)
                )
            case t.ForAll((var, *others), domain, body):
                own = self.unused(var.kind)
                inner = t.ForAll(tuple(others), domain, body) if others else t.Implies(domain, body)
                return type(self)((), self.ladder, self, own).holds(t.substitute(inner, {var: own}))
            case t.Defined(t.Sum() | t.Product() as series) if Extent.of(series):
                inner_place, term = self.opened(series)
                return inner_place.is_defined(term)
            case t.Defined(expr):
                return (
                    self.is_defined(expr)
                    if statement not in conditions(expr)
                    else bool(self.asks(self.facts, statement))
                )
            case t.Compare(left, ">" | ">=" | "!=" as op, t.ZERO) if self._by_parts(left, op != ">="):
                return True
        if is_of_integers(statement):
            return bool(self.decide(statement))
        return bool(self.proves(statement))

    def is_positive(self, expr: Expr, strictly: bool = True) -> bool:
        return self.holds(t.compare(expr, ">" if strictly else ">="))

    def _by_parts(self, expr: Expr, strictly: bool) -> bool:
        """Whether the signs of its parts make it positive, or not negative."""
        match expr:
            case t.Apply("exp") | t.Const():
                return True
            case t.Mul() | t.Div():
                return all(self.is_positive(part, strictly) for part in expr.children)  # type: ignore[arg-type]
            case t.Pow(base, exponent):
                is_even = isinstance(exponent, t.Num) and exponent.value % 2 == 0
                return (is_even and not strictly) or self.is_positive(base, strictly)
            case t.Root(arg):
                return self.is_positive(arg, strictly)
            case t.Add(terms) if not any(isinstance(term, t.Neg) for term in terms):
                weakly = all(self.is_positive(term, False) for term in terms)
                return weakly and (not strictly or any(map(self.is_positive, terms)))
            case t.Cases(((test, value), *rest)):
                others = not rest or self.given(t.negate(test)).is_positive(t.Cases(tuple(rest)), strictly)
                return self.holds(t.Implies(test, t.compare(value, ">" if strictly else ">="))) and others
            case t.Sum() | t.Product() | t.Integral() if extent := Extent.of(expr):
                inner, body = self.opened(expr)
                needs_members = extent.is_continuum or (strictly and isinstance(expr, t.Sum))
                return (not needs_members or self.has_members(extent)) and inner.is_positive(body, strictly)
        return not strictly and isinstance(expr, t.Var | t.Indexed | t.Call) and self.is_positive(expr)

    def proves(self, statement: Statement, lemmas: Sequence[Statement] = (), effort: int = QUICK) -> Proof | None:
        """Shows it wherever it is defined. The `lemmas` are known here, and are in normal form."""
        target = self.plain(statement)
        if effort <= QUICK and not lemmas and not features(target) & CALCULUS:
            simple = [fact for fact in self._usable if not features(fact) & CALCULUS]
            found = self._from(self.known_about(target, among=simple), target, effort)
            if found or len(simple) == len(self._usable):
                return found
        return self._from(self.known_about(target, lemmas), target, effort)

    def _from(self, facts: list[Statement], target: Statement, effort: int) -> Proof | None:
        if target in facts:
            return Proof()
        if effort > QUICK and universal.applications(*in_plain_numbers([*facts, target])):
            facts += [s for s in self.facts if isinstance(s, t.ForAll | t.Shape) and not spread(s)[0]]
        *facts, target = in_plain_numbers([*facts, *conditions(target), target])
        is_costly = effort > QUICK or sum(1 for _ in t.walk(target)) > _SMALL
        if is_costly and not self.ladder.plausible(facts, target):
            return None
        return self.asks(facts, target, effort)

    def known_about(
        self, target: Statement, lemmas: Sequence[Statement] = (), among: Sequence[Statement] | None = None
    ) -> list[Statement]:
        """The facts that bear on it, in normal form, with their instances and with what is known of each total."""
        among = self._usable if among is None else among
        written = _bearing_on([target, *lemmas], among) if target != FALSE else among
        ground = [self._normal(fact, fact) for fact in written if not isinstance(fact, t.ForAll | t.Shape)]
        ground = [part for fact in (*ground, *lemmas) for part in t.conjuncts(fact)]
        points = points_of(target, *ground)
        for fact in written:
            ground += self.instances(fact, points, [target, *ground]) if isinstance(fact, t.ForAll) else ()
        signs = [self.sign_of(total) for total in _outermost(target, *ground) if isinstance(total, Operator)]
        parts = [s for total in sure_totals(target, *ground) for s in self.parts_of(total, points)]
        return [fact for fact in dict.fromkeys((*ground, *signs, *parts)) if fact != TRUE]

    @cached_property
    def _usable(self) -> list[Statement]:
        """That a sum has a value says only that its terms have."""
        found = list(self.outer._usable) if self.outer else []
        for fact in self.added:
            if (
                isinstance(fact, t.Defined)
                and isinstance(fact.expr, t.Sum | t.Product)
                and (extent := Extent.of(fact.expr))
            ):
                var = t.fresh(fact.expr.var, fact)
                each = consequences(t.Defined(t.substitute(fact.expr.body, {fact.expr.var: var})))
                simple = (s for s in each if not features(s) & {"Defined", "Sum", "Product", "Integral"})
                found += [t.ForAll((var,), extent.contains(var), s) for s in simple if t.free_variables(s) >= {var}]
            elif not features(fact) & {"Defined"}:
                found.append(fact)
        return found

    def _normal(self, statement: Statement, source: Statement) -> Statement:
        """A fact takes no part in finding its own normal form."""
        if not features(statement) & {"Sum", "Product", "Integral", "Guarded"}:
            return self.plain(statement)
        if self.is_busy_with(source):
            return TRUE
        with self.working_on(source):
            return self.plain(statement)

    def instances(self, fact: t.ForAll, points: Sequence[Expr], ground: Sequence[Statement]) -> list[Statement]:
        variables, domain, body = spread(fact)
        if not variables:
            return [self._normal(instance, fact) for instance in universal.instances(fact, ground)]
        found: list[Statement] = []
        choices = [points or [first_value(var, domain)] for var in variables]
        for values in islice(product(*choices), MAX_INSTANCES):
            at = dict(zip(variables, values, strict=True))
            instance = t.substitute(body, at)
            for premise in reversed([*conditions(where := t.substitute(domain, at)), *t.conjuncts(where)]):
                instance = t.Implies(premise, instance)
            found += t.conjuncts(self._normal(instance, fact))
        return found

    def sign_of(self, total: Operator) -> Statement:
        """From the sign of its terms."""
        if self.outer and self.var and self.var not in t.free_variables(total):
            return self.outer.sign_of(total)
        key = "sign", t.substitute(total, dict.fromkeys(self.variables, Var("#")))
        if not (extent := Extent.of(total)) or self.is_busy_with(key):
            return TRUE
        if extent.is_continuum and not self.has_members(extent):
            return TRUE
        opposite = None if isinstance(total, t.Product) else replace(total, body=-total.body)
        with self.working_on(key):
            for node, op in ((total, ">"), (total, ">="), (opposite, "<"), (opposite, "<=")):
                if node and self._by_parts(node, op in ("<", ">")):
                    return t.compare(total, op)  # type: ignore[arg-type]
        return TRUE

    def parts_of(self, total: Operator, points: Sequence[Expr]) -> Iterator[Statement]:
        """A sum of terms of one sign is at least as far from 0 as any one of them, and as any two."""
        if not points or not isinstance(total, t.Sum) or not (extent := Extent.of(total)):
            return
        if not isinstance(sign := self.sign_of(total), t.Compare):
            return
        inside = [point for point in points if self.decide(extent.contains(point))]
        pairs = (pair for pair in combinations(inside, 2) if self.decide(t.Compare(pair[0], "!=", pair[1])))
        for some in (*zip(inside), *pairs):
            part = t.add(*(self.plain(t.substitute(total.body, {total.var: point})) for point in some))
            strictly = sign.op in ("<", ">") and self.has_members(extent, len(some) + 1)
            yield t.Compare(total, sign.op if strictly else _WEAK[sign.op], part)


def _bearing_on(nodes: Sequence[Node], facts: Sequence[Statement]) -> list[Statement]:
    """Those that share a family or a real name with the nodes, at any remove, and those on integers alone."""

    def names(node: Node) -> set[str]:
        whole = {var.name for var in t.free_variables(node) if var.kind == "integer"}
        return names_in(node) - whole | {part.name for part in t.walk(node) if isinstance(part, t.Call)}

    held, own = set[str]().union(*map(names, nodes)), {fact: names(fact) for fact in facts}
    while more := set[str]().union(*(found for found in own.values() if found & held)) - held:
        held |= more
    return [fact for fact in facts if own[fact] & held or not own[fact]]


def _outermost(*nodes: Node) -> list[Expr]:
    """The members and operators that stand inside no other, and hold no bound variable."""
    found: dict[Expr, None] = {}
    for node in nodes:
        if isinstance(node, t.Indexed | Operator | t.Limit):
            found[node] = None
        else:
            inner = _outermost(*node.children)
            found |= dict.fromkeys(part for part in inner if t.free_variables(part).isdisjoint(t.bound_variables(node)))
    return list(found)


def sure_totals(*nodes: Node) -> list[Operator]:
    """The operators of finite extent that have a value wherever the nodes do."""
    found: list[Operator] = []
    for node in nodes:
        if isinstance(node, Operator):
            found += [node] if Extent.of(node) else []
        elif isinstance(node, t.Cases | t.Implies):
            found += sure_totals(node.children[0])
        elif not (t.bound_variables(node) or isinstance(node, t.Defined | t.Guarded)):
            found += sure_totals(*node.children)
    return list(dict.fromkeys(found))


def points_of(*nodes: Node) -> list[Expr]:
    members = (node for node in _outermost(*nodes) if isinstance(node, t.Indexed))
    own = (index for member in members for index in indices(member))
    return list(dict.fromkeys(index for index in own if t.is_integer(index) and is_of_integers(index)))


def in_plain_numbers(statements: Sequence[Statement]) -> list[Statement]:
    """With a variable for each member and operator. One that an equation gives outright is put in."""
    names: dict[Expr, Var] = {}
    for node in _outermost(*statements[::-1]):
        kind: t.Kind = "integer" if t.is_integer(node) else "real"
        names[node] = t.fresh(Var("\\Sigma" if isinstance(node, Operator) else "m", kind), *statements, *names.values())
    plain = [t.substitute(statement, names) for statement in statements]
    totals = [var for node, var in names.items() if isinstance(node, Operator)]
    for position in range(len(plain) - 1):
        if isinstance(fact := plain[position], t.Compare) and fact.op == "=" and not conditions(fact):
            for var in (var for var in totals if var in t.free_variables(fact)):
                if (found := rational.solve_linear(fact.left - fact.right, var)) and isinstance(found[1], t.Num):
                    plain = [t.substitute(statement, {var: found[0]}) for statement in plain]
                    plain[position] = TRUE
                    break
    return plain
