"""The parent's side: hands tasks out, and kills a worker that overruns."""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

# A task watches its own clock. The kill comes this much later, for libraries that do not return in time.
GRACE_SECONDS = 0.75
START_SECONDS = 120
_CHILD = os.path.join(os.path.dirname(__file__), "child.py")


class Task(NamedTuple):
    """`function` is "module:name", a generator of ever better answers. Yielding None restarts the clock."""

    function: str
    args: tuple[Any, ...]
    seconds: float


class Done(NamedTuple):
    """The last answer of task number `position`, if there was one, and why the task ended early, if it did."""

    position: int
    answer: Any
    failure: str
    seconds: float
    timed_out: bool = False


class _Worker:
    def __init__(self, preload: str = "") -> None:
        self.preload = preload
        self.inbox: SimpleQueue[tuple[_Worker, str, Any]] = SimpleQueue()
        started: SimpleQueue[subprocess.Popen[bytes] | Exception] = SimpleQueue()
        threading.Thread(target=self._listen, args=(preload, started), daemon=True).start()
        if isinstance(process := started.get(), Exception):
            raise process
        self.process = process

    def _start(self, preload: str) -> subprocess.Popen[bytes]:
        settings = {"PYTHONHASHSEED": "0"}
        settings |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        # Hypothesis would otherwise leave its cache in the user's folder. With nowhere to write, it does without.
        settings["HYPOTHESIS_STORAGE_DIRECTORY"] = os.devnull
        # -P keeps the user's folder off the import path, so that none of their files is ever run.
        return subprocess.Popen(
            [sys.executable, "-P", _CHILD, preload, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
        )

    def _listen(self, preload: str, started: SimpleQueue[subprocess.Popen[bytes] | Exception]) -> None:
        """Linux ends a worker with the thread that started it, so that thread must be this one."""
        try:
            process = self._start(preload)
        except Exception as error:
            return started.put(error)
        started.put(process)
        assert process.stdout
        with process.stdout as pipe, suppress(Exception):
            while True:
                kind, value = pickle.load(pipe)
                self.inbox.put((self, kind, value))
        # Its exit status is lost if this thread ends first.
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_SECONDS)
        return self.inbox.put((self, "died", None))

    def begin(self, position: int, task: Task, inbox: SimpleQueue[tuple[_Worker, str, Any]]) -> None:
        self.position, self.task, self.inbox = position, task, inbox
        self.answer: Any = None
        self.started = time.monotonic()
        self.deadline = self.started + START_SECONDS
        assert self.process.stdin
        try:
            self.process.stdin.write(pickle.dumps((task.function, pickle.dumps(task.args), task.seconds)))
            self.process.stdin.flush()
        except OSError:
            inbox.put((self, "died", None))

    def restart_clock(self) -> None:
        self.started = time.monotonic()
        self.deadline = self.started + self.task.seconds + GRACE_SECONDS

    def done(self, failure: str = "", timed_out: bool = False) -> Done:
        return Done(self.position, self.answer, failure, time.monotonic() - self.started, timed_out)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()


# Workers outlive a run, so that the next call from the same program does not wait for their imports.
_idle: deque[_Worker] = deque()


@atexit.register
def _dismiss() -> None:
    while _idle:
        _idle.pop().kill()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def default_jobs() -> int:
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def warm_up(*modules: str) -> None:
    """Has a worker import each of these while the caller is still reading its input. Idle ones stand for the first."""
    for module in modules[len(_idle) :]:
        _idle.appendleft(_Worker(module))


def _hire(task: Task) -> _Worker:
    """The one that was started for such a task, or else the one that was busy last."""
    module = task.function.partition(":")[0]
    latest_first = list(_idle)[::-1]
    for worker in sorted(latest_first, key=lambda worker: not worker.preload.startswith(module)):
        # Another thread may have hired it.
        with suppress(ValueError):
            _idle.remove(worker)
            if worker.process.poll() is None:
                return worker
            worker.kill()
    return _Worker()


def run_tasks(tasks: Iterable[Task], jobs: int) -> Generator[Done, None, None]:
    """Yields each task's end as it comes. Closing the iterator early kills the workers that are still busy.

    A task is drawn only once a worker is free for it, so the caller may make each while the others run.
    """
    waiting = enumerate(tasks)
    inbox: SimpleQueue[tuple[_Worker, str, Any]] = SimpleQueue()
    busy: list[_Worker] = []
    try:
        while True:
            while len(busy) < jobs and (drawn := next(waiting, None)):
                busy.append(_hire(drawn[1]))
                busy[-1].begin(*drawn, inbox)
            if not busy:
                return
            worker = min(busy, key=lambda w: w.deadline)
            try:
                # The short wait lets Ctrl-C through on Windows.
                worker, kind, value = inbox.get(timeout=min(0.5, max(0, worker.deadline - time.monotonic())))
            except Empty:
                kind, value = "late" if time.monotonic() >= worker.deadline else "", None
            if worker not in busy or not kind:
                continue
            if kind == "started":
                worker.restart_clock()
            elif kind == "answer":
                worker.answer = value
            elif kind == "finished":
                busy.remove(worker)
                done = worker.done(value)
                _idle.append(worker)
                yield done
            else:
                busy.remove(worker)
                worker.kill()
                if kind == "late":
                    yield worker.done(f"stopped at the time limit of {worker.task.seconds:g} s", timed_out=True)
                else:
                    yield worker.done(f"its worker crashed with status {worker.process.returncode}")
    finally:
        for worker in busy:
            worker.kill()
