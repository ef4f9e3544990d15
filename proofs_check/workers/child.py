"""A worker: runs the tasks that come down standard input, and sends their answers up standard output."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import threading
import time
from importlib import import_module
from typing import Any, BinaryIO

# Written-out definitions nest far deeper than anything that a person types.
RECURSION_LIMIT, STACK_BYTES = 20_000, 1 << 27


def _serve(tasks: BinaryIO, answers: BinaryIO, preload: str) -> None:
    def send(kind: str, value: Any = None) -> None:
        answers.write(pickle.dumps((kind, value)))
        answers.flush()

    try:
        if preload:
            import_module(preload)
        while True:
            function, packed = pickle.load(tasks)
            failure = ""
            try:
                module, name = function.split(":")
                work, args = getattr(import_module(module), name), pickle.loads(packed)
                send("started")
                for answer in work(*args):
                    send("started" if answer is None else "answer", answer)
            except Exception as error:
                failure = f"internal error ({type(error).__name__}: {error})"
            send("finished", failure)
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not end up among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.setrecursionlimit(RECURSION_LIMIT)
    threading.stack_size(STACK_BYTES)
    threading.Thread(target=_serve, args=(sys.stdin.buffer, answers, sys.argv[1]), daemon=True).start()
    parent = os.getppid()
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)


if __name__ == "__main__":
    main()
