"""Results for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from proofs_check.report.document import Card, Document, Paste, Subject, one_line


def render(subject: Subject) -> str:
    return "".join(one_line(line) + "\n" for line in subject.lines())


def table(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def plain(pieces: Iterable[str]) -> str:
    return "".join(piece for piece in pieces if not isinstance(piece, Paste))


def document_lines(document: Document) -> Iterator[str]:
    cards = (*document.findings, *document.others)
    if len(cards) == 1 and "interrupted" not in document.summary:
        yield from card_lines(cards[0])
        return
    for card in document.findings:
        yield from (*card_lines(card), "")
    for group, members in document.groups.items():
        yield group
        for card in members:
            yield f"  {card.status:<13}{card.name}: {card.gist}"
            yield from [f"{'':<15}{plain(card.remark)}"] if card.remark else []
        yield ""
    yield from (*document.notes, document.summary)


def card_lines(card: Card) -> Iterator[str]:
    yield card.status.upper() + (f"  {card.name}  ({card.where})" if card.where else "")
    yield from table([(label, plain(row.pieces)) for label, row in card.labelled_rows], "  ")
