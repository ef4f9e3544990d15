"""Results as JUnit XML: one test case each, failing as the exit status does."""

from __future__ import annotations

from xml.etree import ElementTree

from proofs_check.report.as_text import card_lines
from proofs_check.report.document import Card, Subject, one_line, versions

_OUTCOMES = {"bad": "failure", "open": "failure", "error": "error"}
_UNJUDGED = ("unchecked", "needs-context", "not-a-claim", "not-read")


def _outcome(card: Card) -> str:
    return "skipped" if card.status in _UNJUDGED else _OUTCOMES.get(card.tone, "")


def render(subject: Subject) -> str:
    document = subject.document()
    cards = (*document.findings, *document.others)
    outcomes = [_outcome(card) for card in cards]
    counts = {"tests": len(cards), "failures": outcomes.count("failure"), "errors": outcomes.count("error")}
    totals = {name: str(count) for name, count in (counts | {"skipped": outcomes.count("skipped")}).items()}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name=one_line(document.title))
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in (versions() | {"seed": str(document.seed)}).items():
        ElementTree.SubElement(properties, "property", name=name, value=value)
    for row in document.standings:
        ElementTree.SubElement(properties, "property", name=one_line(f"{row.paper}: {row.title}"), value=row.standing)
    for card, outcome in zip(cards, outcomes, strict=True):
        names = {"classname": one_line(card.group), "name": one_line(card.name), "time": f"{card.seconds:.3f}"}
        case = ElementTree.SubElement(suite, "testcase", names)
        detail = ElementTree.SubElement(case, outcome or "system-out", {"message": card.status} if outcome else {})
        detail.text = "\n".join(map(one_line, card_lines(card)))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=False) + "\n"
