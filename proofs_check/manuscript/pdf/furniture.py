"""What is on a page and is not the running text: heads, page numbers, footnotes, and a slide's earlier overlays."""

from __future__ import annotations

import re
from collections import Counter

from proofs_check.manuscript.pdf.atoms import RULE
from proofs_check.manuscript.pdf.lines import Line, Page
from proofs_check.manuscript.pdf.spelling import spell

_PAGE_NUMBER = re.compile(r"(page|[A-Z]{1,2})?[-. ]*(\d+|[ivxl]+)( ?(of|/) ?\d+)?[- ]*", re.IGNORECASE)
# The share of the page's height, at its top and at its foot, in which heads and numbers stand.
_RIM = 0.2


def clear(pages: list[Page]) -> None:
    for page in pages:
        page.lines = [line for line in page.lines if not _is_slide_rim(line)]
    _drop_heads(pages)
    for page, following in zip(pages, pages[1:], strict=False):
        if page.is_slide and (_glyphs(page) <= _glyphs(following) or _is_overlay(page, following)):
            page.lines = []
    for page in pages:
        _mark_footnotes(page)


def _is_slide_rim(line: Line) -> bool:
    page = line.page
    return page.is_slide and line.size < 0.6 * page.setting.size and not 0.1 < -line.y / page.height < 0.9


def _glyphs(page: Page) -> set[tuple[str, str, str, int, int]]:
    return {(a.tex, a.below, a.above, round(a.left), round(a.y)) for line in page.lines for a in line.atoms}


def _is_overlay(page: Page, following: Page) -> bool:
    """An overlay may change some words, and move the rest. It keeps the title and every formula."""
    texts = {(spell(line.atoms, page.setting), round(line.left)) for line in following.lines}
    kept = [(spell(line.atoms, page.setting), round(line.left)) in texts for line in page.lines]
    is_whole = all(is_kept or not line.signs for is_kept, line in zip(kept, page.lines, strict=True))
    return bool(kept) and kept[0] and is_whole and sum(kept) > 0.7 * len(kept)


def _drop_heads(pages: list[Page]) -> None:
    outer = [(line, line.text) for page in pages for line in _outermost(page)]
    repeats = Counter((re.sub(r"\d", "", text), round(line.y)) for line, text in outer)
    # A head that names the section changes, and keeps its height.
    heights = {y for (_, y), count in repeats.items() if count >= max(2, min(3, len(pages) / 2))}
    heights -= {round(line.y) for page in pages for line in page.lines if line.has_relation or line.words > 15}
    for line, text in outer:
        if _PAGE_NUMBER.fullmatch(text) or (
            round(line.y) in heights and line.words and line.size < 1.05 * line.page.setting.size
        ):
            line.page.lines.remove(line)


def _outermost(page: Page) -> list[Line]:
    """The lines at the very top and foot, if they stand apart from the rest and state nothing."""
    found = []
    for side in (1, -1) if page.lines else ():
        edge = max(side * line.y for line in page.lines)
        lines = [line for line in page.lines if side * line.y > edge - 2]
        inner = max((side * line.y for line in page.lines if side * line.y <= edge - 2), default=-1e9)
        is_in_rim = not _RIM < -lines[0].y / page.height < 1 - _RIM
        is_apart = edge - inner > 1.7 * page.setting.size
        found += [line for line in lines if is_in_rim and is_apart and not line.has_relation and line not in found]
    return found


def _mark_footnotes(page: Page) -> None:
    size = page.setting.size
    rules = [rule for rule in page.drawings if rule.kind == RULE and 3 * size < rule.right - rule.left < page.width / 2]
    last = None
    for line in page.lines:
        if last and line.size < 0.95 * size and -line.y > page.height / 4:
            is_ruled = any(0 < rule.y - line.y < 2 * size and -2 < line.left - rule.left < 2.5 * size for rule in rules)
            line.in_footnote = (
                line.opens_footnote or (is_ruled and line.words > 1) or (last.in_footnote and line.y < last.y + size)
            )
        elif last and last.in_footnote and not line.words and line.y < last.y:
            line.in_footnote = True
        last = line
