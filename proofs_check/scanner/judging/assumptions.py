"""What a confirmation takes for granted, beyond its premises."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from proofs_check.scanner.algebra import asking, atoms, moments, normal, standard
from proofs_check.scanner.algebra.derivatives import carried_out
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.algebra.ranges import is_unranged
from proofs_check.scanner.algebra.system import System
from proofs_check.scanner.judging import denials
from proofs_check.scanner.judging.deduction import Support
from proofs_check.scanner.judging.facts import Fact, Facts, is_in_scope
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Compare, Expr, Statement

_INDICES = frozenset(map(t.Var, "ijt"))
_SIZE = atoms.operator(atoms.TRACE, [t.ONE])


def _sides(*readings: Reading) -> list[Expr]:
    return [carried_out(standard.spelled(side), r.moves) for r in readings for side in (r.left, r.right) if side]


def conditions(reading: Reading, support: Support) -> list[Statement]:
    """Signs, divisors, and the ranges in which closed forms hold."""
    own, provisos = _sides(reading), (part for premise in support.premises for part in premise.provisos)
    found: list[Statement] = [t.compare(part, ">") for part in (*support.positive, *provisos)]
    for side in own + _sides(*(premise.link.readings[0] for premise in support.premises)):
        found += normal.conditions(side)
    sums = [node for node in t.walk(*own) if isinstance(node, t.Sum) and not is_unranged(node)]
    if len({(node.lower, node.upper) for node in sums}) > 1:
        found += [t.compare(n.upper, ">=", n.lower) for n in sums if t.INFINITY not in t.walk(n.lower, n.upper)]
    factors = [factor for part in support.nonzero for factor, _ in rational.factors(part)[1]]
    found += [t.compare(factor, "!=") for factor in factors if not _is_nonzero(factor, support)]
    return [condition for condition in dict.fromkeys(found) if t.free_variables(condition)]


def _is_nonzero(factor: Expr, support: Support) -> bool:
    """Wherever it is defined, or by what is listed already."""
    base = factor.base if isinstance(factor, t.Pow) else factor
    is_never = isinstance(base, t.Num) or (isinstance(base, t.Apply) and base.function in ("exp", "Gamma", "factorial"))
    return is_never or base in (*support.positive, atoms.PLUS_OR_MINUS)


def objection(reading: Reading, target: Fact, support: Support, system: System, facts: Facts) -> str:
    """Why the paper itself denies something that the confirmation would take for granted, if it does."""
    link, needed = target.link, [each for each in conditions(reading, support) if isinstance(each, Compare)]
    is_exact = link.relation == "=" and not link.cue.approximate
    if is_exact and any(p.link.relation == r"\approx" and p.link.display != link.display for p in support.premises):
        return "it follows only from an approximation"
    readings = (reading, *(premise.link.readings[0] for premise in support.premises))
    traces = {part for part in t.walk(*_sides(*readings)) if atoms.name_of(part) == atoms.TRACE}
    if any(isinstance(p, t.Mul) and t.ONE in p.factors and _is_number(p) for part in traces for p in part.children):
        return "it takes an identity matrix for the number 1"
    if sum(_SIZE in atoms.parts_of(system.reduce(normal.normalised(part))) for part in traces) > 1:
        return "it holds if two identity matrices have the same size"
    for symbol, by in _held_fixed(reading):
        known = (fact for fact in facts.about([symbol]) if fact.subject == symbol and is_in_scope(fact, target))
        # The data of a regression depend on its true coefficients, and not on those in which a gradient is taken.
        is_tied = not is_matrix(by) and any(_holds(fact.right, by) for fact in known)
        if is_tied or (shown(symbol), shown(by)) in link.dependences:
            return f"it holds if {shown(symbol)} is constant, but that depends on {shown(by)}"
    provisos = (rational.normal(part) for premise in support.premises for part in premise.provisos)
    if any(isinstance(part, t.Num) and part.value <= 0 for part in provisos):
        return "it iterates a recursion in the direction in which that is not stable"
    if _exclude_each_other(needed, system):
        return "its sides have closed forms only under conditions that exclude each other"
    for condition in needed:
        gap = condition.left - condition.right
        is_pinned = bool(support.premises) and system.pins(gap)
        if is_pinned and not denials.holds(condition, next(system.points(gap)).value(gap)):
            return f"it needs {shown(condition)}, which fails at these values"
        if denied := denials.of_condition(condition, needed, target, support, facts):
            return denied
    return denials.of_meanings(reading, target, support, system, facts)


def is_denied(reading: Reading, target: Fact, support: Support, facts: Facts) -> bool:
    """Whether a repair needs a sign against the paper's word, so that the step may be right as it stands."""
    needed = [each for each in conditions(reading, support) if isinstance(each, Compare)]
    return any(denials.is_contradicted(condition, needed, target, facts) for condition in needed)


