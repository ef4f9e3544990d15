"""A worker: runs the tasks that come down standard input, and sends their answers up standard output."""

from __future__ import annotations

import faulthandler
import gc
import math
import os
import pickle
import select
import signal
import sys
import threading
import time
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any, BinaryIO

# Written-out definitions nest far deeper than anything that a person types.
RECURSION_LIMIT, STACK_BYTES = 20_000, 1 << 27
# If its parent has not killed it so long after a task's time limit, there is no parent any more.
ORPHAN_SECONDS = 30
# Trees have no cycles, and at Python's default a sixth of a claim's time goes on searching them for some.
COLLECTED_AFTER = 50_000

_SET_PARENT_DEATH_SIGNAL = 1


def _import_own_packages() -> None:
    """The parent's copies. Their folder stays off the import path, where it could hide the standard library."""
    home = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    for name in ("symbolic", "numeric", "proofs_check"):
        spec = PathFinder.find_spec(name, [home])
        assert spec and spec.loader
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def _preload(module: str, tasks: BinaryIO) -> None:
    """The module's `OFTEN_NEEDED` are imported too, for as long as no task is waiting."""
    for name in getattr(import_module(module), "OFTEN_NEEDED", ()):
        # Windows cannot tell whether a pipe holds anything.
        if sys.platform == "win32" or select.select([tasks], [], [], 0)[0]:
            return
        import_module(name)


def _serve(tasks: BinaryIO, answers: BinaryIO, preload: str) -> None:
    wound: float

    def send(kind: str, value: Any = None) -> None:
        answers.write(pickle.dumps((kind, value)))
        answers.flush()

    def start_clock(seconds: float) -> None:
        nonlocal wound
        # Winding it starts a thread, which is too slow for each link of a paper.
        if time.monotonic() > wound + 1:
            wound = time.monotonic()
            # Unlike a thread of ours, this timer runs while a library holds the interpreter's lock.
            faulthandler.dump_traceback_later(min(seconds, 1e6) + ORPHAN_SECONDS, exit=True)
        send("started")

    try:
        threading.stack_size(0)
        # Imports make no garbage, and what they make need never be searched for any.
        gc.disable()
        _import_own_packages()
        if preload:
            _preload(preload, tasks)
        gc.freeze()
        gc.set_threshold(COLLECTED_AFTER)
        gc.enable()
        while True:
            function, packed, seconds = pickle.load(tasks)
            failure, wound = "", -math.inf
            try:
                module, name = function.split(":")
                work, args = getattr(import_module(module), name), pickle.loads(packed)
                start_clock(seconds)
                for answer in work(*args):
                    start_clock(seconds) if answer is None else send("answer", answer)
            except Exception as error:
                failure = f"internal error ({type(error).__name__}: {error})"
            faulthandler.cancel_dump_traceback_later()
            send("finished", failure)
    finally:
        os._exit(0)


def _wait_for_end_of(parent: int) -> None:
    if sys.platform == "win32":
        import _winapi

        _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(1)


def main(preload: str, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL))
    # Whatever a library prints must not end up among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.setrecursionlimit(RECURSION_LIMIT)
    threading.stack_size(STACK_BYTES)
    threading.Thread(target=_serve, args=(sys.stdin.buffer, answers, preload), daemon=True).start()
    try:
        _wait_for_end_of(parent)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
