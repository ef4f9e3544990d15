from proofs_check.workers import Task, run_tasks


def task(name, *args, seconds=60):
    return Task(f"tests.interfaces.troublemakers:{name}", args, seconds)


def ends(tasks, jobs=2):
    return sorted(run_tasks(tasks, jobs))


def test_a_hang_a_crash_and_an_exception_each_cost_only_their_own_task():
    tasks = [task("hang", "so far", seconds=0.1), task("crash"), task("fail"), *(task("double", n) for n in range(5))]
    hung, crashed, failed, *rest = ends(tasks)
    assert (hung.answer, hung.timed_out) == ("so far", True)
    assert "crashed with status 70" in crashed.failure
    assert "KeyError" in failed.failure
    assert [(done.answer, done.failure) for done in rest] == [(2 * n, "") for n in range(5)]


def test_workers_are_used_again():
    assert len({done.answer for _ in range(2) for done in ends([task("own_pid")] * 3, jobs=1)}) == 1
