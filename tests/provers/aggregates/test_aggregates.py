"""Many goods and players: verdicts, standalone scripts, and each rule against small explicit sizes."""

from itertools import product
from pathlib import Path
from random import Random

import pytest

from numeric.literal import Point, answer, real
from proofs_check.claims_file import read_claims, read_claims_file, standalone
from proofs_check.engine.ladder import ProverLadder
from proofs_check.engine.referee import judge
from proofs_check.provers.aggregates import totals
from proofs_check.provers.aggregates.family_facts import FamilyFacts
from proofs_check.provers.base import NORMAL
from proofs_check.records.claim import Claim, Unreadable
from proofs_check.replay import replay
from symbolic import tree as t
from symbolic.domain import unguarded
from symbolic.expand import expand
from symbolic.latex.printer import latex
from symbolic.scope import Scope
from tests.labelled import assert_as_labelled, each_claim
from tests.support import SECONDS, claim

TEXTBOOK = Path(__file__).with_name("textbook.claims")
HEAD = "index i, j, k, l = 1, \\dots, n\nassume x_k > 0, y_k > 0, d_{kl} > 0, 0 < r < 1, x_k < 5\n"


@each_claim(TEXTBOOK)
def test_the_verdict_is_the_label(item):
    assert_as_labelled(item)


def test_a_standalone_script_reads_back_as_its_claim():
    for item in (item for item in read_claims_file(TEXTBOOK) if isinstance(item, Claim)):
        again = claim(standalone(item))
        assert again.statement == item.statement, item.source.id
        assert set(again.scope.assumptions) == set(item.scope.assumptions), item.source.id
        assert again.scope.definitions.items() >= item.scope.definitions.items(), item.source.id


@pytest.mark.parametrize("name", ["f-concave", "f-world-income", "f-many-members", "f-falling", "f-unlike-firms"])
def test_a_witness_replays(name):
    (item,) = (item for item in read_claims_file(TEXTBOOK) if item.source.id == name)
    ruling = judge(item, SECONDS)
    entry = {"verdict": "refuted", "script": ruling.script, "witness": ruling.finding.witness}
    (found,) = replay({"claims": [entry]})
    assert found.status == "holds", found.reason


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r"index i = 1, 3, \dots, n", "steps of 1"),
        ("real n\nindex i = 1, \\dots, n", "must be integers"),
        ("index i = 1, \\dots, n\nindex j = 1, \\dots, i", "another index"),
        ("index i = 1, \\dots, n\nindex i = 0, \\dots, n", "two ranges"),
        ("index i = 1, \\dots, n\nrandom X_i \\sim N(0, 1)", "whole family"),
        ("index i = 1, \\dots, n\nlet x_i = i\nlet x_1 = 3", "defined twice"),
        ("integer i", "both bounds are needed"),
    ],
)
def test_an_unclear_line_is_refused(line, cause):
    last = read_claims(f"{line}\nclaim x_1 \\le \\sum_i x_i")[-1]
    assert isinstance(last, Unreadable)
    assert cause in last.message


def points():
    """Every size up to 3, with each choice of the free indices."""
    for n in (1, 2, 3):
        for i, j in product(range(1, n + 1), repeat=2):
            rng = Random(100 * n + 10 * i + j)
            values = {"n": real(n), "i": real(i), "j": real(j), "r": real(rng.randint(1, 9)) / 10}
            yield Point(values, draw=lambda _, rng=rng: real(rng.randint(1, 39)) / 8)


def holds_at_small_sizes(statement):
    """By the second opinion, which adds the terms up one by one. It cannot tell the sides of a tie apart."""
    found = {answer(statement, Scope(), point) for point in points()}
    assert "true" in found, latex(statement)
    assert found <= {"true", "unsure"}, latex(statement)


@pytest.mark.parametrize(
    "written",
    [
        r"\sum_k \left(\frac{r x_k}{y_k}\right)^{r} (x_k + 2)^2",
        r"\sum_{k \ne i} \frac{x_k}{x_k + x_j}",
        r"\sum_{k \ne i, k \ne j} (x_k - x_i)",
        r"\sum_{k \ne i} \frac{1}{k - i}",
        r"\sum_k \ln\left(\frac{2 x_k^r}{\exp(y_k - r)}\right)",
        r"\prod_{k \ne i} (r x_k)^{y_k}",
        r"\prod_k (x_k - 1)",
        r"\sum_k \sum_{l \ne k} \frac{d_{kl} x_l}{\sum_j d_{kj}}",
        r"\sum_k \frac{(1 + x_k)^{r} (1 + x_k)^{2 - r}}{\sqrt{y_k}}",
        r"\frac{\partial}{\partial x_i}\left(\prod_k (x_k + x_j)\right)",
        r"\frac{\partial^2}{\partial x_i \partial x_j}\left(\ln\left(\sum_k x_k^r\right)\right)",
        r"\frac{\partial}{\partial d_{ij}}\left(\sum_k \left(\sum_l d_{kl}\right)^2\right)",
        r"\frac{\partial}{\partial x_1}\left(x_i \sum_{k \ne j} x_k^2\right)",
        r"\left. x_j \sum_k x_i x_k \right|_{x_i = r}",
    ],
)
def test_a_normal_form_has_the_written_value(written):
    read, ladder = claim(f"{HEAD}claim {written} = 0"), ProverLadder(SECONDS)
    problem = expand(read.statement, read.scope)
    form = FamilyFacts(ladder.prepare(problem.assumptions), ladder).plain(unguarded(problem.target.left))
    gap = t.apply("abs", t.Add((read.statement.left, t.Neg(form))))
    holds_at_small_sizes(t.compare(gap, "<", t.Fraction(1, 10**6)))


@pytest.mark.parametrize(
    ("method", "written"),
    [
        (
            "facts summed over the range",
            r"\left(\sum_k x_k^2\right) + \left(\sum_k x_k\right) + \sum_k \frac{x_k}{1 + x_k}",
        ),
        ("facts summed over the range", r"\left(\sum_k x_k \sum_l y_l d_{kl}\right) + \sum_{k=1}^{n-1} x_k"),
        ("Cauchy-Schwarz", r"\left(\sum_k x_k y_k\right) + \left(\sum_k x_k^2\right) + \sum_k y_k^2"),
        ("the inequality of the means", r"\left(\sum_k y_k \ln x_k\right) + \left(\sum_k y_k\right) + \sum_k x_k y_k"),
        ("Hölder's inequality", r"\left(\sum_k x_k^r y_k^{1-r}\right) + \left(\sum_k x_k\right) + \sum_k y_k"),
        ("comparison term by term", r"\left(\sum_k x_k^r\right) + \sum_k x_k"),
        ("Jensen's inequality", r"\left(\sum_k \frac{1}{1 + x_k}\right) + \sum_k x_k"),
    ],
)
def test_each_lemma_holds(method, written):
    read, ladder = claim(f"{HEAD}claim {written} > x_i"), ProverLadder(SECONDS)
    problem, ladder.effort = expand(read.statement, read.scope), NORMAL
    place = FamilyFacts(ladder.prepare(problem.assumptions), ladder)
    lemmas = next(found for name, found in totals.lemmas(place, problem.target) if name == method)
    for lemma in t.conjuncts(t.all_of(lemmas)):
        slack = t.Fraction(0 if lemma.op in ("<", ">") else 1, 10**3)
        if lemma.op[0] != "<":
            holds_at_small_sizes(t.compare(lemma.left, ">", lemma.right - slack))
        if lemma.op[0] != ">":
            holds_at_small_sizes(t.compare(lemma.left, "<", lemma.right + slack))
