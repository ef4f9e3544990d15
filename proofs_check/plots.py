"""The figures that users ask for by name: a model's own, or one drawn from a claims file."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Any

from matplotlib.figure import Figure as Canvas

from numeric.sampling import floats
from proofs_check.claims_file import read_claims, standalone
from proofs_check.claims_file.lines import ClaimsText
from proofs_check.claims_file.python_input import point_text
from proofs_check.figures import model_figure, model_figures
from proofs_check.figures.curve import curves
from proofs_check.figures.region import region, region_of
from proofs_check.inputs.files import read_text
from proofs_check.inputs.parameters import Parameter, latex_text, list_of, rational, read_parameters, unknown
from proofs_check.records.claim import Claim, Derive, Evaluate, Unreadable
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.running.run import run
from proofs_check.running.targets import collect
from symbolic import tree as t
from symbolic.tree import Expr, Var


def _ends(raw: Any) -> list[float]:
    ends = [floats.as_float(end) for end in list_of(rational)(raw)]
    if len(ends) != 2 or not -1e300 < ends[0] < ends[1] < 1e300:
        raise InputError("give the lower and the upper end, such as [0, 5]")
    return ends


def _quantities(raw: Any) -> list[str]:
    listed = raw if isinstance(raw, list | tuple) else re.split(r"(?<!\\);", str(raw))
    return [latex_text(text).strip() for text in listed]


_ACROSS = (
    Parameter("x", "the variable across", latex_text, None),
    Parameter("xlim", "its range, such as [0, 5]", _ends, None),
    Parameter("at", "values of the other variables, such as 'a = 10, c = 2'", point_text, ""),
)
REGION = (
    Parameter("file", "a claims file or a bundled paper", str),
    Parameter("claim", "the id of a claim; default: the first that is refuted, or else the first", str, "*"),
    Parameter("y", "the variable up", latex_text, None),
    Parameter("ylim", "its range", _ends, None),
    *_ACROSS,
)
CURVE = (
    Parameter("file", "a claims file", str),
    Parameter("y", "formulas, or ids of `derive` and `evaluate` lines, with semicolons between them", _quantities),
    Parameter("section", "words from the title of the section whose names they use", str, ""),
    *_ACROSS,
)


def figure(name: str, /, **params: Any) -> Canvas:
    """A model's figure; `curve`, for the quantities of a claims file; or `region`, which shows where a claim holds."""
    if name in _FROM_FILES:
        return _FROM_FILES[name](params)
    known = list(_FROM_FILES)
    for other, about in model_figures():
        if other == name:
            return model_figure(about, params)
        known.append(other)
    raise unknown("figure", name, known)


def region_in_file(given: Mapping[str, Any]) -> Canvas:
    params = read_parameters(REGION, given)
    items = collect([params["file"]])
    chosen = [item for item in items if fnmatchcase(item.source.id, params["claim"])]
    if not chosen:
        raise unknown("claim", params["claim"], (item.source.id for item in items))
    claims = [claim for claim in map(_as_claim, chosen) if claim]
    if not claims:
        raise InputError(getattr(chosen[0], "message", f"{chosen[0].source.id} states no formula that holds or fails"))
    axes = {name: params[f"{axis}lim"] for axis in "xy" if (name := params[axis])}
    if any(params[f"{axis}lim"] and not params[axis] for axis in "xy"):
        raise InputError("a range needs its variable; name it by x=NAME or y=NAME")
    stated = [claim for claim in claims if claim in chosen]
    results = run(stated, Options(repair=False)) if stated and (stated[1:] or not params["at"]) else ()
    refuted = next((result for result in results if result.script), None)
    claim = next(claim for claim in claims if not refuted or claim.source == refuted.source)
    if refuted and not params["at"]:
        canvas = region_of(refuted, axes)
    else:
        canvas = region(claim, axes, _numbers(_read(standalone(claim), "", "0", params["at"]).point))
    if canvas is None:
        raise InputError(f"{claim.source.id} has no real variable that can move while the others stay")
    return canvas


