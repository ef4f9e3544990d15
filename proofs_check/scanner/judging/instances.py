"""What else a fact says: at another date or argument, differentiated, or at a steady state or optimum."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import ARGUMENT, INDEX
from proofs_check.scanner.algebra.derivatives import slope
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.normal import normalised
from proofs_check.scanner.algebra.tables import is_table
from proofs_check.scanner.judging.facts import Fact, key_of
from proofs_check.scanner.reading.names import TIME
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import ZERO, Call, Derivative, Expr, Num, Var

_PARTICULAR = re.compile(r"\\bar\{|\^(?!\{(\+|-|-1|\\dagger|\\perp)\})|_\{(ss|\\mathrm\{ss\})\}$|'$")
_COUNTS = (Var("n"), Var("m"))

Pairs = tuple[tuple[Expr, Expr], ...]


def _changed(fact: Fact, change: Callable[[Expr], Expr], how: str) -> Fact | None:
    try:
        left, right = (normalised(change(side)) for side in (fact.left, fact.right))
    except (TooLarge, ZeroDivisionError):
        return None
    return replace(fact, left=left, right=right, how=", ".join(filter(None, [fact.how, how])))


@lru_cache(maxsize=1 << 13)
def _substituted(fact: Fact, pairs: Pairs) -> Fact | None:
    if not pairs:
        return fact
    how = "with " + ", ".join(f"{shown(new)} for {shown(old)}" for old, new in pairs)
    found = _changed(fact, lambda side: t.substitute(side, dict(pairs)), how)
    return found and _moving(found, fact, [old for old, _ in pairs if not old.children], frozenset())


def _moving(found: Fact, source: Fact, varied: Sequence[Expr], moving: frozenset[Expr]) -> Fact:
    """With a note of the symbols that stayed as they were, and that show no dependence on those varied."""
    held = frozenset(q for q in source.quantities - moving if atoms.parts_of(q).isdisjoint(varied))
    return replace(found, varied=source.varied.union(varied), held=source.held | held) if varied else found


@lru_cache(maxsize=1 << 13)
def _differentiated(
    fact: Fact, steps: tuple[Expr, ...], moving: frozenset[Expr] = frozenset(), may_vanish: bool = False
) -> Fact | None:
    found: Fact | None = fact
    for by in steps:
        found = found and _changed(found, lambda side, by=by: slope(side, by, moving), f"differentiated in {shown(by)}")  # type: ignore[misc]
    found = found and _moving(found, fact, steps, moving)
    # `f'(k) = r` holds at one k only, and does not say that f''(k) = 0.
    if found and steps and not may_vanish and ZERO in (found.left, found.right):
        rest = found.right if found.left == ZERO else found.left
        return found if isinstance(rest, t.Add) else None
    return found


@lru_cache(maxsize=1 << 15)
def _matched(fact: Fact, own: Call, wanted: Call) -> Fact | None:
    """The fact, differentiated and shifted so that it speaks of `wanted` where it spoke of `own`."""
    pairs: dict[Expr, Expr] = {}
    steps: list[Expr] = []
    for role, old, new, has, needs in zip(
        own.parameters, own.args, wanted.args, own.orders, wanted.orders, strict=True
    ):
        is_free = old == TIME or (
            role == ARGUMENT and own == fact.subject and atoms.is_symbol(old) and old in atoms.parts_of(fact.right)
        )
        if needs < has or (needs > has and not (is_free or (isinstance(old, Var) and not any(own.orders)))):
            return None
        if needs > has and (wanted in fact.quantities or fact.link.cue.at_point):
            return None
        if fact.link.cue.singular and (needs > has or old != new) and TIME not in t.free_variables(old):
            return None
        steps += [old] * (needs - has)
        letters = t.variables_of(old)
        if old == new:
            continue
        if is_free and fact.link.cue.restricted and isinstance(new, Num):
            return None
        if is_free:
            pairs[old] = new
        elif letters == [TIME] or (role == INDEX and len(letters) == 1 and not letters[0].name.isupper()):
            offset = rational.normal(old - letters[0])
            if not isinstance(offset, Num) or _is_end(letters[0], own, fact):
                return None
            pairs[letters[0]] = rational.normal(new - offset)
        else:
            return None
    if any(_is_out_of_range(fact.link.qualifier, old, new) for old, new in pairs.items()):
        return None
    if any(_is_out_of_domain(fact, old, new) for old, new in pairs.items()):
        return None
    complete = _with_rival(pairs, fact)
    kept = t.free_variables(fact.difference).difference(dict(complete))
    if any(new in kept and new != TIME for _, new in complete):
        return None
    found = _differentiated(fact, tuple(steps))
    return found and _substituted(found, complete)


def _is_end(letter: Expr, own: Call, fact: Fact) -> bool:
    """As n is in `x_{n-1} = b`: it counts the members, and nothing else in the fact moves with it."""
    rest = t.substitute(fact.difference, {own: t.ONE})
    return letter in _COUNTS and letter not in t.free_variables(rest) and not fact.link.qualifier


def _is_out_of_domain(fact: Fact, letter: Expr, value: Expr) -> bool:
    domain, number = fact.link.customs.domain_of(shown(letter)), rational.normal(value)
    return bool(domain and isinstance(number, Num) and not domain.lower <= number.value <= domain.upper)


def _is_out_of_range(qualifier: str, letter: Expr, value: Expr) -> bool:
    """Whether a date lies before the first or after the last for which a fact is stated."""
    name, text = re.escape(shown(letter)), shown(value)
    first = re.search(rf"{name} (=|>|\\ge) (\d+)", qualifier)
    if first and isinstance(value, Num) and value.value < int(first[2]) + (first[1] == ">"):
        return True
    return bool(re.search(rf"{name} < {re.escape(text)}(?! \+)|(\\le|\\dots ?,) {re.escape(text)} - ", qualifier))


def _with_rival(pairs: dict[Expr, Expr], fact: Fact) -> Pairs:
    """Of two players, j is the one that i is not."""
    i, j = Var("i"), Var("j")
    rivals: dict[Expr, Expr] = {t.ONE: t.as_expr(2), t.as_expr(2): t.ONE, j: i, i: j}
    for one, other in ((i, j), (j, i)):
        if other not in pairs and pairs.get(one) in rivals and other in t.free_variables(fact.difference):
            pairs = pairs | {other: rivals[pairs[one]]}
    return tuple(pairs.items())


def stand_ins(target: frozenset[Expr]) -> dict[str, Expr]:
    """The undated symbols of a link that may be particular values of others: `k^*` or `k` for `k_t`, `c'` for `c`."""
    found: dict[str, list[Expr]] = {}
    for quantity in atoms.ordered(target):
        body = quantity.body if isinstance(quantity, Derivative) else quantity
        found.setdefault(key_of(body), []).append(body)
    return {key: own[0] for key, own in found.items() if len(set(own)) == 1 and not atoms.in_role(own[0], ARGUMENT)}


@lru_cache(maxsize=1 << 12)
def _particular(fact: Fact, named: tuple[tuple[str, Expr], ...]) -> Fact | None:
    values = dict(named)
    pairs: dict[Expr, Expr] = {}
    dated = [q for q in atoms.ordered(fact.quantities) if isinstance(q, Call) and _is_dated(q)]
    for quantity in atoms.ordered(fact.quantities):
        new = values.get(key_of(quantity))
        if new is None or new in fact.quantities or isinstance(quantity, Derivative):
            continue
        if _may_become(quantity, new, quantity == fact.subject):
            pairs[quantity] = new
    if len({(atoms.name_of(old), new) for old, new in pairs.items()}) > len(set(pairs.values())):
        return None
    if any(quantity in pairs for quantity in dated):
        pairs |= {q: ZERO if any(q.orders) else pairs.get(q, Var(key_of(q))) for q in dated}
    # An index goes from all its symbols or from none, or else a lost subscript would pass for a special value.
    dropped = {i for old, new in pairs.items() for i in atoms.in_role(old, INDEX) if not atoms.in_role(new, INDEX)}
    if any(isinstance(i, Var) and i in dropped for q in fact.quantities - set(pairs) for i in atoms.in_role(q, INDEX)):
        return None
    numbered = [old for old, new in pairs.items() if _loses_number(old, new)]
    if any(sum(atoms.name_of(q) == atoms.name_of(old) for q in pairs) == 1 for old in numbered):
        return None
    found = _substituted(fact, tuple(pairs.items())) if pairs else None
    is_undated = any(isinstance(pairs.get(quantity), Var) for quantity in dated)
    return None if found and is_undated and TIME in t.free_variables(found.difference) else found


def _loses_number(old: Expr, new: Expr) -> bool:
    """The bare q may stand for q_1 and q_2 alike, but for q_1 alone it has only lost its subscript."""
    is_bare = isinstance(new, Var) and not _PARTICULAR.search(new.name)
    return is_bare and any(isinstance(index, Num) for index in atoms.in_role(old, INDEX))


def _may_become(old: Expr, new: Expr, is_subject: bool) -> bool:
    name = atoms.name_of(new)
    if r"\bar" in atoms.name_of(old) and r"\bar" not in name:
        return False
    if isinstance(old, Call) and old.parameters == (ARGUMENT,) and old.orders[0] and not _is_dated(old):
        return new == Var(old.name + "'" * old.orders[0])
    if isinstance(old, Call) and isinstance(new, Var) and "_" not in name.removesuffix("_{ss}"):
        return _is_dated(old) or ((is_subject or not atoms.in_role(old, ARGUMENT)) and not any(old.orders))
    if _PARTICULAR.search(name) and not _PARTICULAR.search(atoms.name_of(old)) and _same_indices(old, new):
        return True
    return isinstance(old, Call) and is_subject and atoms.without_arguments(old) == new


def _same_indices(old: Expr, new: Expr) -> bool:
    labels = [re.findall(r"_\{[^{}]*\}", atoms.name_of(symbol).removesuffix("_{ss}")) for symbol in (old, new)]
    return (
        labels[0] == labels[1]
        and atoms.in_role(old, INDEX) == atoms.in_role(new, INDEX)
        and not atoms.in_role(old, ARGUMENT)
    )


def _is_dated(symbol: Call) -> bool:
    return (
        len(symbol.args) == 1
        and t.free_variables(symbol.args[0]) == {TIME}
        and not atoms.quantities(symbol.args[0]) - {TIME}
    )


@lru_cache(maxsize=1 << 10)
def _entries(fact: Fact) -> tuple[Fact, ...]:
    """An equation between two tables of one shape holds entry by entry."""
    left, right = fact.left, fact.right
    if not is_table(left) or (atoms.name_of(left), len(left.children)) != (atoms.name_of(right), len(right.children)):
        return ()
    pairs = enumerate(zip(left.children, right.children, strict=True), 1)
    return tuple(replace(fact, left=a, right=b, how=f"entry {n}") for n, (a, b) in pairs if a != b)  # type: ignore[arg-type]


@lru_cache(maxsize=1 << 12)
def _calls(fact: Fact) -> list[tuple[Call, str]]:
    return [(quantity, key_of(quantity)) for quantity in atoms.ordered(fact.quantities) if isinstance(quantity, Call)]


def instances(
    fact: Fact, live: Mapping[str, list[Expr]], values: Mapping[str, Expr], hidden: Callable[[Expr], frozenset[Expr]]
) -> Iterator[Fact]:
    """The fact itself, and its forms that speak of the `live` quantities, which are listed by key.

    `hidden(x)` gives the symbols that move with x without showing it.
    """
    slopes = [wanted for group in live.values() for wanted in group if isinstance(wanted, Derivative)]
    # A condition that makes p depend on something is no identity in p, and is not differentiated in it.
    movers = {wanted.body for wanted in slopes}
    forms: list[Any] = [*_entries(fact)] or [fact]
    for own, key in _calls(fact):
        for wanted in live.get(key, ()):
            body = wanted.body if isinstance(wanted, Derivative) else wanted
            if not (isinstance(body, Call) and body.name == own.name and body.parameters == own.parameters):
                continue
            if body != own and (body.orders == own.orders or own == fact.subject or movers.isdisjoint(own.args)):
                forms.append(_matched(fact, own, body))
    forms.append(_particular(fact, tuple(pair for pair in values.items() if pair[0] in fact.keys)))
    for form in dict.fromkeys(filter(None, forms)):
        yield form
        for wanted in slopes:
            if wanted.body in form.quantities and wanted not in form.quantities:
                by = wanted.variables[0]
                moving = frozenset(other.body for other in slopes if by in other.variables) | hidden(by)
                is_map = _is_in_coordinates(form, wanted, slopes)
                yield from filter(None, [_differentiated(form, wanted.variables, moving & form.quantities, is_map)])


def _is_in_coordinates(fact: Fact, wanted: Derivative, slopes: Sequence[Derivative]) -> bool:
    """Whether it gives one row of a Jacobian its value, in nothing but the variables that the row is taken in."""
    columns = {by for other in slopes if other.body == wanted.body for by in other.variables}
    pairs = {(other.body, *other.variables) for other in slopes}
    has_next_row = any(all((o.body, by) in pairs for by in columns) for o in slopes if o.body != wanted.body)
    own = atoms.quantities(fact.right)
    return fact.subject == wanted.body and has_next_row and len(columns) > 1 and bool(own) and own <= columns
