import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

MIXED = r"""
assume 0 < \delta < 1
claim fine: \delta^2 < \delta
claim chain: 0 < \delta < 1/2
erratum known: \delta > 1
claim partial: \frac{x}{x} = 1
"""
GROWTH = ["delta=0.5", "beta=0.5", "q=0.5", "L=2", "H=4"]
MONOPOLY = {"q0L": 0.5, "q0H": 0.2, "q1L": 0.8, "q1H": 0.6, "L": 1, "H": 1.6, "delta": 0.9}


@pytest.mark.parametrize(
    ("args", "status"),
    [
        (["x^2 + 1 > x"], 0),
        (["-x^2<1"], 0),
        (["x > 0", "--assume", "-x<0"], 0),
        (["n^2 \\ge n", "--assume", "integer n"], 0),
        (["x^2 > 0"], 1),
        (["x = 2", "--assume", "x^2 < 0"], 1),
        (["a/bc > 0"], 2),
        (["x/x = 1"], 0),
        (["x/x = 1", "--require", "proved"], 3),
        (["x > 0", "--timeout", "0"], 2),
        (["x > 0", "--jobs", "0"], 2),
        (["x > 0", "--frmat", "json"], 2),
    ],
)
def test_exit_status_of_prove(cli, args, status):
    assert cli("prove", *args).status == status


def test_json_has_one_entry_for_each_claim_and_each_link_of_a_chain(cli, write):
    done = cli("check", write("m.claims", MIXED).name, "--format", "json")
    fine, chain, known, partial = done.json()["claims"]
    assert done.status == 1
    assert (fine["verdict"], fine["file"], fine["line"]) == ("proved", "m.claims", 3)
    assert [link["verdict"] for link in chain["links"]] == ["proved", "refuted"]
    assert Fraction(1, 2) <= Fraction(chain["witness"]["\\delta"]) < 1
    assert (known["verdict"], known["erratum"]) == ("refuted", True)
    assert (partial["verdict"], partial["conditions"]) == ("conditional", ["x \\ne 0"])


def test_text_gives_what_failed_first_with_its_place_and_both_sides(cli, write):
    out = cli("check", write("m.claims", "claim fine: 1 < 2\nclaim slip: (x+1)^2 = x^2 + 1\n").name).out
    assert out.startswith("REFUTED  slip  (m.claims:2)")
    assert out.index("witness") < out.index("(x + 1)^2 = ", out.index("there")) < out.index("fine")


def test_an_erratum_that_is_true_fails_the_run(cli, write):
    assert cli("check", write("m.claims", "erratum x^2 \\ge 0")).status == 1


def test_only_selects_by_id(cli, write):
    path = write("m.claims", MIXED)
    assert [claim["id"] for claim in cli("check", path, "--only", "f*", "--format", "json").json()["claims"]] == [
        "fine"
    ]
    assert cli("check", path, "--only", "nothing").status == 2


def test_a_folder_is_searched(cli, write):
    write("a.claims", "claim 1 < 2")
    write("b.claims", "claim 2 < 3")
    assert len(cli("check", ".", "--format", "json").json()["claims"]) == 2


def test_the_same_seed_gives_the_same_results_with_any_number_of_jobs(cli, write):
    path = write("m.claims", "assume a, b > 0\n" + "".join(f"claim a^{n} + b \\ge {n}.5 a b\n" for n in range(1, 9)))
    runs = [
        cli("check", path, "--jobs", jobs, "--seed", 7, "--no-repair", "--format", "json").json()["claims"]
        for jobs in (1, 3)
    ]
    first, second = ([(claim["verdict"], claim["witness"]) for claim in claims] for claims in runs)
    assert first == second
    assert all(witness for _, witness in first)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"claim \xe9 > 0", "UTF-8"),
        (b"", "empty"),
        ("assume 0,5 < x\nclaim x > 0", "comma"),
        ("let a = b\nlet b = a\nclaim a > 0", "b"),
        ("asume x > 0\nclaim x > 0", "assume"),
    ],
)
def test_a_bad_file_gets_its_cause(cli, write, content, cause):
    done = cli("check", write("m.claims", content))
    assert done.status == 2
    assert cause in done.out + done.err


def test_a_misspelt_paper_gets_a_suggestion(cli):
    done = cli("check", "esponda-puzo")
    assert (done.status, "did you mean esponda-pouzo" in done.err) == (2, True)


def test_output_never_overwrites_an_input(cli, write):
    paper = write("paper.tex", r"\newcommand{\g}{\gamma}")
    claims = write("m.claims", "paper paper.tex\nclaim \\g^2 \\ge 0")
    for path in (paper, claims):
        before = path.read_bytes()
        assert cli("check", claims, "-o", path).status == 2
        assert path.read_bytes() == before


def test_a_failed_run_leaves_the_old_output(cli, write):
    old = write("out.json", "precious")
    assert cli("check", "missing.claims", "-o", old).status == 2
    assert cli("check", write("bad.claims", b"\xff"), "-o", old).status == 2
    assert old.read_text() == "precious"


