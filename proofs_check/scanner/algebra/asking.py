"""Questions for the engine. Each symbol or operator that it would not understand is first given a plain name.

The engine is loaded at the first question, since many papers raise none.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from proofs_check.scanner.algebra import atoms
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr, Node, Statement, Var

# The provers' budgets in steps come first. This is only their backstop.
SECONDS, STEPS, INTEGRAL_STEPS = 30, 300, 1000
MAX_SIZE = 40
_PLAIN = (*atoms.ARITHMETIC, t.Num, t.Const, t.Compare)


class Closed(NamedTuple):
    value: Expr
    conditions: tuple[Statement, ...]


class _Names:
    def __init__(self, whole: Iterable[Node] = ()) -> None:
        self.meanings: dict[Node, Node] = {}
        self._names: dict[Node, Var] = {}
        self._whole = frozenset(whole)

    def hide(self, node: Any, var: Var | None = None) -> Any:
        if isinstance(node, _PLAIN) or (node.children and var in t.free_variables(node)):
            return node.map(lambda child: self.hide(child, var))
        if node not in self._names:
            self._names[node] = Var(f"a_{{{len(self._names)}}}", "integer" if node in self._whole else "real")
            self.meanings[self._names[node]] = node
        return self._names[node]

    def show(self, node: Any) -> Any:
        return t.substitute(node, self.meanings)  # type: ignore[arg-type]


def is_elementary(expr: Node, var: Var) -> bool:
    """Whether nothing unknown stands between the variable and the value."""
    if expr == var or var not in t.free_variables(expr):
        return True
    return isinstance(expr, atoms.ARITHMETIC) and all(is_elementary(child, var) for child in expr.children)


@lru_cache(maxsize=1 << 12)
def closed(node: Any) -> Closed | None:
    """The value of a sum, product, integral or limit in the general case, if the engine finds one."""
    is_slope = isinstance(node, t.Integral) and isinstance(node.body, t.Call) and any(node.body.orders)
    if not (is_slope or is_elementary(node.body, node.var)) or atoms.size(node) > MAX_SIZE:
        return None
    var, body, *ends = node.parts()
    is_counted = isinstance(node, t.Sum | t.Product)
    names = _Names([var, *(part for end in ends for part in atoms.parts_of(end))] if is_counted else ())
    hidden = [names.hide(var), names.hide(body, var), *(names.hide(e) if isinstance(e, Node) else e for e in ends)]
    found = _closed(type(node)(*hidden))
    return found and Closed(names.show(found.value), tuple(map(names.show, found.conditions)))


@lru_cache(maxsize=1 << 12)
def _closed(node: Any) -> Closed | None:
    from proofs_check.engine.attempt import with_closed_forms
    from proofs_check.scanner.algebra.ladder import LightLadder

    ordered: tuple[Statement, ...] = ()
    if isinstance(node, t.Sum | t.Product) and t.INFINITY not in t.walk(node) and t.variables_of(*node.children[2:]):
        ordered = (t.compare(node.upper, ">=", node.lower),)
    positive = tuple(t.compare(var, ">") for var in t.variables_of(node) if var.kind == "real")
    is_polynomial = not any(
        isinstance(part, t.Div | t.Root | t.Apply) or (isinstance(part, t.Pow) and not _is_natural(part.exponent))
        for part in t.walk(node.body)
    )
    choices = [ordered] if is_polynomial else [ordered + positive + _integrable(node), ordered]
    for assumed in dict.fromkeys(choices):
        problem = t.Problem(assumed, t.compare(node, "=", Var("y")))
        ladder = LightLadder(SECONDS)
        steps = INTEGRAL_STEPS if isinstance(node, t.Integral) else STEPS
        found = ladder.guarded(partial(with_closed_forms, problem, ladder), steps)
        answer = found and found[0].target
        value = answer.left if isinstance(answer, t.Compare) and answer.right == Var("y") else node
        if any(isinstance(part, atoms.Binder) for part in t.walk(value)):
            return None
        conditions = list(assumed)
        value = _general_case(value, conditions)
        if t.FALSE not in conditions and t.INFINITY not in t.walk(value):
            return Closed(value, tuple(conditions))
    return None


def _integrable(node: Any) -> tuple[Statement, ...]:
    """An exponent such as n - k + b - 1 must pass -1 where its base vanishes, which no signs of its symbols ensure."""
    if not isinstance(node, t.Integral) or t.INFINITY in t.walk(node.lower, node.upper):
        return ()
    powers = (part for part in t.walk(node.body) if isinstance(part, t.Pow) and node.var in t.free_variables(part.base))
    exponents = (
        power.exponent
        for power in powers
        if len(t.free_variables(power.exponent)) > 1
        and node.var not in t.free_variables(power.exponent)
        and any(rational.is_zero(t.substitute(power.base, {node.var: end})) for end in (node.lower, node.upper))
    )
    return tuple(t.compare(rational.normal(exponent + 1), ">") for exponent in exponents)


def _is_natural(exponent: Expr) -> bool:
    return isinstance(exponent, t.Num) and exponent.value >= 0 and t.is_integer(exponent)


def _general_case(node: Any, conditions: list[Statement]) -> Any:
    if isinstance(node, t.Guarded):
        conditions += t.conjuncts(node.condition)
        return _general_case(node.value, conditions)
    for test, value in node.branches if isinstance(node, t.Cases) else ():
        if not (isinstance(test, t.Compare) and test.op == "="):
            conditions += t.conjuncts(test)
            return _general_case(value, conditions)
        conditions.append(t.negate(test))
    return node.map(lambda child: _general_case(child, conditions))


def proves(assumptions: Iterable[Statement], target: Statement, thorough: bool = False) -> bool:
    names = _Names()
    return _proves(names.hide(target), tuple(map(names.hide, assumptions)), thorough)


@lru_cache(maxsize=1 << 12)
def _proves(target: Statement, assumptions: tuple[Statement, ...], thorough: bool) -> bool:
    from proofs_check.provers.base import NORMAL, QUICK
    from proofs_check.scanner.algebra.ladder import LightLadder

    ladder = LightLadder(SECONDS)
    return ladder.guarded(partial(ladder.prove, assumptions, target, NORMAL if thorough else QUICK), STEPS) is not None


def counterexample(target: Statement, seed: int) -> dict[Node, str] | None:
    """Verified values of the target's symbols at which it fails. They are positive, as in most models."""
    from proofs_check.engine.referee import judge
    from proofs_check.provers.base import QUICK
    from proofs_check.records.claim import Claim
    from proofs_check.records.verdict import Source, Verdict
    from symbolic.scope import Scope

    names = _Names()
    hidden = names.hide(target)
    scope = Scope(tuple(t.compare(var, ">") for var in t.variables_of(hidden)))
    finding = judge(Claim(Source("step", ""), hidden, scope), SECONDS, seed, QUICK).finding
    if finding.verdict is not Verdict.REFUTED:
        return None
    values = {name.replace("{", "").replace("}", ""): value for name, value in (finding.witness or {}).items()}
    return {node: values.get(f"a_{n}", "1") for n, node in enumerate(names.meanings.values())}
