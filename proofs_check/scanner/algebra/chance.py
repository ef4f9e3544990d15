"""Probabilities and densities, as quotients of joint ones: p(a | b) = p(a, b) / p(b).

As is the custom, p(x) and p(y) are different functions. So a joint probability is named after its arguments.
"""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import CHANCE, GIVEN, UNSTATED
from symbolic import tree as t
from symbolic.tree import Call, Expr, Var

_JOINT = 2 * CHANCE


def is_written(node: Expr) -> bool:
    name = atoms.name_of(node)
    return CHANCE in name and _JOINT not in name and all(map(atoms.is_symbol, node.children))


def as_joint(call: Call) -> Expr:
    stem, _, bar = call.name.replace(CHANCE, "").partition(GIVEN)
    labelled = [(_label(arg), arg) for arg in call.args]
    return _joint(stem, labelled) / _joint(stem, labelled[int(bar) :] if bar else [])


def _label(argument: Expr) -> str:
    name = atoms.name_of(argument)
    return name if atoms.is_opaque(argument) else atoms.stem_of(name)


def _joint(stem: str, labelled: Sequence[tuple[str, Expr]]) -> Expr:
    members = sorted(set(labelled), key=lambda member: (member[0], atoms.order_key(member[1])))
    name = stem + _JOINT + CHANCE.join(label for label, _ in members)
    return atoms.symbol(name, (), [arg for _, arg in members]) if members else t.ONE


def marginal(core: Expr, var: Var, lower: Expr, upper: Expr) -> Expr | None:
    """The total of a joint probability over all values of one argument."""
    if not isinstance(core, Call) or _JOINT not in core.name or any(core.orders):
        return None
    stem, _, labels = core.name.partition(_JOINT)
    members = list(zip(labels.split(CHANCE), core.args, strict=True))
    moving = [member for member in members if var in t.free_variables(member[1])]
    if len(moving) != 1 or not is_everything(var, lower, upper):
        return None
    label, arg = moving[0]
    is_value = arg == var or (label.endswith(f"={atoms.SLOT}") and arg.children == (var,))
    return _joint(stem, [member for member in members if member != moving[0]]) if is_value else None


def is_everything(var: Var, lower: Expr, upper: Expr) -> bool:
    letter = atoms.stem_of(var.name).lstrip("\\").title()
    spaces = (rf"\mathcal{{{letter}}}", f"\\{letter}", r"\mathbb{R}")
    over = atoms.name_of(lower).removeprefix(atoms.OPAQUE + "_")
    is_named = any(over in (space, f"{{{space}}}", rf"{{{atoms.OWN}\in{space}}}") for space in spaces)
    return lower == UNSTATED or is_named or (lower, upper) == (t.Neg(t.INFINITY), t.INFINITY)
