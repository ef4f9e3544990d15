"""`list`, `latex`, `eval` and `solve`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import Any

from proofs_check import registry, solution
from proofs_check.cli.output import emit, emit_report
from proofs_check.inputs.parameters import REQUIRED, Parameter, by_spelt_name, read_json
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from proofs_check.report.as_text import table


def given_parameters(args: Namespace) -> dict[str, Any]:
    """Those of the file, overridden by those on the command line."""
    stored = read_json(args.params) if args.params else {}
    if not isinstance(stored, dict):
        raise InputError(f'{args.params} must hold a JSON object, such as {{"delta": 0.9}}')
    return by_spelt_name(stored.items()) | by_spelt_name(_assignments(args.assignments))


def _assignments(words: list[str]) -> Iterator[tuple[str, str]]:
    """The shell parts `delta = 0.9` into three words, and leaves the comma in `a=1, b=2`."""
    joined: list[str] = []
    for word in words:
        if joined and (word.startswith("=") or (joined[-1].endswith("=") and "=" not in word)):
            word = joined.pop() + word
        joined.append(word)
    for assignment in joined:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals and name.lower().endswith(".json"):
            raise InputError(f"give a parameter file as --params {name}")
        if not (name and equals):
            raise InputError(f"write each parameter as NAME=VALUE, not as {assignment!r}")
        yield name, value.removesuffix(",")


def evaluate(args: Namespace) -> int:
    formula, params = solution.formula(args.formula), given_parameters(args)
    return _print_values(args, formula.at(params, args.digits))


def solve(args: Namespace) -> int:
    return _print_values(args, solution.solve(args.model, given_parameters(args), args.digits))


def _print_values(args: Namespace, found: solution.Evaluation) -> int:
    emit_report(args, found)
    # A formula's digits are certified even where mpmath cannot confirm them.
    unchecked = isinstance(found, solution.Solution) and found.verdict is Verdict.UNDECIDED
    return 1 if found.verdict is Verdict.MISMATCH else 3 if unchecked else 0


def latex(args: Namespace) -> int:
    text = solution.formula(args.formula).latex(args.steps)
    emit(args, (json.dumps({"formula": args.formula, "latex": text}) if args.format == "json" else text) + "\n")
    return 0


def list_all(args: Namespace) -> int:
    models = {name: registry.model(name) for name in registry.MODELS}
    listing: dict[str, dict[str, Any]] = {
        "papers": {name: {"summary": registry.paper(name).citation} for name in registry.PAPERS},
        "models": {name: _described(model.summary, model.parameters) for name, model in models.items()},
        "formulas": {
            f"{name}.{short}": _described(formula.summary, formula.parameters)
            for name, model in models.items()
            for short, formula in model.formulas.items()
        },
        "figures": {
            name: _described(figure.caption, figure.parameters)
            for model in models.values()
            for name, figure in model.figures.items()
        },
    }
    emit(args, (json.dumps(listing, indent=2) if args.format == "json" else "\n".join(_listing_lines(listing))) + "\n")
    return 0


def _described(summary: str, parameters: Iterable[Parameter]) -> dict[str, Any]:
    meanings = {
        p.name: p.meaning + ("" if p.default is REQUIRED else " (optional)" if p.default is None else f" [{p.default}]")
        for p in parameters
    }
    return {"summary": summary, "parameters": meanings}


def _listing_lines(listing: dict[str, dict[str, Any]]) -> Iterator[str]:
    for kind, members in listing.items():
        yield kind.capitalize()
        for name, about in members.items():
            parameters = about.get("parameters", {})
            names = f"({', '.join(parameters)})" if kind == "formulas" else ""
            yield f"  {name}{names}: {about['summary']}"
            yield from table(list(parameters.items()), "      ") if kind == "models" else ()
        yield ""
