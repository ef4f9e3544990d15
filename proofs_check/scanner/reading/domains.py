"""The values that a plain letter is said to range over: `x \\in (0, 1)`, `x > -1`, "negative x", "for any real x"."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from proofs_check.scanner.reading.customs import Domain
from proofs_check.scanner.reading.statements import Statement
from proofs_check.scanner.reading.transcript import transcript

_LETTER, _END = r"(?P<name>\\?[A-Za-z]+)", r"[-+]?(?:\d+(?:\.\d+)?|\\infty)"
_INTERVAL = re.compile(rf"{_LETTER} \\in ?[(\[] ?(?P<lower>{_END}), ?(?P<upper>{_END}) ?[)\]]")
_BOUNDED = re.compile(rf"(?:(?P<lower>{_END}) (?:<|\\le) )?{_LETTER}(?: (?:<|\\le) (?P<upper>{_END}))?")
_ABOVE = re.compile(rf"{_LETTER} (?:>|\\ge) (?P<lower>{_END})")
_REAL = re.compile(rf"{_LETTER} \\in \\mathbb\{{R\}}")
_NEGATIVE_BEFORE = re.compile(r"(?<!non-)(?<!non )(?<!\bor )\bnegative( (number|constant|value)s?)?\s*$")
_NEGATIVE_AFTER = re.compile(r"\s*((is|be) (strictly )?)?negative\b(?! (semi|definite|binomial|or))")
_ANY_REAL = re.compile(r"\b(all|any|every|each|arbitrary) real( numbers?)?\s*$")


def stated(each: Statement, prose: Sequence[str]) -> Iterator[Domain]:
    """`prose` holds the words before each formula."""
    written = re.sub(r"^.*?(for all|for|\\forall) ", "", each.qualifier)
    is_bound = any(sign.text != "=" for sign in each.chain.relations)
    written = transcript(each.chain.lexemes) if each.aside or (is_bound and not written) else written
    written = written.strip(" ,.").replace("- ", "-")
    for pattern in (_INTERVAL, _BOUNDED, _ABOVE, _REAL) if written else ():
        if not (found := pattern.fullmatch(written)):
            continue
        lower, upper = (found.groupdict().get(end) for end in ("lower", "upper"))
        before, after = [*prose[each.display : each.display + 2], ""][:2]
        if lower or upper or pattern is _REAL or _ANY_REAL.search(before[-40:]):
            yield Domain(found["name"], _value(lower, -math.inf), _value(upper, math.inf))
        elif _NEGATIVE_BEFORE.search(before[-40:]) or _NEGATIVE_AFTER.match(after):
            yield Domain(found["name"], -math.inf, 0)


def _value(end: str | None, default: float) -> float:
    return float(end.replace(r"\infty", "inf")) if end else default
