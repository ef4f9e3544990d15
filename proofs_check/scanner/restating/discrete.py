"""Moments of a variable whose values and chances are listed, and sums that run over all outcomes."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms, chance
from proofs_check.scanner.algebra.atoms import EXPECTATION, UNSTATED, VARIANCE
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.ranges import is_unranged
from proofs_check.scanner.reading.customs import Customs, Lottery
from proofs_check.scanner.reading.links import Link, Reading
from proofs_check.scanner.restating.parts import defined, parts, totals
from symbolic import tree as t
from symbolic.tree import Expr


def moments(reading: Reading, customs: Customs) -> Reading:
    for lottery in customs.lotteries:
        values = {part: found for part in parts(reading) if (found := _moment(part, lottery)) is not None}
        listed = ", ".join(rf"{shown(value)} \text{{ with probability }} {shown(p)}" for value, p in lottery.chances)
        said = rf"{shown(lottery.variable)} \text{{ is }} {listed} \text{{, and nothing else is random}}"
        reading = defined(reading, values, said)
    return reading


def _moment(node: Any, lottery: Lottery) -> Expr | None:
    if not (atoms.is_operator(node) and node.name in (EXPECTATION, VARIANCE) and len(node.args) == 1):
        return None
    body, variable = node.args[0], lottery.variable
    fixed = atoms.quantities(t.Add(tuple(part for pair in lottery.chances for part in pair)))
    others = atoms.quantities(body) - fixed - {variable}
    if variable not in atoms.quantities(body) or any(_may_be_random(other, variable) for other in others):
        return None
    if any(atoms.is_operator(part) or isinstance(part, t.Derivative) for part in t.walk(body)):
        return None

    def mean(of: Expr) -> Expr:
        return t.add(*(weight * t.substitute(of, {variable: value}) for value, weight in lottery.chances))

    return mean(body) if node.name == EXPECTATION else mean(body**2) - mean(body) ** 2


def _may_be_random(symbol: Expr, variable: Expr) -> bool:
    """Any but a small letter, or a function of the variable."""
    name = atoms.name_of(symbol)
    if atoms.is_opaque(symbol) or atoms.RANDOM in name or atoms.CHANCE in name:
        return True
    return variable not in atoms.quantities(symbol) and not atoms.is_small(symbol)


def over_all_outcomes(reading: Reading, link: Link) -> Reading:
    """In a chain that works out a probability, a sum that shows no range, or the one stated for the outcomes."""
    if link.head is None or atoms.CHANCE not in atoms.name_of(link.head):
        return reading
    whole = [total for total in totals(reading) if isinstance(total, t.Sum) and _is_whole(total, link)]
    if not whole:
        return reading

    def opened(node: Any) -> Any:
        inner = node.map(opened)
        return replace(inner, lower=UNSTATED, upper=UNSTATED) if node in whole else inner

    letters = ", ".join(dict.fromkeys(shown(total.var) for total in whole))
    said = rf"\text{{each sum over }} {letters} \text{{ takes in all outcomes}}"
    return replace(reading, left=opened(reading.left), right=opened(reading.right), assumed=(said,))


def _is_whole(total: t.Sum, link: Link) -> bool:
    if is_unranged(total):
        return False
    letter, *ends = (shown(part).replace(" ", "") for part in (total.var, total.lower, total.upper))
    if not re.search(rf"_\{{{re.escape(letter)} ?(=|\\ge)", link.transcript):
        return True
    events = (part for part in t.walk(total.body) if chance.sign_of(part) and total.var in t.free_variables(part))
    variables = {event.children[0] for event in events}
    return any(
        [each.letter, each.lower, each.upper] == [letter, *ends] and variables <= {each.variable}
        for each in link.customs.outcomes
    )
