"""`check`, and the commands that take one of its lines: `prove`, `derive` and `evaluate`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence

from proofs_check.claims_file import read_single
from proofs_check.cli import INTERRUPTED
from proofs_check.cli.output import emit_report, progress_bar, show
from proofs_check.inputs.files import check_output
from proofs_check.records.options import Options
from proofs_check.report import render
from proofs_check.report.claims import summary
from proofs_check.running.run import Interrupted, run
from proofs_check.running.targets import Checkable, collect


def check(args: Namespace) -> int:
    options = _options(args)
    return _run(collect(args.targets, options.jobs, options.only), options, args)


def single(args: Namespace) -> int:
    keyword = "claim" if args.command == "prove" else args.command
    return _run([read_single(args.statement, args.assume, keyword)], _options(args), args)


def _options(args: Namespace) -> Options:
    return Options(
        args.timeout,
        args.jobs,
        args.seed,
        only=getattr(args, "only", "*"),
        errata_only=getattr(args, "errata", False),
        require_proof=bool(args.require),
        repair=not args.no_repair,
        unneeded=args.unneeded,
        explain=args.explain,
        digits=args.digits,
        list_all=getattr(args, "all", False),
    )


def _run(items: Sequence[Checkable], options: Options, args: Namespace) -> int:
    if args.output:
        check_output(args.output)
    try:
        with progress_bar("checking") as progress:
            report = run(items, options, progress)
    except Interrupted as interrupt:
        # Half a report must not take the place of a whole one, so it goes to the terminal.
        show(render(interrupt.report, "text" if args.output else args.format))
        return INTERRUPTED
    if args.output and args.output.exists() and not any(result.read_as or result.source.paper for result in report):
        show(render(report))
        print(f"nothing could be read, so {args.output} is left as it was", file=sys.stderr)
        return report.status
    emit_report(args, report)
    if args.output:
        print(f"{summary(report)}; written to {args.output}", file=sys.stderr)
    return report.status
