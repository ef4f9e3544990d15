"""Every prover, in the order in which it is tried: its cost, its budget in steps, and the features that it needs."""

from proofs_check.provers.base import Rung
from proofs_check.provers.transcendental import ATOMS

# For provers that only take a goal apart, so that their subgoals may have all that is left.
_WHOLE_BUDGET = 10**9
_PIECEWISE = frozenset({"Cases", "abs", "max", "min"})
_ROOTS = frozenset({"Root", "power"})
_RANGES = frozenset({"Sum", "Product", "Integral"})
_SHAPE, _EXISTS = frozenset({"Shape"}), frozenset({"Exists"})
_ANY_FUNCTION = ATOMS | {"Root", "pi", "Gamma", "factorial"}


def _rung(name: str, cost: int, steps: int = 1000, needs: frozenset[str] = frozenset()) -> Rung:
    return Rung(f"proofs_check.provers.{name}", cost, steps, needs)


LOGIC = _rung("structure.logic", 0, _WHOLE_BUDGET, frozenset({"And", "Implies", "ForAll", "Iff", "Not", "Defined"}))

RUNGS = (
    LOGIC,
    _rung("polynomial.identity", 2),
    _rung("aggregates.totals", 3, 30_000, frozenset({"Indexed"})),
    _rung("polynomial.coefficient_signs", 3),
    _rung("polynomial.integrality", 4, needs=frozenset({"IsInteger"})),
    _rung("transcendental.closed", 4, needs=_ANY_FUNCTION | {"Approx", "binom", "floor", "ceil"}),
    _rung("calculus.convergence", 7, 20_000, _RANGES),
    _rung("calculus.quantifiers", 8, _WHOLE_BUDGET, _EXISTS),
    _rung("calculus.shape_by_derivative", 9, _WHOLE_BUDGET, _SHAPE),
    _rung("transcendental.rounding", 10, 10_000, needs=frozenset({"Approx"})),
    _rung("calculus.intermediate_value", 10, 20_000, _EXISTS),
    _rung("calculus.binomials", 11, _WHOLE_BUDGET, frozenset({"binom"})),
    _rung("structure.one_piece", 12, _WHOLE_BUDGET, _PIECEWISE),
    _rung("aggregates.totals", 12, 6_000, frozenset({"Integral"})),
    _rung("polynomial.contradiction", 12),
    _rung("calculus.areas", 13, 6_000, frozenset({"Integral"})),
    _rung("structure.finite_moment", 13, 1000, frozenset({"Moment"})),
    _rung("polynomial.ideal", 13),
    _rung("transcendental.power_laws", 13, 2_000, needs=_ANY_FUNCTION),
    _rung("structure.moments", 14, _WHOLE_BUDGET, frozenset({"Moment"})),
    _rung("structure.instances", 15, _WHOLE_BUDGET, frozenset({"ForAll"})),
    _rung("polynomial.squaring", 16, 100, needs=_ROOTS),
    _rung("structure.mean_value", 17, 6000, frozenset({"ForAll"})),
    _rung("transcendental.monotone", 17, 5_000, needs=ATOMS),
    _rung("calculus.shape_facts", 18, _WHOLE_BUDGET, _SHAPE),
    _rung("calculus.witnesses", 19, 20_000, _EXISTS),
    _rung("structure.copies", 20, 3000, frozenset({"Moment"})),
    _rung("transcendental.kinks", 20, 10_000, needs=frozenset({"Cases", "abs", "max", "min"})),
    _rung("transcendental.tangents", 21, 300, needs=ATOMS),
    _rung("transcendental.jensen", 21, 300, needs=ATOMS),
    _rung("transcendental.equations", 22, 6_000, needs=ATOMS),
    _rung("transcendental.bases", 22, 6_000, needs=ATOMS),
    _rung("polynomial.two_points", 23, 400),
    _rung("polynomial.one_variable", 24, 150),
    _rung("transcendental.groups", 24, 300, needs=ATOMS),
    _rung("transcendental.factors", 25, 6_000, needs=ATOMS),
    _rung("calculus.closed_forms", 26, 30_000, _RANGES | {"Limit"}),
    _rung("calculus.moving_point", 27, 6_000, frozenset({"Call"})),
    _rung("calculus.shape_by_differences", 28, 20_000, _SHAPE),
    _rung("calculus.shape_by_composition", 29, 20_000, _SHAPE),
    _rung("transcendental.derivative_sign", 30, 5_000, needs=ATOMS),
    _rung("calculus.linearity", 31, 20_000, frozenset({"Sum", "Integral"})),
    _rung("transcendental.contraposition", 32, 3_000, needs=ATOMS),
    _rung("transcendental.interior_minimum", 33, 2_500, needs=ATOMS),
    _rung("polynomial.orderings", 34, 40),
    _rung("calculus.termwise", 34, 20_000, frozenset({"Sum", "Integral"})),
    _rung("polynomial.smt", 35, 500),
    _rung("transcendental.lemmas", 45, 800, needs=ATOMS),
    _rung("structure.pieces", 46, 8000, _PIECEWISE),
    _rung("structure.alternatives", 55, 5000, frozenset({"Or", "Implies", "Iff"})),
    _rung("transcendental.balls", 55, 2_000, needs=_ANY_FUNCTION),
    _rung("polynomial.factorwise", 56, 3_000),
    _rung("calculus.shape_by_definition", 58, 20_000, _SHAPE),
    _rung("polynomial.one_sided", 60, 1_500),
    _rung("competition.tangent_line", 60, 2_000),
    _rung("calculus.induction", 60, 30_000, frozenset({"integer"})),
    _rung("competition.homogenise", 61, 4_000),
    _rung("transcendental.tails", 61, 6_000, needs=ATOMS),
    _rung("polynomial.orderings", 62, 400),
    _rung("competition.polya", 63, 200),
    _rung("competition.holder", 64, 3_000, needs=_ROOTS | {"Div"}),
    _rung("competition.am_gm", 65, 1_500),
    _rung("polynomial.squaring_long", 66, 3_000, needs=_ROOTS),
    _rung("competition.endpoints", 68, 3_000),
    _rung("polynomial.orderings", 69, 2_500),
    _rung("competition.symmetric", 70, 1_700),
    _rung("competition.products", 72, 600),
    _rung("competition.squares", 74, 1_500),
    _rung("polynomial.smt_long", 98, 8_000),
)

# The others get their turn once the members of families, and their sums, have been given plain names.
FOR_FAMILIES = frozenset(
    rung for rung in RUNGS if any(f".{name}" in rung.module for name in ("logic", "identity", "aggregates", "calculus"))
)
