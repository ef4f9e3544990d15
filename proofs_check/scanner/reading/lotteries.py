"""The outcomes of a discrete variable: listed in words with their chances, or as the range of its probabilities."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from proofs_check.scanner.algebra import atoms, chance
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.reading.customs import Lottery, Outcomes
from proofs_check.scanner.reading.expressions import Reader
from proofs_check.scanner.reading.links import Link
from proofs_check.scanner.reading.notation import Notation
from proofs_check.scanner.reading.statements import Statement
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.quotient import TooLarge
from symbolic.latex.errors import ReadError
from symbolic.tree import Expr, Var

# For how many displays a lottery is taken to hold.
REACH = 3
_TAKES = re.compile(
    r"\s*((is|be) (an?|the) (\w+ ){0,2}variable (which|that) )?"
    r"(takes? (on )?(the )?values?( of)?|equals?|(is|be)( equal to)?)\s*"
)
_WITH_CHANCE = re.compile(r"\s*(with (a )?(probability( of)?|prob\.)|w\.p\.)\s*")
_NEXT = re.compile(r"\s*[,;]?\s*((and|or)\b\s*)?((the )?value\s*)?")
_OTHERWISE = re.compile(r"\s*(otherwise|with (the )?(complementary|remaining) probability)\s*([.,;]|$)")
_CONDITIONAL = re.compile(r"\b(if|when|whenever|given|conditional\w*|unless)\b[^.]*$", re.IGNORECASE)
_NO_SUBJECT = re.compile(r"\b(of|on|in|to|for|at|from|by)\s*$")
_QUALIFIED = re.compile(r"[\s,]*(if|when|whenever|given|conditional\w*|unless)\b")
_RANGE = re.compile(r"(?:for(?:all)?|\\forall)?([a-z])=([^,]+),(?:[^,]+,)?\\[lc]?dots,([^,]+)")


def annotate(links: Sequence[Link], found: Sequence[Statement], notation: Notation) -> None:
    """Gives each link the lotteries in force, and the ranges of outcomes that its section states."""
    pending = list(_stated(found, notation))[::-1]
    for _, group in groupby(links, lambda link: link.section):
        own, held = list(group), dict[Expr | None, tuple[Lottery | None, int]]()
        ranges = tuple(_ranges(own))
        for link in own:
            while pending and pending[-1][0].display <= link.display:
                each, variable, lottery = pending.pop()
                if each.formula.section == link.section:
                    held[variable] = lottery, link.position + link.aside
            if link.relation == r"\sim":
                held.pop(link.readings[0].left, None)
            lotteries = tuple(lottery for lottery, at in held.values() if lottery and link.position - at < REACH)
            if lotteries or ranges:
                link.customs = replace(link.customs, lotteries=lotteries, outcomes=ranges)


def _stated(found: Sequence[Statement], notation: Notation) -> Iterator[tuple[Statement, Expr, Lottery | None]]:
    """As in "X equals 2 with probability p and 0 otherwise". One that is not understood still ends the one before."""
    prose = [*notation.words, "", "", ""]
    formulas = {at: list(own) for at, own in groupby(found, lambda each: each.display)}

    def read(at: int, side: int = -1) -> Expr:
        own = formulas.get(at, [])
        if len(own) != 1 or [sign.text for sign in own[0].chain.relations] not in ([], ["="]):
            raise ReadError(None, "it is no value", "")
        return Reader(notation, own[0].formula.section, own[0].sides).read(own[0].sides[side])

    end = 0
    for first in (at for at in formulas if _WITH_CHANCE.fullmatch(prose[at + 1])):
        subject = first if formulas[first][0].chain.relations else first - 1
        if first < end or not (subject == first or _TAKES.fullmatch(prose[first])):
            continue
        with suppress(ReadError, TooLarge, ZeroDivisionError, RecursionError):
            variable, pairs, end = read(subject, 0), list[tuple[Expr, Expr]](), first
            while end == first or _NEXT.fullmatch(prose[end]) and end in formulas:
                if formulas[end][0].chain.relations and read(end, 0) != variable:
                    break
                if _WITH_CHANCE.fullmatch(prose[end + 1]):
                    pairs, end = [*pairs, (read(end), read(end + 1))], end + 2
                    continue
                if _OTHERWISE.match(prose[end + 1]):
                    pairs, end = [*pairs, (read(end), 1 - t.add(*(weight for _, weight in pairs)))], end + 1
                break
            before = " ".join(prose[max(subject - 3, 0) : subject + 1])
            is_plain = not (_CONDITIONAL.search(before) or _NO_SUBJECT.search(before) or _QUALIFIED.match(prose[end]))
            is_law = is_plain and _is_law(variable, pairs)
            yield formulas[first][0], variable, Lottery(variable, tuple(pairs)) if is_law else None


def _is_law(variable: Expr, pairs: Sequence[tuple[Expr, Expr]]) -> bool:
    parts = list(t.walk(*(part for pair in pairs for part in pair)))
    is_fixed = not any(part == variable or atoms.RANDOM in atoms.name_of(part) or is_matrix(part) for part in parts)
    return isinstance(variable, Var) and is_fixed and rational.is_zero(t.add(*(weight for _, weight in pairs)) - 1)


def _ranges(links: Sequence[Link]) -> Iterator[Outcomes]:
    """As in `P(X = i) = …, i = 0, …, n`, unless the section gives a chance to a value that may lie outside."""
    values: defaultdict[Expr, set[Expr]] = defaultdict(set)
    stated: defaultdict[Expr, set[Outcomes]] = defaultdict(set)
    for link in links:
        events = link.head.children if link.head and atoms.name_of(link.head).endswith(atoms.CHANCE) else ()
        if len(events) == 1 and chance.sign_of(events[0]) == "=":
            variable, value = atoms.in_role(events[0], atoms.ARGUMENT)
            said = _RANGE.fullmatch(link.qualifier.replace(" ", ""))
            if said and said[1] == shown(value):
                stated[variable].add(Outcomes(variable, said[1], said[2], said[3]))
            else:
                values[variable].add(value)
    for variable, (only, *others) in stated.items():
        if not others and all(_is_within(shown(value), only) for value in values[variable]):
            yield only


def _is_within(value: str, outcomes: Outcomes) -> bool:
    if value.replace(" ", "") in (outcomes.lower, outcomes.upper):
        return True
    is_above = value.isdigit() and outcomes.lower.isdigit() and int(value) > int(outcomes.lower)
    return is_above and not (outcomes.upper.isdigit() and int(value) > int(outcomes.upper))
