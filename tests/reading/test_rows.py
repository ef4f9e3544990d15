"""Where one statement ends and the next begins, in a display of several rows."""

import pytest

from proofs_check.claims_file import read_statement
from proofs_check.records.errors import InputError


@pytest.mark.parametrize(
    ("rows", "plain"),
    [
        (r"a, \\ b > 0", "a, b > 0"),
        (r"\begin{align} y &= x \\ -u &= v \end{align}", "y = x, -u = v"),
        (r"\begin{eqnarray} y &=& x \\ &=& z \\ -u &=& v \end{eqnarray}", "y = x = z, -u = v"),
        (r"y = x, \\ -u = v", "y = x, -u = v"),
        (r"y &= x \\ &\quad - u = v", "y = x - u = v"),
        (r"y = x - \\ u = v", "y = x - u = v"),
        (r"y = x \\ - u \\ = v", "y = x - u = v"),
        (r"y \\ - u = v", "y - u = v"),
    ],
)
def test_rows_are_read_as_they_are_set(rows, plain):
    assert read_statement(rows) == read_statement(plain)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (r"(a + b) \\ x = y", "no operator joins it"),
        (r"y = x \\ a \\ b = c", "no operator joins it"),
        (r"\begin{gather} y = x \\ -1 < u \end{gather}", "whether the next row is a new statement"),
        (r"y &= x && \text{Jensen} \\ &= z", "only space separates"),
        (r"y = x \quad \text{QED}", "only space separates"),
        (r"& y = x \\ & -u = v", "whether the next row is a new statement"),
    ],
)
def test_rows_that_could_be_read_in_two_ways_are_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_statement(rows)
