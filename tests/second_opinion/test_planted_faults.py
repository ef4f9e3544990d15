import pytest

from benchmarks.second_opinion_faults import FAULTS
from tests.second_opinion.comparison import examine

# The first seed at which `python -m benchmarks.second_opinion --planted` finds each.
SEEDS = dict(zip(FAULTS, (1328, 338, 9, 1090, 58), strict=True))


@pytest.mark.parametrize("name", FAULTS)
def test_an_old_fault_is_found_again(name):
    with FAULTS[name]():
        assert examine(SEEDS[name]).disagreement
    assert not examine(SEEDS[name]).disagreement
