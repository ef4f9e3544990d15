"""What a law of motion implies: its solution backward or forward, its steady state, and its linear approximation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.derivatives import carried_out, slope
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix, words_of
from proofs_check.scanner.algebra.normal import normalised
from proofs_check.scanner.judging.facts import Fact, key_of
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ZERO, Call, Expr, Num, Var

LINEARISED = "log-linearised"
_TIME, _STEP = Var("t"), Var(atoms.BOUND + "step")
_ACCENT = re.compile(r"\\(?:hat|widehat|tilde|widetilde|bar|overline|check)\{(.*)\}")
_DEVIATION = re.compile(r"\\(wide)?(hat|tilde)\{")


def is_dated(symbol: t.Node) -> bool:
    return atoms.is_symbol(symbol) and any(_TIME in t.walk(index) for index in atoms.in_role(symbol, atoms.INDEX))


def series(symbol: Expr) -> object:
    """The same at every date."""
    return atoms.name_of(symbol) if is_dated(symbol) else symbol


def shifted(expr: Expr, step: Expr | int) -> Expr:
    return normalised(t.substitute(expr, {_TIME: _TIME + step}))


def without_means(expr: Expr) -> Expr:
    return t.rewrite(expr, lambda node: node.args[0] if atoms.is_operator(node, atoms.EXPECTATION) else node)


def mean_now(expr: Expr) -> Expr:
    return atoms.operator(f"{atoms.EXPECTATION}_{{{atoms.SLOT}}}", [expr], [_TIME])


def _date(symbol: Expr) -> Expr:
    return symbol.children[-1]  # type: ignore[return-value]


def _letter(symbol: Expr) -> str:
    accented = _ACCENT.fullmatch(key_of(symbol))
    return accented[1] if accented else key_of(symbol)


def letters(fact: Fact) -> frozenset[str]:
    return frozenset(_letter(quantity).lower().removeprefix("d ") for quantity in fact.quantities)


def is_change(symbol: Expr) -> bool:
    return atoms.stem_of(atoms.name_of(symbol))[:2] == "d "


def _recursion(fact: Fact, name: str) -> tuple[Expr, Expr] | None:
    """(a, b) such that it says x_{t+1} = a x_t + b, but for its expectations."""
    gap = normalised(without_means(fact.difference))
    members = [q for q in atoms.quantities(gap) if atoms.name_of(q) == name]
    if len(members) != 2 or not all(is_dated(q) and len(q.children) == 1 for q in members):
        return None
    first, last = members if shifted(members[0], 1) == members[1] else members[::-1]
    offset = rational.normal(_TIME - _date(first))
    if shifted(first, 1) != last or not isinstance(offset, Num):
        return None
    rest = normalised(t.substitute(gap, {first: ZERO, last: ZERO}))
    old, new = (_coefficient(rational.normal(gap - rest), member) for member in (first, last))
    is_linear = rational.is_zero(normalised(t.Mul((old, first)) + t.Mul((new, last)) + rest - gap))
    if not is_linear or ZERO in (old, new) or is_matrix(new) or _TIME in t.free_variables(old / new):
        return None
    return rational.normal(-old / new), shifted(rational.normal(-rest / new), offset)


def _coefficient(expr: Expr, member: Expr) -> Expr:
    if is_matrix(member):
        return t.add(*(t.multiply(c, *word[:-1]) for c, word in words_of(expr) if word[-1:] == (member,)))
    return rational.normal(slope(expr, member))


def iterated(fact: Fact, target: Fact) -> Iterator[Fact]:
    """A linear recursion with a constant coefficient, between the two dates of the step or without end."""
    subject = target.link.head
    found = _recursion(fact, atoms.name_of(subject)) if isinstance(subject, Call) and len(subject.args) == 1 else None
    if found is None or subject is None:
        return
    (a, b), now = found, _date(normalised(subject))
    others = [q for q in target.quantities if atoms.name_of(q) == atoms.name_of(subject) and _date(q) != now]
    is_expected = without_means(fact.difference) != fact.difference

    def forcing(date: Expr) -> Expr:
        return t.substitute(b, {_TIME: date})

    def made(value: Expr, how: str, margin: Expr) -> Fact:
        """Without an end, the recursion must be stable in its direction, and then `margin` is positive."""
        provisos = () if others or is_matrix(a) else (margin,)
        return replace(
            fact, left=normalised(subject), right=normalised(value), how=how, implied=True, provisos=provisos
        )

    if len(others) > 1 or any(atoms.BOUND in atoms.order_key(q) for q in others):
        return
    count = rational.normal(now - _date(others[0])) if others else INFINITY
    if count in (t.ONE, -t.ONE):
        return
    is_ahead = bool(others) and _is_negative(count)
    if not (is_expected or is_ahead):
        last, start = (count - 1, t.Mul((t.Pow(a, count), others[0]))) if others else (INFINITY, ZERO)
        how = "iterated" if others else "iterated without end, where the first value vanishes"
        yield made(start + t.Sum(_STEP, t.Mul((t.Pow(a, _STEP), forcing(now - 1 - _STEP))), ZERO, last), how, 1 - a**2)
        if others and _TIME in t.free_variables(b):
            body = t.Mul((t.Pow(a, count - 1 - _STEP), forcing(_date(others[0]) + _STEP)))
            yield made(start + t.Sum(_STEP, body, ZERO, last), how, 1 - a**2)
    # Inside a mean, only a forcing term that the recursion itself has at its earlier date or in a mean can be moved.
    if (is_ahead or not others) and not is_matrix(a) and (now == _TIME or not is_expected):
        back = rational.normal(1 / a)
        last, end = (-count - 1, t.Pow(back, -count) * others[0]) if others else (INFINITY, ZERO)
        total = end + t.Sum(_STEP, -t.Pow(back, _STEP) * back * forcing(now + _STEP), ZERO, last)
        how = "iterated forward" if others else "iterated forward, where the last value vanishes"
        if not is_expected or _looks_ahead(fact):
            yield made(mean_now(total) if is_expected else total, how, t.ONE if a == t.ONE else a**2 - 1)


def _is_negative(count: Expr) -> bool:
    """Counts and horizons are taken to be large, and later than t."""
    letters = {var: t.as_expr(10 if var == _TIME else 100) for var in t.variables_of(count)}
    value = rational.normal(t.substitute(count, letters))
    return isinstance(value, Num) and value.value < 0


def _looks_ahead(fact: Fact) -> bool:
    """Whether all its means are taken at t."""
    means = (part for part in atoms.parts_of(fact.difference) if atoms.is_operator(part, atoms.EXPECTATION))
    return all(atoms.in_role(mean, atoms.INDEX) == [_TIME] for mean in means)


def integrated(fact: Fact, target: Fact) -> Fact | None:
    """A linear differential equation with constant coefficients, from its value at 0."""
    path = target.subject
    if not (isinstance(path, Call) and path.args == (_TIME,) and path.orders == (0,)) or is_matrix(path):
        return None
    rate, start = atoms.differentiated(path, 0), replace(path, args=(ZERO,))
    solved = rational.solve_linear(fact.difference, rate) if rate in fact.quantities else None
    found = rational.coefficients(solved[0], path) if solved else None
    if not found or len(found) != 2 or _TIME in t.walk(*found):
        return None
    rest = -found[0] / found[1]
    value = normalised(rest + (start - rest) * t.apply("exp", found[1] * _TIME))
    return replace(fact, left=path, right=value, how="integrated from 0", implied=True)


def summed(fact: Fact, totals: Iterable[t.Sum]) -> Fact | None:
    """Over its one free index, and the range of a sum nearby."""
    indices = {i for q in fact.quantities for i in atoms.in_role(q, atoms.INDEX) if isinstance(i, Var) and i != _TIME}
    free = [index for index in indices if index in t.free_variables(fact.difference)]
    total = next((each for each in totals if t.INFINITY not in each.children and each.lower != each.upper), None)
    if len(free) != 1 or total is None or free[0] in t.walk(total.lower, total.upper):
        return None
    left, right = (normalised(t.Sum(free[0], side, total.lower, total.upper)) for side in (fact.left, fact.right))
    return replace(fact, left=left, right=right, how=f"summed over {shown(free[0])}", implied=True)


def _written(fact: Fact) -> tuple[Expr, Expr] | None:
    reading = fact.link.readings[0]
    if fact.how or fact.slip or reading.left is None or reading.right is None:
        return None
    left, right = (carried_out(side, reading.moves) for side in (reading.left, reading.right))
    return without_means(left), without_means(right)


def _levels(fact: Fact, target: Fact) -> dict[Expr, Expr]:
    """For each dated symbol, the step's undated one with the same letter, or else the bare letter."""
    undated = [q for q in atoms.ordered(target.quantities - fact.quantities) if _is_constant(q)]
    found: dict[Expr, Expr] = {}
    for symbol in filter(is_dated, fact.quantities):
        own = [q for q in undated if _letter(q) == _letter(symbol)]
        found[symbol] = (
            own[0] if own else Var(atoms.name_of(symbol).replace(atoms.SLOT, "ss").replace(atoms.RANDOM, ""))
        )
    return found


