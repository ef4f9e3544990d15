"""Cuts a formula into chains of relations: across rows, and apart at arrows, commas, words and wide space."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from proofs_check.manuscript.tidying import DEFINED, GAP, LABEL, ROW, WORDS
from symbolic.latex.lexemes import Lexeme
from symbolic.latex.vocabulary import commands

EQUALITIES = frozenset({"=", DEFINED, r"\approx"})
INEQUALITIES = frozenset({"<", ">", r"\le", r"\ge"})
RELATIONS = (
    EQUALITIES
    | INEQUALITIES
    | commands(
        "ne in notin sim to propto subset subseteq supset supseteq succ succeq succsim prec preceq precsim gg ll "
        "mapsto gtrless lessgtr gtreqless lesseqgtr leftarrow gets perp lesssim gtrsim xrightarrow"
    )
)
CLOSER_OF = {
    "(": ")", "[": "]", r"\{": r"\}", "{": "}", r"\table": r"\endtable", r"\brace": r"\endbrace",
    r"\langle": r"\rangle", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil",
}  # fmt: skip
CLOSERS = frozenset(CLOSER_OF.values())

_ARROWS = commands("implies iff impliedby leftrightarrow")
_OPERATORS = frozenset({"+", "-", "/", r"\cdot", r"\pm"})
_JOINERS = RELATIONS | _OPERATORS
_STOPS = frozenset({",", ";", ":", ".", r"\forall", r"\exists", "and", "or"})
_SPACE = (GAP, "&")


@dataclass
class Chain:
    """`lead` is the arrow or the words before it. A chain that opens with a relation has an empty first side."""

    lead: str = ""
    sides: list[list[Lexeme]] = field(default_factory=lambda: [[]])
    relations: list[Lexeme] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    row: int = 0

    @property
    def lexemes(self) -> list[Lexeme]:
        return [part for at, side in enumerate(self.sides) for part in (*side, *self.relations[at : at + 1])]


def chains(lexemes: Sequence[Lexeme]) -> list[Chain]:
    """Of a tidied formula."""
    found: list[Chain] = []
    lead = ""
    for row, (statement, labels) in enumerate(_statements(lexemes)):
        pieces = _cut(statement, lead)
        kept = [chain for chain in pieces if chain.relations or chain.sides[0]]
        lead = pieces[-1].lead if not (kept and kept[-1] is pieces[-1]) else ""
        for chain in kept:
            chain.labels, chain.row = labels, row
        found += kept
    return found


def _statements(lexemes: Sequence[Lexeme]) -> list[tuple[list[Lexeme], list[str]]]:
    """Rows, each joined to the one above if it carries that one on."""
    rows: list[tuple[list[Lexeme], list[str]]] = [([], [])]
    depth = 0
    for lexeme in lexemes:
        depth += (lexeme.text == "{") - (lexeme.text == "}")
        if lexeme.text.startswith(LABEL):
            rows[-1][1].append(lexeme.text.removeprefix(LABEL))
        elif lexeme.text == ROW and depth <= 0:
            rows.append(([], []))
        else:
            rows[-1][0].append(lexeme)
    joined: list[tuple[list[Lexeme], list[str]]] = []
    above: list[Lexeme] = []
    for row, labels in rows:
        if joined and continues(above, row):
            while joined[-1][0] and joined[-1][0][-1].text in (*_SPACE, ",", "."):
                joined[-1][0].pop()
            if _marks_continuation(joined[-1][0], row):
                joined[-1][0].pop()
            joined[-1][0].extend([*(part._replace(text=ROW) for part in row[:1]), *row])
            joined[-1][1].extend(labels)
        else:
            joined.append((list(row), labels))
        above = row or above
    return joined


def _marks_continuation(above: Sequence[Lexeme], row: Sequence[Lexeme]) -> bool:
    """Whether dots at the end of a row only say that the formula goes on."""
    first = next((part.text for part in row if part.text not in _SPACE), "")
    is_after_term = len(above) > 1 and above[-2].text not in _JOINERS | _STOPS
    return is_after_term and above[-1].text == r"\dots" and first in ("+", "-")


def continues(above: Sequence[Lexeme], row: Sequence[Lexeme]) -> bool:
    """Whether a tidied row carries on the one above it."""
    before, signs = ([part.text for part in parts if part.text not in _SPACE] for parts in (above, row))
    if not signs or not before or signs[0] in RELATIONS or before[-1] in _JOINERS:
        return True
    if signs[0] in _ARROWS or signs[0].startswith(WORDS) or signs == [r"\vdots"]:
        return False
    related = any(level <= 0 and part.text in RELATIONS for part, level in zip(row, _levels(row), strict=True))
    if signs[0] in _OPERATORS:
        # `-x &= y` is a new equation, and `& - x = y` is the end of the last one.
        return not related or signs[0] != "-" or (row[0].text in _SPACE and not _aligned_at_relation(row))
    return not related and before[-1] not in _STOPS and not before[-1].startswith(WORDS)


def _aligned_at_relation(row: Sequence[Lexeme]) -> bool:
    return any(a.text == "&" and b.text in RELATIONS for a, b in zip(row, row[1:], strict=False))


def _levels(lexemes: Sequence[Lexeme]) -> list[int]:
    """How deep in brackets each lexeme is. A bracket without a partner does not count, so only its side is lost."""
    steps, opened = [0] * (len(lexemes) + 1), list[int]()
    for at, lexeme in enumerate(lexemes):
        if lexeme.text in CLOSER_OF:
            opened.append(at)
        elif lexeme.text in CLOSERS and opened:
            steps[opened.pop()] += 1
            steps[at + 1] -= 1
    return list(accumulate(steps[:-1]))


def _cut(statement: Sequence[Lexeme], lead: str) -> list[Chain]:
    levels = _levels(statement)
    related = _relation_follows(statement, levels)
    chain = main = Chain(lead)
    found = [chain]
    for at, lexeme in enumerate(statement):
        text, side = lexeme.text, chain.sides[-1]
        if text == ROW:
            # A remark at the end of a row does not end the chain that the next row carries on.
            chain = main if main.relations and _next_sign(statement, at) in _JOINERS else chain
        elif levels[at] <= 0 and _parts_thousands(statement, at):
            continue
        elif (
            levels[at] > 0 or _is_decimal_point(statement, at) or (_is_in_number(statement, at) and chain.sides[0][1:])
        ):
            side += [lexeme] * (text not in _SPACE)
        elif text in RELATIONS:
            if side or not chain.relations:
                chain.relations.append(lexeme)
                chain.sides.append([])
        elif text in _SPACE and not _separates(chain, text, _next_sign(statement, at), related[at]):
            continue
        elif text in _SPACE or text in _STOPS or text in _ARROWS or text.startswith(WORDS):
            if side or chain.relations:
                chain = Chain()
                found.append(chain)
            main = chain if text in _ARROWS or not main.relations else main
            chain.lead = f"{chain.lead} {text.removeprefix(WORDS) * (text not in _SPACE)}".strip()
        else:
            side.append(lexeme)
    return found


def _relation_follows(statement: Sequence[Lexeme], levels: Sequence[int]) -> list[bool]:
    """For each lexeme, whether a relation comes later in its row."""
    found, follows = [], False
    for part, level in zip(reversed(statement), reversed(levels), strict=True):
        found.append(follows)
        follows = part.text != ROW and (follows or (part.text in RELATIONS and level <= 0))
    return found[::-1]


def _next_sign(statement: Sequence[Lexeme], at: int) -> str:
    return next((part.text for part in statement[at + 1 : at + 12] if part.text not in (*_SPACE, ROW)), "")


def _is_decimal_point(statement: Sequence[Lexeme], at: int) -> bool:
    following = (part for part in statement[at + 1 : at + 2] if not part.spaced)
    return statement[at].text == "." and any(part.text.isdigit() or part.text == r"\bar" for part in following)


def _is_in_number(statement: Sequence[Lexeme], at: int) -> bool:
    """Whether it is a comma with digits close on both sides."""
    is_between = statement[at].text == "," and 0 < at < len(statement) - 1 and statement[at - 1].text.isdigit()
    is_close = is_between and statement[at + 1].text.isdigit() and not statement[at + 1].spaced
    return is_close and statement[at - 2].text not in "^_" and not any(p.text == r"\dots" for p in statement[at:])


def _parts_thousands(statement: Sequence[Lexeme], at: int) -> bool:
    digits = [part.text.isdigit() for part in statement[at + 1 : at + 5]]
    if not _is_in_number(statement, at) or [*digits, False][:4] != [True, True, True, False]:
        return False
    return statement[at - 1].text != "0" or statement[at - 2].text.isdigit()


def _separates(chain: Chain, space: str, following: str, relation_follows: bool) -> bool:
    side = chain.sides[-1]
    if not side or side[-1].text in _OPERATORS or following in _JOINERS - {"-"}:
        return False
    if following == "-" or space == "&":
        return bool(chain.relations) and relation_follows
    return bool(chain.relations) or relation_follows and side[0].text not in (r"\max", r"\min")
