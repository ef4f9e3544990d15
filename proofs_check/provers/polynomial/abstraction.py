"""Statements as first-order formulas about atoms.

The result has only comparisons, `And`, `Or`, `Not`, `Exists` and opaque statements. Every point at which the given
statements are true extends to a model of it: an undefined part may take any value, and the axioms of an atom are
guarded so that some value always meets them. Under a quantifier the translation is exact, or else the whole quantified
statement stays opaque.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import combinations

from proofs_check.provers.polynomial import knowledge
from proofs_check.provers.polynomial.setting import is_comparison
from symbolic import domain, tree
from symbolic.algebra import rational
from symbolic.node import node_class
from symbolic.tree import (
    TRUE,
    And,
    Compare,
    Exists,
    Expr,
    ForAll,
    Iff,
    Implies,
    IsInteger,
    Not,
    Or,
    Shape,
    Statement,
    Truth,
    Var,
    all_of,
    compare,
)

MAX_RELATED_ATOMS = 16


@node_class
class Opaque(Statement):
    """A statement that counts only as a truth value."""

    label: str


def abstract(statements: Iterable[Statement], shallow: Iterable[Statement] = ()) -> list[Statement]:
    """The statements, then the axioms of their atoms. In the `shallow` ones, all quantified statements are opaque."""
    formulas = [_formula(s, True) for s in statements] + [_formula(s, False) for s in shallow]
    atoms, axioms = _closure(formulas, lambda atom: True)
    related = [atom for atom in atoms if knowledge.arguments(atom)][:MAX_RELATED_ATOMS]
    for pair in combinations(related, 2):
        axioms += (_guarded(axiom, *pair) for axiom in knowledge.relations(*pair))
    return formulas + axioms


@lru_cache(maxsize=1 << 12)
def _formula(statement: Statement, quantifiers: bool) -> Statement:
    match statement:
        case Truth():
            return statement
        case Compare() if is_comparison(statement):
            return knowledge.plainer(statement)
        case IsInteger(expr):
            return _formula(compare(tree.apply("floor", expr), "=", expr), quantifiers)
        case And() | Or() | Not():
            return statement.map(lambda part: _formula(part, quantifiers))
        case Implies(premise, conclusion):
            return _formula(Or((Not(premise), conclusion)), quantifiers)
        case Iff(left, right):
            return _formula(And((Implies(left, right), Implies(right, left))), quantifiers)
        case _ if not (quantifiers and _has_exact_conditions(statement)):
            pass
        case Shape():
            return _formula(statement.pointwise(), quantifiers)
        case Exists(variables, where, body):
            return _exists(variables, And((_true(where), _true(body)))) or Opaque(repr(statement))
        case ForAll(variables, where, body):
            failure = _exists(variables, And((_true(where), Not(_true(body)))))
            return Not(failure) if failure else Opaque(repr(statement))
    return Opaque(repr(statement))


def _has_exact_conditions(statement: Statement) -> bool:
    parts = (node for node in tree.walk(statement) if isinstance(node, Compare | IsInteger))
    return all(condition.exact for part in parts for condition in domain.side_conditions(part))


def _true(statement: Statement) -> Statement:
    """The statement is defined and true."""
    return all_of([*domain.conditions(statement), statement])


def _exists(variables: tuple[Var, ...], body: Statement) -> Statement | None:
    """The atoms that hold a bound variable are bound too, and tied to it by axioms that leave them one value."""

    def is_local(atom: Expr) -> bool:
        return not tree.free_variables(atom).isdisjoint(variables)

    formula = _formula(body, True)
    atoms, axioms = _closure([formula], is_local)
    inexact = any(not (isinstance(atom, Var) or knowledge.is_determined(atom)) for atom in atoms)
    if inexact or any(isinstance(node, Opaque) for node in tree.walk(formula, *axioms)):
        return None
    return Exists(tuple(atoms), TRUE, And((formula, *axioms)))  # type: ignore[arg-type]


def _closure(formulas: list[Statement], wanted: Callable[[Expr], bool]) -> tuple[list[Expr], list[Statement]]:
    """The wanted atoms that are free in the formulas or in the axioms of such atoms, and those axioms."""
    atoms: list[Expr] = []
    axioms: list[Statement] = []
    while new := rational.ordered(filter(wanted, frozenset().union(*map(_free_atoms, formulas)).difference(atoms))):
        formulas = [
            _guarded(a, atom) for atom in new for a in (*knowledge.axioms(atom), *knowledge.tangent_bounds(atom))
        ]
        atoms += new
        axioms += formulas
    return atoms, axioms


def _free_atoms(formula: Statement) -> frozenset[Expr]:
    if isinstance(formula, Compare):
        return rational.atoms(formula)
    if isinstance(formula, Exists):
        return _free_atoms(formula.body).difference(formula.variables)
    return frozenset().union(*map(_free_atoms, formula.children))  # type: ignore[arg-type]


def _guarded(axiom: Statement, *atoms: Expr) -> Statement:
    """The axiom, required only where the values that it speaks of have nonzero denominators and real roots."""
    values = [argument for atom in atoms for argument in knowledge.arguments(atom)]
    if isinstance(atoms[0], tree.Cases):
        assert isinstance(axiom, Implies) and isinstance(axiom.conclusion, Compare)
        values = [axiom.conclusion.right]
    # Canonical atoms hold normal forms, which divide at most once, at the top.
    divisors = [compare(value.denominator, "!=") for value in values if isinstance(value, tree.Div)]
    return _formula(Implies(all_of([*divisors, *map(knowledge.domain, atoms)]), axiom), False)