def _is_constant(symbol: Expr) -> bool:
    return isinstance(symbol, Var) and not atoms.is_opaque(symbol)


def _is_simple(fact: Fact) -> bool:
    """Whether its dated symbols have no other index, and differ in their letters."""
    dated = list(filter(is_dated, fact.quantities))
    is_summed = any(isinstance(part, atoms.Binder) for part in atoms.parts_of(fact.difference))
    is_apart = len(set(map(atoms.name_of, dated))) == len(set(map(_letter, dated))) > 0
    return is_apart and not is_summed and all(len(q.children) == 1 for q in dated)


def steady(fact: Fact, target: Fact) -> Fact | None:
    if not _is_simple(fact) or fact.slip:
        return None
    levels = _levels(fact, target)
    left, right = (normalised(t.substitute(without_means(side), levels)) for side in (fact.left, fact.right))
    return replace(fact, left=left, right=right, how="at a steady state", implied=True)


def linearised(fact: Fact, target: Fact) -> Fact | None:
    """Each dated symbol moves by its level times the step's symbol for its log deviation."""
    sides = _written(fact) if _is_simple(fact) else None
    if sides is None:
        return None
    levels, terms = _levels(fact, target), []
    gap = normalised(sides[0] - sides[1])
    for symbol in atoms.ordered(frozenset(levels)):
        deviation = _deviation(symbol, fact, target)
        if deviation is None:
            return None
        rate = t.substitute(slope(gap, symbol), levels)
        terms.append(rate * levels[symbol] * replace(deviation, args=symbol.children))
    total = t.add(*terms)
    is_expected = any(atoms.is_operator(part, atoms.EXPECTATION) for part in atoms.parts_of(fact.difference))
    return replace(
        fact, left=normalised(mean_now(total) if is_expected else total), right=ZERO, how=LINEARISED, implied=True
    )


