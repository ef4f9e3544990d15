"""Files that are there already, closed streams, threads, and other people's modules."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import proofs_check
from tests.reports.viewers import compile_latex

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-P", "-m", "proofs_check"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses a POSIX shell and file modes")


def run(folder, *args, **settings):
    return subprocess.run(args, cwd=folder, capture_output=True, text=True, timeout=300, check=False, **settings)


def shell(folder, line):
    return run(folder, "sh", "-c", f'"$@" {line}', "sh", *COMMAND)


@posix_only
@pytest.mark.parametrize("line", ["-o /dev/stdout >> log", "-o /dev/stderr 2>> log", "-o /dev/fd/5 5>> log"])
def test_a_log_behind_a_stream_is_added_to(line, tmp_path, write):
    log = write("log", "earlier\n")
    write("p.tex", r"\[ 2x = x + x \]")
    assert shell(tmp_path, f"scan p.tex --format text {line}").returncode == 0
    assert log.read_text().startswith("earlier\n") and "p.tex" in log.read_text()


@posix_only
def test_a_closed_stream_is_no_crash(tmp_path):
    refused = shell(tmp_path, "prove '1 < 2' >&-")
    assert (refused.returncode, "standard output is closed" in refused.stderr) == (2, True)
    assert shell(tmp_path, "prove '1 < 2' -o r.txt >&- 2>&-").returncode == 0
    assert "PROVED" in (tmp_path / "r.txt").read_text()


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_report_keeps_its_mode(mode, cli, write):
    report = write("r.txt", "old")
    report.chmod(mode)
    assert cli("prove", "1 < 2", "-o", report).status == 0
    assert (report.stat().st_mode & 0o777, "PROVED" in report.read_text()) == (mode, True)


@posix_only
def test_each_report_keeps_its_own_figures(tmp_path):
    result = proofs_check.prove("x < 1")
    names = ["第一章.tex", "第二章.tex", "a_1.tex", "a-1.tex", "a 1.tex", "n" * 246 + ".tex"]
    for name in names:
        result.save(tmp_path / name)
    assert len(list(tmp_path.glob("*-figures/region-1.pdf"))) == len(names)


def test_a_name_that_is_too_long_is_refused(cli):
    done = cli("prove", "1 < 2", "-o", "n" * 300)
    assert (done.status, "cannot write" in done.err) == (2, True)


def test_a_report_compiles_whatever_commands_the_paper_uses(cli, write, tmp_path):
    rare = (r"\symbf{x}", r"\omicron", r"\infin", r"\Alpha", r"\mathscr{F}", r"\R", r"\varkappa")
    write("p.tex", " ".join(rf"Hence \[ ({x}+b)^2 = ({x})^2 + 3 b \cdot {x} + b^2 \]" for x in rare))
    assert cli("scan", "p.tex", "-o", "r.tex").status == 1
    compile_latex(tmp_path / "r.tex")


@pytest.mark.parametrize("format", ["html", "text", "markdown", "junit", "latex"])
def test_no_control_character_reaches_a_report(format, cli, write):
    write("m.claims", "section a\x1bb\nresult c\x1bd\nclaim e\x1b[2Jf: 1 < 2\n")
    assert "\x1b" not in cli("check", "m.claims", "--format", format).out


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("power", [299, 308])
def test_a_huge_counterexample_is_drawn_without_warnings(power):
    assert "refuted" in proofs_check.prove(f"x < 10^{{{power}}}", repair=False).render("html")


def test_threads_get_all_their_digits():
    from flint import ctx

    def wage(digits):
        given = {"delta": 0.9, "gamma_bar": 0.2, "lambda_bar": 0.5, "cov": -0.05, "F": r"\frac{2w}{1+w}"}
        return proofs_check.solve("search", digits=digits, **given).values["w_M"]

    before, alone = ctx.prec, [wage(15), wage(100)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(wage, [15, 100] * 2)) == alone * 2
    assert ctx.prec == before


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_worker_ends_with_its_parent_even_inside_a_library(tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import os\ndef work():\n    open('pid.part', 'w').write(str(os.getpid()))\n    os.rename('pid.part', 'pid')\n"
        "    yield sum(range(10**18))\n"
    )
    script = "from proofs_check.workers import *; list(run_tasks([Task('stuck:work', (), 100)], 1))"
    paths = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(tmp_path)])}

    def soon(condition):
        return any(condition() or time.sleep(0.05) for _ in range(1200))

    def has_ended():
        try:
            return Path(f"/proc/{worker}/stat").read_text().split()[2] == "Z"
        except OSError:
            return True

    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, env=paths) as parent:
        assert soon((tmp_path / "pid").exists)
        worker = int((tmp_path / "pid").read_text())
        parent.terminate()
    if not soon(has_ended):
        os.kill(worker, signal.SIGKILL)
        pytest.fail("the worker computes on")


def test_a_worker_outlives_the_thread_that_asked_for_it(tmp_path):
    script = (
        "import threading; from proofs_check.workers import pool\n"
        "thread = threading.Thread(target=lambda: list(pool.run_tasks([pool.Task('os:getcwd', (), 60)], 1)))\n"
        "thread.start(); thread.join(); (worker,) = pool._idle\n"
        "list(pool.run_tasks([pool.Task('os:getcwd', (), 60)], 1)); print(list(pool._idle) == [worker])"
    )
    assert run(tmp_path, sys.executable, "-c", script).stdout == "True\n"


def test_a_backport_beside_the_package_does_not_hide_the_standard_library(tmp_path):
    for name in ("symbolic", "numeric", "proofs_check"):
        shutil.copytree(ROOT / name, tmp_path / "site" / name)
    (tmp_path / "site" / "pathlib.py").write_text("raise ImportError('the backport')")
    script = "import sys, sysconfig; sys.path.insert(sys.path.index(sysconfig.get_path('purelib')), 'site')\n"
    script += "import proofs_check as pc; print('site' in pc.__file__, pc.prove('1 < 2').verdict)"
    assert run(tmp_path, sys.executable, "-c", script, env=os.environ | {"PYTHONPATH": ""}).stdout == "True proved\n"


@pytest.mark.parametrize("name", ["numeric", "symbolic"])
def test_a_users_module_of_the_same_name_is_named_and_not_run(name, tmp_path, write):
    write(f"{name}.py", "open('ran', 'w')")
    done = run(tmp_path, sys.executable, write("script.py", "import proofs_check"))
    assert f"{name}.py hides the package" in done.stderr
    assert not (tmp_path / "ran").exists()


def test_the_plugin_leaves_another_project_alone(tmp_path, write):
    write("numeric.py", "ANSWER = 42")
    write("test_own.py", "import numeric\ndef test_it():\n    assert numeric.ANSWER == 42\n")
    write("insurance.claims", "claim 1041: water damage\namount=400\n")
    write("token.claims", b"\xff\x00")
    assert run(tmp_path, sys.executable, "-m", "pytest", "-q").stdout.splitlines()[-1].startswith("1 passed in")


def test_the_plugin_finds_claims_in_a_folder(tmp_path, write):
    write("m.claims", "claim split:\n  1 < 2\n")
    assert "m.claims::split" in run(tmp_path, sys.executable, "-m", "pytest", "-q", "--collect-only").stdout


@pytest.mark.parametrize(("depth", "verdict"), [(40, "proved"), (41, "error")])
def test_the_limit_on_brackets_is_the_stated_one(depth, verdict):
    assert proofs_check.prove("(" * depth + "x + 1" + ")" * depth + " > x").verdict == verdict


def test_shared_lines_are_read_only_for_the_chosen_sections(write, monkeypatch):
    from proofs_check.claims_file.scopes import ScopeReader

    shared = "".join(f"let a_{{{n}}} = x + {n}\n" for n in range(50))
    path = write("m.claims", shared + "".join(f"section s\nclaim c{n}: a_{{{n}}} \\ge x\n" for n in range(50)))
    taken, take = [], ScopeReader.take
    monkeypatch.setattr(ScopeReader, "take", lambda scope, entry: taken.append(entry) or take(scope, entry))
    assert [(result.id, result.verdict) for result in proofs_check.check(path, only="c1")] == [("c1", "proved")]
    assert len(taken) <= 100


def test_the_plugin_declares_no_hook_that_an_old_pytest_rejects(monkeypatch):
    import runpy

    monkeypatch.delattr(pytest, "version_tuple")
    assert "pytest_collect_file" not in runpy.run_path(str(ROOT / "proofs_check" / "pytest_plugin.py"))
