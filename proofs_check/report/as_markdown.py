"""Results as Markdown, with formulas between dollar signs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from proofs_check.report.document import Card, Code, Document, Math, Subject, one_line
from proofs_check.report.typeset import can_typeset


def escape(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]#|$~!])", r"\\\1", one_line(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _piece(piece: str) -> str:
    if can_typeset(piece):
        return f"${piece}$"
    if not (piece and isinstance(piece, Code | Math)):
        return escape(piece)
    fence = "`" * (1 + max(map(len, re.findall("`+", piece)), default=0))
    return f" {fence} {one_line(piece)} {fence}" if "`" in piece else f" {fence}{one_line(piece)}{fence}"


def _joined(pieces: Iterable[str]) -> str:
    return "".join(map(_piece, pieces)).strip()


def _argument(card: Card, *heading: str) -> Iterator[str]:
    yield from heading if card.argument else ()
    yield from (f"  1. {_joined([*opening, ' ', formula])}." for opening, formula in card.argument)


def card_lines(card: Card) -> Iterator[str]:
    yield from (f"### {escape(card.name)}: {card.status}", "")
    yield from (f"At {escape(card.where)}.", "") if card.where else ()
    yield from (f"- **{escape(row.label)}:** {_joined(row.pieces)}" for row in card.rows)
    yield from _argument(card, "- **argument:**")
    yield ""


def _lines(document: Document) -> Iterator[str]:
    yield from (f"# {escape(document.title)}", "", f"{escape(document.summary)}.", "")
    for note in document.notes:
        yield from (escape(note), "")
    for heading, rows in document.tables.items():
        yield from (f"## {escape(heading)}", "", "| result | standing | grounds |", "|---|---|---|")
        yield from (f"| {escape(row.title)} | **{row.standing}** | {escape(row.grounds)} |" for row in rows)
        yield ""
    for heading, cards in document.sections.items():
        yield from (f"## {heading}", "")
        for card in cards:
            yield from card_lines(card)
    for group, cards in document.groups.items():
        yield from (f"## {escape(f'Other checks: {group}' if group else 'Other checks')}", "")
        for card in cards:
            remark = f" ({_joined(card.remark)})" if card.remark else ""
            yield f"- **{card.status}** {escape(card.name)}: {_joined([card.gist])}{remark}"
            yield from _argument(card)
        yield ""
    yield escape(document.colophon)


def render(subject: Subject) -> str:
    return "\n".join(_lines(subject.document())) + "\n"
