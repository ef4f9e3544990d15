"""`plot`."""

from __future__ import annotations

from argparse import Namespace

from proofs_check.cli.models import given_parameters
from proofs_check.figures import FORMATS, encoded
from proofs_check.inputs.files import write_output
from proofs_check.plots import figure
from proofs_check.records.errors import InputError


def plot(args: Namespace) -> int:
    format = args.output.suffix.lower().lstrip(".")
    if format not in FORMATS:
        raise InputError(f"a figure is written as .pdf, .svg or .png, not as {args.output.name}")
    write_output(args.output, encoded(figure(args.figure, **given_parameters(args)), format))
    return 0
