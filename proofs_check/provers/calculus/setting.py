"""What a computation may assume, and the questions that it may ask.

A method is written as if every sign were known. When it asks about parameters and the facts do not settle the answer,
`Fork` is raised, and `branching` runs the method again under each answer.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from proofs_check.provers.base import NORMAL, QUICK
from proofs_check.provers.known_facts import KnownFacts, by_arithmetic
from symbolic import tree
from symbolic.algebra import rational
from symbolic.domain import side_conditions
from symbolic.tree import ONE, ZERO, Apply, Compare, Expr, Node, Num, Op, Statement, Var, compare

MINUS_INFINITY = tree.Neg(tree.INFINITY)
INFINITIES: dict[Expr, int] = {tree.INFINITY: 1, MINUS_INFINITY: -1}


class NoMethod(Exception):
    """Nothing is known of the value."""


class NoValue(Exception):
    """The expression has been shown to be undefined."""


class Fork(Exception):
    """Wherever the facts hold, exactly one of `test` and `otherwise` does."""

    def __init__(self, test: Statement, otherwise: Statement) -> None:
        self.test, self.otherwise = test, otherwise


def moves(node: Node, var: Var) -> bool:
    return var in tree.free_variables(node)


def at(node: tree.N, var: Var, value: tree.Operand) -> tree.N:
    return tree.substitute(node, {var: tree.as_expr(value)})


def literal_integer(expr: Expr) -> int | None:
    value = rational.normal(expr)
    return int(value.value) if isinstance(value, Num) and tree.is_integer(value) else None


@dataclass
class Allowance:
    """How much one closed form may ask of the ladder, so that a hopeless one leaves time for other methods."""

    left: int = 1200
    asked: set[tuple[tuple[Statement, ...], Statement, int]] = field(default_factory=set)

    def charge(self, facts: tuple[Statement, ...], statement: Statement, effort: int) -> None:
        if (facts, statement, effort) not in self.asked:
            # Long questions and hard ones cost more.
            self.left -= (1 + sum(1 for _ in tree.walk(statement)) // 10) * (1 if effort <= QUICK else 3)
            if self.left < 0:
                raise NoMethod
            self.asked.add((facts, statement, effort))


@dataclass(frozen=True)
class RangeFacts(KnownFacts):
    """`facts` are about the parameters. `local` ones confine the `bound` variables, to a set that is never empty.

    `aliases` are bound variables that stand for expressions.
    """

    effort: int = NORMAL
    bound: frozenset[Var] = frozenset()
    local: tuple[Statement, ...] = ()
    aliases: tuple[tuple[Var, Expr], ...] = ()
    allowance: Allowance | None = None

    def given(self, *facts: Statement) -> RangeFacts:
        return replace(self, facts=(*self.facts, *facts))

    def forgetting(self, *variables: Var) -> RangeFacts:
        """For use under a binder, whose variables are not those of the same name outside."""
        names = {var.name for var in variables}
        kept = (fact for fact in self.facts if names.isdisjoint(var.name for var in tree.free_variables(fact)))
        return replace(self, facts=tuple(kept))

    def within(self, var: Var, *facts: Statement) -> RangeFacts:
        return replace(self, bound=self.bound | {var}, local=(*self.local, *facts))

    def naming(self, var: Var, value: Expr) -> RangeFacts:
        return replace(self.within(var), aliases=((var, value), *self.aliases))

    def fresh(self, var: Var, *nodes: Node) -> Var:
        return tree.fresh(var, *self.facts, *self.bound, *self.local, *(value for _, value in self.aliases), *nodes)

    def shows(self, statement: Statement, effort: int | None = None) -> bool:
        if (plain := by_arithmetic(statement)) is not None:
            return plain
        facts = self.facts
        if self.bound & tree.free_variables(statement):
            facts += self.local
            for var, value in self.aliases:
                statement = at(statement, var, value)
        effort = effort or self.effort
        if self.allowance:
            self.allowance.charge(facts, statement, effort)
        if self._is_shown(facts, statement, min(effort, QUICK)):
            return True
        return effort > QUICK and self.ladder.plausible(facts, statement) and self._is_shown(facts, statement, effort)

    def first_shown(self, *options: Statement) -> int | None:
        """The position of an option that holds. All are tried quickly before any is tried harder."""
        for effort in dict.fromkeys((min(QUICK, self.effort), self.effort)):
            for position, option in enumerate(options):
                if self.shows(option, effort):
                    return position
        return None

    def known_sign(self, expr: Expr) -> int:
        """1 or -1 if it is shown, else 0. It never forks."""
        found = self.first_shown(compare(expr, ">"), compare(expr, "<"))
        return 0 if found is None else (1, -1)[found]

    def decide(self, statement: Statement) -> bool:
        """The truth of a statement that is defined here."""
        if isinstance(statement, Compare):
            return self.is_(statement.left - statement.right, statement.op)
        if (found := self.first_shown(statement, tree.negate(statement))) is None:
            raise self._fork(statement, tree.negate(statement))
        return found == 0

    def is_(self, expr: Expr, op: Op) -> bool:
        """The truth of `expr op 0`."""
        expr = rational.normal(expr)
        forms = list(dict.fromkeys([expr, _without_logarithms(expr)]))
        options = [compare(form, relation) for form in forms for relation in (op, tree.NEGATED[op])]
        if (found := self.first_shown(*options)) is not None:
            return found % 2 == 0
        plain = self._plainest(forms[-1])
        test, otherwise = tree.two_sided(plain, op), tree.two_sided(plain, tree.NEGATED[op])
        if plain != expr and (found := self.first_shown(test, otherwise)) is not None:
            return found == 0
        if op in ("<", ">") and self.shows(tree.two_sided(plain, "<=" if op == "<" else ">="), QUICK):
            otherwise = tree.two_sided(plain, "=")
        raise self._fork(test, otherwise)

    def sign(self, expr: Expr) -> int:
        expr = rational.normal(expr)
        return self.known_sign(expr) or (1 if self.is_(expr, ">") else -int(self.is_(expr, "<")))

    def require_defined(self, *nodes: Node) -> None:
        for node in nodes:
            for condition, exact in side_conditions(node):
                if not self.shows(condition) and not self.decide(condition):
                    raise NoValue if exact else NoMethod

    def _fork(self, test: Statement, otherwise: Statement) -> Exception:
        return NoMethod() if self.bound & tree.free_variables(test) else Fork(test, otherwise)

    def _plainest(self, expr: Expr) -> Expr:
        """A polynomial in the atoms with the same sign, less the factors whose signs are known."""
        constant, parts = rational.factors(expr)
        kept: list[Expr] = [ONE if constant > 0 else -ONE]
        for part, power in parts:
            sign = self.known_sign(part)
            kept.append(tree.as_expr(sign ** abs(power)) if sign else _without_exp(part) ** (2 - power % 2))
        return rational.normal(tree.multiply(*kept))


def _without_exp(expr: Expr) -> Expr:
    """exp(u) - 1 has the sign of u."""
    for sign in (1, -1):
        match rational.normal(1 + sign * expr):
            case Apply("exp", (exponent,)):
                return sign * exponent
    return expr


def _without_logarithms(expr: Expr) -> Expr:
    """a ln x + b ln y has the sign of x^a y^b - 1."""
    logarithms = [a for a in rational.ordered(rational.atoms(expr)) if isinstance(a, Apply) and a.function == "ln"]
    rest, product = expr, ONE + ZERO
    for logarithm in logarithms:
        parts = rational.coefficients(rest, logarithm)
        if parts is None or len(parts) != 2 or not rational.atoms(parts[1]).isdisjoint(logarithms):
            return expr
        rest, product = parts[0], product * logarithm.args[0] ** parts[1]
    if not logarithms:
        return expr
    return product - (ONE if rest == ZERO else tree.apply("exp", -rest))
