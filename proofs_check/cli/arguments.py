"""The commands and their options."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from proofs_check.records.errors import InputError
from proofs_check.records.version import VERSION
from proofs_check.report import FORMATS, SUFFIXES, format_of

_EXIT = "exit status: 0 all is well; 1 something is false; 2 something could not be read; 3 something is undecided"
_PLAIN = ("text", "json")
_SINGLE = {
    "prove": ("check one statement", "STATEMENT", "x**2 >= 0"),
    "derive": ("work out a closed form, a solution or a threshold", "EXPRESSION", "x from a*x = b"),
    "evaluate": ("give an expression's value, with every digit right", "EXPRESSION", "sqrt(a) at a = 2"),
}


class _Parser(argparse.ArgumentParser):
    def _parse_optional(self, arg_string: str):  # type: ignore[no-untyped-def]
        """A formula may start with a minus sign, as in `-x^2<1` or `-h<0`, and is then no option."""
        is_option = arg_string.startswith("--") or arg_string in self._option_string_actions
        return super()._parse_optional(arg_string) if is_option else None


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="proofs-check", description="Checks the mathematics of economic theory.", epilog=_EXIT)
    parser.add_argument("--version", action="version", version=f"proofs-check {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    def command(name: str, handler: str, summary: str, formats: Sequence[str] = _PLAIN) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        sub.set_defaults(handler=handler, formats=formats, format=None)
        sub.add_argument("-o", "--output", type=Path, metavar="FILE", required=not formats, help="write to this file")
        if formats:
            sub.add_argument(
                "--format", type=_format, choices=formats, help="default: from the suffix of -o, or else text"
            )
        return sub

    check = command("check", "verdicts:check", "check claims files, folders of them, or bundled papers", FORMATS)
    check.add_argument("targets", nargs="*", metavar="TARGET", help="default: all the bundled papers")
    check.add_argument("--only", default="*", metavar="GLOB", help="only the claims whose id matches")
    check.add_argument("--errata", action="store_true", help="only the statements marked as errata")
    check.add_argument("--all", action="store_true", help="do not abridge a long text report")
    _verdict_options(check)

    for name, (summary, metavar, example) in _SINGLE.items():
        single = command(name, "verdicts:single", summary, FORMATS)
        single.add_argument("statement", metavar=metavar, help=f"LaTeX, or a typed form such as '{example}'")
        single.add_argument(
            "--assume", action="append", default=[], metavar="TEXT", help="an assumption, or a line such as 'integer n'"
        )
        _verdict_options(single)

    scan = command("scan", "manuscript:scan", "look for slips in the mathematics of manuscripts", FORMATS)
    scan.add_argument("files", type=Path, nargs="+", metavar="FILE")
    scan.add_argument("--hunches", action="store_true", help="list the weaker suspicions too")
    scan.add_argument("--allow-empty", action="store_true", help="a file with no formula does not exit with 2")
    scan.add_argument("--draft", type=Path, metavar="OUT.claims", help="write a claims file to carry on from")
    _run_options(scan)

    command("list", "models:list_all", "list the papers, models, formulas and figures")

    latex = command("latex", "models:latex", "print a closed form, or a PDF's displays, as LaTeX", (*_PLAIN, "latex"))
    latex.add_argument("formula", metavar="FORMULA", help="a model's formula, or a .pdf file")
    latex.add_argument("--steps", action="store_true", help="give the whole derivation")

    evaluate = command("eval", "models:evaluate", "evaluate a bundled model's formula", FORMATS)
    evaluate.add_argument("formula", metavar="FORMULA")
    solve = command("solve", "models:solve", "solve a model by its closed form and by an independent solver", FORMATS)
    solve.add_argument("model", metavar="MODEL")
    plot = command("plot", "plot:plot", "draw a figure as PDF, SVG or PNG", formats=())
    plot.add_argument("figure", metavar="FIGURE")
    for sub in (evaluate, solve, plot):
        sub.add_argument("assignments", nargs="*", metavar="NAME=VALUE")
        sub.add_argument("--params", type=Path, metavar="FILE.json", help="parameters as a JSON object")
    for sub in (evaluate, solve):
        _digits_option(sub)

    replay = command("replay", "replay:replay", "verify a JSON report's counterexamples with the kernel alone")
    replay.add_argument("report", type=Path, metavar="REPORT.json")

    args, rest = parser.parse_known_args(argv)
    # Targets and assignments may come on both sides of an option.
    listed = getattr(args, "targets", getattr(args, "assignments", getattr(args, "files", None)))
    if rest and (listed is None or any(word.startswith("--") for word in rest)):
        advice = "; write a parameter as NAME=VALUE" if hasattr(args, "assignments") else ""
        advice = "; put each formula in quotes" if args.command in _SINGLE and rest[0][:2] != "--" else advice
        commands.choices[args.command].error(f"unrecognized arguments: {' '.join(rest)}{advice}")
    (listed if listed is not None else []).extend(map(Path, rest) if args.command == "scan" else rest)
    if args.command == "latex" and _is_pdf(args.formula):
        args.handler = "pdf:latex"
    if args.command == "scan" and _is_pdf(args.files[0]) and _is_pdf(args.output):
        if args.files[1:]:
            raise InputError("a marked copy is of one PDF; scan them one at a time")
        if args.format:
            raise InputError(f"{args.output} is to be a marked copy, and not {args.format}; leave out --format")
        args.format = "pdf"
    elif args.formats:
        args.output = None if args.output == Path("-") else args.output
        args.format = args.format or format_of(args.output)
        if args.format not in args.formats:
            raise InputError(f"{args.command} does not write {args.format}; choose from {', '.join(args.formats)}")
    return args


def _is_pdf(path: object) -> bool:
    return str(path).lower().endswith(".pdf")


def _format(name: str) -> str:
    """A format may go by its suffix, as `md` and `tex` do."""
    return SUFFIXES.get(f".{name.lower()}", name.lower())


def _run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--timeout", type=float, default=10, metavar="SECONDS", help="for each claim (default 10)")
    parser.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: one for each core, up to 8)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same results")


def _digits_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--digits", type=int, default=30, metavar="N", help="significant digits (default 30)")


def _verdict_options(parser: argparse.ArgumentParser) -> None:
    _run_options(parser)
    _digits_option(parser)
    parser.add_argument("--require", choices=["proved"], help="exit with 3 for conditional and supported claims too")
    parser.add_argument("--no-repair", action="store_true", help="do not look for fixes to refuted claims")
    parser.add_argument("--explain", action="store_true", help="write each proof out as a short argument in LaTeX")
    parser.add_argument("--unneeded", action="store_true", help="say which assumptions each proof can do without")
