"""When balls that overlap are evidence that two sides are equal."""

from __future__ import annotations

from collections.abc import Iterator

from flint import ctx

from numeric.kernel import Outcome, Undefined, Unknown
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.scalars import ball
from numeric.kernel.witness import Witness
from symbolic import tree as t


def holds_at_ties(statement: t.Statement) -> bool:
    match statement:
        case t.Implies(_, conclusion):
            return holds_at_ties(conclusion)
        case t.And(args):
            return all(map(holds_at_ties, args))
    return isinstance(statement, t.Compare) and statement.op in ("=", "<=", ">=")


def _parts(expr: t.Node) -> Iterator[t.Node]:
    """The parts that are evaluated just once, and always."""
    yield expr
    if isinstance(expr, t.Guarded):
        yield from _parts(expr.value)
    elif not (t.bound_variables(expr) or isinstance(expr, t.Cases | t.Moment | t.Indexed)):
        for child in expr.children:
            yield from _parts(child)


def _is_lost(part: t.Node, at: Evaluator) -> bool:
    """Whether rounding has swallowed a term, or the distance of a function from its bound."""
    match part:
        case t.Add(terms):
            blur = ball(at.value(part)).rad()
            return any(0 < abs(ball(at.value(term))) < blur for term in terms)
        case t.Apply("Phi" | "tanh"):
            return abs(ball(at.value(part))).contains(1)
    return False


def sides_agree(statement: t.Statement, witness: Witness, bits: int) -> bool:
    """Whether some balls overlap, and all that do are narrow enough for that to mean something."""
    with ctx.workprec(bits):
        at = witness.evaluator()
        close = [n for n in t.walk(statement) if isinstance(n, t.Compare) and at.truth(n) is Outcome.DEFINED]
        try:
            sides = [(ball(at.value(node.left)), ball(at.value(node.right))) for node in close]
            if any(_is_lost(part, at) for node in close for part in _parts(node)):
                return False
        except (Undefined, Unknown):
            return False
        return bool(sides) and all((a - b).rad() < 1e-4 * (abs(a) + abs(b)) + 1e-20 for a, b in sides)
