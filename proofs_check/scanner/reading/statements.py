"""A paper's formulas as chains of relations, each with its shape, its qualifier and what the words say of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from proofs_check.manuscript.chains import Chain, chains
from proofs_check.manuscript.document import Formula
from proofs_check.manuscript.places import UNREADABLE
from proofs_check.manuscript.tidying import tidy
from proofs_check.scanner.reading import cues
from proofs_check.scanner.reading.cues import Cue, Stance
from proofs_check.scanner.reading.items import Item, shape
from proofs_check.scanner.reading.purposes import Purpose, purpose
from proofs_check.scanner.reading.situations import Role, Situation, situations
from proofs_check.scanner.reading.transcript import transcript
from symbolic.latex.errors import ReadError
from symbolic.latex.lexemes import Lexeme

MAX_SIDE = 3_000
_QUALIFIER = re.compile(r"(^| )(for|if|when|whenever|unless|provided|as|at|\\forall|\\exists)\b")
_ARROW = re.compile(r"\\(implies|iff|impliedby)|^(so|thus|hence|therefore|or|i\.e)\b")
_WHERE = re.compile(r"\b(where|with)( all| each)?$")
_NEXT_VALUE = re.compile(r"-? ?[\d.]+|\\dots.*")


@dataclass
class Statement:
    """One chain. `display` numbers its formula, and `qualifier` says when it holds, as `t \\ge 1` does.

    An `aside` stands in prose or under a brace. It `explains` if it belongs to a clause such as "where …".
    """

    chain: Chain
    formula: Formula
    display: int
    cue: Cue
    situation: Situation
    aside: bool
    explains: bool
    qualifier: str = ""
    carried: bool = False
    sides: list[list[Item]] = field(default_factory=list)
    faults: dict[int, ReadError] = field(default_factory=dict)
    purpose: Purpose = Purpose.NONE


def statements(formulas: Sequence[Formula], closing_words: str) -> Iterator[Statement]:
    after = [*(formula.before.text for formula in formulas[1:]), closing_words]
    prose, cited, cue, explains = "", tuple[str, ...](), Cue(), False
    last: list[Lexeme] = []
    aim = Purpose.NONE
    for display, (formula, situation) in enumerate(zip(formulas, situations(formulas), strict=True)):
        words = formula.before.text
        explains = (explains and not cues.ends_sentence(words)) if prose else cues.explains(words)
        prose, cited = (prose + words)[-cues.MAX_CONTEXT :] + " ", (*cited, *formula.before.cited)[-6:]
        aim = purpose(prose if formula.displayed else words[-40:], aim)
        if formula.displayed:
            explains = explains and prose.split() in (["where"], [",", "where"], ["with"])
            cue, prose, cited = cues.cue(prose, cited, cue), "", ()
        found, fault = _chains(formula)
        qualifies = _qualifiers([chain for chain, aside in found if not aside])
        if not formula.displayed and _lists_values([chain for chain, _ in found], 0):
            continue
        for n, (chain, aside) in enumerate(found):
            if not aside and qualifies[n]:
                continue
            own = _cue_within(cue, chain, n)
            if not formula.displayed:
                own = cues.cue(prose, cited, Cue()) if chain.relations else Cue()
            if cues.disowns(after[display]):
                own = replace(own, disowned=True)
            carried = not aside and not chain.sides[0] and bool(last)
            if carried:
                chain.sides[0], own = last, replace(own, stance=Stance.DERIVED)
            last = [] if fault else chain.sides[-1] if not aside and chain.relations else last
            is_where = not aside and n > 0 and bool(_WHERE.search(chain.lead))
            defines = (explains or is_where or cues.defines(words)) and situation.role == Role.CONCLUSION
            placed = situation._replace(role=Role.HYPOTHESIS) if defines and (aside or is_where) else situation
            qualifier = "" if aside else _qualifier([chain for chain, _ in found], qualifies, n)
            made = Statement(chain, formula, display, own, placed, aside or is_where, explains or is_where, qualifier)
            aim = Purpose.CONSTRAINT if Purpose.CONSTRAINT in purpose(f"{chain.lead}.", aim) else aim
            made.carried, made.purpose = carried, aim
            yield _shaped(made, fault)


def _chains(formula: Formula) -> tuple[list[tuple[Chain, bool]], ReadError | None]:
    """Each chain and whether it is an aside. A formula that cannot be read is one chain, with the cause."""
    texts = [lexeme.text for lexeme in formula.lexemes]
    try:
        if UNREADABLE in texts and texts[texts.index(UNREADABLE) :][1:2] == ["{"] and texts[-1] == "}":
            cause = formula.lexemes[texts.index(UNREADABLE) + 2 : -1]
            raise ReadError(None, "".join(" " * part.spaced + part.text for part in cause).strip(), "")
        tidied = tidy(formula.lexemes)
        found = [(chain, not formula.displayed) for chain in chains(tidied.lexemes)]
        return found + [(chain, True) for caption in tidied.captions for chain in chains(tidy(caption).lexemes)], None
    except ReadError as fault:
        whole = [part._replace(text=UNREADABLE) for part in (formula.lexemes[0], formula.lexemes[-1])]
        return [(Chain(sides=[whole]), not formula.displayed)], fault


def _lists_values(found: Sequence[Chain], at: int) -> bool:
    """Whether the chain opens a list, as in `k = 0, 1, 2`."""
    if len(found) < at + 2 or len(found[at].relations) != 1 or found[at + 1].relations or found[at + 1].lead != ",":
        return False
    return len(found[at].sides[1]) <= 5 and bool(_NEXT_VALUE.fullmatch(transcript(found[at + 1].sides[0])))


def _qualifiers(found: Sequence[Chain]) -> list[bool]:
    """For each, whether it only says when its neighbours hold, as `t = 0, 1, \\dots` does, or is a tag beside them."""
    is_related = any(chain.relations for chain in found)
    marks = []
    for n, chain in enumerate(found):
        if not chain.relations:
            is_objective = not n and any(part.text in (r"\max", r"\min") for part in chain.sides[0])
            marks.append(is_related and not is_objective or bool(n))
            continue
        head, is_bound = [part.text for part in chain.sides[0]], chain.relations[0].text != "="
        is_counter = head in (["i"], ["j"], ["t"]) and (len(chain.sides[1]) == 1 or is_bound)
        is_range = len(head) == 1 and chain.relations[0].text == r"\in" and chain.row == found[n - 1].row
        is_further = bool(n) and marks[-1] and is_bound and chain.row == found[n - 1].row and bool(found[n - 1].lead)
        says_when = is_counter or is_further or is_range or bool(_QUALIFIER.search(chain.lead))
        marks.append(_lists_values(found, n) and len(found) > 2 or (bool(n) and says_when))
    return marks


def _qualifier(found: Sequence[Chain], qualifies: list[bool], at: int) -> str:
    own = [c for c, mark in zip(found[at:], qualifies[at:], strict=False) if mark and c.row == found[at].row]
    said = [f"{chain.lead.strip(',.;: ')} {transcript(chain.lexemes)}".strip() for chain in own]
    return ", ".join(said) if any(chain.relations or chain.lead.strip(",.;: ") for chain in own) else ""


def _cue_within(cue: Cue, chain: Chain, earlier_chains: int) -> Cue:
    if _ARROW.search(chain.lead):
        return replace(cue, stance=Stance.DERIVED)
    return replace(cue, stance=max(cue.stance, Stance.NEUTRAL)) if earlier_chains else cue


def _shaped(statement: Statement, unread: ReadError | None) -> Statement:
    for at, side in enumerate(statement.chain.sides):
        try:
            if unread:
                raise unread
            if any(part.text == UNREADABLE for part in side):
                raise statement.formula.fault or ReadError(None, "it holds something that cannot be read", "")
            if len(side) > MAX_SIDE:
                raise ReadError(side[0].span, f"the formula has more than {MAX_SIDE:,} symbols", "")
            statement.sides.append(shape(side))
        except ReadError as fault:
            statement.sides.append([])
            statement.faults[at] = fault
    return statement
