"""Writes out definitions, derivatives, chains, short sums and matrices."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

from symbolic import tree as t
from symbolic.chance import is_random
from symbolic.domain import side_conditions
from symbolic.expand.errors import ExpansionError
from symbolic.expand.families import Families, may_be_member
from symbolic.expand.matrices import written_out
from symbolic.expand.motion import Motion
from symbolic.scope import MAX_UNROLLED, Scope
from symbolic.tree import Expr, Node, Statement, Var

MAX_NODES = 200_000

# The names bound around a node, with what stands for each. A definition's names are bound where it is used:
# after `let P = a - bq`, the integral of P in q sees the q in P.
Bound = tuple[tuple[str, Expr], ...]
Simplifier = Callable[[Expr, tuple[Var, ...], frozenset[str]], Expr]


class Expander:
    """`before_derivative` may swap what is about to be differentiated for something equal near each allowed point.

    It is told the variables that move, and the names that are bound there, of which the assumptions say nothing.
    """

    def __init__(self, scope: Scope, before_derivative: Simplifier | None = None) -> None:
        self.definitions = scope.definitions
        self.before_derivative = before_derivative or (lambda expr, variables, hidden: expr)
        self.motion = Motion(scope.implicits)
        self.families = Families()
        self.differentiated_in: list[Var] = []
        self._done: dict[tuple[Node, Bound], Node] = {}
        self._room = MAX_NODES

    def __call__(self, node: Any, bound: Bound = ()) -> Any:
        if (node, bound) not in self._done:
            self._use(1)
            self._done[node, bound] = self._expand(node, bound)
        return self._done[node, bound]

    def _use(self, nodes: int) -> None:
        self._room -= nodes
        if self._room < 0:
            raise ExpansionError(f"written out, the claim has more than {MAX_NODES:,} parts; check it in smaller steps")

    def _expand(self, node: Node, bound: Bound) -> Node:
        match node:
            case Var(name):
                if name in dict(bound):
                    return dict(bound)[name]
                if name in self.definitions:
                    return self(self.definitions[name].body, bound)
                if isinstance(getattr(self.definitions.get(name.removesuffix("'")), "body", None), t.Matrix):
                    raise ExpansionError(f"{name} may be a transpose or a name; define it with `let`")
            case t.Call(name) if name in self.definitions:
                return self._call(node, bound)
            case t.Indexed():
                return self._member(node.map(lambda part: self(part, bound)), bound)
            case t.Chain():
                return t.And(tuple(self(link, bound) for link in node.links))
            case t.Derivative(body, variables, partial):
                by = tuple(self._free_to_vary(var, bound) for var in variables)
                self.differentiated_in += [var for var in by if var.name not in dict(bound)]
                self._refuse_taken_at_a_point(body, by, bound)
                return self._derivative(self(body, bound), by, partial, _coordinates(node), frozenset(dict(bound)))
            case t.Shape(var):
                self._free_to_vary(var, bound)
            case t.Sum() | t.Product() | t.Integral() | t.Limit() | t.ForAll() | t.Exists():
                return self._binder(node, bound)
        return _without_matrices(node.map(lambda child: self(child, bound)))

    def _free_to_vary(self, var: Var, bound: Bound) -> Var:
        meant = self(var, bound)
        if not isinstance(meant, Var) or meant.name != var.name or meant.kind == "random":
            raise ExpansionError(f"{var.name} is not a free variable, so it cannot be varied; use one that defines it")
        return meant

    def _refuse_taken_at_a_point(self, body: Expr, by: tuple[Var, ...], bound: Bound) -> None:
        """The derivative of `f(1)` in the parameter of `f` is 0 as written, but is meant to be `f'(1)`."""
        if isinstance(body, t.Call):
            args = [self(arg, bound) for arg in body.args]
            for var in by:
                if (
                    var.name in body.parameters
                    and var not in t.variables_of(*args)
                    and not self.motion.moving(var, *args)
                ):
                    raise ExpansionError(
                        f"{body.name} is applied to values that do not hold {var.name}; "
                        f"write {body.name}_{{{var.name}}}(…) for its derivative at that point"
                    )

    def _derivative(
        self, body: Expr, by: tuple[Var, ...], partial: bool, coordinates: tuple[Expr, ...], hidden: frozenset[str]
    ) -> Expr:
        if isinstance(body, t.Matrix):
            return body.map(lambda entry: self._derivative(entry, by, partial, coordinates, hidden))
        self.families.refuse_varying(by, body)
        result = body
        if by:
            result = self.motion.differentiated(self.before_derivative(body, by, hidden), by, partial, coordinates)
        self._use(sum(1 for _ in t.walk(result)))
        return result

    def _call(self, call: t.Call, bound: Bound) -> Expr:
        parameters = self.definitions[call.name].parameters
        args = [self(arg, bound) for arg in call.args]
        if any(isinstance(arg, t.Matrix) for arg in args):
            raise ExpansionError(f"{call.name} takes numbers, not matrices")
        body = self(self.definitions[call.name].body, _binding(bound, ((p.name, p) for p in parameters)))
        by = tuple(p for p, order in zip(parameters, call.orders, strict=True) for _ in range(order))
        changed = {p: arg for p, arg in zip(parameters, args, strict=True) if p != arg}
        value = self._derivative(body, by, True, parameters, frozenset([*dict(bound), *(p.name for p in changed)]))
        self._refuse_moving(changed, value)
        _refuse_averaging(changed, value)
        value = t.rewrite(t.substitute(value, changed), lambda n: self._member(n, bound))
        self._use(sum(1 for _ in t.walk(value)))
        for arg in args:
            if not set(side_conditions(arg)) <= set(side_conditions(value)):
                value = t.Guarded(value, t.Defined(arg))
        return value

    def _member(self, node: Node, bound: Bound) -> Node:
        if not isinstance(node, t.Indexed):
            return node
        indices = {index: value for index in node.children if (value := _whole(index)) is not None}
        if indices.keys() == set(node.children):
            return self(self.families.member(node, indices), bound)
        for name in self.definitions:
            if may_be_member(name, node):
                raise ExpansionError(
                    f"{name} has a definition, which cannot be followed under an index; "
                    f"define a function {node.stem}(k) in its place"
                )
        return node

    def _binder(self, node: Any, bound: Bound) -> Node:
        variables = t.bound_variables(node)
        outside = {
            name: self(getattr(node, name), bound) for name in ("lower", "upper", "point") if hasattr(node, name)
        }
        if isinstance(node, t.Sum | t.Product):
            first, last = _whole(outside["lower"]), _whole(outside["upper"])
            if first is not None and last is not None and last - first < MAX_UNROLLED:
                return self._unrolled(node, range(first, last + 1), bound)
        inner = _binding(bound, ((var.name, var) for var in variables))
        inside = {name: self(getattr(node, name), inner) for name in ("domain", "body") if hasattr(node, name)}
        self._refuse_moving(variables, *inside.values())
        if isinstance(node, t.Exists) and any(map(is_random, inside.values())):
            raise ExpansionError(
                "`exists` may mean one value for all outcomes, or one for each; state it with moments, "
                "or give the value"
            )
        return _without_matrices(replace(node, **outside, **inside))

    def _unrolled(self, node: t.Sum | t.Product, values: range, bound: Bound) -> Node:
        parts = tuple(self(node.body, _binding(bound, [(node.var.name, t.as_expr(value))])) for value in values)
        self._refuse_moving([node.var], *parts)
        if len(parts) > 1:
            return _without_matrices(t.Add(parts) if isinstance(node, t.Sum) else t.Mul(parts))
        return parts[0] if parts else t.ZERO if isinstance(node, t.Sum) else t.ONE

    def _refuse_moving(self, variables: Collection[Var], *nodes: Node) -> None:
        self.families.refuse_varying(variables, *nodes)
        for var in variables:
            # A name that is bound along with the variable no longer stands for the implicit function.
            for moving in (other for other in self.motion.moving(var, *nodes) if other not in variables):
                raise ExpansionError(
                    f"{moving.name} is an implicit function of {var.name}, known only at {var.name} itself, "
                    f"but here {var.name} takes other values; state the claim with its derivatives"
                )

    def statements(self, written: Iterable[Statement]) -> list[Statement]:
        return [part for statement in written for part in t.conjuncts(self(statement))]


def _binding(bound: Bound, more: Iterable[tuple[str, Expr]]) -> Bound:
    return tuple((dict(bound) | dict(more)).items())


def _coordinates(node: Expr) -> tuple[Expr, ...]:
    """What a partial derivative treats as independent: its variables, and the other arguments of a function of them."""
    if not (isinstance(node, t.Derivative) and node.partial):
        return ()
    if isinstance(node.body, t.Call) and set(node.variables) <= set(node.body.args):
        return node.body.args
    return (*node.variables, *_coordinates(node.body))


def _refuse_averaging(arguments: dict[Var, Expr], body: Expr) -> None:
    """A moment in a definition holds a real parameter fixed, so it must not average over what is put in its place."""
    for parameter, arg in arguments.items():
        if is_random(arg) and not is_random(parameter):
            moments = [node for node in t.walk(body) if isinstance(node, t.Moment)]
            if parameter in t.variables_of(*moments):
                raise ExpansionError(
                    f"{parameter.name} is held fixed inside a moment, but is given a random value; "
                    f"declare `random {parameter.name}` if the moment is to average over it"
                )


def _without_matrices(node: Node) -> Node:
    if isinstance(node, t.Apply) and node.function == "det" and not isinstance(node.args[0], t.Matrix):
        raise ExpansionError(r"\det needs a matrix; write its entries out, or define it with `let`")
    return written_out(node) if any(isinstance(child, t.Matrix) for child in node.children) else node


def _whole(node: Node) -> int | None:
    """The value of a sum or product of whole numbers."""
    if isinstance(node, t.Num):
        return node.value.numerator if node.value.denominator == 1 else None
    if not isinstance(node, t.Add | t.Mul | t.Neg):
        return None
    parts = [value for child in node.children if (value := _whole(child)) is not None and abs(value) < 1 << 64]
    if len(parts) < len(node.children):
        return None
    return sum(parts) if isinstance(node, t.Add) else math.prod(parts) if isinstance(node, t.Mul) else -parts[0]
