"""Vectors of ones, dot products, and what words say of matrices. «right¦wrong» marks a place for a false neighbour."""

import re

import pytest

MARK = re.compile("«(.*?)¦(.*?)»")
DOT = r"Brackets denote the «dot¦weighted inner» product. Then "
FACTORED = (
    r"Take «a QR decomposition¦the square» of $M$: \[ M^\top M = (Q R)^\top Q R \]"
    r" The fitted matrix is \[ F = M K = «Q R¦R Q» «K¦» \]"
)
CASES = {
    r"So \[ 1_m^\top 1_m + z^\top z = «m¦n» + z^\top z \]": "column of",
    r"So \[ «1_m^\top 1_m¦1_m 1_m^\top» + z^\top z = m + z^\top z \]": "column of",
    r"So \[ z^\top z - z^\top 1_m = z^\top z - «m¦» «\bar{z}¦\bar{w}» \]": "mean of the entries",
    r"Here $\bar{z}$ is the «mean¦upper bound». So \[ z^\top z + 1_m^\top «¦A» z = z^\top z + m \bar{z} \]": "mean of",
    r"So \[ z^\top z + \mathbf{1}_m^\top z = z^\top z «+¦-» m \bar{z} \]": "mean of the entries",
    DOT + r"\[ \sum_{i=1}^n c_i \langle \mathbf{a}_i, \mathbf{b} \rangle"
    r" = \sum_{r=«1¦2»}^{«p¦p-1»} \mathbf{b}_r \sum_{i=1}^n «c_i¦c_r» \mathbf{a}_{«i,r¦r,i»} \]": "entries",
    DOT + r"\[ 2 \langle u, v \rangle = \sum_{r=1}^p «2¦» u_r «v¦u»_r \]": "entries",
}
SAID = [
    r"Let \[ p = a x + b \] and \[ L(a, b) = (p - y)^2 \] Then"
    r" \[ \frac{\partial L(a, b)}{\partial a} = «2¦» «x¦» (a x «+ b¦» - y) \]",
    r"The fit is $f = \mathbf{u}^\top \mathbf{z} + c$, with loss \[ e_j(\mathbf{u}, c) = (f_j - y_j)^2 \] Then"
    r" \[ \sum_j \partial_c e_j(\mathbf{u}, c) = 2 \sum_j (\mathbf{u}^\top \mathbf{z}«_j¦» «+ c¦» «-¦+» y_j) \]",
    FACTORED,
    r"Let \[ z = Q^\top y \] and thus \[ y = «Q¦Q^\top» z \] «Since¦Only if» $«Q Q^\top¦Q^\top Q»$ is «¦not» an"
    r" $n \times n$ identity matrix«¦ plus a projection», nothing is lost.",
    r"Note that «¦the first block of» $Q^\top Q$ is the identity. Hence \[ (Q x)^\top Q y = «¦2» x^\top y \]",
]


def last_steps(scan, case):
    for place in (None, *(mark.start() for mark in MARK.finditer(case))):
        text = MARK.sub(lambda mark, place=place: mark[2 if mark.start() == place else 1], case)
        yield scan(text, jobs=1).steps[-1]


@pytest.mark.parametrize(("case", "assumed"), CASES.items())
def test_a_custom_confirms_the_true_step_alone_and_is_listed(scan, case, assumed):
    right, *wrong = last_steps(scan, case)
    assert right.status == "confirmed" and assumed in " ".join(right.assumes)
    assert [step.transcript for step in wrong if step.status == "confirmed"] == []


@pytest.mark.parametrize("case", SAID)
def test_what_was_said_or_defined_is_a_premise(scan, case):
    right, *wrong = last_steps(scan, case)
    assert right.status == "confirmed" and right.uses
    assert [at for at, step in enumerate(wrong) if step.status == "confirmed"] == []


def test_a_decomposition_does_not_confirm_the_step_that_shows_it(scan):
    assert scan(MARK.sub(r"\1", FACTORED)).steps[0].status != "confirmed"


def test_a_vector_of_ones_does_not_commute(scan):
    assert scan(r"So \[ 1_m^\top 1_m z^\top z = 1_m 1_m^\top z^\top z \]").steps[0].status != "confirmed"


@pytest.mark.parametrize("term", [r"- y_j", r"+ c + y_j"])
def test_a_slip_inside_the_summed_derivative_of_a_loss_is_caught(scan, term):
    text = (
        r"The fit is $f = \mathbf{u}^\top \mathbf{z} + c$, with loss \[ e_j(\mathbf{u}, c) = (f_j - y_j)^2 \] Then"
        r" \[ s = c - h \sum_j \partial_c e_j(\mathbf{u}, c) = c - 2 h \sum_j (\mathbf{u}^\top \mathbf{z}_j %s) \]"
    )
    assert [scan(text % own).steps[-1].status for own in ("+ c - y_j", term)] == ["confirmed", "suspect"]


def test_a_factor_that_has_cancelled_is_not_lost_from_a_decomposition(scan):
    text = r"From the SVD of $M$, \[ M M^\top = U D D^\top U^\top \] Thus \[ F = M K = U D K \]"
    assert scan(text).steps[-1].status != "confirmed"
