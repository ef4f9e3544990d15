"""Equations: both sides are brought to one form."""

from __future__ import annotations

from proofs_check.argument.page import Case, NoArgument, Steps, look_alike, optional
from proofs_check.derivation.forms import eliminated
from proofs_check.provers.base import features
from proofs_check.provers.polynomial.setting import comparisons, connected
from proofs_check.provers.structure.copies import as_expectations
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.tidy import length
from symbolic.domain import unguarded
from symbolic.expand import expand_expression
from symbolic.tree import Compare, Expr


def by_rewriting(target: Compare, case: Case, shown: Compare) -> Steps:
    if features(shown) & {"Derivative", "Sum", "Product", "Integral", "Limit"} and _alike(target, case):
        return case.step("Substituting and simplifying,", shown)
    if not _alike(target, case) and "Moment" in features(target):
        spreads = [node for node in t.walk(shown) if isinstance(node, t.Moment) and node.operator != "E"]
        steps = [step for node in spreads for step in case.equality("By definition,", node, as_expectations(node))]
        return steps + case.step("By linearity of expectation and the assumptions,", shown)
    steps = _definitions(shown, case) if not features(target) & {"power", "Root"} else []
    if not _alike(target, case):
        solved = _solved(target, case)
        values = [Compare(atom, "=", case.tidy(value)) for atom, value in solved.items()]
        if new := [value for value in values if not any(look_alike(value, fact) for fact in case.facts)]:
            return steps + case.step("By the assumed equations,", t.all_of(new)) + case.step("Substituting,", shown)
        return steps + case.step("Substituting from the assumptions,", shown)
    if "Moment" in features(target):
        return steps + _side_by_side("By linearity,", target, case, shown)
    if rational.is_zero(target.left - target.right):
        return steps + _side_by_side("Multiplying out,", target, case, shown)
    terms = [term for side in (shown.left, shown.right) for term in _terms(side)]
    parts = [step for term in terms for step in optional(lambda: _simplified(term, case))]  # noqa: B023
    if not parts:
        return steps + case.step("By the laws of powers and logarithms,", shown)
    return steps + parts + case.step("Hence", shown)


def _alike(target: Compare, case: Case) -> bool:
    return any(map(rational.is_zero, case.forms(t.Add((target.left, t.Neg(target.right))))))


def _terms(side: Expr) -> list[Expr]:
    """With the terms of a bracket that is raised to a power."""
    if isinstance(side, t.Pow) and isinstance(side.base, t.Add):
        return [*side.base.terms, side.base]
    return [
        term.arg if isinstance(term, t.Neg) else term for term in (side.terms if isinstance(side, t.Add) else (side,))
    ]


def _simplified(term: Expr, case: Case) -> Steps:
    if isinstance(term, t.Var | t.Num):
        return []
    value = unguarded(expand_expression(term, case.page.claim.scope))
    return case.equality("By the laws of powers and logarithms,", term, case.in_powers(value))


def _definitions(shown: Compare, case: Case) -> Steps:
    """The value of each defined name whose definition uses others."""
    definitions, steps = case.page.claim.scope.definitions, []
    for name in t.variables_of(shown):
        if name.name in definitions and any(
            var.name in definitions for var in t.variables_of(definitions[name.name].body)
        ):
            value = case.page.names[name]
            plain = min((case.page.plain_tidier(form) for form in case.forms(value)), key=length)
            steps += optional(lambda: case.equality("By the definitions,", name, plain))  # noqa: B023
    return steps


def _side_by_side(text: str, target: Compare, case: Case, shown: Compare) -> Steps:
    value = case.forms(target.left)[0]
    constant, parts = rational.factors(value)
    below = t.multiply(*(case.page.plain_tidier(part) ** -power for part, power in parts if power < 0))
    above = t.multiply(constant, *(part**power for part, power in parts if power > 0))
    common = case.page.plain_tidier.expanded(above * constant.denominator) / (constant.denominator * below)
    if below != t.ONE:
        text = "Over a common denominator,"
    simple = any(isinstance(side, t.Num | t.Var) for side in (shown.left, shown.right))
    if simple or any(look_alike(common, side) for side in (shown.left, shown.right)):
        return case.step(text, shown)
    return optional(lambda: case.equality(text, shown.left, common, shown.right)) or case.step(text, shown)


def _solved(target: Compare, case: Case) -> dict[Expr, Expr]:
    """Values that the assumed equations give, and that make the target an identity."""
    zeros = [case.forms(s.left - s.right)[0] for s in connected(comparisons(case.facts), target) if s.op == "="]
    gap = case.forms(target.left - target.right)[0]
    atoms = rational.ordered(frozenset().union(*map(rational.atoms, zeros)))
    names: dict[Expr, t.Var] = {atom: t.Var(f"#{n}") for n, atom in enumerate(atoms)}
    hidden, back = [t.substitute(rational.normal(zero), names) for zero in zeros], {v: k for k, v in names.items()}
    # The author thinks of the target's left side, and of what the target does not hold, as the unknowns.
    likely = [atom for atom in atoms if atom in t.walk(target.left) or atom not in t.walk(gap)]
    for first in (likely, *([atom] for atom in atoms)):
        order = [names[atom] for atom in dict.fromkeys([*first, *atoms])]
        solved = {back[v]: t.substitute(value, back) for v, value in eliminated(hidden, order)[0].items()}
        needed = {atom: value for atom, value in solved.items() if atom in t.walk(gap)}
        defined = all(case.shows(t.Defined(value)) for value in needed.values())
        if needed and defined and _alike(t.compare(t.substitute(rational.normal(gap), needed), "="), case):
            return needed
    raise NoArgument
