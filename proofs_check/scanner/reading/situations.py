"""Where in the argument a formula stands: in which result, proof, case and passage.

Theorems and proofs are known by their environments, or else by the words that open them, as in a PDF.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from proofs_check.manuscript.lexing import PARAGRAPH

if TYPE_CHECKING:
    from proofs_check.manuscript.document import Formula

# How many displays a case, and a statement that no environment closes, is taken to hold.
CASE_LENGTH, STATEMENT_LENGTH = 4, 8
_RESULTS = ("theorem", "proposition", "lemma", "corollary", "claim", "result")
_OPENING = rf"(?:^|{PARAGRAPH})[\s*_#]*"
_EDGE = re.compile(
    rf"{_OPENING}(?:(?P<result>(?:{'|'.join(map(str.title, _RESULTS))})(?: [A-Z]?[\d.]*\d)?)[\s*_]*[.:(]"
    r"|(?P<proof>Proof)(?:[\s*_]*[.:]| of ))|(?P<end>[□∎■]|Q\.?E\.?D)"
)
_SENTENCE = rf"(?:{PARAGRAPH}|[.:;)]\s)[\s*_-]*"
_LEAD = (
    "But|And|Also|Then|Now|Next|First(?:ly| of all)?|Second|Third|Lastly|Finally|Moreover|Further(?:more)?|Similarly|"
    "However|Conversely"
)
_CASE = re.compile(
    rf"{_SENTENCE}(?:(?:{_LEAD}),? )?"
    r"(?P<word>[Ii]f|[Ww]hen|Case|For the case|In the (?:\w+ )?case|Otherwise|Suppose|Assume|"
    r"Under(?= (?!REF|th(?:is|ese|at)|(?:\w+ ){0,2}(?:assumption|condition|hypothes))[a-z]))\b"
    r"|\b(?P<rival>instead|on the other hand|in contrast|by contrast|alternatively|"
    r"impossible|absurd|a contradiction|contradicts)\b"
)
_GIVEN = re.compile(r"\b(?:Given|Consider|Assume|Suppose)\s[^,.:;]*$")
_FULL_STOP = re.compile(r"[.?]\s")
_TURN = re.compile(
    r"\b(?:instead|special case|in (?:the|this|that) case|suppos(?:e|ing)|modif|alternativ|variant|extend|extension|"
    r"now (?:assum|consider|let|that|allow|add)|another|different(ly)?\b|contrast|example|with(?:out)? (?:growth|tax)|"
    r"with no\b|absence of|num[eé]raire|normali[sz]ing|(?:set|setting) (?:\w+ ){1,4}to (?:zero|one)|whereas|repeating|"
    r"the same (?:argument|steps|calculation|reasoning|logic))",
    re.IGNORECASE,
)


class Role(StrEnum):
    TEXT = "text"
    HYPOTHESIS = "hypothesis"
    CONCLUSION = "conclusion"
    PROOF = "proof"


class Situation(NamedTuple):
    """`result` numbers the theorem that is stated or proved, from 1, and `title` names it or the heading.

    `case` numbers the case that is supposed, if any, and `rivals` are those that it shuts out. `passage` rises wherever
    the words hint at another model or case.
    """

    role: Role = Role.TEXT
    result: int = 0
    title: str = ""
    case: int = 0
    rivals: tuple[int, ...] = ()
    passage: int = 0

    @property
    def is_stated(self) -> bool:
        return self.role in (Role.HYPOTHESIS, Role.CONCLUSION)


def situations(formulas: Sequence[Formula]) -> list[Situation]:
    return _with_conclusions(formulas, _with_cases(formulas, _results(formulas)))


def _results(formulas: Sequence[Formula]) -> list[Situation]:
    found: list[Situation] = []
    now, count, displays = Situation(), 0, 0
    labels: dict[str, Situation] = {}
    last = stated = Situation()
    for before, formula in zip([None, *formulas], formulas, strict=False):
        edges = [(edge.lastgroup or "", edge["result"] or "") for edge in _EDGE.finditer(formula.before.text)]
        is_new_block = before is not None and formula.block != before.block
        moved = before is None or (formula.environments, formula.heading) != (before.environments, before.heading)
        if formula.environments:
            kind = "proof" if "proof" in formula.environments else formula.environments[0]
            is_next = moved or (before is not None and formula.block > before.block + 1 and kind != "proof")
            edges = [("result" if kind in _RESULTS else kind, formula.heading)] * is_next
        elif moved or (is_new_block and now.role != Role.PROOF) or (now.is_stated and displays >= STATEMENT_LENGTH):
            edges.insert(0, ("end", ""))
        for kind, title in edges:
            if kind == "result":
                count, displays = count + 1, 0
                now = stated = labels[title] = Situation(Role.HYPOTHESIS, count, title)
            elif kind == "proof":
                said = f"{title} {formula.before.text}"
                named = [known for name, known in labels.items() if name[-1:].isdigit() and f"of {name}" in said]
                now = (named[-1] if named else stated)._replace(role=Role.PROOF)
            else:
                now = Situation(title=formula.heading)
        displays += formula.displayed
        turns = moved or formula.section != (before or formula).section or bool(_TURN.search(formula.before.text))
        is_own_proof = now.role == Role.PROOF and last.is_stated
        last = now._replace(passage=last.passage + (turns and not is_own_proof))
        found.append(last)
    return found


def _openings(formulas: Sequence[Formula]) -> Iterator[str]:
    """For each formula, the word that opens a case at it, if it is a display and the word stands shortly before it."""
    words = ""
    for before, formula in zip([None, *formulas], formulas, strict=False):
        is_titled = formula.heading.startswith("Case") and formula.heading != (before and before.heading)
        words = f"{words} x {formula.before.text}"[-600:] if words else PARAGRAPH + formula.before.text
        words += f"{PARAGRAPH}Case " * is_titled
        found = list(_CASE.finditer(words)) if formula.displayed else []
        near = [m for m in found if len(_FULL_STOP.findall(words, m.end())) <= 1 or "ase" in (m["word"] or "")]
        yield "otherwise" if any(m["rival"] for m in near) else near[-1]["word"].lower() if near else ""
        words = "" if formula.displayed else words


def _with_cases(formulas: Sequence[Formula], places: list[Situation]) -> list[Situation]:
    found = []
    case = count = displays = 0
    word, rivals = "", tuple[int, ...]()
    for at, (formula, place, said) in enumerate(zip(formulas, places, _openings(formulas), strict=True)):
        if at and (formula.section, place.result) != (formulas[at - 1].section, places[at - 1].result):
            case, word, rivals = 0, "", ()
        if said and not place.is_stated:
            is_repeated = said == word and said not in ("suppose", "assume")
            rivals = (*rivals, case)[-8:] if case and (is_repeated or said == "otherwise") else rivals
            case, count, displays, word = count + 1, count + 1, 0, said
        elif displays >= CASE_LENGTH and "case" not in word:
            case = 0
        displays += formula.displayed
        found.append(place._replace(case=case, rivals=rivals, passage=place.passage + count))
    return found


def _with_conclusions(formulas: Sequence[Formula], places: list[Situation]) -> list[Situation]:
    """A statement concludes from its first "then" on. Without one, its displays conclude.

    A display that only completes the opening "Given …" of a statement with a later one does not.
    """
    turning: dict[int, int] = {}
    for at, (formula, place) in enumerate(zip(formulas, places, strict=True)):
        if place.is_stated and re.search(r"\b[Tt]hen\b", formula.before.text):
            turning.setdefault(place.result, at)
    stated = [at for at, place in enumerate(places) if place.is_stated]
    last = {places[at].result: at for at in stated if formulas[at].displayed}
    first = {places[at].result: at for at in reversed(stated)}
    given = {at for result, at in first.items() if at < last.get(result, 0) and _GIVEN.search(formulas[at].before.text)}
    return [
        place._replace(role=Role.CONCLUSION)
        if place.is_stated
        and (at >= turning[place.result] if place.result in turning else formula.displayed and at not in given)
        else place
        for at, (formula, place) in enumerate(zip(formulas, places, strict=True))
    ]
