from tests.support import result, verdict

COURNOT = r"""
index i, j = 1, \dots, n
assume 0 < c_i < 1, a > 2
solve q_i as q_i^*: q_i maximises (a - c_i - \sum_j q_j) q_i subject to q_i \ge 0
"""


def test_trials_away_from_the_corners_do_not_support_a_claim():
    # A firm that is priced out does not respond to demand.
    found = result(COURNOT + r"claim \frac{\partial q_i^*}{\partial a} > 0")
    assert found.verdict == "undecided"
    assert "where it cannot be tried" in found.finding.message


def test_a_kink_is_no_blind_spot():
    assert verdict(r"claim \frac{d}{dx} \operatorname{sign}(x) = 0") == "supported"
