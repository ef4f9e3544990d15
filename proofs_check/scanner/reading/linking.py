"""Reads the statements of a whole paper into links."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from proofs_check.manuscript.chains import EQUALITIES
from proofs_check.scanner.algebra import derivatives
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.reading import kinds, lotteries, sayings
from proofs_check.scanner.reading.cues import Cue, Stance
from proofs_check.scanner.reading.expressions import Reader
from proofs_check.scanner.reading.glossary import Glossary
from proofs_check.scanner.reading.items import Item, Unbalanced, rows_in, unknown_commands
from proofs_check.scanner.reading.links import Doubt, Link, Reading
from proofs_check.scanner.reading.notation import Notation, family
from proofs_check.scanner.reading.purposes import Purpose
from proofs_check.scanner.reading.roles import Roles
from proofs_check.scanner.reading.situations import Role
from proofs_check.scanner.reading.statements import Statement
from proofs_check.scanner.reading.transcript import transcript
from symbolic.algebra.quotient import TooLarge
from symbolic.latex.errors import ReadError
from symbolic.tree import ONE, Expr, Node, Span

MAX_HEIGHT = 40
# With an index, these mean something without being introduced.
_CUSTOMARY_FAMILIES = (r"\delta", "e", "I", r"\mathbf{e}", r"\mathbf{I}", r"\mathbf{1}", r"\mathbb{1}")
_FOR_MATRICES = re.compile(r"\b[Ff]or (?:[\w-]+ ){0,3}matrices\b[^.]*$")


def notation_of(found: Sequence[Statement], prose: Sequence[str]) -> Notation:
    """`prose` holds the words before each formula."""
    notation = Notation(prose)
    for each in found:
        before, after = [*prose[each.display : each.display + 2], ""][:2]
        around = ("", "") if each.formula.displayed else (before[-40:], after)
        notation.observe(each.sides, each.formula.section, each.aside and not each.chain.relations, *around)
        if each.formula.displayed and _FOR_MATRICES.search(before[-80:]):
            notation.declare_capitals(each.sides, each.formula.section)
        if each.aside and not each.chain.relations and len(each.sides[0]) == 1:
            notation.declare(
                each.sides[0][0],
                each.formula.section,
                " $ ".join(p[:80] for p in prose[each.display + 1 : each.display + 6]),
            )
    for each, name in kinds.named_matrices(found, prose, notation.speaks_of_matrices):
        notation.sections[each.formula.section].matrices.add(family(name))
        notation.wide.add(name.text)
    notation.conclude()
    drawn = (each.sides[0] for each in found if [sign.text for sign in each.chain.relations] == [r"\sim"])
    notation.random.update(side[0].text for side in drawn if len(side) == 1)
    return notation


def read_links(found: Sequence[Statement], notation: Notation, roles: Roles) -> list[Link]:
    links: list[Link] = []
    ranges: dict[str, tuple[Expr, Expr]] = {}
    position, said, met = 0, list[kinds.Said](), set(_CUSTOMARY_FAMILIES)
    for previous, each in zip([None, *found], found, strict=False):
        if notation.has_matrices and (unit := sayings.identity(each, notation)):
            stated = _declared(each, each.sides[0][0].span, position, (unit, ONE))
            links.append(replace(stated, explains=sayings.gives_reason(each, notation)))
        for item, kind, is_supposed in kinds.declarations(each, notation.words) if notation.has_matrices else ():
            with suppress(ReadError):
                if is_matrix(name := Reader(notation, each.formula.section, [[item]]).read([item])):
                    is_new = bool(kinds.INTRODUCES.search(notation.words[each.display][-30:]))
                    said += [kinds.Said(name, kind, each.formula.section, is_new)] * (not is_supposed)
                    links += [_declared(each, item.span, position, sides) for sides in kinds.equations(name, kind)]
        # In prose, a formula with no relation matters only as something to maximise.
        is_objective = Purpose.OBJECTIVE in each.purpose or any(i.text in (r"\max", r"\min") for i in each.sides[0])
        if each.chain.relations or not each.aside or is_objective:
            position += not each.aside
            links += (own := list(_links(each, notation, position, ranges)))
            own[-1].introduces = bool(each.chain.relations) and _ends_in_new_name(each, met)
            if previous and notation.has_matrices and (parts := sayings.decomposition(previous, own, notation)):
                links.append(_declared(each, own[0].span, position, parts))
        met |= _letters(each.sides)
    links = _with_kinds(links, said, notation.wide) if notation.has_matrices else links
    dependences = frozenset(roles.dependences)
    for number, link in enumerate(links):
        link.number, link.dependences = number, dependences
        # A second reading may not make a factor of what the first applies.
        first, *others = link.readings
        link.readings = (first, *(each for each in others if not any(roles.misread(each.left, each.right))))
        link.acting = tuple(dict.fromkeys(roles.misread(first.left, first.right)))
        link.unknown += link.acting
        link.doubts = link.doubts.union(roles.doubts(first.left, first.right))
    Glossary(found, notation.words).annotate(links)
    lotteries.annotate(links, found, notation)
    return links


def _letters(sides: Sequence[list[Item]]) -> set[str]:
    return {item.text for side in sides for row in rows_in(side) for item in row if item.kind == "name"}


def _ends_in_new_name(each: Statement, met: set[str]) -> bool:
    """Whether its last side is a letter that no formula has held, with an index that the first side has too."""
    last = each.sides[-1]
    if len(last) != 1 or last[0].kind != "name" or last[0].text in met or each.chain.relations[-1].text != "=":
        return False
    indices = _letters([last[0].below])
    return bool(indices) and indices <= _letters(each.sides[:1]) and last[0].text not in _letters(each.sides[:-1])


def _declared(each: Statement, span: Span, position: int, sides: tuple[Expr, Expr]) -> Link:
    """The equation that words such as "symmetric" stand for."""
    written = shown(sides[0]), "I" if sides[1] == ONE else shown(sides[1])
    link = Link(span, "=", (Reading(*sides),), each.formula.section, position, Cue(Stance.POSITED), aside=True)
    situation = each.situation._replace(role=Role.HYPOTHESIS) if each.situation.is_stated else each.situation
    return replace(link, written=written, situation=situation, display=each.display)


def _with_kinds(links: list[Link], said: Sequence[kinds.Said], wide: set[str]) -> list[Link]:
    """With columns and symmetric matrices marked, and without the equations that such a mark makes idle."""
    firsts = (link.readings[0] for link in links if link.written_head)
    known = kinds.Kinds([side for each in firsts for side in (each.left, each.right) if side is not None], said, wide)
    for link in links:
        link.head, link.unsymmetric = known.marked(link.head), known.unsymmetric
        link.readings = tuple(
            Reading(
                known.marked(each.left),
                known.marked(each.right),
                frozenset((known.marked(mover), known.marked(cause)) for mover, cause in each.moves),
            )
            for each in link.readings
        )
    return [link for link in links if link.written_head or not kinds.is_idle(link.readings[0].left)]


def _bounded(expr: Expr) -> Expr:
    level: list[Node] = [expr]
    for _ in range(MAX_HEIGHT):
        if not (level := [child for node in level for child in node.children]):
            return expr
    raise TooLarge


def _read(each: Statement, reader: Reader, faults: dict[int, ReadError]) -> list[Expr | None]:
    sides: list[Expr | None] = []
    for at, items in enumerate(each.sides):
        try:
            sides.append(_bounded(reader.read(items)))
        except (ReadError, TooLarge, ZeroDivisionError, RecursionError) as fault:
            sides.append(None)
            faults.setdefault(at, fault if isinstance(fault, ReadError) else ReadError(None, "it is too large", ""))
    return sides


def _links(each: Statement, notation: Notation, position: int, ranges: dict[str, tuple[Expr, Expr]]) -> Iterator[Link]:
    chain, section = each.chain, each.formula.section
    versions = []
    for contrary in (False, True):
        reader = Reader(notation, section, each.sides, contrary)
        reader.ranges = ranges
        sides = _read(each, reader, {} if contrary else each.faults)
        versions.append((sides, derivatives.movers(*(side for side in sides if side is not None))))
        if each.aside or not reader.names.ambiguous:
            break
    written = [*map(transcript, chain.sides), ""]
    unknown = [unknown_commands(side) for side in each.sides]
    for at in range(max(len(chain.relations), 1)):
        relation = chain.relations[at : at + 1]
        lexemes = [*chain.sides[at], *relation, *(chain.sides[at + 1] if relation else ())]
        offsets = [part.span.start for part in lexemes]
        readings = dict.fromkeys(
            Reading(sides[at], sides[at + 1] if relation else None, moves) for sides, moves in versions
        )
        faults = [each.faults[n] for n in (at + 1, at) if n in each.faults]
        yield Link(
            Span(min(offsets), max(offsets)),
            relation[0].text if relation else "",
            tuple(readings),
            section,
            position,
            replace(each.cue, stance=Stance.DERIVED) if at else each.cue,
            at,
            versions[0][0][0] if all(sign.text in EQUALITIES for sign in chain.relations[: at + 1]) else None,
            tuple(chain.labels),
            each.aside,
            each.explains,
            max(faults, key=lambda fault: isinstance(fault, Unbalanced)).cause if faults else "",
            (written[at], written[at + 1]),
            written[0],
            each.situation,
            each.qualifier,
            tuple(dict.fromkeys(name for names in unknown[at : at + 2] for name in names)),
            each.display,
            purpose=each.purpose,
            doubts=frozenset([Doubt.TWO_READINGS] * (len(readings) > 1 or each.aside and reader.names.ambiguous)),
        )
