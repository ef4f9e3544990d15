import json
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import proofs_check

EXAMPLES = Path(__file__).parents[2] / "examples"
ANNUITY = r"\frac{1 - \delta^T}{1 - \delta}"
HORIZON = ["integer T", r"0 < \delta < 1, T \ge 1"]


def test_sympy_goes_in_with_the_signs_that_its_symbols_carry():
    beta, x = sympy.Symbol("beta", positive=True), sympy.Symbol("x_1")
    assert proofs_check.prove(beta * x**2 + beta > x * beta).verdict == "proved"
    assert proofs_check.prove(x > beta, assume=[x > 1, r"\beta < 1"]).verdict == "proved"
    assert Fraction(proofs_check.prove(x < beta, repair=False).witness[r"\beta"]) > 0


def test_sympy_comes_out():
    x = sympy.Symbol("x", real=True)
    assert sympy.expand(proofs_check.derive(sympy.Derivative(x**3 - x, x)).expr) == 3 * x**2 - 1
    assert proofs_check.formula("growth.saving_rate").expr.is_Equality


def test_a_statement_that_python_has_already_decided_is_refused():
    x = sympy.Symbol("x")
    with pytest.raises(proofs_check.InputError, match="already"):
        proofs_check.prove((x + 1) ** 2 == x**2 + 2 * x + 1)


def test_a_formula_meets_its_own_solver():
    def solver(delta, T):
        return sum(delta**t for t in range(T))

    assert proofs_check.crosscheck(ANNUITY, solver, HORIZON).verdict == "supported"
    wrong = proofs_check.crosscheck(ANNUITY.replace("^T", "^{T+1}"), solver, HORIZON, at=[{"delta": 0.5, "T": 2}])
    assert (wrong.verdict, wrong.witness) == ("mismatch", {"T": "2", "delta": "1/2"})
    with pytest.raises(proofs_check.InputError, match="assumptions"):
        proofs_check.crosscheck(ANNUITY, solver, HORIZON, at=[{"delta": 2, "T": 2}])


def test_solve_takes_floats_as_decimals():
    solved = proofs_check.solve("monopoly", q0L=0.5, q0H=0.2, q1L=0.8, q1H=0.6, L=1, H=1.6, delta=0.9)
    assert (solved["sigma_H"], solved.verdict) == (Fraction(11, 21), "supported")


def test_the_example_files_hold():
    report = proofs_check.check(EXAMPLES, timeout=60, repair=False)
    assert report.status == 0
    assert set(report.counts) == {"proved", "conditional", "refuted"}


def test_the_notebook_runs(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    names = {}
    for cell in json.loads((EXAMPLES / "tour.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            *body, last = cell["source"]
            exec("".join(body), names)
            shown = eval(last, names)
            assert getattr(shown, "verdict", "") not in ("error", "undecided", "mismatch")
            assert not hasattr(shown, "_repr_html_") or hasattr(shown, "savefig") or shown._repr_html_()


@pytest.mark.parametrize("text", ["\frac{1}{x} > 0", "x\theta > 0", "x \ne 0", "\rho > 0", "\beta > 0"])
def test_a_string_that_lost_its_backslashes_is_refused(text):
    with pytest.raises(proofs_check.InputError, match="control character"):
        proofs_check.prove(text)


def test_a_typed_distribution_that_lost_its_backslashes_is_refused():
    with pytest.raises(proofs_check.InputError, match=r"\\frac has become"):
        proofs_check.solve("search", delta=0.9, gamma_bar=0.2, lambda_bar=0.5, cov=-0.05, F="\frac{2w}{1+w}")


def test_a_result_is_true_only_if_it_holds_and_shows_as_text():
    assert proofs_check.prove("x^2 +\ty^2 \\ge 0", assume=None)
    refuted = proofs_check.prove("x > 0")
    assert not refuted
    assert repr(refuted).startswith("REFUTED")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: proofs_check.check(["a.claims"]), "separate arguments"),
        (lambda: proofs_check.solve("growth", {"delta": 0.9}), "as keywords"),
        (lambda: proofs_check.crosscheck(r"\delta^2", lambda d: d**2), "keyword arguments delta"),
    ],
)
def test_a_wrong_call_gets_its_remedy(call, cause):
    with pytest.raises(proofs_check.InputError, match=cause):
        call()


def test_a_catalogue_offers_no_repair_of_its_own_restatement():
    assert proofs_check.check("bayesian-learning", only="fatou-printed", jobs=1)[0].repairs == ()