def _exclude_each_other(needed: list[Compare], system: System) -> bool:
    """Only what fails at the usual positive values can clash with the rest."""
    signs = [condition for condition in needed if condition.op != "!="]
    for condition in signs if signs[1:] else ():
        gap = condition.left - condition.right
        values = (point.value(gap) for point in islice(system.points(gap), 4))
        others = [c for c in signs if c != condition and t.free_variables(c) & t.free_variables(condition)]
        is_usual = all(denials.holds(condition, value) for value in values)
        if others and not is_usual and asking.proves(others, t.negate(condition)):
            return True
    return False


def _is_number(product: Expr) -> bool:
    return atoms.name_of(normal.normalised(product)) == atoms.NUMBER


def _holds(expr: Expr, variable: Expr) -> bool:
    """A sum over a family holds each of its members."""
    summed = (q for q in atoms.quantities(expr) if any(v.name[:1] == atoms.BOUND for v in t.free_variables(q)))
    return variable in atoms.parts_of(expr) or atoms.name_of(variable) in map(atoms.name_of, summed)


def _held_fixed(reading: Reading) -> Iterator[tuple[Expr, Expr]]:
    """Each plain symbol that a derivative treats as a constant, with the variable."""
    for node in t.walk(*filter(None, (reading.left, reading.right))):
        if isinstance(node, t.Derivative) and node.variables[0] in atoms.parts_of(node.body):
            by = node.variables[0]
            for symbol in atoms.ordered(atoms.quantities(node.body)):
                if isinstance(symbol, t.Var) and symbol != by and (symbol, by) not in reading.moves:
                    yield symbol, by


def in_words(reading: Reading, support: Support) -> Iterator[str]:
    yield from reading.assumed
    yield from dict.fromkeys(standard.in_words(*filter(None, (reading.left, reading.right))))
    yield from map(shown, conditions(reading, support))
    if fixed := dict.fromkeys(shown(symbol) for symbol, _ in _held_fixed(reading)):
        yield rf"{', '.join(fixed)} \text{{ constant under each derivative}}"
    for premise in support.premises:
        if premise.held and "totally" in premise.how:
            yield rf"{', '.join(map(shown, atoms.ordered(premise.held)))} \text{{ constant}}"
    if any(premise.implied and "condition in" in premise.how for premise in support.premises):
        yield r"\text{the optimum is interior}"
    written = t.walk(*_sides(reading, *(premise.link.readings[0] for premise in support.premises)))
    marked = [part for part in written if isinstance(part, t.Var | t.Call) and part.name.startswith(atoms.MATRIX)]
    if inverted := dict.fromkeys(_inverted(reading, *(premise.link.readings[0] for premise in support.premises))):
        yield rf"{', '.join(inverted)} \text{{ invertible}}"
    for mark, said in ((atoms.COLUMN, "of one column"), (atoms.SYMMETRIC, "symmetric")):
        if names := dict.fromkeys(shown(part) for part in marked if mark in part.name):
            yield rf"{', '.join(names)} \text{{ {said}}}"
    sides = _sides(reading)
    left = [node for side in sides for node in t.walk(normal.normalised(side)) if isinstance(node, atoms.Binder)]
    if any(isinstance(node, t.Limit) for node in left):
        yield r"\text{each limit exists}"
    if any(isinstance(n, t.Integral) or (not isinstance(n, t.Limit) and _may_be_endless(n)) for n in left):
        yield r"\text{each sum and integral converges absolutely, term by term}"
    nodes = list(t.walk(*sides))
    inside = [part for node in nodes if _is_linear(node) or normal.holds_product(node) for part in t.walk(node)]
    applied = [part for part in inside if isinstance(part, t.Apply)]
    if any(part.function in ("ln", "log") and not atoms.is_symbol(part.args[-1]) for part in applied):
        yield r"\text{the factors under each logarithm are positive}"
    if any(isinstance(p, t.Pow) and isinstance(p.base, t.Mul | t.Div) and not t.is_integer(p.exponent) for p in inside):
        yield r"\text{the factors under each power are positive}"
    if any(isinstance(p, t.Apply) and p.function == "binom" and t.free_variables(p) for p in nodes):
        yield r"0 \le k \le n \text{ in each } \binom{n}{k}"
    known = dict.fromkeys(
        shown(symbol) for side in sides for symbol in moments.known_inside(side) if symbol not in _INDICES
    )
    if known:
        yield rf"{', '.join(known)} \text{{ known inside each expectation}}"


def _inverted(*readings: Reading) -> Iterator[str]:
    for part in t.walk(*(side for reading in readings for side in (reading.left, reading.right) if side is not None)):
        if isinstance(part, t.Pow) and part.exponent == t.Neg(t.ONE) and is_matrix(part.base):
            yield shown(part.base)


def _may_be_endless(node: t.Sum | t.Product) -> bool:
    return is_unranged(node) or t.INFINITY in t.walk(node.lower, node.upper)


def _is_linear(node: t.Node) -> bool:
    return isinstance(node, atoms.Binder) or atoms.is_operator(node, atoms.EXPECTATION)
