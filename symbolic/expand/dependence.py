"""What else may be meant to move when an operator varies a name.

Definitions and `implicit` lines say what moves, and are followed. An equation or a subscript only hints at it: after
`assume p = a - q`, the derivative of `pq` in `q` may or may not hold `p` fixed, and `c_t` may or may not move with `t`.
Every operator reports its variation here, and a claim that leaves such a doubt is refused.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.algebra.members import coincide, family_of
from symbolic.domain import unguarded
from symbolic.expand.errors import ExpansionError
from symbolic.expand.families import may_be_member
from symbolic.scope import Implicit, Scope
from symbolic.tree import Expr, Node, Var

# A `choice` lets its variable take other values, as a quantifier does. A `range` is an integral's or a limit's.
Operator = Literal["derivative", "shape", "call", "range", "sum", "choice"]
Name = Var | t.Indexed

_DATES = frozenset({"t", "s", "T", "i", "j", "n", r"\tau", r"\omega"})
_VARIABLES = tuple("pqrwxyzKLPQRWXYZ")
_PRICES = ("p_", "P_", "r_", "w_")
_DISTRIBUTION_PARAMETERS = (r"\sigma_", r"\mu_")


@dataclass(frozen=True)
class Variation:
    """`var` varies in `body`, which is expanded. The `bound` names there are not those of the assumptions."""

    operator: Operator
    var: Var
    body: Node
    bound: frozenset[str]
    written: Node
    is_assumed: bool
    # If `var` is a member of one, with its indices left out.
    family: t.Indexed | None = None
    # What the body depends on without showing it, such as the parameters of a law or of an equation.
    unseen: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Equation:
    """One that is assumed, or that stands in a premise, or that determines the implicit `unknowns`.

    `functions` are the functions and definitions that it uses, at any depth. `is_named` says that a side is just one.
    """

    sides: tuple[Expr, Expr]
    bound: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    is_named: bool = False
    is_first_order: bool = False
    is_premise: bool = False
    unknowns: frozenset[Name] = frozenset()

    @cached_property
    def names(self) -> frozenset[Name]:
        return _names(*self.sides)

    @cached_property
    def isolated(self) -> frozenset[Name]:
        """The names that it could be the definition of."""
        pairs = (self.sides, self.sides[::-1])
        return frozenset(side for side, other in pairs if isinstance(side, Name) and side not in _names(other))

    @cached_property
    def is_recurrence(self) -> bool:
        r"""Whether it sets a member against others, as `k_{t+1} = s k_t` and `q_i = a - \sum_{j \ne i} q_j` do."""
        members = [node for node in t.walk(*self.sides) if isinstance(node, t.Indexed)]
        alike = [(a, b) for a, b in combinations(members, 2) if a != b and family_of(a) == family_of(b)]
        if any(t.free_variables(a) == t.free_variables(b) and coincide(a, b) == t.FALSE for a, b in alike):
            return True
        if all(isinstance(side, t.Indexed) for side in self.sides):  # A symmetric point.
            return False
        free = frozenset(t.variables_of(*self.sides))
        return any(t.free_variables(member) <= free for pair in alike for member in pair)


class Dependence:
    """Gathers the variations and equations of a claim and its assumptions, and then sets each against the others."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._variations: list[Variation] = []
        self._equations: list[Equation] = []

    def add_variation(self, variation: Variation) -> None:
        self._refuse_labels(variation)
        self._variations.append(variation)

    def add_equation(self, written: t.Compare, expanded: t.Compare, bound: frozenset[str], is_premise: bool) -> None:
        sides = unguarded(expanded.left), unguarded(expanded.right)
        if len(_names(*sides)) > 1 or any(isinstance(name, t.Indexed) for name in _names(*sides)):
            used = list(self._scope.parts_used(written))
            first_order = any(isinstance(n, t.Derivative) or isinstance(n, t.Call) and any(n.orders) for n in used)
            named = any(getattr(side, "name", "") in self._scope.definitions for side in written.children)
            self._equations.append(Equation(sides, bound, self._functions(written), named, first_order, is_premise))

    def add_implicit(self, system: Implicit, residuals: Iterable[Expr]) -> None:
        everything = t.Add((*residuals, *system.unknowns, *system.parameters))
        self._equations.append(Equation((everything, t.ZERO), unknowns=frozenset(system.unknowns)))

    def refuse_ties(self) -> None:
        for variation in self._variations if self._equations else ():
            self._refuse_tied(variation)

    def _functions(self, written: Node) -> frozenset[str]:
        named = (node for node in self._scope.parts_used(written) if isinstance(node, Var | t.Call))
        return frozenset(
            node.name for node in named if isinstance(node, t.Call) or node.name in self._scope.definitions
        )

    def _ties(self, variation: Variation, held: frozenset[Name]) -> list[Equation]:
        functions = self._functions(variation.written)
        ties = [e for e in self._equations if not _only_names_a_point(e, variation, functions, held)]
        states = frozenset(other.var for other in self._variations)
        if not any(_is_about(equation, variation, states) for equation in self._equations):
            return ties
        # It is one equation of a steady state, and the others of that system are no ties either.
        about = (e for e in ties if any(_is_about(e, other, states) for other in self._variations))
        system = {*about, *(e for e in ties if e.is_named and not all(map(_names, e.sides)))}
        return [equation for equation in ties if equation not in system]

    def _refuse_tied(self, variation: Variation) -> None:
        var, held = variation.var, _names(variation.body, *variation.unseen)
        waiting = self._ties(variation, held)
        if variation.operator in ("derivative", "shape"):  # These follow the implicit functions themselves.
            held = held.difference(*(equation.unknowns for equation in self._equations))
        moving: list[Name] = [var, *filter(None, [variation.family])]
        for name in moving:
            for equation in [e for e in waiting if any(_may_be_one(name, other) for other in e.names)]:
                waiting.remove(equation)
                rebound = variation.bound - equation.bound
                if equation.is_recurrence and variation.family in equation.names:
                    raise ExpansionError(
                        f"an equation ties the members of a family together, so it is unclear which move with "
                        f"{var.name}; define the later one with `let`, or state the claim without the equation"
                    )
                for other in sorted(_moved_by(equation, variation), key=repr):
                    if other == name or (isinstance(other, Var) and other.name in {var.name, *rebound}):
                        continue
                    if tied := next((one for one in held if one != var and _may_be_one(one, other)), None):
                        raise ExpansionError(
                            f"an equation ties {_shown(tied)} to {var.name}, so it is unclear whether {_shown(tied)} "
                            f"moves with {var.name}; say what does with `let` or `implicit`, or vary another name"
                        )
                    moving.append(other)

    def _refuse_labels(self, variation: Variation) -> None:
        letter = t.written_name(variation.var)
        for other in t.variables_of(variation.body, *variation.unseen) if self._scope.labels else ():
            letters = self._scope.labels.get(other.name, frozenset())
            dates = (Var(date) for date in letters & _DATES if date in self._scope.definitions)
            letters |= {node.name for date in dates for node in self._scope.parts_used(date) if isinstance(node, Var)}
            if f"^{letter}" in letters and variation.operator in ("sum", "range"):
                raise ExpansionError(
                    f"{other.name} is one name, and would not move with {letter}; "
                    f"put {letter} in a subscript, or write a function of it"
                )
            if letter in letters and other.name not in variation.bound and not self._is_a_label(other, variation):
                fixed = f", or add `real {other.name}` if it stays fixed" if other.kind == "real" else ""
                raise ExpansionError(
                    f"the subscript of {other.name} is a label, and does not move with {letter}; "
                    f"write a function of {letter}{fixed}"
                )

    def _is_a_label(self, other: Var, variation: Variation) -> bool:
        r"""Whether the subscript only says whose it is, as in `\sigma_x`, `r_K`, `p_x x`, or `p_x` beside `p_y`."""
        var = variation.var
        if var.name.rstrip("'") in _DATES or var.kind == "integer" or variation.operator == "sum":
            return False
        if other.name.startswith(_DISTRIBUTION_PARAMETERS):
            return True
        if variation.operator == "range":
            return False
        stem, labels = other.name.partition("_")[:2], self._scope.labels
        has_sibling = any(name.partition("_")[:2] == stem and labels[name] - labels[other.name] for name in labels)
        if var.name.isupper() or has_sibling:
            return True
        # Where z takes another value, as in a call, `x_z z` may be meant to take another member.
        if variation.operator in ("call", "choice") and not other.name.startswith(_PRICES):
            return False
        return any({var, other} <= set(node.factors) for node in t.walk(variation.body) if isinstance(node, t.Mul))


