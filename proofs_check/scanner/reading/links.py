"""A whole paper as links: two neighbouring sides and the relation between them, read and placed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from proofs_check.manuscript.chains import EQUALITIES, Chain, chains
from proofs_check.manuscript.document import Formula
from proofs_check.manuscript.tidying import tidy
from proofs_check.scanner.algebra import derivatives
from proofs_check.scanner.reading import cues
from proofs_check.scanner.reading.cues import Cue, Stance
from proofs_check.scanner.reading.expressions import Reader
from proofs_check.scanner.reading.items import Item, Unbalanced, shape
from proofs_check.scanner.reading.notation import Notation
from proofs_check.scanner.reading.transcript import transcript
from symbolic.algebra.quotient import TooLarge
from symbolic.latex.errors import ReadError
from symbolic.latex.lexemes import Lexeme
from symbolic.tree import Expr, Node, Span

MAX_SIDE, MAX_HEIGHT = 3_000, 40
_QUALIFIER = re.compile(r"(^| )(for|if|when|whenever|unless|provided|as|at|\\forall|\\exists)\b")
_ARROW = re.compile(r"\\(implies|iff|impliedby)|^(so|thus|hence|therefore|or|i\.e)\b")

Moves = frozenset[tuple[Expr, Expr]]


@dataclass(frozen=True)
class Reading:
    """A side is None if it could not be read. `moves` is what the chain says depends on what."""

    left: Expr | None
    right: Expr | None
    moves: Moves = frozenset()


@dataclass
class Link:
    """`position` counts displayed chains, `rank` the links before it in its own, and `head` is its chain's first side.

    An `aside` stands in prose or under a brace: it may be used, but is not judged. It `explains` if it belongs to a
    clause such as "where …" after a display. A formula with no relation is a link with only a left side.
    """

    span: Span
    relation: str
    readings: tuple[Reading, ...]
    section: int
    position: int
    cue: Cue
    rank: int = 0
    head: Expr | None = None
    labels: tuple[str, ...] = ()
    aside: bool = False
    explains: bool = False
    fault: ReadError | None = None
    transcript: str = ""


@dataclass
class _Shaped:
    chain: Chain
    formula: Formula
    cue: Cue
    aside: bool
    explains: bool
    sides: list[list[Item]] = field(default_factory=list)
    faults: dict[int, ReadError] = field(default_factory=dict)


def read_links(formulas: list[Formula]) -> list[Link]:
    notation = Notation(" ".join(formula.before.text for formula in formulas))
    shaped = list(_shaped(formulas))
    following = {id(a): b.before.text for a, b in zip(formulas, formulas[1:], strict=False)}
    for each in shaped:
        around = (
            ("", "")
            if each.formula.displayed
            else (each.formula.before.text[-40:], following.get(id(each.formula), ""))
        )
        notation.observe(each.sides, each.formula.section, each.aside and not each.chain.relations, *around)
    notation.conclude()
    links: list[Link] = []
    ranges: dict[str, tuple[Expr, Expr]] = {}
    position = 0
    for each in shaped:
        if each.chain.relations or not each.aside or len(each.sides[0]) > 2:
            position += not each.aside
            links += _links(each, notation, position, ranges)
    return links


def _shaped(formulas: list[Formula]) -> Iterator[_Shaped]:
    prose, cited, cue, explains = "", tuple[str, ...](), Cue(), False
    last: list[Lexeme] = []
    for formula in formulas:
        words = formula.before.text
        explains = (explains and not cues.ends_sentence(words)) if prose else cues.explains(words)
        prose, cited = (prose + words)[-cues.MAX_CONTEXT :] + " ", (*cited, *formula.before.cited)[-6:]
        if formula.displayed:
            explains = explains and prose.split() in (["where"], [",", "where"], ["with"])
            cue, prose, cited = cues.cue(prose, cited, cue), "", ()
        try:
            tidied = tidy(formula.lexemes)
            found = [(chain, not formula.displayed) for chain in chains(tidied.lexemes)]
            found += [(chain, True) for caption in tidied.captions for chain in chains(tidy(caption).lexemes)]
        except ReadError:
            found = [
                (Chain(sides=[[part._replace(text=r"\unreadable") for part in formula.lexemes]]), not formula.displayed)
            ]
        is_related = any(chain.relations for chain, _ in found)
        for n, (chain, aside) in enumerate(found):
            if not aside and _is_qualifier(chain, n, is_related):
                continue
            own = _cue_within(cue, chain, n)
            if not aside and not chain.sides[0] and last:
                chain.sides[0], own = last, replace(own, stance=Stance.DERIVED)
            last = chain.sides[-1] if not aside and chain.relations else last
            is_where = not aside and n > 0 and chain.lead.split()[-1:] in (["where"], ["with"])
            yield _shape(_Shaped(chain, formula, own, aside or is_where, explains or is_where))


def _is_qualifier(chain: Chain, earlier_chains: int, is_related: bool) -> bool:
    """Whether it only says when its neighbours hold, as `t = 0, 1, \\dots` does, or is a tag beside them."""
    if not chain.relations:
        return is_related or bool(earlier_chains)
    is_counter = [part.text for part in chain.sides[0]] in (["i"], ["j"], ["t"]) and len(chain.sides[1]) == 1
    return bool(earlier_chains) and (is_counter or bool(_QUALIFIER.search(chain.lead)))


def _cue_within(cue: Cue, chain: Chain, earlier_chains: int) -> Cue:
    if _ARROW.search(chain.lead):
        return replace(cue, stance=Stance.DERIVED)
    return replace(cue, stance=max(cue.stance, Stance.NEUTRAL)) if earlier_chains else cue


def _shape(each: _Shaped) -> _Shaped:
    for at, side in enumerate(each.chain.sides):
        try:
            if len(side) > MAX_SIDE:
                raise ReadError(side[0].span, f"the formula has more than {MAX_SIDE:,} symbols", "")
            each.sides.append(shape(side))
        except ReadError as fault:
            each.sides.append([])
            each.faults[at] = fault
    return each


def _bounded(expr: Expr) -> Expr:
    level: list[Node] = [expr]
    for _ in range(MAX_HEIGHT):
        if not (level := [child for node in level for child in node.children]):
            return expr
    raise TooLarge


def _read(each: _Shaped, reader: Reader, faults: dict[int, ReadError]) -> list[Expr | None]:
    sides: list[Expr | None] = []
    for at, items in enumerate(each.sides):
        try:
            sides.append(_bounded(reader.read(items)))
        except (ReadError, TooLarge, ZeroDivisionError, RecursionError) as fault:
            sides.append(None)
            faults.setdefault(at, fault if isinstance(fault, ReadError) else ReadError(None, "it is too large", ""))
    return sides


def _links(each: _Shaped, notation: Notation, position: int, ranges: dict[str, tuple[Expr, Expr]]) -> Iterator[Link]:
    chain, section = each.chain, each.formula.section
    versions = []
    for contrary in (False, True):
        reader = Reader(notation, section, each.sides, contrary)
        reader.ranges = ranges
        sides = _read(each, reader, {} if contrary else each.faults)
        versions.append((sides, derivatives.movers(*(side for side in sides if side is not None))))
        if each.aside or not reader.names.ambiguous:
            break
    for at in range(max(len(chain.relations), 1)):
        relation = chain.relations[at : at + 1]
        offsets = [part.span.start for parts in (*chain.sides[at : at + 2], relation) for part in parts]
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
            max(faults, key=lambda fault: isinstance(fault, Unbalanced), default=None),
            transcript([*chain.sides[at], *relation, *(chain.sides[at + 1] if relation else ())]),
        )
