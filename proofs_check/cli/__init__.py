"""The `proofs-check` command."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from numeric.value import NotConverged
from proofs_check.cli.arguments import parse
from proofs_check.records.errors import InputError

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    # Python gives None for a stream that the shell has closed.
    is_closed = sys.stdout is None
    sys.stdout, sys.stderr = (stream or open(os.devnull, "w") for stream in (sys.stdout, sys.stderr))  # noqa: SIM115
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        if is_closed and not getattr(args, "output", None):
            raise InputError("standard output is closed; open it, or name a file with -o")
        module, name = args.handler.split(":")
        if module == "verdicts":
            from proofs_check.workers import warm_up

            warm_up("proofs_check.running.tasks")
        return getattr(import_module(f"{__name__}.{module}"), name)(args)
    except InputError as error:
        print(f"proofs-check: error: {error}", file=sys.stderr)
        return 2
    except NotConverged as error:
        print(f"proofs-check: undecided: {error}", file=sys.stderr)
        return 3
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
