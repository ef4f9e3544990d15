"""`scan`."""

from __future__ import annotations

import sys
from argparse import Namespace

from proofs_check.cli.output import emit_report, progress_bar
from proofs_check.files import check_output
from proofs_check.options import Options
from proofs_check.scanner import scan_file


def scan(args: Namespace) -> int:
    if args.output:
        check_output(args.output)
    with progress_bar("scanning") as progress:
        result = scan_file(args.file, Options(args.timeout, args.jobs, args.seed), progress)
    emit_report(args, result)
    if args.output:
        print(f"{result.summary}; written to {args.output}", file=sys.stderr)
    return result.status
