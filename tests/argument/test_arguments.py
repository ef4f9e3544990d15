"""Arguments say what an author would, check again under the file's own lines, and compile."""

import json
import os
import re
from functools import cache
from pathlib import Path

import pytest

import proofs_check
from proofs_check.argument import page, signs, with_argument
from proofs_check.argument.goals import NOT_SHOWN, ONLY_Z3
from proofs_check.claims_file import read_claims, read_claims_file
from proofs_check.engine.referee import judge
from proofs_check.report import as_json, as_latex, as_text
from proofs_check.report.argument import proof_source, sentences
from symbolic import tree as t
from tests.reports.viewers import compile_latex
from tests.support import SECONDS, claim

CORPUS = sorted((Path(__file__).parents[1] / "corpus").glob("*.claims"))
STRIDE = 1 if os.environ.get("PROOFS_CHECK_WHOLE_CORPUS") else 4


def explained(item):
    proved = judge(item, SECONDS)
    return with_argument(item, proved, SECONDS, 0).argument if proved.verdict == "proved" else None


@cache
def corpus():
    """The argument of every `STRIDE`th true claim, with the text of its file up to the claim."""
    found = []
    for path in CORPUS:
        lines = path.read_text(encoding="utf-8").splitlines()
        for item in [item for item in read_claims_file(path) if item.source.id.startswith("t-")][::STRIDE]:
            if (argument := explained(item)) is not None:
                found.append(("\n".join(lines[: item.source.line - 1]), argument))
    return found


def test_most_proved_claims_get_an_argument():
    real = [argument for _, argument in corpus() if any(step.text not in (ONLY_Z3, NOT_SHOWN) for step in argument)]
    print(f"{len(real)} of {len(corpus())}")
    assert len(corpus()) > 80 / STRIDE and len(real) >= 0.85 * len(corpus())


def test_every_step_is_proved_in_the_place_of_its_claim():
    for before, argument in corpus():
        kept = re.sub(r"(?m)^(claim|erratum|derive) .*$", "", before)
        for step in read_claims(kept + "".join(f"\nclaim {step.latex}" for step in argument)) if argument else ():
            assert judge(step, SECONDS).verdict == "proved", step.source.statement


def test_every_argument_compiles(tmp_path):
    proofs = [line for _, argument in corpus() for line in proof_source(sentences(argument))]
    head = r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}\begin{document}"
    (tmp_path / "proofs.tex").write_text("\n".join([head, *proofs, r"\end{document}"]), encoding="utf-8")
    compile_latex(tmp_path / "proofs.tex")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("assume 0 < p < 1\nclaim p a^2 + (1-p) b^2 \\ge (pa + (1-p)b)^2", "= p(1 - p)(a - b)^2"),
        ("assume x > 0\nclaim \\frac{x}{1+x} is increasing in x", r"= \frac{1}{(1 + x)^2}"),
        ("assume a > b, c > d\nclaim ac + bd > ad + bc", "(a - b)(c - d)"),
        ("function u(c)\nassume u''(c) < 0 for all c\nassume x > y\nclaim u(x) + u(y) < 2u((x+y)/2)", "u'"),
        ("claim \\int_0^1 3x^2\\,dx = 1", r"\frac{d}{dx}(x^3) = 3 x^2"),
        ("integer n\nassume n \\ge 1\nclaim \\sum_{k=1}^n k \\cdot k! = (n+1)! - 1", r"\implies"),
        ("function P(x)\nimplicit q(c): P(q) = c\nassume P'(q) < 0\nclaim \\frac{dq}{dc} < 0", r"= \frac{1}{P'(q)}"),
    ],
)
def test_an_argument_shows_the_key_step(text, shown):
    assert any(shown in step.latex for step in explained(claim(text)))


def test_a_proof_that_only_z3_has_says_so():
    [step] = explained(claim("integer n\nclaim (n-1)(n-2) \\ge 0"))
    assert "z3" in step.text


def test_a_wrong_step_is_never_shown(monkeypatch):
    item = claim("assume 0 < p < 1\nclaim p a^2 + (1-p) b^2 \\ge (pa + (1-p)b)^2")
    right = page.Tidier.factored
    monkeypatch.setattr(page.Tidier, "factored", lambda self, expr: t.Mul((t.as_expr(7), right(self, expr))))
    monkeypatch.setattr(page.Tidier, "__call__", page.Tidier.factored)
    monkeypatch.setattr(signs, "as_sum_of_products", lambda *_: None)
    assert not any("7" in step.latex for step in explained(item))


def test_reports_hold_the_argument_only_when_asked(tmp_path):
    path = tmp_path / "two.claims"
    path.write_text("assume x > 0\nclaim good: \\ln x \\le x - 1 < x\nclaim bad: x > 1\n")
    plain, full = (
        proofs_check.check(path, jobs=1, timeout=SECONDS, repair=False, explain=asked) for asked in (False, True)
    )
    assert "argument" not in json.loads(as_json.render(plain))["claims"][0]
    good, bad = json.loads(as_json.render(full))["claims"]
    assert set(good["argument"][0]) == {"text", "latex"} and "argument" not in bad
    assert r"\begin{proof}" in as_text.render(full) and r"\begin{proof}" not in as_text.render(plain)
    (tmp_path / "report.tex").write_text(as_latex.render(full), encoding="utf-8")
    assert "Proof." in (tmp_path / "report.tex").read_text(encoding="utf-8")
    compile_latex(tmp_path / "report.tex")
