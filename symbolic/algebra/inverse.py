"""Solving f(u) = v for u, by undoing the function f."""

from __future__ import annotations

from typing import NamedTuple

from symbolic import tree
from symbolic.tree import PI, ZERO, Apply, Compare, Expr, Pow, Root, Var, apply, compare

# Each function's inverse, and the interval on which it is one.
_PRINCIPAL: dict[str, tuple[str, Expr, Expr]] = {
    "sin": ("arcsin", -PI / 2, PI / 2),
    "cos": ("arccos", ZERO, PI),
    "tan": ("arctan", -PI / 2, PI / 2),
}


class Undoing(NamedTuple):
    """Where the function is defined, the `branch` holds and it has the given value, `inner` equals `value`.

    On that branch the given value is never taken unless all of `attained` holds.
    """

    inner: Expr
    value: Expr
    branch: tuple[Compare, ...] = ()
    attained: tuple[Compare, ...] = ()

    @property
    def gap(self) -> Expr:
        return self.inner - self.value


def undone(atom: Expr, value: Expr, var: Var) -> Undoing | None:
    """The equation atom = value, with one function fewer around the variable."""
    positive = (compare(value, ">"),)
    match atom:
        case Apply("ln", (arg,)):
            return Undoing(arg, apply("exp", value))
        case Apply("exp", (arg,)):
            return Undoing(arg, apply("ln", value), attained=positive)
        case Apply("arctan", (arg,)):
            return Undoing(
                arg, apply("tan", value), attained=(compare(-PI / 2, "<", value), compare(value, "<", PI / 2))
            )
        case Apply(name, (arg,)) if name in _PRINCIPAL:
            inverse, low, high = _PRINCIPAL[name]
            bounded = () if name == "tan" else (compare(value, ">=", -1), compare(value, "<=", 1))
            return Undoing(arg, apply(inverse, value), (compare(low, "<=", arg), compare(arg, "<=", high)), bounded)
        case Root(arg, index):
            return Undoing(arg, value**index)
        case Pow(base, exponent) if var not in tree.free_variables(base):
            return Undoing(exponent * apply("ln", base), apply("ln", value), (compare(base, ">"),), positive)
        case Pow(base, exponent) if var not in tree.free_variables(exponent):
            return Undoing(base, Pow(value, 1 / exponent), (compare(base, ">"), compare(exponent, "!=")), positive)
    return None
