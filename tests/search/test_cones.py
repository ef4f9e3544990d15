"""Trials in a cone are counted without a proof, so the table of signs must be right."""

import pytest

from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import NORMAL
from proofs_check.search.cones import HALF_LINE, WHOLE_LINE
from proofs_check.witness.functions import differentiated
from symbolic import tree as t
from tests.support import SECONDS

Y = t.Var("y")


@pytest.mark.parametrize("curve", [*HALF_LINE, *WHOLE_LINE])
def test_each_derivative_has_the_sign_in_the_table(curve):
    facts = [t.compare(Y, ">")] if curve in HALF_LINE else []
    for order in range(len(curve.signs)):
        if (sign := curve.sign(order)) is not None:
            value = differentiated(curve.at(Y), (Y,), (order,))
            # On the whole line, an even power touches 0.
            op = "=" if not sign else ">" if facts or "?" not in curve.signs else ">="
            assert ProverLadder(SECONDS).prove(facts, t.compare((sign or 1) * value, op), NORMAL), order
