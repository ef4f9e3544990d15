"""Cuts an expression with cases, maxima and absolute values into pieces, on each of which one formula holds."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from symbolic import tree as t
from symbolic.algebra import powers, rational
from symbolic.domain import Condition, side_conditions, unguarded
from symbolic.laws.regions import NoRule, Region, opposite, test
from symbolic.tree import Compare, Expr, Node, Statement, Var

NOWHERE = t.Guarded(t.ZERO, t.FALSE)
MAX_PIECES = 400
# With more cases than this, a sum of cases is shorter than a case for each combination.
_MAX_CASES = 40

Tests = tuple[Statement, ...]


def moves(node: Node, variables: Collection[Var]) -> bool:
    return not t.free_variables(node).isdisjoint(variables)


def where(tests: Sequence[Statement], value: Expr) -> Expr:
    """The value where the tests hold, and 0 elsewhere. Each test guards those after it."""
    for each in reversed(tests):
        value = value if each == t.TRUE else t.Cases(((each, value), (t.TRUE, t.ZERO)))
    return value


def guarded(value: Expr, conditions: Iterable[Condition]) -> Expr:
    for statement, exact in reversed(list(dict.fromkeys(conditions))):
        value = value if statement == t.TRUE else t.Guarded(value, statement, exact)
    return value


def unsure(value: Expr) -> Expr:
    """The same value where it has one. Elsewhere nothing is known, not even that it is undefined."""
    return t.Guarded(value, t.Defined(t.ZERO), exact=False)


def exp(exponent: Expr) -> Expr:
    exponent = powers.reduced(exponent)
    return t.ONE if exponent == t.ZERO else t.apply("exp", exponent)


def split_exponential(value: Expr) -> tuple[Expr, Expr]:
    """(r, u) such that the value is r exp(u)."""
    constant, parts = rational.factors(value)
    exponents = {part: k * part.args[0] for part, k in parts if isinstance(part, t.Apply) and part.function == "exp"}
    if not exponents:
        return value, t.ZERO
    rest = t.multiply(constant, *(part**k for part, k in parts if part not in exponents))
    return rational.normal(rest), t.add(*exponents.values())


def ln(value: Expr) -> Expr:
    """Of something positive."""
    rest, exponent = split_exponential(value)
    return exponent if rest == t.ONE else exponent + t.apply("ln", rest)


def _as_cases(node: Expr) -> Expr:
    match node:
        case t.Apply("abs", (arg,)):
            return t.Cases(((t.compare(arg, ">"), arg), (t.TRUE, -arg)))
        case t.Apply("max" | "min" as name, (first, second, *rest)):
            winners = [t.apply(name, one, *rest) if rest else one for one in (first, second)]
            return t.Cases(((Compare(first, ">" if name == "max" else "<", second), winners[0]), (t.TRUE, winners[1])))
    return node


def _inverted(comparison: Compare, variables: Collection[Var]) -> Statement:
    """A test on an exponential or a logarithm as tests on its argument. Each guards those after it."""
    gap, op = comparison.left, comparison.op
    moving = [atom for atom in rational.ordered(rational.atoms(gap)) if moves(atom, variables)]
    kinds = [atom.function if isinstance(atom, t.Apply) else "" for atom in moving]
    if op in ("=", "!=") or kinds not in (["exp"], ["ln"], ["exp", "exp"]):
        return comparison
    parts = rational.coefficients(gap, moving[0]) or []
    if len(parts) != 2 or moves(parts[1], variables):
        return comparison
    level, arg = rational.normal(-parts[0] / parts[1]), moving[0].children[0]
    assert isinstance(arg, Expr)
    size = rational.normal(level / t.multiply(*moving[1:]))
    if moves(size, variables):
        return comparison
    sides: list[Statement] = [Compare(arg, op, exp(level)), Compare(exp(level), op, arg)]
    if kinds[0] == "exp":
        bound = t.ZERO if level == t.ZERO else ln(level)
        sides = [
            t.Or((t.compare(size, "<="), Compare(arg, op, bound))),
            t.And((t.compare(size, ">"), Compare(bound, op, arg))),
        ]
    signs: tuple[t.Op, ...] = (">", "<", "=")
    cases = zip(signs, (*sides, t.compare(parts[0], op)), strict=True)
    return t.Or(tuple(t.And((t.compare(parts[1], sign), side)) for sign, side in cases))


class _Undecided(Exception):
    def __init__(self, question: Statement) -> None:
        self.question = question


class _Resolver:
    """Puts in the branches that hold in one region, or raises the first question that the region leaves open."""

    def __init__(self, region: Region, splits: Callable[[Node], bool], variables: Collection[Var]) -> None:
        self._region, self._splits, self._variables = region, splits, variables
        self._done: dict[Node, Node] = {}

    def __call__(self, node: t.N) -> t.N:
        if node not in self._done:
            self._done[node] = self._resolved(node)
        return self._done[node]  # type: ignore[return-value]

    def _resolved(self, node: Node) -> Node:
        if not node.children or isinstance(node, t.Moment):
            return node
        if own := t.bound_variables(node):
            return self._under(node, own) if isinstance(node, t.Integral | t.Sum) and self._variables else node
        if isinstance(node, Expr) and isinstance(cases := _as_cases(node), t.Cases) and self._splits(node):
            return next((self(value) for condition, value in cases.branches if self._holds(condition)), NOWHERE)
        return node if isinstance(node, t.Cases | t.Implies) else node.map(self)

    @cached_property
    def _in_a_test(self) -> _Resolver:
        """With a maximum left in it, each test would be a new question."""
        return _Resolver(self._region, lambda node: True, ())

    def _under(self, binder: t.Integral | t.Sum, own: Collection[Var]) -> Node:
        """Only what does not move with its own variable is the same throughout its range."""
        if moves(t.all_of(self._region.facts), own):
            return replace(binder, lower=self(binder.lower), upper=self(binder.upper))
        inner = _Resolver(self._region, lambda node: self._splits(node) and not moves(node, own), self._variables)
        return replace(binder, lower=self(binder.lower), upper=self(binder.upper), body=inner(binder.body))

    def _holds(self, statement: Statement) -> bool:
        match statement:
            case t.And(args):
                return all(map(self._holds, args))
            case t.Or(args):
                return any(map(self._holds, args))
            case t.Not(arg):
                return not self._holds(arg)
            case t.Implies(premise, conclusion):
                return not self._holds(premise) or self._holds(conclusion)
            case t.Iff(left, right):
                return self._holds(left) == self._holds(right)
            case Compare(left, op, right):
                sides = self if self._variables else self._in_a_test
                statement = test(unguarded(sides(left)), op, unguarded(sides(right)))
                if isinstance(statement, Compare) and (plainer := _inverted(statement, self._variables)) != statement:
                    return self._holds(plainer)
        if self._region.shows(statement):
            return True
        if self._region.shows(opposite(statement)):
            return False
        raise _Undecided(statement)


def pieces(expr: Expr, variables: Collection[Var], region: Region) -> Iterator[tuple[Tests, Expr]]:
    """Disjoint cases that cover the region, each with a formula that has no kink in the variables."""
    pending: list[Tests] = [()]
    for _ in range(2 * MAX_PIECES):
        if not pending:
            return
        tests = pending.pop()
        try:
            formula = _Resolver(region.given(tests), lambda node: moves(node, variables), variables)(expr)
        except _Undecided as undecided:
            pending += [(*tests, opposite(undecided.question)), (*tests, undecided.question)]
        else:
            yield tests, formula
    raise NoRule


def tidied(expr: Expr, region: Region) -> Expr:
    """In normal form, and guarded so as to be defined at the same points of the region."""
    needed: list[Condition] = []
    for statement, exact in side_conditions(expr):
        if region.shows(t.negate(statement)) and exact and all(earlier.exact for earlier in needed):
            return NOWHERE
        if not region.shows(statement):
            needed.append(Condition(statement, exact))
    try:
        bare = rational.normal(unguarded(expr))
    except ZeroDivisionError:
        return guarded(NOWHERE, needed)
    own = side_conditions(bare)
    integrals = {c.statement.expr for c in own if isinstance(c.statement, t.Defined)}
    kept = [c for c in needed if not (c.exact and _converging(c.statement) in integrals)]
    needed = kept if all(c.exact for c in needed) else needed
    return bare if set(needed) <= set(own) else guarded(bare, needed)


def _converging(statement: Statement) -> Expr | None:
    is_integral = isinstance(statement, t.Defined) and isinstance(statement.expr, t.Integral)
    return rational.canonical(statement.children[0]) if is_integral else None


def by_regions(expr: Expr, region: Region, anything: Callable[[Callable[[Expr], Expr]], bool] | None = None) -> Expr:
    """The expression with its cases outermost, and each value tidied.

    `anything` is given a way to resolve expressions in one case, and says whether any value will do there.
    """
    room = 2 * _MAX_CASES

    def tree(inside: Region) -> Expr | None:
        nonlocal room
        if (room := room - 1) < 0:
            raise NoRule
        resolve = _Resolver(inside, lambda node: isinstance(node, t.Cases), ())
        try:
            return None if anything and anything(resolve) else tidied(resolve(expr), inside)
        except _Undecided as undecided:
            question = undecided.question
        yes, no = (tree(inside.given([answer])) for answer in (question, opposite(question)))
        if yes is None or no is None or yes == no:
            return no if yes is None else yes
        if NOWHERE in (yes, no):
            return t.Guarded(yes, shown(question)) if no == NOWHERE else t.Guarded(no, shown(opposite(question)))
        return t.Cases(((shown(question), yes), *(no.branches if isinstance(no, t.Cases) else [(t.TRUE, no)])))

    try:
        return tree(region) or t.ZERO
    except NoRule:
        return expr


def shown(statement: Statement) -> Statement:
    """A test with its negative terms moved across."""
    if not (isinstance(statement, Compare) and statement.right == t.ZERO):
        return statement
    return t.two_sided(statement.left, statement.op)
