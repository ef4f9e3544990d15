"""The facts that bear on a target, as a region; and the signs of expressions there. Both are cached."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from proofs_check.provers.base import Goal
from proofs_check.provers.polynomial import knowledge
from proofs_check.provers.polynomial import signs as sign_of
from proofs_check.provers.polynomial.region import Region
from proofs_check.provers.polynomial.signs import ALLOWED, ANY, NONE, NONZERO, ZERO, Constraint, Signs
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.rational import Ring, TooLarge
from symbolic.tree import Add, And, Compare, Expr, Implies, Neg, Node, Not, Or, Statement, Truth

# Each round settles the premises of one more level of nested atoms.
KNOWLEDGE_ROUNDS = 4


@lru_cache(maxsize=1 << 14)
def _symbols(node: Node) -> frozenset[Hashable]:
    """What two statements must share for one to bear on the other."""
    functions = (part.name for part in tree.walk(node) if isinstance(part, tree.Call | tree.Const))
    return frozenset({*tree.free_variables(node), *rational.atoms(node), *functions})


def connected(facts: Iterable[tree.N], target: Statement) -> tuple[tree.N, ...]:
    """The facts that a chain of shared symbols links to the target, or all of them if it has no symbol."""
    symbols = {fact: _symbols(fact) for fact in facts}
    reached = set(_symbols(target))
    if not reached:
        return tuple(symbols)
    size = 0
    while size < len(reached):
        size = len(reached)
        reached.update(*(own for own in symbols.values() if not reached.isdisjoint(own)))
    return tuple(fact for fact, own in symbols.items() if not reached.isdisjoint(own))


def is_comparison(statement: Statement) -> bool:
    return isinstance(statement, Compare) and knowledge.is_finite(statement)


@lru_cache(maxsize=1 << 14)
def difference(comparison: Compare) -> Expr:
    return comparison.left if comparison.right == tree.ZERO else Add((comparison.left, Neg(comparison.right)))


@lru_cache(maxsize=1 << 10)
def comparisons(facts: tuple[Statement, ...]) -> tuple[Compare, ...]:
    """The facts that compare finite values, in their plainer form."""
    plain = (part for f in facts for part in tree.conjuncts(tree.negate(f.arg) if isinstance(f, Not) else f))
    return tuple(knowledge.plainer(fact) for fact in plain if isinstance(fact, Compare) and is_comparison(fact))


class PolynomialFacts:
    """Comparisons, and the axioms of atoms. All the atoms must be defined wherever the facts are true."""

    def __init__(self, facts: tuple[Compare, ...], atoms: frozenset[Expr]) -> None:
        axioms = _axioms_of(atoms.union(*map(rational.atoms, facts)))
        self.facts = tuple(dict.fromkeys([*facts, *(axiom for axiom in axioms if isinstance(axiom, Compare))]))
        self._atoms = atoms
        self._conditional = [a for a in axioms if isinstance(a, Implies) and a.conclusion not in self.facts]
        # An upper bound may need a slack of its own. A bare sign never does.
        slacks = sum(fact.op not in ("=", "!=") and not _is_bare_sign(fact) for fact in self.facts)
        self.ring = Ring(*self.facts, *self._conditional, *atoms, spare=slacks + 2)
        self.integers = {i for i, atom in enumerate(self.ring.atoms) if tree.is_integer(atom)}
        self._signs: dict[Expr, tuple[Signs, bool]] = {}

    @cached_property
    def constraints(self) -> list[Constraint]:
        found = []
        for fact in self.facts:
            with suppress(TooLarge):
                found += [self.constraint(fact), Constraint(self.ring.quotient(difference(fact)).denominator, NONZERO)]
        return [constraint for constraint in found if not (constraint.poly.is_one() and 1 in constraint.signs)]

    @cached_property
    def region(self) -> Region:
        return Region([ANY] * len(self.ring.atoms), self.constraints)

    def constraint(self, comparison: Compare) -> Constraint:
        value = self.ring.quotient(difference(comparison))
        return Constraint.on(value, ALLOWED[comparison.op]).tightened(self.integers)

    @cached_property
    def informed(self) -> PolynomialFacts | None:
        """This setting with the conclusions of the axioms whose premises hold in it, if there are any."""
        learnt = [axiom.conclusion for axiom in self._conditional if self.shows(axiom.premise)]
        return PolynomialFacts(self.facts + comparisons(tuple(learnt)), self._atoms) if learnt else None

    def refinements(self) -> Iterator[PolynomialFacts]:
        """This setting, then ever better informed ones."""
        setting: PolynomialFacts | None = self
        for _ in range(KNOWLEDGE_ROUNDS):
            if setting:
                yield setting
                setting = setting.informed

    def shows(self, statement: Statement) -> bool:
        match statement:
            case Truth(value):
                return value
            case And(args):
                return all(map(self.shows, args))
            case Or(args):
                return any(map(self.shows, args))
            case Compare(op=op) if is_comparison(statement):
                return self.sign(difference(statement), ALLOWED[op]) <= ALLOWED[op]
        return False

    def sign(self, expr: Expr, wanted: Signs = NONE) -> Signs:
        """The possible signs of a defined expression: from its parts as written, then as a rational function."""
        found, final = self._signs.get(expr, (ANY, False))
        if final or found <= wanted:
            return found
        if wanted != ZERO:
            found &= sign_of.from_parts(expr, self.sign)
        if len(found) > 1 and not found <= wanted:
            with suppress(TooLarge):
                found &= self._rational_sign(expr, wanted)
        # A search that was not cut short has found all that it can.
        self._signs[expr] = found, len(found) <= 1 or not (found <= wanted or wanted in (ZERO, NONZERO))
        return found

    def _rational_sign(self, expr: Expr, wanted: Signs) -> Signs:
        value = self.ring.quotient(expr)
        below = NONZERO if wanted in (ZERO, NONZERO) else self.region.sign(value.denominator) - ZERO
        needed = sign_of.times(wanted, below)
        return sign_of.times(self.region.sign(value.numerator, NONE if needed == ANY else needed), below)


def _is_bare_sign(fact: Compare) -> bool:
    sides = (fact.left, fact.right)
    return tree.ZERO in sides and not rational.atoms(fact).isdisjoint(sides)


@lru_cache(maxsize=256)
def _axioms_of(atoms: frozenset[Expr]) -> tuple[Statement, ...]:
    """Those of the atoms, and of the atoms in their arguments. The branches of cases may be undefined, and are left."""
    found: list[Statement] = []
    seen: set[Expr] = set()
    while atoms:
        seen |= atoms
        own = (knowledge.axioms(atom) for atom in rational.ordered(atoms) if not isinstance(atom, tree.Cases))
        new = [axiom for axioms in own for axiom in axioms if knowledge.is_finite(axiom)]
        found += new
        atoms = frozenset().union(*map(rational.atoms, new)) - seen
    return tuple(found)


_cached_setting = lru_cache(maxsize=256)(PolynomialFacts)


@lru_cache(maxsize=1 << 10)
def _setting(facts: tuple[Statement, ...], target: Statement) -> PolynomialFacts:
    relevant = connected(comparisons(facts), target)
    return _cached_setting(relevant, rational.atoms(target).difference(*map(rational.atoms, relevant)))


def alternatives(statement: Statement) -> list[Compare] | None:
    """The comparisons of which the statement says that one holds, if it is of that form."""
    match statement:
        case Truth(False):
            return []
        case Compare() if is_comparison(statement):
            return [knowledge.plainer(statement)]
        case Not(Compare() | And() as arg):
            return alternatives(tree.negate(arg))
        case Or(args):
            parts = [alternatives(arg) for arg in args]
            return [comparison for part in parts if part for comparison in part] or None
    return None


def read(goal: Goal) -> tuple[PolynomialFacts, list[Compare]] | None:
    """The goal's setting, and comparisons of which it is enough to show that one holds."""
    targets = alternatives(goal.target)
    return None if targets is None else (_setting(goal.facts, tree.any_of(targets)), targets)
