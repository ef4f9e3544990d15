"""Which variables a sentence calls independent. They must be its subject: a letter that only stands near is not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import TYPE_CHECKING, NamedTuple

from proofs_check.manuscript.lexing import PARAGRAPH
from proofs_check.scanner.reading.items import spell

if TYPE_CHECKING:
    from proofs_check.scanner.reading.statements import Statement

# Follows a letter whose members, such as X_1 and X_2, are independent of each other.
MEMBERS = "_"
_NAME = r"\$\d+\$"
_LIST = rf"{_NAME}(?:\s*(?:,|and|, and)\s*{_NAME})*"
_WORD = r"(?:independent(?:ly)?\b|(?P<alike>i\.?i\.?d\b\.?))"
_BOTH = r"(?:(?:mutually|statistically|stochastically|jointly|all|two|three|drawn|distributed|assumed|to be|an?|"
_BOTH += rf"sequence of|sample of|{_NAME})\s+)*"
_NOT_OF_EACH_OTHER = r"(?!\s*(?:increments|(?:of|from)\b(?! each other| one another)))"
_NOUNS = r"(?:\s+(?:and identically|(?!(?:of|from|with|and|in|to|for|on|as|is|are|then|increments)\b)[\w-]+)){0,4}?"
_AMONG = re.compile(rf"(?P<list>{_LIST})\s*(?:'s\s*)?(?:are|is|be)?\s*{_BOTH}{_WORD}{_NOT_OF_EACH_OTHER}")
_BEFORE = re.compile(rf"\b{_WORD}(?! variable){_NOT_OF_EACH_OTHER}{_NOUNS}\s*(?P<list>{_LIST})")
_BETWEEN = re.compile(rf"(?P<list>{_LIST})\s*(?:are|is|be)\s+{_BOTH}independent (?:of|from)\s*(?P<other>{_LIST})")
_NO_SUBJECT = re.compile(r"\b(?:(?<!independence )of|on|in|to)\s*$")
_HEDGED = re.compile(r"\b(?:not|non|no longer|given|conditional\w*|unless|whether|pairwise|linearly|pairs?)\b|n't")
_SUPPOSED = re.compile(r"\b(?:if|when|whenever)\b", re.IGNORECASE)
_DENIED = re.compile(
    r"\b(?:correlated|(?<!-)dependent(?! var)|(?:not|no longer) (?:\w+ )?independent|in general)", re.I
)
_MARKUP = re.compile(r"\]\([^()\s]*\)|[\[*_]")
_FULL_STOP = re.compile(rf"(?<!\bi)(?<!\.d)[.?]\s|{PARAGRAPH}")


class Group(NamedTuple):
    """It holds from one formula to another, unless its section ends first."""

    letters: frozenset[str]
    first: int
    last: int


def groups(found: Sequence[Statement], prose: Sequence[str]) -> Iterator[Group]:
    """`prose` holds the words before each formula."""
    said = [at for at, words in enumerate(prose) if re.search(r"independent|\bi\.?i\.?d\b", words)]
    formulas = {at: list(own) for at, own in groupby(found, lambda each: each.display)} if said else {}
    for at in said:
        span = range(max(at - 4, 0), min(at + 4, len(prose)))
        for sentence in _FULL_STOP.split(_MARKUP.sub("", "".join(f"{prose[n]} ${n}$ " for n in span))):
            numbers = _numbers(sentence)
            if _HEDGED.search(sentence) or not {at - 1, at} & set(numbers):
                continue
            last = next((n - 1 for n in range(at + 1, len(prose)) if _DENIED.search(prose[n])), len(prose))
            is_in_result = any(each.situation.result for each in formulas.get(at - 1, ()))
            last = min(last, numbers[-1]) if _SUPPOSED.search(sentence) and not is_in_result else last
            if not _DENIED.search(prose[at].rpartition("independent")[2]):
                yield from (Group(letters, at, last) for letters in _named(sentence, formulas))


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\$(\d+)\$", text)]


def _named(sentence: str, formulas: dict[int, list[Statement]]) -> Iterator[frozenset[str]]:
    for said in (*_AMONG.finditer(sentence), *_BEFORE.finditer(sentence)):
        if said.re is _AMONG and _NO_SUBJECT.search(sentence[: said.start()]):
            continue
        names = _names(said["list"], formulas)
        letters, members = frozenset(names), frozenset(letter + MEMBERS for letter in names)
        if len(letters) == 1 or (said["alike"] and any(names.values())):
            # Where X_i and Y_i are i.i.d., each pair is drawn together.
            yield from (frozenset([letter, letter + MEMBERS]) for letter in letters)
        elif letters:
            yield letters | members if said["alike"] else letters
    for said in _BETWEEN.finditer(sentence):
        if not _NO_SUBJECT.search(sentence[: said.start()]):
            yield from map(frozenset, product(*(_names(said[part], formulas) for part in ("list", "other"))))


def _names(listed: str, formulas: dict[int, list[Statement]]) -> dict[str, str]:
    """Each letter with its subscript. A formula that is more than a name, or than its law, names nothing."""
    statements = (each for number in _numbers(listed) for each in formulas.get(number, ()))
    rows = (each.sides[0] for each in statements if all(sign.text == r"\sim" for sign in each.chain.relations))
    items = (item for row in rows if len(row) == 1 for item in (row[0].parts[0] if row[0].is_bracket(r"\{") else row))
    return {
        item.text: spell(item.below)
        for item in items
        if item.kind == "name" and (item.text.isupper() or "epsilon" in item.text or item.text in tuple("xyzu"))
    }
