"""Where the paper itself denies what a confirmation would take for granted: a sign, or that a symbol stays fixed."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

from proofs_check.scanner.algebra import asking, atoms, chance, moments, standard
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.system import System
from proofs_check.scanner.judging import stated_ranges
from proofs_check.scanner.judging.deduction import Support
from proofs_check.scanner.judging.dynamics import series
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact, Facts, is_in_scope, prepared
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.customs import Customs, Domain
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.tree import Compare, Expr, Statement

MAX_STATED = 12
# For how many displays a definition is held against a step, and a value in prose against a condition.
REACH, VALUE_REACH = 10, 1
# How many displays may part a definition from the formula that is varied.
BESIDE = 2
_FUNCTIONS = frozenset(map(t.Var, "fgh"))
_STATISTIC = re.compile(r"\\(wide)?hat|\\bar\{[XYZ]\}")
_HOLDS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}


def holds(condition: Compare, gap: float) -> bool:
    return (math.copysign(1, gap) if gap else 0) in _HOLDS[condition.op]


def is_contradicted(condition: Compare, needed: Sequence[Compare], target: Fact, facts: Facts) -> bool:
    """`needed` are all the conditions of the confirmation."""
    stated = _known(condition, target, facts) if condition.op != "!=" else []
    others = [other for other in needed if other != condition and other.op != "!="]
    given = [*stated, *others] if stated and others and _is_unusual(condition) else stated
    # The bounds of rival cases, taken together, would deny anything.
    return bool(stated) and asking.proves(given, t.negate(condition)) and not asking.proves(stated, condition)


def _domains(condition: Compare, target: Fact) -> list[tuple[Expr, Domain]]:
    own = atoms.ordered(atoms.quantities(condition))
    return [
        (symbol, domain) for domain in target.link.customs.domains for symbol in own if domain.name == shown(symbol)
    ]


def _known(condition: Compare, target: Fact, facts: Facts) -> list[Statement]:
    bounds = (bound for symbol, domain in _domains(condition, target) for bound in _bounds(symbol, domain))
    return [*_stated(atoms.quantities(condition), target, facts), *bounds]


def of_condition(condition: Compare, needed: Sequence[Compare], target: Fact, support: Support, facts: Facts) -> str:
    if is_contradicted(condition, needed, target, facts):
        return f"it needs {shown(condition)}, against what the paper states"
    own = atoms.quantities(condition)
    if len(own) > 1 or condition.op == "!=":
        return ""
    for symbol, domain in _domains(condition, target):
        is_wider = domain.is_fresh and domain.lower < 0 and (domain.lower > -math.inf or domain.upper == math.inf)
        if is_wider and condition == t.compare(symbol, ">") and symbol in support.positive:
            return f"it needs {shown(condition)}, but is stated for negative values too"
    (symbol,) = own or [t.ONE]
    is_plain = isinstance(symbol, t.Var) and _is_unusual(condition) and not _known(condition, target, facts)
    if is_plain and asking.proves([condition], t.compare(symbol, "<")):
        return f"it needs {shown(condition)}, which the paper does not state"
    return ""


def _is_unusual(condition: Compare) -> bool:
    """Whether it fails at some of the positive values that symbols usually have."""
    gap = condition.left - condition.right
    return not all(holds(condition, point.value(gap)) for point in islice(System().points(gap), 8))


def _bounds(symbol: Expr, domain: Domain) -> Iterator[Statement]:
    for op, end in ((">=", domain.lower), ("<=", domain.upper)):
        if math.isfinite(end):
            yield t.compare(symbol, op, t.Num(Fraction(str(end))))  # type: ignore[arg-type]


def _stated(symbols: frozenset[Expr], target: Fact, facts: Facts) -> Iterator[Statement]:
    """What prose has just set them to, and the latest formula that bounds them."""
    link = target.link
    for fact in filter(None, (_definition(symbol, target, facts) for symbol in atoms.ordered(symbols))):
        is_value = fact.link.aside and fact.right != t.ZERO and atoms.size(fact.right) < 6
        if is_value and link.position - fact.link.position <= VALUE_REACH:
            symbols |= fact.quantities
            yield t.compare(fact.difference, "=")
    recent = (fact for fact in facts.inequalities[-MAX_STATED:] if is_in_scope(fact, target))
    bounds = [fact for fact in recent if fact.quantities and fact.quantities <= symbols]
    # Only a bound on a Greek parameter outlasts its section.
    bounds = [f for f in bounds if f.link.section == link.section or all(shown(q)[0] == "\\" for q in f.quantities)]
    for fact in (fact for fact in bounds if fact.link.display == bounds[-1].link.display):
        yield t.compare(fact.difference, ">" if fact.link.relation in "<>" else ">=")


def _definition(symbol: Expr, target: Fact, facts: Facts) -> Fact | None:
    own = (fact for fact in facts.about([symbol]) if fact.subject == symbol and is_in_scope(fact, target))
    near = [f for f in own if f.link.section == target.link.section and target.link.position - f.link.position <= REACH]
    return max(near, key=lambda fact: fact.link.number, default=None)


def of_meanings(reading: Reading, target: Fact, support: Support, system: System, facts: Facts) -> str:
    sides = [side for side in (reading.left, reading.right) if side is not None]
    for node in t.walk(*sides):
        if standard.kind_of(node) == standard.STATED and (name := _defined_otherwise(node, target, system, facts)):
            return f"the paper gives {name} another meaning than the usual one"
    for node in t.walk(*_written(target)):
        if isinstance(node, t.Integral) and _hides_its_variable(node, sides):
            return f"it holds if nothing under the integral depends on {shown(node.var)}"
        if isinstance(node, t.Integral) and any(_is_single_value(part, node.var) for part in t.walk(node.body)):
            return "it integrates the probabilities of single values, as if they were a density"
    for node in t.walk(*sides):
        if isinstance(node, t.Derivative) and _moves_a_law(node, target.link.customs):
            return f"it holds if no distribution depends on {shown(node.variables[0])}"
    for premise in support.premises:
        if tied := next(_tied(premise, target, facts), None):
            return f"it holds if {shown(tied)} is taken as given, but that was just defined by what is varied"
        if stated_ranges.is_left(premise, sides, target.link.transcript):
            return "it sums a formula beyond the range for which that is stated"
    if any(map(_averages_nothing, t.walk(*sides))):
        return "it holds if nothing inside a mean is random"
    premised = (side for premise in support.premises for side in t.walk(*_written(premise)))
    fixed = dict.fromkeys(pair for node in t.walk(*sides) for pair in _fixed_in(node))
    taken = {symbol for node in (premised if fixed else ()) for symbol, _ in _fixed_in(node)}
    for symbol, operator in fixed:
        if atoms.name_of(operator) == atoms.EXPECTATION and _STATISTIC.match(shown(symbol)):
            return f"it holds if {shown(symbol)} is not random"
        fact = None if symbol in taken else _definition(symbol, target, facts)
        if fact and _moves(fact, operator) and not _holds_with(fact, reading, system):
            return f"it holds if {shown(symbol)} is constant, but its definition says otherwise"
    return ""


def _is_single_value(node: t.Node, var: Expr) -> bool:
    """Whether it is P(X = x), with no further outcome or condition."""
    events = node.children if atoms.name_of(node).endswith(atoms.CHANCE) else ()
    return len(events) == 1 and chance.sign_of(events[0]) == "=" and events[0].children[1] == var


def _moves_a_law(slope: t.Derivative, customs: Customs) -> bool:
    means = [part for part in t.walk(slope.body) if atoms.is_operator(part, atoms.EXPECTATION)]
    moved = (law for law in customs.laws if slope.variables[0] in t.walk(*law.parameters))
    return any(law.variable in t.walk(*means) for law in moved)


def _averages_nothing(node: Any) -> bool:
    """As in E[u'(c) R], if no letter of it is known to be the random one."""
    inside = atoms.quantities(node.args[0]) if atoms.is_operator(node, atoms.EXPECTATION) else frozenset()
    has_call = any(atoms.in_role(part, atoms.ARGUMENT) for part in inside)
    return has_call and node.name == atoms.EXPECTATION and inside <= set(moments.known_inside(node))


def _tied(premise: Fact, target: Fact, facts: Facts) -> Iterator[Expr]:
    """What it holds fixed, although a definition beside its source makes that move. A best reply is no definition."""
    varied = set(map(series, premise.varied))
    for fact in facts.about(premise.held):
        link, subject = fact.link, fact.subject
        is_beside = abs(link.position - premise.link.position) <= BESIDE and link is not premise.link
        is_defined = is_beside and not fact.derived and link.cue.stance != Stance.DERIVED and is_in_scope(fact, target)
        if subject is not None and is_defined and series(subject) in map(series, premise.held):
            causes = set(map(series, atoms.quantities(fact.right)))
            # A law of motion is a constraint, which a Lagrangian has priced already.
            yield from [subject] * (not varied.isdisjoint(causes) and series(subject) not in causes)


def _written(fact: Fact) -> list[Expr]:
    return [side for side in (fact.link.readings[0].left, fact.link.readings[0].right) if side is not None]


def _defined_otherwise(meaning: Any, target: Fact, system: System, facts: Facts) -> str:
    """The name of a symbol that a custom takes for one sum, and the paper defines as another."""
    for symbol in (q for side in _written(target) for q in atoms.quantities(side) if isinstance(q, t.Var)):
        fact = _definition(symbol, target, facts) if shown(symbol) == shown(meaning) else None
        is_sum = fact and any(isinstance(part, t.Sum) for part in atoms.parts_of(fact.right))
        if fact and is_sum and not system.seems_zero(prepared(meaning, frozenset()) - fact.right):
            return shown(symbol)
    return ""


def _hides_its_variable(integral: t.Integral, sides: Sequence[Expr]) -> bool:
    """As in ∫ X dP or ∫ f g dx, where the functions are written without their argument."""
    inside = {q for q in atoms.quantities(integral.body) if integral.var not in t.free_variables(q)}
    if integral.var in t.free_variables(integral.body) or not inside:
        return False
    is_indefinite = any(integral.var in t.free_variables(side) for side in sides)
    return not inside.isdisjoint(_FUNCTIONS) or (integral.lower == integral.upper and not is_indefinite)


def _fixed_in(node: Any) -> Iterator[tuple[Expr, Expr]]:
    """Each plain symbol that a sum, a limit, a proportion or a mean takes for a constant, with that operator."""
    if isinstance(node, atoms.Binder) or atoms.is_operator(node, atoms.KERNEL):
        body = node.body if isinstance(node, atoms.Binder) else node.args[0]
        inside = (q for q in atoms.ordered(atoms.quantities(body)) if q not in _variables(node))
        yield from ((symbol, node) for symbol in inside if isinstance(symbol, t.Var))
    elif atoms.is_operator(node, atoms.EXPECTATION) and "|" not in node.name:
        yield from ((symbol, node) for symbol in moments.known_inside(node) if isinstance(symbol, t.Var))


def _variables(operator: Any) -> list[Expr]:
    return [operator.var] if isinstance(operator, atoms.Binder) else atoms.in_role(operator, atoms.INDEX)


def _moves(definition: Fact, operator: Expr) -> bool:
    """The data of a regression are random, and stay fixed in a likelihood of its coefficients."""
    is_random = any(atoms.RANDOM in atoms.name_of(q) for q in atoms.quantities(definition.right))
    if atoms.is_operator(operator, atoms.EXPECTATION):
        return is_random
    return not (is_random or t.free_variables(definition.right).isdisjoint(_variables(operator)))


def _holds_with(definition: Fact, reading: Reading, system: System) -> bool:
    """Whether the step still holds once the symbol is spelled out, inside its operators as well."""
    if definition.link.relation != "=" or reading.left is None or reading.right is None:
        return True
    with suppress(*BEYOND_REACH):
        gap = t.rewrite(reading.left - reading.right, lambda n: definition.right if n == definition.left else n)
        return system.seems_zero(prepared(gap, reading.moves))
    return False