def test_replay_accepts_a_report_and_rejects_a_tampered_one(cli, write, tmp_path):
    cli("check", write("m.claims", MIXED), "-o", "report.json")
    assert cli("replay", "report.json").status == 0
    report = json.loads((tmp_path / "report.json").read_text())
    report["claims"][1]["witness"]["\\delta"] = "1/4"
    assert cli("replay", write("tampered.json", json.dumps(report))).status == 1
    assert cli("replay", write("other.json", "[]")).status == 2


def test_a_member_of_a_family_replays_without_the_claim_that_sums_it(cli, write):
    text = "integer n\nassume n \\ge 1\nclaim \\sum_{t=1}^n x_t^2 \\ge 0\nclaim x_n > x_{n+1}"
    cli("check", write("m.claims", text), "--no-repair", "-o", "report.json")
    assert "1 hold, 0 fail" in cli("replay", "report.json").out


def test_eval_gives_every_digit_asked_for(cli):
    assert cli("eval", "growth.saving_rate", *GROWTH, "--digits", 100, "z=2").out == "0." + "3" * 100 + "\n"


def test_solve_reads_a_parameter_file_exactly(cli, write):
    path = write("p.json", "\ufeff" + json.dumps(MONOPOLY))
    solved = cli("solve", "monopoly", "--params", path, "--digits", 25, "--format", "json").json()
    assert solved["values"]["sigma_H"] == "0.5238095238095238095238095"
    assert solved["crosscheck"]["verdict"] == "supported"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["delt=0.5"], "Did you mean delta"),
        (["delta=0,5"], "decimal comma"),
        (["delta=__import__('os')"], "not a number"),
        (["delta=1e999999999"], "not a number"),
        (["delta=2"], "assumption"),
        (["delta"], "NAME=VALUE"),
        (["--digits", "99999999"], "digits"),
    ],
)
def test_a_bad_parameter_gets_its_cause(cli, write, args, cause):
    done = cli("solve", "monopoly", "--params", write("p.json", json.dumps(MONOPOLY)), *args)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_list_names_papers_models_and_formulas(cli):
    out = cli("list").out
    for name in ("one-arm-bandit", "smdp", "q0L", "growth.ols_bias", "poisson-bandit.p_hat_equation"):
        assert name in out


@pytest.mark.parametrize(
    "words", [["δ=0.5"], ["\\delta=0.5"], ["delta", "=", "0.5"], ["delta=", "0.5"], ["delta=0.5,"]]
)
def test_a_parameter_may_be_typed_in_the_usual_ways(cli, write, words):
    stored = write("p.json", '{"delta": 0.9}')
    done = cli("eval", "growth.saving_rate", *words, *GROWTH[1:], "z=2", "--digits", 3, "--params", stored)
    assert done.out == "0.333\n"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["solve", "growth", *GROWTH[:1], "δ=0.4"], "delta is given twice"),
        (["eval", "growth.saving_rate", *GROWTH[1:], "z=2", "delta=95%"], "write 0.95"),
        (["solve", "growth", "--delta", "0.5"], "NAME=VALUE"),
        (["solve", "growth", "p.json"], "--params p.json"),
        (["eval", "growth"], "growth.ols_bias"),
        (["check", "monopoly"], "is a model"),
        (["prove", "x", "+", "1 > x"], "in quotes"),
        (["prove", "1 > 0", "-o", "report.pdf"], "pdflatex"),
        (["prove", "1 > 0", "-o", "other.claims"], "not written as .claims"),
        (["prove", "1 > 0", "--format", "pdf"], "invalid choice"),
    ],
)
def test_a_wrong_call_gets_its_remedy_and_writes_nothing(cli, tmp_path, args, cause):
    done = cli(*args)
    assert (done.status, cause in done.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_read_only_output_is_refused_before_the_run(cli, write, monkeypatch):
    old = write("old.txt", "precious")
    monkeypatch.setattr("os.access", lambda path, mode: False)  # Permissions do not bind root.
    assert "folder is read-only" in cli("prove", "1 > 0", "-o", "new.txt").err
    assert (cli("prove", "1 > 0", "-o", old).status, old.read_text()) == (2, "precious")


def test_a_dash_is_standard_output_and_a_format_may_go_by_its_suffix(cli):
    assert cli("prove", "1 > 0", "-o", "-", "--format", "JSON").json()["schema"] == 1
    assert "\\begin{document}" in cli("prove", "1 > 0", "--format", "tex").out


def test_json_with_a_closing_comma_gets_its_place_and_remedy(cli, write):
    error = cli("solve", "growth", "--params", write("p.json", '{"delta": 0.9,}')).err
    assert "p.json: not valid JSON at line 1" in error
    assert "closing comma" in error


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full device")
def test_a_full_disk_gets_its_cause():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "proofs_check", "prove", "1 > 0"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n"), "space" in done.stderr) == (2, 1, True)
