"""Listed laws, marginals, Jacobians and entries of powers: each step is confirmed, and its false neighbour is not."""

import pytest

BET = "The payoff $Z$ equals $h$ with probability $q$ and $0$ otherwise."
DIE = "Let $Z = 1$ with probability $1/4$, $Z = 3$ with probability $1/2$, or $Z = 5$ with probability $1/4$."
JOINT = r"Let \[ g_{ij} = \Pr(U = i, V = j) \] and \[ \Pr(U = i) = a_i, \quad i = 1, \dots, m \]"
MAP = r"Define \[ x = u v^2 \] and \[ y = v \]"
JACOBIAN = r"""\begin{pmatrix} \frac{\partial x}{\partial u} & \frac{\partial x}{\partial v} \\
\frac{\partial y}{\partial u} & \frac{\partial y}{\partial v} \end{pmatrix}
= \begin{pmatrix} v^2 & 2 u v \\ 0 & 1 \end{pmatrix}"""
POWER = r"Let $P$ be a matrix, and suppose \[ P^n(x, y) = \mathbb{1}(y = x - n) \]"


def last_step(scan, words, step):
    return scan(rf"{words} Then we get \[ {step} \]", jobs=1).steps[-1]


@pytest.mark.parametrize(
    ("words", "step", "old", "new"),
    [
        (BET, r"E[Z^2] = q h^2", "q h", "q^2 h"),
        (BET, r"E[u(Z)] = q u(h) + (1 - q) u(0)", "1 - q", "1 + q"),
        (BET, r"\mathrm{Var}(Z) = q (1 - q) h^2", "h^2", "h"),
        (DIE, r"E[Z^2] = 11", "11", "9"),
        (JOINT, r"\Pr(V = j) = \sum_{i=1}^m g_{ij}", "i=1", "i=2"),
        (JOINT, r"\Pr(V = j) = \sum_{i=1}^m g_{ij}", "g_{ij}", "g_{ji}"),
        (r"Let \[ s = \sum_{i=1}^k c_i \]" + JOINT, r"\Pr(V = j) = \sum_i g_{ij}", r"\sum_i", r"\sum_{i=1}^k"),
        (MAP, JACOBIAN, "2 u v", "u v"),
        (MAP, JACOBIAN, "0 & 1", "1 & 0"),
        (POWER, r"\sum_z z P^n(z, y) = y + n", "y + n", "y - n"),
    ],
)
def test_a_step_is_confirmed_and_its_neighbour_is_not(words, step, old, new, scan):
    assert last_step(scan, words, step).status == "confirmed"
    assert last_step(scan, words, step.replace(old, new)).status != "confirmed"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("The payoff $Z$ equals $h$ with probability $q$ and $0$ with probability $r$.", "E[Z^2] = q h^2"),
        ("If it rains, $Z$ equals $h$ with probability $q$ and $0$ otherwise.", "E[Z^2] = q h^2"),
        ("The square of $Z$ equals $h$ with probability $q$ and $0$ otherwise.", "E[Z^2] = q h^2"),
        (BET + " Now $Z$ equals $k$ with probability $q$, and is unknown in other states.", "E[Z^2] = q h^2"),
        (BET, "E[Z Y] = q h Y"),
        (BET, r"E[Z \mid Z > 0] = q h"),
        (JOINT + r" and \[ \Pr(U = 0) = b \]", r"\Pr(V = j) = \sum_{i=1}^m g_{ij}"),
        (JOINT, r"\Pr(U = j) = \sum_{i=1}^m \Pr(U = j, V = i)"),
        ("Let $P$ be a matrix.", "P^2(x, y) = P(x, y) P(x, y)"),
    ],
)
def test_what_the_words_do_not_give_is_not_confirmed(words, step, scan):
    assert last_step(scan, words, step).status != "confirmed"


def test_what_was_assumed_is_shown(scan):
    assert "with probability" in " ".join(last_step(scan, BET, "E[Z^2] = q h^2").assumes)
    assert "all outcomes" in " ".join(last_step(scan, JOINT, r"\Pr(V = j) = \sum_{i=1}^m g_{ij}").assumes)


def test_a_chain_may_end_by_naming_its_value(scan):
    chain = r"\Pr(V = j) = \sum_{i=1}^m g_{ij} = b_j"
    assert last_step(scan, JOINT, chain).status == "not-a-claim"
    assert last_step(scan, "The share is $b_j$. " + JOINT, chain).status == "needs-context"