def _names(*nodes: Node) -> frozenset[Name]:
    """The free variables, and each family with its indices left out."""
    members = [node for node in t.walk(*nodes) if isinstance(node, t.Indexed)]
    families = (t.Indexed(member.stem, (), member.suffix) for member in members)
    found: list[Name] = [*t.variables_of(*nodes), *families]
    return frozenset(found).difference(t.variables_of(*members))


def _may_be_one(first: Name, second: Name) -> bool:
    if any(isinstance(name, Var) and t.is_fresh(name) for name in (first, second)):
        return first == second
    if isinstance(first, Var):
        return first.name == second.name if isinstance(second, Var) else may_be_member(first.name, second)
    return may_be_member(second.name, first) if isinstance(second, Var) else first == second


def _shown(name: Name) -> str:
    return name.name if isinstance(name, Var) else f"the indexed {name.stem}"


def _is_variable_by_custom(name: Name) -> bool:
    return _shown(name).startswith(_VARIABLES)


def _is_about(equation: Equation, variation: Variation, states: frozenset[Var]) -> bool:
    """Whether it sets the varied thing itself, as `G = k` does before `dG/dk`. No one would move along it."""
    if variation.operator not in ("derivative", "call"):
        return False
    body = unguarded(variation.body)
    pairs: Sequence[tuple[Expr, ...]] = (equation.sides, equation.sides[::-1])
    return not isinstance(body, Name) and any(side == body and _names(other) <= states for side, other in pairs)


