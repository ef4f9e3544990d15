import numpy as np
import pytest

import proofs_check
from proofs_check.figures import encoded
from proofs_check.figures.region import region_of
from proofs_check.plots import figure
from proofs_check.records.errors import InputError


@pytest.mark.parametrize(("format", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_each_format(format, start):
    assert encoded(figure("monopoly"), format).startswith(start)


def test_the_region_is_where_the_claim_fails():
    canvas = region_of(proofs_check.prove("a + b < 1", "0 < a < 1, 0 < b < 1", repair=False))
    states = np.asarray(canvas.axes[0].images[0].get_array())
    excluded, holds, fails = states[0, 0], states[40, 40], states[-40, -40]
    assert len({excluded, holds, fails}) == 3
    assert np.mean(states == fails) == pytest.approx(np.mean(states == holds), abs=0.02)


def test_an_assumed_equation_is_followed():
    assert region_of(proofs_check.prove("p < q", "p + q = 1, p > 0, q > 0", repair=False)) is not None


def test_a_report_leaves_out_a_claim_that_fails_everywhere():
    assert region_of(proofs_check.prove("a + b = a b + 1/7", repair=False), only_if_mixed=True) is None


def test_an_unknown_figure_lists_the_known_ones():
    with pytest.raises(InputError, match="Did you mean growth"):
        figure("grwth")
