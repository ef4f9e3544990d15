"""Results for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from proofs_check.report.argument import proof_source
from proofs_check.report.document import Card, Document, Paste, Subject, one_line

# A report that would be longer is abridged.
MOST_LINES, WIDTH = 150, 120


def render(subject: Subject) -> str:
    return "".join(one_line(line) + "\n" for line in subject.lines())


def table(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def plain(pieces: Iterable[str]) -> str:
    return "".join(piece for piece in pieces if not isinstance(piece, Paste))


def document_lines(document: Document) -> Iterable[str]:
    cards = (*document.findings, *document.others)
    if len(cards) == 1 and not document.standings and "interrupted" not in document.summary:
        return card_lines(cards[0])
    whole = list(_lines(document, abridged=False))
    can_abridge = any(card.routine or card.brief for card in cards)
    return _lines(document, abridged=True) if len(whole) > MOST_LINES and can_abridge else whole


def _lines(document: Document, abridged: bool) -> Iterator[str]:
    for heading, rows in document.tables.items():
        yield from (heading, *table([(row.standing, row.title, row.grounds) for row in rows], "  "), "")
    for heading, cards in document.sections.items():
        yield from [f"== {heading} =="] if heading != "Findings" or document.standings else []
        for card in cards:
            yield from _brief_lines(card) if abridged and card.brief else (*card_lines(card), "")
        yield from [""] if abridged and cards[-1].brief else []
    for group, members in document.groups.items():
        listed = [card for card in members if not (abridged and card.routine)]
        yield from (group, *(line for card in listed for line in _listed_lines(card)), "") if listed else ()
    yield from document.notes
    yield from ["This report is abridged: --all lists every claim, with each finding in full."] if abridged else []
    yield document.summary


def _listed_lines(card: Card) -> Iterator[str]:
    yield f"  {card.status:<13}{card.name}: {card.gist}"
    yield from [f"{'':<15}{plain(card.remark)}"] if card.remark else []
    yield from (f"{'':<4}{line}" for line in proof_source(card.argument))


def _brief_lines(card: Card) -> Iterator[str]:
    yield f"{card.name}  ({card.where})"
    for pieces in card.brief:
        yield from wrap(plain(pieces), WIDTH, initial_indent="    ", subsequent_indent="    ", break_long_words=False)


def card_lines(card: Card) -> Iterator[str]:
    yield card.status.upper() + (f"  {card.name}  ({card.where})" if card.where else "")
    yield from table([(label, plain(row.pieces)) for label, row in card.labelled_rows], "  ")
    yield from (f"  {line}" for line in proof_source(card.argument))