def _only_names_a_point(
    equation: Equation, variation: Variation, functions: frozenset[str], held: frozenset[Name]
) -> bool:
    """Whether it says where the variable stands, as a first-order condition does, and not what moves with it."""
    if variation.operator == "choice" and equation.is_premise and variation.var.name in equation.bound:
        return True  # It stands under the quantifier, and picks values out.
    families = [name for name in equation.names if isinstance(name, t.Indexed)]
    if len(families) == 1 and may_be_member(variation.var.name, families[0]):
        # One member cannot move along an equation that gives all their value, or that holds nothing but them.
        is_bare = all(name.kind == "integer" for name in equation.names - {*families})
        follows = equation.is_recurrence or variation.var in equation.names.difference(equation.sides)
        if (is_bare or any(isinstance(side, t.Indexed) for side in equation.isolated)) and not follows:
            return True
    if variation.operator == "call":
        if getattr(variation.written, "name", "") in equation.functions:
            return True
        solves = equation.isolated == {variation.var} and equation.names <= held
        if solves and (equation.is_premise or len(equation.names) > 2) and not _may_be_a_curve(equation, variation):
            return True
    # With a name alone on its left, as in `p = u'(q)`, it is the definition of that name.
    if not equation.is_first_order or equation.sides[0] in equation.isolated & held - {variation.var}:
        return False
    if variation.operator == "derivative" and not (variation.is_assumed or equation.is_premise):
        return False
    defines = equation.isolated & held - {variation.var}
    return bool(functions & equation.functions) or not (equation.functions or defines)


def _may_be_a_curve(equation: Equation, variation: Variation) -> bool:
    """Whether an equation for a function's argument may be such as a demand curve, and not the function's optimum.

    It plainly misses the optimum, and either the function has none, or it holds a name that is no constant by custom.
    """
    var, (value,) = variation.var, (side for side in equation.sides if side != variation.var)
    if not isinstance(variation.body, Expr):
        return True
    try:
        slope = rational.normal(unguarded(derivative(variation.body, var)))
        there = rational.normal(t.substitute(slope, {var: value}))
    except (rational.TooLarge, t.Capture):
        return False
    misses = there != t.ZERO and all(isinstance(atom, Var) for atom in rational.atoms(there))
    has_variable = any(map(_is_variable_by_custom, equation.names - {var}))
    return misses and (has_variable or var not in t.free_variables(slope))


def _moved_by(equation: Equation, variation: Variation) -> frozenset[Name]:
    """The names in it that could be meant to move."""
    if equation.unknowns:
        return equation.unknowns
    if variation.operator == "sum":  # An index seldom has to do with another use of its letter.
        return equation.isolated
    if variation.operator == "derivative":
        return equation.names
    powers = (node for node in t.walk(*equation.sides) if isinstance(node, t.Pow))
    exponents = [power.exponent for power in powers if variation.var in t.free_variables(power.base)]
    others = equation.names - _names(*exponents) | equation.isolated
    if any(map(_is_variable_by_custom, others - {variation.var})):
        return others
    return others.union(filter(_is_variable_by_custom, _names(*exponents)))
