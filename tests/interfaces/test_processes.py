"""What only a whole process can show."""

import os
import signal
import subprocess
import sys
import time

import pytest

COMMAND = [sys.executable, "-P", "-m", "proofs_check"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses process groups and resource limits")
# True, and far beyond the provers, so each takes its whole time.
HARD = r"claim \sum_{k=1}^{\infty} \frac{\sin(k x)}{k^3 + |x|} < 1.2"


def run(folder, *args, **settings):
    return subprocess.run(args, cwd=folder, capture_output=True, text=True, timeout=300, check=False, **settings)


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text("import proofs_check\nprint(proofs_check.prove('x > 0', 'x > 1').verdict)\n")
    assert run(tmp_path, sys.executable, "script.py").stdout == "proved\n"


def test_a_run_leaves_no_files_and_runs_none_of_the_users(tmp_path):
    (tmp_path / "flint.py").write_text("open('ran', 'w')")
    done = run(tmp_path, *COMMAND, "check", "esponda-pouzo", "--only", "lemma-1*")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["flint.py"]


@pytest.mark.parametrize("parallel", [[], ["-n", "2"]])
def test_pytest_runs_one_test_for_each_claim(tmp_path, parallel):
    (tmp_path / "m.claims").write_text("claim good: 1 < 2\nerratum known: 2 < 1\nclaim slip: x^2 > 0\n")
    out = run(tmp_path, sys.executable, "-m", "pytest", "m.claims", *parallel).stdout
    assert "1 failed, 2 passed" in out
    assert "x = 0" in out


@posix_only
def test_ctrl_c_prints_the_verdicts_so_far_and_leaves_no_worker(tmp_path):
    (tmp_path / "m.claims").write_text("claim first: 1 < 2\n" + f"{HARD}\n" * 200)
    script = (
        "import sys, proofs_check.cli.verdicts as v, proofs_check.cli as cli, contextlib\n"
        "v.progress_bar = lambda _: contextlib.nullcontext(lambda *_: print('tick', file=sys.stderr, flush=True))\n"
        "sys.exit(cli.main(['check', 'm.claims', '--jobs', '1']))"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, start_new_session=True, **pipes) as process:
        assert process.stderr.readline() == "tick\n"
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert "first" in out and "interrupted" in out
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


@posix_only
@pytest.mark.parametrize(
    "text",
    [
        "claim 9^{9^{9^9}} > x",
        "claim " + "(" * 20_000 + "x" + ")" * 20_000 + " > 0",
        "claim " + "9" * 1_000_000 + " > x",
        "\\def\\a{\\a\\a}\nclaim \\a > 0",
        "let f_0(x) = x^2 + x\n"
        + "".join(f"let f_{{{n + 1}}}(x) = f_{{{n}}}(f_{{{n}}}(x))\n" for n in range(40))
        + "claim f_{40}(y) \\ge -1",
        "claim (10^{9})! > x",
        "% " + "x" * 20_000_000,
    ],
    ids=["tower", "nesting", "digits", "macro", "definitions", "factorial", "file"],
)
def test_input_past_a_limit_ends_cleanly_under_a_memory_cap(tmp_path, text):
    import resource

    (tmp_path / "m.claims").write_text(text)
    cap = lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))  # noqa: E731
    done = run(tmp_path, *COMMAND, "check", "m.claims", "--timeout", "3", preexec_fn=cap)
    assert done.returncode in (1, 2, 3)
    assert not any(sign in done.stdout + done.stderr for sign in ("Traceback", "crashed", "internal error"))