def _deviation(symbol: Expr, fact: Fact, target: Fact) -> Any:
    """Its letter with a hat or a tilde, or in lower case. None unless the step has exactly one such."""
    stems = set(map(key_of, fact.quantities))
    dated = (q for q in atoms.ordered(target.quantities) if is_dated(q) and len(q.children) == 1)
    own = [q for q in dated if key_of(q) not in stems and _letter(q).lower() == _letter(symbol).lower()]
    own = [q for q in own if _DEVIATION.match(key_of(q)) or key_of(q) == key_of(symbol).lower()]
    return own[0] if len(set(map(atoms.name_of, own))) == 1 else None


def differential(fact: Fact, target: Fact) -> Fact | None:
    """In the symbols x for which the step has a dx. The others stay fixed."""
    changes = {shown(q).removeprefix("d "): q for q in target.quantities if is_change(q)}
    moved = {q: changes[shown(q)] for q in fact.quantities if shown(q) in changes}
    if len(moved) < 2 or len(moved) < len(changes) or not fact.quantities.isdisjoint(changes.values()):
        return None
    left, right = (
        normalised(t.add(*(slope(side, q) * moved[q] for q in atoms.ordered(frozenset(moved)))))
        for side in (fact.left, fact.right)
    )
    names = ", ".join(sorted(map(shown, moved)))
    how, held = f"differentiated totally in {names}", fact.quantities.difference(moved)
    return replace(fact, left=left, right=right, how=how, implied=True, varied=frozenset(moved), held=held)