def _as_claim(item: object) -> Claim | None:
    """A threshold's region is where its inequality holds."""
    if isinstance(item, Derive) and item.equations:
        return Claim(item.source, t.all_of(item.equations), item.scope)
    return item if isinstance(item, Claim) else None


def curves_in_file(given: Mapping[str, Any]) -> Canvas:
    params = read_parameters(CURVE, given)
    file, found = params["file"], dict[str, list[Evaluate]]()
    faults: list[InputError] = []
    sections = _sections(read_text(file))
    for title, text in sections.items():
        if params["section"].lower() in title.lower():
            try:
                found[title] = [_read(text, file, quantity, params["at"]) for quantity in params["y"]]
            except InputError as fault:
                faults.append(fault)
    if not found:
        raise faults[0] if faults else unknown("section", params["section"], sections)
    if not any(map(_familiarity, found.values())) and faults:
        raise faults[0]
    best = max(map(_familiarity, found.values()))
    titles = [title for title, lines in found.items() if _familiarity(lines) == best]
    titles = [title for title in titles if title.lower() == params["section"].lower()] or titles
    if any(found[title][0].scope != found[titles[0]][0].scope for title in titles):
        raise InputError(f"say which section is meant, as section=WORDS. Choose from: {'; '.join(titles)}")
    lines = found[titles[0]]
    point = _numbers([pair for line in lines for pair in line.point])
    return curves(
        [line.expression for line in lines if line.expression], lines[0].scope, params["x"], point, params["xlim"]
    )


def _sections(text: str) -> dict[str, str]:
    """Each with the lines that all share."""
    document = ClaimsText(text)
    heads = [line for line in document.lines() if line.keyword == "section"]
    starts = [*(line.start for line in heads), len(document.text)]
    sections: dict[str, str] = {}
    for head, (start, end) in zip(heads, pairwise(starts), strict=True):
        title = head.words if head.words not in sections else f"{head.words} (line {document.line_of(start)})"
        sections[title] = document.text[: starts[0]] + document.text[start:end]
    return sections or {"": document.text}


def _familiarity(lines: Sequence[Evaluate]) -> int:
    """How many of the names in these formulas their section defines."""
    scope = lines[0].scope
    known = {*scope.definitions, *(var.name for system in scope.implicits for var in system.unknowns)}
    names = {getattr(node, "name", "") for line in lines if line.expression for node in t.walk(line.expression)}
    return len(names & known) + sum(line.source.id != _ID for line in lines)


_ID = "plotted"


def _read(text: str, file: str, quantity: str, at: str) -> Evaluate:
    """As a last line of the text, so that every name means what it does there."""

    def last(formula: str) -> tuple[Evaluate, list[Any]]:
        *others, item = read_claims(f"{text}\n" + " ".join(f"evaluate {_ID}: {formula}".split()), file)
        if not isinstance(item, Evaluate):
            assert isinstance(item, Unreadable)
            raise InputError(f"cannot read `{formula}`: {re.split(r':[0-9]+:[0-9]+: ', item.message, maxsplit=1)[-1]}")
        return item, others

    placed, others = last(f"0 at {at}" if at else "0")
    named = (item for item in others if isinstance(item, Derive) and item.expression and item.source.id == quantity)
    is_a_name = quantity in (var.name for var in placed.scope.variables)
    line = (not is_a_name and next(named, None)) or last(quantity)[0]
    point = dict(getattr(line, "point", ())) | dict(placed.point)
    return Evaluate(line.source, placed.scope, line.expression, point=tuple(point.items()))


def _numbers(point: Sequence[tuple[Var, Expr]]) -> dict[Var, float]:
    for var, value in point:
        if t.free_variables(value) or not abs(floats.evaluate(value, {})) < 1e300:
            raise InputError(f"in a figure, {var.name} needs a plain number as its value")
    return {var: float(floats.evaluate(value, {})) for var, value in point}


_FROM_FILES = {"curve": curves_in_file, "region": region_in_file}
