"""The `proofs-check` command."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from proofs_check.records.errors import InputError

INTERRUPTED = 130
COLLECTED_AFTER = 200_000
_TASKS = {"scan": "scanner"} | dict.fromkeys(("check", "prove", "derive", "evaluate"), "running")


def main(argv: Sequence[str] | None = None) -> int:
    if argv is not None:
        return _run(argv)
    # The process is ours, and keeps nearly all that it makes. The search for cycles would take a tenth of its time.
    gc.set_threshold(COLLECTED_AFTER)
    status = _run(sys.argv[1:])
    gc.freeze()
    return status


def _run(argv: Sequence[str]) -> int:
    # Python gives None for a stream that the shell has closed.
    is_closed = sys.stdout is None
    sys.stdout, sys.stderr = (stream or open(os.devnull, "w") for stream in (sys.stdout, sys.stderr))  # noqa: SIM115
    try:
        _start_workers(argv)
        return _handle(argv, is_closed)
    except InputError as error:
        print(f"proofs-check: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("proofs-check: interrupted", file=sys.stderr)
        return INTERRUPTED
    except OSError as error:
        # The reader has gone, as `head` does, or the disk is full. This keeps Python from complaining as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        print(f"proofs-check: error: {error}", file=sys.stderr)
        return 2


def _start_workers(argv: Sequence[str]) -> None:
    """They load the algebra, or the PDF libraries, while this process loads the rest."""
    command = argv[0] if argv else ""
    has_pdf = command in ("scan", "latex") and any(word.lower().endswith(".pdf") for word in argv)
    modules = ["manuscript.pdf.reading"] * has_pdf + ([f"{_TASKS[command]}.tasks"] if command in _TASKS else [])
    if modules:
        from proofs_check.workers import warm_up

        warm_up(*(f"proofs_check.{module}" for module in modules))


def _handle(argv: Sequence[str], is_closed: bool) -> int:
    from numeric.value import NotConverged
    from proofs_check.cli.arguments import parse

    args = parse(argv)
    if is_closed and not getattr(args, "output", None):
        raise InputError("standard output is closed; open it, or name a file with -o")
    module, name = args.handler.split(":")
    try:
        return getattr(import_module(f"{__name__}.{module}"), name)(args)
    except NotConverged as error:
        print(f"proofs-check: undecided: {error}", file=sys.stderr)
        return 3
