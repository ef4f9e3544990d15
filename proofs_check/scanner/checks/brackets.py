"""Brackets that do not pair off within their formula."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofs_check.manuscript.chains import RELATIONS
from proofs_check.manuscript.document import Formula
from proofs_check.manuscript.places import UNREADABLE
from proofs_check.manuscript.tidying import GAP, ROW, WORDS, tidy
from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.items import Unbalanced
from proofs_check.scanner.reading.notation import Notation
from proofs_check.scanner.reading.statements import Statement
from symbolic.latex.errors import ReadError
from symbolic.latex.lexemes import Lexeme

# How many formulas either way a bracket of the prose may span.
REACH = 4
_PAIRS = {"(": ")", "[": "]", r"\{": r"\}"}
_OF_CODE = (r"\mathtt", r"\texttt", r"\$", UNREADABLE)
_BREAKS = (ROW, GAP, "&")


def remarks(statements: Sequence[Statement], _: Notation) -> Iterator[Remark]:
    displays = list({each.display: each.formula for each in statements if each.formula.displayed}.values())
    faulty = {id(each.formula) for each in statements if _is_unbalanced(each)}
    for at, formula in enumerate(displays):
        if id(formula) in faulty and not _looks_like_code(formula) and (faults := _faults(_signs([formula]))):
            # A long formula may run on into the next display.
            pairs = (displays[max(at - 1, 0) : at + 1], displays[at : at + 2])
            if all(_faults(_signs(pair)) for pair in pairs) and not _is_one_sided(formula, faults[-1][0]):
                yield from (Remark(sign.span.start, f"unbalanced brackets: {cause}") for sign, cause in faults)
    yield from _in_prose(statements)


def _in_prose(statements: Sequence[Statement]) -> Iterator[Remark]:
    """Only in a plain equation whose neighbours pair off, since a bracket may open in words and close in a formula."""
    formulas = list({each.display: each.formula for each in statements}.values())
    faulty = {id(each.formula) for each in statements if _is_equation(each) and _is_unbalanced(each)}
    for at, formula in enumerate(formulas):
        if id(formula) in faulty and not formula.displayed and formulas[at + 1 :] and not _looks_like_code(formula):
            around = formulas[max(at - REACH, 0) : at + REACH + 1]
            words = "".join(other.before.text for other in around)
            others = ([part.text for part in other.lexemes] for other in around if other is not formula)
            if all(map(_pair_off, (words, *others))):
                faults = [(sign, cause) for sign, cause in _faults(_signs([formula])) if " by " not in cause]
                yield from (Remark(sign.span.start, f"unbalanced brackets: {cause}") for sign, cause in faults)


def _pair_off(signs: Sequence[str]) -> bool:
    return signs.count("(") + signs.count("[") == signs.count(")") + signs.count("]")


def _is_equation(each: Statement) -> bool:
    return bool(each.chain.relations) and all(each.chain.sides)


def _is_unbalanced(each: Statement) -> bool:
    return any(isinstance(fault, Unbalanced) for fault in each.faults.values())


def _looks_like_code(formula: Formula) -> bool:
    """Programs use `$` for other things, and a PDF's listing can pass for formulas. Both are full of words."""
    text = "".join(" " * part.spaced + (part.text if len(part.text) == 1 else " ") for part in formula.lexemes)
    signs = {part.text for part in formula.lexemes}
    is_typeset = formula.displayed and not signs.isdisjoint(("^", "_", r"\frac"))
    return not signs.isdisjoint(_OF_CODE) or (not is_typeset and bool(re.search(r'[A-Za-z]{3}|["#`]', text)))


def _is_one_sided(formula: Formula, bracket: Lexeme) -> bool:
    """Whether it stands against an empty delimiter around some rows, as the brace of a system does."""
    texts = [part.text for part in formula.lexemes]
    is_open = any(a in (r"\left", r"\right") and b == "." for a, b in zip(texts, texts[1:], strict=False))
    return is_open and (r"\begin" in texts or r"\atop" in texts) and bracket.text not in "()"


def _signs(formulas: Sequence[Formula]) -> list[Lexeme]:
    try:
        return tidy([part for formula in formulas for part in formula.lexemes]).lexemes
    except ReadError:
        return []


def _faults(signs: Sequence[Lexeme]) -> list[tuple[Lexeme, str]]:
    """The first wrong closing bracket, or else every one that is left open, as several rows may each leave one."""
    texts = [sign.text for sign in signs]
    if any(text.startswith(WORDS) and set(text) & set("()[]") for text in texts) or _has_reversed_interval(texts):
        return []
    opened: list[tuple[Lexeme, bool]] = []
    for at, sign in enumerate(signs):
        if sign.text in _PAIRS and not _gathers_rows(texts, at):
            opened.append((sign, False))
        elif sign.text in ",;" and opened:
            opened[-1] = opened[-1][0], True
        elif sign.text in _PAIRS.values() and opened:
            opener, has_comma = opened.pop()
            if _PAIRS[opener.text] != sign.text and not (has_comma and opener.text in "([" and sign.text in ")]"):
                return [(sign, f"`{opener.text}` is closed by `{sign.text}`")]
        elif sign.text in _PAIRS.values() and not _ends_label_or_rows(texts, at) and not _ends_remark(texts, at):
            return [(sign, f"`{sign.text}` is never opened")]
    return [(sign, f"`{sign.text}` is never closed") for sign, _ in opened]


def _has_reversed_interval(texts: Sequence[str]) -> bool:
    return any(
        a in RELATIONS and b == "]" or (a == "[" and b in (*_BREAKS, ",", ".", ""))
        for a, b in zip(texts, [*texts[1:], ""], strict=True)
    )


def _gathers_rows(texts: Sequence[str], at: int) -> bool:
    """A lone brace before several rows."""
    has_rows = any(text in (ROW, r"\row", r"\atop") for text in texts[at:])
    return (
        texts[at] == r"\{" and has_rows and texts.count(r"\{") > texts.count(r"\}") and texts[at - 1] in ("=", *_BREAKS)
    )


def _ends_remark(texts: Sequence[str], at: int) -> bool:
    """Words go on after it, so it may close a bracket of the prose."""
    after = [text for text in texts[at + 1 :] if text not in ",.;"]
    return (
        texts[at] == ")"
        and bool(after)
        and after[0].startswith((WORDS, r"\text", r"\mathrm"))
        and texts[at + 1] in ",.;"
    )


def _ends_label_or_rows(texts: Sequence[str], at: int) -> bool:
    start = max((n + 1 for n in range(at) if texts[n] in _BREAKS), default=0)
    return at - start <= 3 and all(map(str.isalnum, texts[start:at])) or texts[at - 1] == r"\endtable"
