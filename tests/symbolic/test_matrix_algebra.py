"""The algebra of matrices of any size, against explicit matrices of numbers."""

from fractions import Fraction
from random import Random

import pytest

from numeric.kernel import Outcome
from numeric.kernel.witness import Witness
from symbolic import tree as t
from symbolic.domain import unguarded
from symbolic.expand import expand
from symbolic.expand.matrix_claims import in_numbers
from symbolic.expand.sizes import at_sizes
from tests.support import claim

HEADER = r"""integer n, k
real c
matrix A, B: n \times n
matrix X: n \times k
matrix u, v: n \times 1
"""
PARTS = ["A", "B", "(A^T)", "(A + B)", "(I - c A)", "(X X^T)", "(I + u v^T)"]
# Each law has a false neighbour.
LAWS = [
    ("(P Q)^T = Q^T P^T", "(P Q)^T = P^T Q^T"),
    ("(P Q)^{-1} = Q^{-1} P^{-1}", "(P Q)^{-1} = P^{-1} Q^{-1}"),
    ("P (I + Q P)^{-1} = (I + P Q)^{-1} P", "P (I + Q P)^{-1} = (I + Q P)^{-1} P"),
    ("P^{-1} - Q^{-1} = P^{-1} (Q - P) Q^{-1}", "P^{-1} - Q^{-1} = P^{-1} (P - Q) Q^{-1}"),
    (r"\operatorname{tr}(P Q P^{-1}) = \operatorname{tr}(Q)", r"\operatorname{tr}(P Q P^T) = \operatorname{tr}(Q)"),
    (r"\operatorname{tr}(P u v^T) = v^T P u", r"\operatorname{tr}(P u v^T) = u^T P v"),
    (r"\det(c A^T B^{-1}) \det(B) = c^n \det(A)", r"\det(c A^T B^{-1}) \det(B) = c \det(A)"),
    (r"\operatorname{tr}(X (X^T X)^{-1} X^T) = k", r"\operatorname{tr}(X (X^T X)^{-1} X^T) = n"),
    ("u v^T P u v^T = (v^T P u) u v^T", "u v^T P u v^T = (u^T P v) u v^T"),
]


def is_an_identity(read):
    return t.TRUE in unguarded(in_numbers(read.statement, read.scope)[0]).children


def truth_in_numbers(read, random):
    sizes = {t.Var("n", "integer"): 3, t.Var("k", "integer"): 2}
    target = expand(*at_sizes(read.statement, read.scope, sizes)).target
    return (
        Witness({var: Fraction(random.randint(-99, 99), 7) for var in t.variables_of(target)}).evaluator().truth(target)
    )


@pytest.mark.parametrize("number", range(len(LAWS)))
def test_what_the_algebra_accepts_holds_in_numbers(number):
    random = Random(number)
    for first, second in [("A", "B"), *(random.sample(PARTS, 2) for _ in range(4))]:
        true, false = (claim(f"{HEADER}claim {law.replace('P', first).replace('Q', second)}") for law in LAWS[number])
        if (first, second) == ("A", "B"):
            assert is_an_identity(true) and truth_in_numbers(false, random) is Outcome.FALSE
        for read in filter(is_an_identity, (true, false)):
            assert truth_in_numbers(read, random) in (Outcome.TRUE, Outcome.UNDEFINED), read.source.statement
