"""A link that does not hold as it stands, read once more under the customs of probability and calculus.

Each custom is tried only on a link of its own form, and says what it assumes.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofs_check.manuscript.chains import INEQUALITIES
from proofs_check.scanner.reading.links import Link, Reading
from proofs_check.scanner.restating import averages, discrete, integrals, laws, vectors
from symbolic.algebra.quotient import TooLarge

_IN_WORDS = (
    vectors.ones,
    averages.sample_means,
    averages.information,
    averages.under_densities,
    laws.distribution_functions,
    laws.independent,
)


def restated(link: Link) -> Iterator[Reading]:
    first = link.readings[0]
    if first.left is None or first.right is None or link.aside:
        return
    with suppress(TooLarge, ZeroDivisionError, OverflowError, RecursionError):
        plain = vectors.by_entries(first, link)
        for custom in _IN_WORDS:
            plain = custom(plain, link.customs)
        found = [
            averages.normalised_densities(plain, link.customs),
            laws.stated(first, link.customs),
            laws.conjugate(first),
            discrete.moments(first, link.customs),
            discrete.over_all_outcomes(first, link),
        ]
        yield from (reading for reading in found if reading.assumed)
        yield from (
            integrals.termwise(first) if link.relation in INEQUALITIES else integrals.changed(first, link.customs)
        )
