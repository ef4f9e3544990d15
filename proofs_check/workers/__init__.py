"""Killable worker processes. Plain subprocesses and pipes behave alike on every system and need no `__main__` guard."""

from proofs_check.workers.pool import Done, Task, default_jobs, run_tasks, warm_up

__all__ = ["Done", "Task", "default_jobs", "run_tasks", "warm_up"]
