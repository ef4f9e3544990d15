"""What a report on claims says, as a document and as JSON data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import PurePath
from typing import Any

from proofs_check import registry
from proofs_check.records.result import MAX_REPAIRS, Ruling, Run
from proofs_check.records.verdict import Finding, Verdict
from proofs_check.report.argument import sentences
from proofs_check.report.document import Card, Code, Document, Math, Paste, Picture, Row, StandingRow, Tone, versions
from proofs_check.report.standings import numbered_results

SCHEMA = 1
MAX_REGIONS = 8
COVERAGE = {"statement": "the whole statement", "step": "one step", "instances": "finite instances"}
_TONES: dict[int, Tone] = {2: "error", 1: "bad", 3: "open"}
_NO_ARGUMENT = "no short argument was found"
_REPAIRS = {"edit": "likely fix", "side": "in fact", "assumption": "or assume"}
# In the order of the report. A known erratum goes by its gravity, and any other finding by its tone.
_HEADINGS = {
    "bad": "Findings",
    "result": "Findings that change a result",
    "erratum": "Findings of no stated gravity",
    "proof": "Findings in a proof, where the result stands",
    "typo": "Typos",
    "edge": "Boundary cases",
    "open": "Left open",
    "error": "Lines that could not be read",
}
_STANDING_TONES: dict[str, Tone] = {"proved": "good", "amended": "erratum", "false": "bad"}


def summary(report: Run) -> str:
    errata = sum(result.source.erratum and result.verdict is Verdict.REFUTED for result in report)
    counts = report.counts
    counts[Verdict.REFUTED] = counts.get(Verdict.REFUTED, 0) - errata
    parts = [f"{count} {verdict}" for verdict, count in counts.items() if count]
    if errata:
        parts.append(f"{errata} known {'errata' if errata > 1 else 'erratum'} refuted")
    if report.unfinished:
        parts.append(f"interrupted with {report.unfinished} more to check")
    return f"{len(report)} claim{'s' * (len(report) != 1)}: {', '.join(parts)}"


def document(report: Run) -> Document:
    cards = [_card(result, report.options.require_proof) for result in report]
    if report.options.list_all:
        cards = [replace(card, brief=(), routine=False) for card in cards]
    regions = [n for n, result in enumerate(report) if result.script and not result.source.paper]
    for n in regions[:MAX_REGIONS]:
        caption = "Where the claim fails, with the other variables as in the counterexample."
        cards[n] = replace(cards[n], picture=Picture(f"region-{n + 1}", caption, partial(_region, report[n])))
    papers = list(dict.fromkeys(result.source.paper for result in report if result.source.paper))
    notes = [f"{name}: {registry.paper(name).citation}." for name in papers]
    notes += ["Verdicts are on the text as transcribed, so a defect may not be the authors'."] if papers else []
    subjects = list(dict.fromkeys(PurePath(card.group).name for card in cards if card.group))
    return Document(
        title=f"Check of {', '.join(subjects)}" if 0 < len(subjects) <= 5 else "Check of claims",
        summary=summary(report),
        findings=tuple(card for heading in _HEADINGS.values() for card in cards if card.heading == heading),
        others=tuple(card for card in cards if not card.heading),
        seed=report.options.seed,
        notes=tuple(notes),
        pictures=partial(_paper_pictures, papers if report.options.only == "*" else []),
        standings=tuple(
            StandingRow(one.paper, one.title, one.standing, _STANDING_TONES.get(one.standing, "neutral"), one.grounds)
            for one in numbered_results(report)
        ),
    )


def _region(result: Ruling) -> Any:
    from proofs_check.figures.region import region_of

    return region_of(result, only_if_mixed=True)


def _paper_pictures(papers: list[str]) -> Iterator[Picture]:
    from proofs_check.figures import model_figure

    for paper in papers:
        for model in registry.paper(paper).models:
            for name, about in registry.model(model).figures.items():
                yield Picture(name, about.caption, partial(model_figure, about, {}))


def _card(result: Ruling, require_proof: bool) -> Card:
    source, verdict = result.source, result.verdict
    known = source.erratum and verdict is not Verdict.ERROR
    fine: Tone = "erratum" if known else "good" if verdict is Verdict.PROVED else "neutral"
    location = f"{source.file}:{source.line}" if source.file and source.line else source.file
    formula = result.read_as if result.value is not None else result.derived or result.read_as
    tone = _TONES.get(result.status(require_proof), fine)
    rows = tuple(row for row in _rows(result) if any(row.pieces))
    asked_for_more = result.derived or result.unneeded or result.argument
    return Card(
        status=("erratum, refuted" if verdict is Verdict.REFUTED else f"erratum, but {verdict}") if known else verdict,
        tone=tone,
        name=source.id,
        where=", ".join(filter(None, [source.place, location])),
        group=source.paper or source.file,
        gist=Math(formula) if formula else source.statement,
        remark=tuple(_remark(result)),
        rows=rows,
        seconds=result.seconds,
        heading=_HEADINGS.get((tone == "erratum" and source.gravity) or tone, ""),
        brief=tuple(_brief(result, rows)) if tone == "erratum" else (),
        routine=(tone == "good" or bool(source.paper)) and not asked_for_more,
        argument=sentences(result.argument or ()),
    )


def _brief(result: Ruling, rows: tuple[Row, ...]) -> Iterator[tuple[str, ...]]:
    """What is false and why. The gravest findings, and those with no note, also keep their witness."""
    source = result.source
    if source.gravity == "result" or not source.note:
        yield "false: ", result.read_as or source.statement
        yield from (("at ", *row.pieces) for row in rows if row.label == "witness")
    yield (source.note,)


def _listed(items: Iterable[str], separator: str = ", ") -> tuple[str, ...]:
    return tuple(piece for item in items for piece in (separator, item))[1:]


def _remark(result: Ruling) -> Iterator[str]:
    finding = result.finding
    parts: list[tuple[str, ...]] = [(result.source.place,), (finding.message,)]
    if finding.conditions:
        parts.append(("only where ", *_listed(map(Math, finding.conditions), " and ")))
    if finding.method and result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL):
        parts.append((f"by {finding.method}",))
    if result.source.covers != "statement":
        parts.append((f"covers {COVERAGE[result.source.covers]}",))
    if result.argument == ():
        parts.append((_NO_ARGUMENT,))
    if result.unneeded:
        parts.append(("does not need ", *_listed(map(Math, result.unneeded))))
    for n, part in enumerate(part for part in parts if any(part)):
        yield from ("; ", *part) if n else part


def _rows(result: Ruling) -> Iterator[Row]:
    finding, source = result.finding, result.source
    # A catalogue's programs speak in plain text; everything else comes from the LaTeX printer.
    shown = Math if result.read_as else str
    if not (result.read_as or source.line) and source.paper:
        yield Row("statement", (source.statement,))
    elif source.statement.replace(" ", "") != result.read_as.replace(" ", ""):
        yield Row("as transcribed" if source.paper else "as written", (Code(" ".join(source.statement.split())),))
    yield Row("read as", (Math("" if result.derived and result.value is None else result.read_as),))
    yield from (Row("where", (Math(definition),)) for definition in result.definitions)
    yield Row("assuming", _listed(map(Math, result.assumptions), ",  "))
    yield Row("derived", (Math(result.derived), Paste(result.derived)))
    for link in result.links:
        yield Row("links", (f"{link.finding.verdict}: ", Math(link.read_as)))
    yield Row("witness", _listed(shown(f"{name} = {value}") for name, value in (finding.witness or {}).items()))
    for side, value in finding.sides:
        # Exact values come as fractions, so a decimal is a rounded one.
        equals = r"\approx" if result.read_as and "." in value else "="
        yield Row("there", (shown(f"{side} {equals} {value}" if side.replace(" ", "") != value else ""),))
    for condition in finding.conditions:
        yield Row("only where", (Math(condition),))
    yield Row("cause" if result.verdict is Verdict.ERROR else "detail", (finding.message,))
    for repair in result.repairs:
        change = (Math(repair.new), " in place of ", Math(repair.old)) if repair.old else (repair.edit,)
        pieces = Math(repair.latex), "  (", *change, f"; {repair.verdict})", Paste(repair.latex)
        yield Row(_REPAIRS[repair.kind], pieces)
    yield Row("argument", (_NO_ARGUMENT if result.argument == () else "",))
    if result.unneeded is not None:
        yield Row("not needed", _listed(map(Math, result.unneeded)) or ("no assumption could be dropped",))
    yield Row("note", (source.note,))
    yield Row("bears on", (source.result,))
    yield Row("covers", (COVERAGE[source.covers] if source.paper and result.verdict is not Verdict.UNCHECKED else "",))
    yield Row("method", (finding.method,))
    yield Row("trusts", (", ".join(finding.trusts),))


def data(report: Run) -> dict[str, Any]:
    """Later releases may add keys to schema 1, and never change or drop one."""
    return {
        "schema": SCHEMA,
        "versions": versions(),
        "seed": report.options.seed,
        "status": report.status,
        "unfinished": report.unfinished,
        "results": [
            {"paper": one.paper, "title": one.title, "standing": one.standing, "claims": [r.id for r in one.rulings]}
            for one in numbered_results(report)
        ],
        "claims": [_claim_data(result) for result in report],
    }


def _claim_data(result: Ruling) -> dict[str, Any]:
    return {
        **asdict(result.source),
        "read_as": result.read_as,
        "definitions": result.definitions,
        "assumptions": result.assumptions,
        **_finding_data(result.finding),
        "links": [{"read_as": link.read_as, **_finding_data(link.finding)} for link in result.links],
        "repairs": [repair.latex for repair in result.repairs if repair.kind != "assumption"][:MAX_REPAIRS],
        "missing_assumptions": [repair.latex for repair in result.repairs if repair.kind == "assumption"],
        "repair_details": [asdict(repair) for repair in result.repairs],
        "derived": result.derived,
        "unneeded": result.unneeded,
        **({} if result.argument is None else {"argument": [asdict(step) for step in result.argument]}),
        "script": result.script,
        "seconds": round(result.seconds, 4),
    }


def _finding_data(finding: Finding) -> dict[str, Any]:
    return asdict(finding) | {"sides": [{"latex": side, "value": value} for side, value in finding.sides]}
