"""Provers that take a goal apart, or turn what is known of functions and moments into algebra."""

from proofs_check.provers.base import Rung

_WHOLE_BUDGET = 10**9
_PIECEWISE = frozenset({"Cases", "abs", "max", "min"})

LOGIC = Rung(f"{__name__}.logic", 0, _WHOLE_BUDGET, frozenset({"And", "Implies", "ForAll", "Iff", "Not", "Defined"}))

RUNGS = (
    LOGIC,
    Rung(f"{__name__}.one_piece", 12, _WHOLE_BUDGET, _PIECEWISE),
    Rung(f"{__name__}.finite_moment", 13, 1000, frozenset({"Moment"})),
    Rung(f"{__name__}.moments", 14, _WHOLE_BUDGET, frozenset({"Moment"})),
    Rung(f"{__name__}.instances", 15, _WHOLE_BUDGET, frozenset({"ForAll"})),
    Rung(f"{__name__}.mean_value", 17, 6000, frozenset({"ForAll"})),
    Rung(f"{__name__}.copies", 20, 3000, frozenset({"Moment"})),
    Rung(f"{__name__}.pieces", 46, 8000, _PIECEWISE),
    Rung(f"{__name__}.alternatives", 55, 5000, frozenset({"Or", "Implies", "Iff"})),
)
