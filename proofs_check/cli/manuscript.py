"""`scan`."""

from __future__ import annotations

import sys
from argparse import Namespace

from proofs_check.cli.output import emit, emit_report, progress_bar
from proofs_check.inputs.files import check_output
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.scanner.scanning import scan_files


def scan(args: Namespace) -> int:
    if args.output:
        check_output(args.output)
        if args.draft and args.draft.resolve() == args.output.resolve():
            raise InputError("the report and the draft need two different files")
    with progress_bar("scanning") as progress:
        options = Options(args.timeout, args.jobs, args.seed)
        result = scan_files(args.files, options, progress, args.draft, args.hunches, args.allow_empty)
    if args.format == "pdf":
        from proofs_check.cli.pdf import write_marked

        write_marked(result, args.files[0], args.output)
    elif args.format == "html":
        emit(args, result.render("html"))
    else:
        emit_report(args, result)
    if args.draft:
        print(f"draft written to {args.draft}", file=sys.stderr)
    if args.output:
        print(f"{result.summary}; written to {args.output}", file=sys.stderr)
    return result.status
