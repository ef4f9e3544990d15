"""Random problems with one parameter, whose answers a fine grid gives."""

from fractions import Fraction
from functools import reduce
from random import Random

import numpy as np

from numeric.kernel import Undefined, Unknown, evaluate
from proofs_check.choices import equipped
from proofs_check.claims_file import read_claims
from proofs_check.engine.ladder import ProverLadder
from symbolic import tree as t
from symbolic.expand import expand_expression
from tests.support import SECONDS

A, X, Y = map(t.Var, "axy")
PARAMETERS = [Fraction(n, 2) for n in range(-5, 6)]
LINE = np.arange(-3 * 480, 3 * 480 + 1) / 480
_RELATIONS = {"<": np.less, "<=": np.less_equal, ">": np.greater}
_OPERATIONS = {
    t.Add: np.add,
    t.Mul: np.multiply,
    t.Pow: np.power,
    t.And: np.logical_and,
    "max": np.maximum,
    "min": np.minimum,
}


def _number(rng):
    return rng.choice(["1", "2", "(-1)", "(-2)", "a", "a", "(1 - a)", "(a + 1)", r"\frac{1}{2}"])


def _payoff(rng, names, depth):
    if not depth:
        terms = [*names, *(f"{u} {v}" for u in names for v in names if u <= v)]
        terms += [f"{names[0]}^3", f"{names[0]}^4"] if len(names) == 1 and rng.random() < 0.3 else []
        chosen = rng.sample(terms, min(len(terms), rng.choice([2, 2, 3])))
        return " + ".join(rf"{_number(rng)} \cdot {term}" for term in chosen)
    first, second, x = _payoff(rng, names, depth - 1), _payoff(rng, names, 0), rng.choice(names)
    test = f"{x} {rng.choice(['<', '<=', '>'])} {_number(rng)}"
    return rng.choice(
        [
            rf"\max({first}, {second} + 1)",
            rf"\min({first}, {second} + 1)",
            rf"{first} + {_number(rng)} \cdot |{x} - {_number(rng)}|",
            rf"\begin{{cases}} {first} & \text{{if }} {test} \\ {second} & \text{{otherwise}} \end{{cases}}",
        ]
    )


def _range(rng, name, weak=False):
    below, above = ("<=" if weak or rng.random() < 0.75 else "<" for _ in range(2))
    return f"{rng.choice(['-2', '-1', '0', 'a'])} {below} {name} {above} {rng.choice(['1', '2', '3'])}"


def choice(seed):
    """A text whose one claim sets the best value of x beside the maximum and the supremum."""
    rng = Random(seed)
    names = ["x"] if rng.random() < 0.7 else ["x", "y"]
    payoff = _payoff(rng, names, rng.choice([0, 1, 1]) if len(names) == 1 else 0)
    ranges = ", ".join(_range(rng, name, len(names) > 1) for name in names)
    listed, solved = ", ".join(names), ", ".join(f"{name}^*" for name in names)
    return (
        f"real a\nsolve {listed} as {solved}: {listed} maximise {payoff} subject to {ranges}\n"
        rf"claim x^* = \max_{{{ranges}}}({payoff}) = \sup_{{{ranges}}}({payoff})"
    )


def game(seed):
    rng = Random(seed)
    first, second = (f"{u} maximises {_payoff(rng, 'xy', 0)} + {u} subject to {_range(rng, u, True)}" for u in "xy")
    return f"real a\nsolve x, y as x^*, y^*: {first}; {second}\nclaim x^* = y^*"


def solved(text):
    """The line as written, and the engine's value for each side of the claim."""
    (claim,) = read_claims(text)
    scope = equipped(claim.scope, ProverLadder(SECONDS))
    sides = getattr(claim.statement, "operands", claim.statement.children)
    return scope.definitions["x^*"].body, [expand_expression(side, scope) for side in sides]


def value_at(expr, a):
    """A float, None where it is undefined, and `Unknown` where the engine does not say."""
    try:
        return float(evaluate(expr, {A: a}, 256))
    except Undefined:
        return None
    except Unknown:
        return Unknown


def _floats(node, values):
    parts = [_floats(child, values) for child in node.children]
    match node:
        case t.Var():
            return values[node]
        case t.Num(number) | t.Truth(number):
            return float(number)
        case t.Compare() | t.Chain():
            links = zip(parts, getattr(node, "ops", None) or [node.op], parts[1:], strict=False)
            return reduce(np.logical_and, (_RELATIONS[op](left, right) for left, op, right in links))
        case t.Cases():
            return np.where(parts[0], parts[1], parts[3])
        case t.Neg() | t.Apply("abs"):
            return -parts[0] if isinstance(node, t.Neg) else abs(parts[0])
    return reduce(_OPERATIONS[getattr(node, "function", type(node))], parts)


def on_grid(choice, a, x, y):
    values = {A: float(a), X: x, Y: y}
    return np.where(_floats(choice.constraint, values), _floats(choice.objective, values), -np.inf) + 0 * x + 0 * y


def faults_of_choice(text):
    """Also yields None for each value that was compared."""
    line, forms = solved(text)
    x, y = (LINE, 0.0) if len(line.variables) == 1 else np.meshgrid(LINE[::8], LINE[::8])
    for a in PARAMETERS:
        paid = on_grid(line.conditions[0], a, x, y)
        top = paid.max()
        best, most, least_bound = (value_at(form, a) for form in forms)
        if top == -np.inf:
            yield (a, "a value on an empty range") if {best, most, least_bound} - {None, Unknown} else None
            continue
        if least_bound is not Unknown:
            yield (a, "sup", least_bound, top) if least_bound is None or not -1e-9 < least_bound - top < 0.7 else None
        if isinstance(most, float):
            yield (a, "max", most, top) if not -1e-9 < most - top < 0.01 else None
        is_exact = isinstance(least_bound, float) and abs(least_bound - top) < 1e-12
        ties = np.broadcast_to(x, paid.shape)[paid > top - 1e-12]
        if is_exact and most is None:
            yield a, "the maximum is attained"
        if isinstance(best, float):
            is_wrong = not isinstance(most, float) or (is_exact and (len(ties) > 1 or abs(ties[0] - best) > 1e-9))
            yield (a, "best", best, ties[:3]) if is_wrong and most is not Unknown else None
        elif best is None and is_exact and len(ties) == 1:
            near = np.broadcast_to(x, paid.shape)[paid > top - 1e-4]
            yield (a, "there is one best choice", ties) if np.ptp(near) < 0.1 else None


def faults_of_game(text):
    line, forms = solved(text)
    x, y = np.meshgrid(LINE[::8], LINE[::8])
    for a in PARAMETERS:
        first, second = (on_grid(choice, a, x, y) for choice in line.conditions)
        rest = (first > first.max(axis=1, keepdims=True) - 1e-12) & (second > second.max(axis=0) - 1e-12)
        point = [value_at(form, a) for form in forms]
        if all(isinstance(value, float) for value in point):
            one, two = line.conditions
            gains = (on_grid(one, a, LINE, point[1]).max() - on_grid(one, a, *point),)
            gains += (on_grid(two, a, point[0], LINE).max() - on_grid(two, a, *point),)
            far = rest & (abs(x - point[0]) + abs(y - point[1]) > 0.5)
            yield (a, point, gains, x[far][:2], y[far][:2]) if max(gains) > 1e-9 or far.any() else None
        elif point[0] is None:
            yield (a, "there is one equilibrium", x[rest], y[rest]) if rest.sum() == 1 else None
