"""Exact random numbers for the catalogues' properties."""

from fractions import Fraction

from hypothesis import strategies as st

_NEAR_ZERO = st.builds(lambda lead, zeros: Fraction(lead, 10**zeros), st.integers(1, 9), st.integers(2, 8))
MIDDLING = st.integers(1, 99).map(lambda n: Fraction(n, 100))
# A number strictly between 0 and 1, as often very near an end as not.
SHARE = st.one_of(MIDDLING, MIDDLING.map(lambda x: 1 - x), _NEAR_ZERO, _NEAR_ZERO.map(lambda x: 1 - x))
POSITIVE = SHARE.map(lambda x: x / (1 - x))
