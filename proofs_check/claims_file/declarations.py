"""What the declarations and definitions of a scope make of its names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofs_check.claims_file.entries import Entry
from proofs_check.claims_file.indices import counted
from proofs_check.claims_file.lines import DECLARATIONS
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import Head
from symbolic.latex.names import CONSTANTS, STANDARD_FUNCTIONS, Meaning


def collect_meanings(entries: Sequence[Entry]) -> tuple[list[Meaning], dict[int, ReadError]]:
    """Also gives the fault of each line, by its start, that cannot be reconciled with those above it."""
    meanings: dict[str, Meaning] = {}
    faults: dict[int, ReadError] = {}
    for entry in entries:
        keyword = entry.line.keyword
        for head in entry.heads if keyword in (*DECLARATIONS, "let", "solve", "matrix", "implicit", "index") else ():
            name = head.symbol.name
            try:
                meaning = _meaning(keyword, head)
                meanings[name] = _reconciled(meanings[name], meaning, head) if name in meanings else meaning
            except ReadError as fault:
                faults.setdefault(entry.line.start, fault)
    for function in (function for entry in entries if entry.law for function in entry.others):
        parameters = tuple(parameter.name for parameter in function.parameters) or ("x",)
        meanings.setdefault(function.symbol.name, Meaning(function.symbol, "function", parameters=parameters))
    for meaning in (m for e in entries if e.line.keyword == "index" and e.body for m in counted(e.body)):
        meanings.setdefault(meaning.symbol.name, meaning)
    for unknown in (unknown for entry in entries for unknown in entry.unknowns):
        meanings.setdefault(unknown.symbol.name, Meaning(unknown.symbol))
    return list(meanings.values()), faults


def _meaning(keyword: str, head: Head) -> Meaning:
    symbol, parameters = head.symbol, tuple(parameter.name for parameter in head.parameters)
    if symbol.name in parameters:
        raise ReadError(head.span, f"`{symbol.name}` is its own parameter", "rename one of the two")
    if keyword in ("let", "solve") or (keyword == "matrix" and not parameters):
        return Meaning(symbol, "defined function" if parameters else "defined value", parameters=parameters)
    if keyword in ("function", "implicit"):
        if not parameters:
            raise ReadError(head.span, f"`{symbol.name}` lacks its parameters", f"write `{keyword} {symbol.name}(x)`")
        return Meaning(symbol, "function" if keyword == "function" else "implicit", parameters=parameters)
    if parameters:
        raise ReadError(head.span, f"`{keyword}` takes names without parameters", "use `function` for a function")
    if keyword == "index":
        return Meaning(symbol, kind="integer")
    if keyword != "constant":
        return Meaning(symbol, kind="integer" if keyword == "integer" else "random" if keyword == "random" else "real")
    if symbol.name not in CONSTANTS + STANDARD_FUNCTIONS:
        remedy = rf"only \pi, e, \Phi, \phi and \Gamma have one; write `real {symbol.name}`"
        raise ReadError(head.span, f"`{symbol.name}` has no standard meaning", remedy)
    return Meaning(symbol, "constant")


def _reconciled(old: Meaning, new: Meaning, head: Head) -> Meaning:
    """`real` or `random` may announce a name that `let` then defines. Nothing else can be said twice, but alike."""
    name = head.symbol.name
    if old.role == new.role and old.role in ("defined value", "defined function", "implicit"):
        raise ReadError(head.span, f"`{name}` is defined twice", "use another name, or another section")
    if replace(old, symbol=new.symbol) == new:
        return old
    for variable, other in ((old, new), (new, old)):
        announces = other.role == "defined value" and variable.kind != "integer"
        if variable.role == "variable" and (announces or (other.role, variable.kind) == ("implicit", "real")):
            return other
    raise ReadError(head.span, f"`{name}` is declared in two different ways", "keep one of them")
