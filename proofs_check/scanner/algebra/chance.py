"""Probabilities and densities, as quotients of joint ones: p(a | b) = p(a, b) / p(b).

As is the custom, p(x) and p(y) are different functions. So a joint probability is named after its arguments, and
P(X = 2) is p(x) at 2. Any other comparison is brought to the form d = 0, d < 0 or d <= 0, or to the complement of one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import CHANCE, EVENT, GIVEN, UNSTATED
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import ZERO, Call, Expr, Var

_JOINT = 2 * CHANCE
NOT, EITHER, AT_MOST = r"\neg", r"\cup", r"\le"
_OPPOSITES = {">": AT_MOST, r"\ge": "<", r"\ne": "="}
_MIRRORED = {"<": ">", AT_MOST: r"\ge", "=": "="}
RELATIONS = (*_OPPOSITES, *_MIRRORED)
INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}")
Member = tuple[str, Expr]


def event(sign: str, *parts: Expr) -> Expr:
    return atoms.symbol(EVENT + sign, (), parts)


def sign_of(node: t.Node) -> str:
    """That of an event, and else nothing."""
    name = atoms.name_of(node)
    return name[1:] if name[:1] == EVENT else ""


def is_written(node: Expr) -> bool:
    """Whether `as_joint` has work to do. A value that is put into a comparison may change its form."""
    name = atoms.name_of(node)
    if _JOINT in name:
        return any(map(sign_of, node.children))
    return CHANCE in name and all(map(atoms.is_symbol, node.children))


def as_joint(call: Call) -> Expr:
    if _JOINT in call.name:
        return _joint(*_members(call))
    stem, _, bar = call.name.replace(CHANCE, "").partition(GIVEN)
    labelled = [_labelled(arg) for arg in call.args]
    return _joint(stem, labelled) / _joint(stem, labelled[int(bar) :] if bar else [])


def _members(joint: Call) -> tuple[str, list[Member]]:
    stem, _, labels = joint.name.partition(_JOINT)
    return stem, list(zip(labels.split(CHANCE), joint.args, strict=True))


def _labelled(argument: Expr) -> Member:
    name = atoms.name_of(argument)
    if isinstance(argument, Call) and sign_of(argument) == "=":
        variable, value = argument.args
        letter = variable.name.lstrip(atoms.MARKS) if isinstance(variable, Var) else ""
        if len(letter) == 1 and letter.isupper() and not any(map(_is_random, atoms.quantities(value))):
            return letter.lower(), rational.normal(value)
    return EVENT if sign_of(argument) else name if atoms.is_opaque(argument) else atoms.stem_of(name), argument


def _joint(stem: str, labelled: Sequence[Member]) -> Expr:
    for at, (label, arg) in enumerate(labelled):
        if label != EVENT or not isinstance(arg, Call):
            continue
        rest, sign = [*labelled[:at], *labelled[at + 1 :]], sign_of(arg)
        if sign == NOT or sign in _OPPOSITES:
            opposite = arg.args[0] if sign == NOT else event(_OPPOSITES[sign], *arg.args)
            return _joint(stem, rest) - _joint(stem, [*rest, _labelled(opposite)])
        if sign == EITHER:
            a, b = map(_labelled, arg.args)
            return _joint(stem, [*rest, a]) + _joint(stem, [*rest, b]) - _joint(stem, [*rest, a, b])
        if (plain := _solved(arg)[0]) != arg:
            return _joint(stem, [*rest, (EVENT, plain)])
    members = sorted(set(labelled), key=lambda member: (member[0], atoms.order_key(member[1])))
    name = stem + _JOINT + CHANCE.join(label for label, _ in members)
    return atoms.symbol(name, (), [arg for _, arg in members]) if members else t.ONE


def _is_random(atom: Expr) -> bool:
    name = atoms.name_of(atom)
    return atoms.is_symbol(atom) and (atoms.RANDOM in name or atoms.stem_of(name).isupper())


def _solved(comparison: Call) -> tuple[Expr, list[Expr]]:
    """With 1 before its first random symbol, and the factors that it was divided by, which must be positive."""
    gap, sign = rational.normal(comparison.args[0] - comparison.args[1]), sign_of(comparison)
    for atom in sorted(rational.atoms(gap), key=lambda atom: (not _is_random(atom), atoms.order_key(atom))):
        found = rational.coefficients(gap, atom)
        if not found or len(found) != 2:
            continue
        number, factors = rational.factors(found[1])
        is_fixed = _is_random(atom) and not any(map(_is_random, atoms.quantities(found[1])))
        if not factors or (is_fixed and not any(isinstance(factor, t.Add) for factor, _ in factors)):
            turned = sign if number > 0 else _MIRRORED.get(sign, sign)
            return event(turned, rational.normal(gap / found[1]), ZERO), [factor for factor, _ in factors]
    return event(sign, gap, ZERO), []


def divisors(comparison: Expr) -> Iterator[Expr]:
    """What its normal form takes to be positive. Its sides are in normal form."""
    if isinstance(comparison, Call) and sign_of(comparison) in RELATIONS:
        yield from _solved(comparison)[1]


def marginal(core: Expr, var: Var, lower: Expr, upper: Expr) -> Expr | None:
    """The total of a joint probability over all values of one argument."""
    if not isinstance(core, Call) or _JOINT not in core.name or any(core.orders):
        return None
    stem, members = _members(core)
    moving = [member for member in members if var in t.free_variables(member[1])]
    if len(moving) != 1 or not is_everything(var, lower, upper):
        return None
    return _joint(stem, [member for member in members if member != moving[0]]) if _is_value(moving[0][1], var) else None


def _is_value(outcome: Expr, var: Var) -> bool:
    """Whether each value of the variable names one outcome, as in p(x) or P(X_1 = x)."""
    if isinstance(outcome, Call) and sign_of(outcome) == "=":
        rests = (rational.normal(outcome.args[0] + step * var) for step in (1, -1))
        return any(
            atoms.is_symbol(rest.arg if isinstance(rest, t.Neg) else rest) and var not in t.walk(rest) for rest in rests
        )
    return outcome == var


def sifted(core: Expr, var: Var) -> tuple[Expr, Expr] | None:
    """If an indicator among the factors picks one value of the variable: that value, and the other factors."""
    factors = core.factors if isinstance(core, t.Mul) else (core,)
    for at, factor in enumerate(factors):
        if atoms.name_of(factor) in INDICATORS and len(factor.children) == 1 and sign_of(factor.children[0]) == "=":
            left, right = atoms.in_role(factor.children[0], atoms.ARGUMENT)
            found = rational.coefficients(left - right, var)
            if found and len(found) == 2 and found[1] in (t.ONE, -t.ONE):
                return rational.normal(-found[0] / found[1]), t.multiply(*factors[:at], *factors[at + 1 :])
    return None


def is_everything(var: Var, lower: Expr, upper: Expr) -> bool:
    letter = atoms.stem_of(var.name).lstrip("\\").title()
    spaces = (rf"\mathcal{{{letter}}}", f"\\{letter}", r"\mathbb{R}")
    over = atoms.name_of(lower).removeprefix(atoms.OPAQUE + "_")
    is_named = any(over in (space, f"{{{space}}}", rf"{{{atoms.OWN}\in{space}}}") for space in spaces)
    return lower == UNSTATED or is_named or (lower, upper) == (t.Neg(t.INFINITY), t.INFINITY)
