import numpy as np
import pytest
from scipy.special import lambertw

import proofs_check as pc
from proofs_check.cli import main

MODELS = r"""
section Duopoly
assume 0 < c < a
solve q_1, q_2 as q_1^*, q_2^*: q_1 maximises (a - q_1 - q_2) q_1 subject to q_1 \ge 0;
  q_2 maximises (a - q_1 - q_2 - c) q_2 subject to q_2 \ge 0
claim larger: q_1^* > q_2^*
derive active: c from q_2^* > 0
evaluate total: q_1^* + q_2^* at a = 6, c = 1
section Roots
assume a > 0
solve x as W: x e^x = a
solve x as Z: e^x = a x
section Implicit
implicit p(t): e^{-(p + t)} = p
"""


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "models.claims").write_text(MODELS)
    return str(path)


def lines(canvas):
    return [line.get_xydata()[np.isfinite(line.get_ydata())].T for line in canvas.axes[0].lines]


def test_a_solved_quantity_is_drawn_with_its_corner_over_the_allowed_range(file):
    (c, first), (_, second) = lines(pc.plot("curve", file=file, y="q_1^*; q_2^*", x="c", at={"a": 10}))
    assert 0 < c.min() < 0.1 and 9.9 < c.max() < 10
    assert np.allclose(first, np.minimum((10 + c) / 3, 5)) and np.allclose(second, np.maximum((10 - 2 * c) / 3, 0))


def test_an_evaluate_line_brings_its_point(file):
    canvas = pc.plot("curve", file=file, y="total", x="c", xlim=[1, 2])
    ((c, total),) = lines(canvas)
    assert canvas.axes[0].get_title() == "$a$ = 6" and np.allclose(total, (12 - c) / 3)


def test_a_quantity_needs_no_closed_form(file):
    ((a, root),) = lines(pc.plot("curve", file=file, y="W"))
    assert len(a) > 300 and np.allclose(root, lambertw(a).real)
    ((t, slope),) = lines(pc.plot("curve", file=file, y=r"\frac{dp}{dt}"))
    price = lambertw(np.exp(-t)).real
    assert np.allclose(slope, -price / (1 + price))


def test_a_jump_is_not_joined_up(file):
    (line,) = pc.plot("curve", file=file, y=r"\frac{\partial q_2^*}{\partial c}", x="c", at="a = 3").axes[0].lines
    assert np.nanmax(abs(np.diff(line.get_ydata()))) < 1e-9 < np.nanmax(abs(line.get_ydata()))


@pytest.mark.parametrize(("claim", "shares"), [("larger", [1 / 2, 1 / 2, 0]), ("active", [1 / 2, 1 / 4, 1 / 4])])
def test_the_region_of_a_claim_that_is_not_refuted(file, claim, shares):
    canvas = pc.plot("region", file=file, claim=claim, x="a", y="c", xlim=[0, 1], ylim=[0, 1])
    states = canvas.axes[0].images[0].get_array()
    assert np.allclose([np.mean(states == state) for state in range(3)], shares, atol=0.01)


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"y": "q_1^*"}, "which variable goes across"),
        ({"y": "q_1^*", "x": "z"}, "no variable to draw 'z'"),
        ({"y": "q_1^*", "x": "c", "at": "a = -1"}, "break the assumptions"),
        ({"y": "a^2"}, "which section"),
        ({"y": "W +"}, "cannot read"),
        ({"y": "W", "xlim": [2, 1]}, "lower and the upper end"),
        ({"y": "Z", "xlim": [3, 5]}, "has no value"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(file, params, cause):
    with pytest.raises(pc.InputError, match=cause):
        pc.plot("curve", file=file, **params)


def test_from_the_command_line(file, tmp_path):
    out = tmp_path / "q.svg"
    assert main(["plot", "curve", f"file={file}", "y=q_2^*", "x=c", "at=a = 10", "xlim=[1, 9]", "-o", str(out)]) == 0
    assert "<svg" in out.read_text()
