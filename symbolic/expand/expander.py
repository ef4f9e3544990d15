"""Writes out definitions, derivatives, chains, short sums and matrices."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

from symbolic import tree as t
from symbolic.algebra.linearity import constants_outside
from symbolic.chance import has_finite_moments, is_random
from symbolic.domain import side_conditions
from symbolic.expand import choices, wording
from symbolic.expand.behind_moments import BehindMoments
from symbolic.expand.context import Context
from symbolic.expand.dependence import Dependence, Operator, Variation
from symbolic.expand.errors import ExpansionError
from symbolic.expand.families import Families, may_be_member
from symbolic.expand.matrices import as_number, entry, of_any_entries, written_out
from symbolic.expand.matrix_properties import in_entries
from symbolic.expand.members import Members
from symbolic.expand.moments import Moments
from symbolic.expand.motion import Motion
from symbolic.expand.ties import Ties
from symbolic.scope import MAX_UNROLLED, Scope
from symbolic.tree import Expr, Node, Statement, Var

MAX_NODES = 200_000
OUTERMOST = Context()

Simplifier = Callable[[Expr, frozenset[Var], frozenset[str]], Expr]


class Expander:
    """`before_derivative` may swap what is about to be differentiated for something equal near each allowed point.

    It is told the variables that move, and the names that are bound there, of which the assumptions say nothing.
    Every operator that gives a name other values must call `vary`.
    """

    def __init__(self, scope: Scope, before_derivative: Simplifier | None = None) -> None:
        self.scope, self.definitions = scope, scope.definitions
        self.before_derivative = before_derivative or (lambda expr, variables, hidden: expr)
        self.motion = Motion(scope.implicits)
        self.families = Families()
        self.dependence = Dependence(scope)
        self.moments = Moments(scope, self)
        self._behind = BehindMoments(self.moments)
        self.members = Members(self, self._member)
        self._ties = Ties(self)
        self._assuming = False
        self._done: dict[tuple[Node, Context, bool], Node] = {}
        self._room = MAX_NODES

    def __call__(self, node: Any, context: Context = OUTERMOST) -> Any:
        key = node, context, self._assuming
        if key not in self._done:
            self._use(1)
            try:
                self._done[key] = self._expand(node, context)
            except t.Capture as capture:
                raise ExpansionError(f"{capture}; write the moment out for that value") from None
        return self._done[key]

    @property
    def is_assuming(self) -> bool:
        return self._assuming

    def assumed(self, written: Iterable[Statement], as_ties: bool = True) -> list[Statement]:
        """Assumptions, one conjunct each. The equations of an `implicit` line say what moves, and so are no ties."""
        self._assuming, found = True, []
        for statement in written:
            found += t.conjuncts(self(statement))
            if as_ties:
                self._ties.note(statement, OUTERMOST, is_premise=False)
        self._assuming = False
        return found

    def vary(self, operator: Operator, variables: Collection[Var], body: Node, written: Node, inside: Context) -> None:
        """Refuses to vary them in the expanded `body` where it is unclear what else moves."""
        in_laws = self._behind.unseen(body)
        unseen = (*in_laws, *self.motion.equations_behind(body), *choices.parameters_of(self.scope, written))
        self.families.refuse_varying(variables, body, *unseen)
        followers = (other for var in variables for other in self.motion.moving(var, *in_laws))
        self._behind.refuse_varying(operator, [*variables, *followers], body, written)
        for var in dict.fromkeys(variables):
            variation = Variation(operator, var, body, inside.names, written, self._assuming, unseen=unseen)
            self.dependence.add_variation(variation)

    def _use(self, nodes: int) -> None:
        self._room -= nodes
        if self._room < 0:
            raise ExpansionError(f"written out, the claim has more than {MAX_NODES:,} parts; check it in smaller steps")

    def _expand(self, node: Node, context: Context) -> Node:
        if self.members.concern(node, context):
            return self.members.expanded(node, context)
        self._ties.note_premises(node, context)
        match node:
            case Var():
                return self._name(node, context)
            case t.Call(name) if name in self.definitions:
                return self._call(node, context)
            case t.Indexed():
                return self._member(node.map(lambda part: self(part, context.in_subscript())), context)
            case t.Entry(matrix, indices):
                return entry(self(matrix, context), [_whole(self(i, context.in_subscript())) for i in indices])
            case t.AnyMatrix():
                return of_any_entries(node)
            case t.MatrixProperty(matrix):
                return in_entries(replace(node, matrix=self(matrix, context)))
            case t.Chain():
                return t.And(tuple(self(link, context) for link in node.links))
            case t.Derivative(body, variables, partial):
                by = tuple(self._free_to_vary(var, context) for var in variables)
                self._refuse_taken_at_a_point(body, by, context)
                value = self(body, inside := context.varying(by))
                self.vary("derivative", by, value, body, inside)
                return self._derivative(value, by, partial, _coordinates(node), inside.moving, context.names)
            case t.Shape(var, expr):
                moving = self._free_to_vary(var, context)
                value = self(expr, context.varying([moving]))
                self.vary("shape", [moving], value, expr, context)
                return _without_matrices(replace(node, var=moving, expr=value, domain=self(node.domain, context)))
            case t.Sum() | t.Product() | t.Integral() | t.Limit() | t.ForAll() | t.Exists():
                return self._binder(node, context)
            case t.Solution() | t.Extremum():
                return choices.solved(node, self, context, self._refuse_moving)
            case t.At():
                return self._at(node, context)
            case t.Near():
                return self(wording.as_limits(node), context)
            case t.ExistsUnique(variables, domain, body):
                return wording.exactly_one(self(t.Exists(variables, domain, body), context))
            case t.Apply("sign", (arg,)):
                return self(wording.sign(arg), context)
            case t.Moment() | t.Statistic():
                return _without_matrices(self.moments.value(node, context))
            case t.Implies(premise, conclusion):
                return t.Implies(self._for(conclusion, premise, context), self(conclusion, context))
            case t.Iff(left, right):
                return t.Iff(self._for(right, left, context), self._for(left, right, context))
        expanded = _without_matrices(node.map(lambda child: self(child, context)))
        _refuse_infinite_value(expanded, self._assuming)
        return expanded

    def _for(self, conclusion: Statement, premise: Statement, context: Context) -> Statement:
        """The premise as it is meant: at every outcome, unless the conclusion is random too."""
        given = self(premise, context)
        if not is_random(given) or is_random(self(conclusion, context)) or self._behind.is_conditional(conclusion):
            return given
        return t.all_of(self.moments.surely(part, context) for part in t.conjuncts(given))

    def _name(self, var: Var, context: Context) -> Node:
        name = var.name
        if (value := context.value_of(var)) is not None:
            if name in context.indices and name in context.outside_definition:
                raise ExpansionError(
                    f"{name} is an index here, but a definition that the sum or product uses has a free {name}; "
                    f"rename the index, or make {name} a parameter of that definition"
                )
            return value
        if name in self.definitions and not self.definitions[name].indices:
            return self(self.definitions[name].body, context.in_definition())
        if isinstance(getattr(self.definitions.get(name.removesuffix("'")), "body", None), t.Matrix):
            raise ExpansionError(f"{name} may be a transpose or a name; define it with `let`")
        return var

    def _free_to_vary(self, var: Var, context: Context) -> Var:
        meant = self(var, context)
        if not isinstance(meant, Var) or meant.name != var.name or meant.kind == "random":
            raise ExpansionError(f"{var.name} is not a free variable, so it cannot be varied; use one that defines it")
        return meant

    def _refuse_taken_at_a_point(self, body: Expr, by: tuple[Var, ...], context: Context) -> None:
        """The derivative of `f(1)` in the parameter of `f` is 0 as written, but is meant to be `f'(1)`."""
        if isinstance(body, t.Call):
            args = [self(arg, context) for arg in body.args]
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
        self,
        body: Expr,
        by: tuple[Var, ...],
        partial: bool,
        coordinates: tuple[Expr, ...],
        moving: frozenset[Var],
        hidden: frozenset[str],
    ) -> Expr:
        """`moving` also holds the variables in which the result will be differentiated or given a shape."""
        if isinstance(body, t.Matrix):
            return body.map(lambda entry: self._derivative(entry, by, partial, coordinates, moving, hidden))
        if not by:
            return body
        # A closed form may rest on a variable's being whole, which it is not nearby.
        if all(var.kind == "real" for var in moving):
            body = self.before_derivative(body, moving, hidden)
        result = self.motion.where_rates_exist(self.motion.differentiated(body, by, partial, coordinates))
        self._use(sum(1 for _ in t.walk(result)))
        return result

    def _call(self, call: t.Call, context: Context) -> Expr:
        definition = self.definitions[call.name]
        args = [self(a, context.in_subscript() if n < definition.indices else context) for n, a in enumerate(call.args)]
        args = list(map(as_number, args))
        if any(isinstance(arg, t.Matrix) for arg in args):
            raise ExpansionError(f"{call.name} takes numbers, not matrices")
        given = list(zip(definition.parameters, args, call.orders, strict=True))
        _refuse_averaging([parameter for parameter, arg, _ in given if parameter != arg], definition.body)
        own = {parameter.name: _stand_in(parameter, arg, order) for parameter, arg, order in given}
        by = tuple(own[parameter.name] for parameter, _, order in given for _ in range(order))
        changed = {own[parameter.name]: arg for parameter, arg, _ in given if own[parameter.name] != arg}
        self._behind.refuse_random_values(dict(zip(definition.parameters, args, strict=True)), definition.body)
        inside = context.in_definition().binding(own).varying(by)
        body = self(definition.body, inside)
        self.vary("call", [*by, *changed], body, call, inside)
        hidden = context.names.union(parameter.name for parameter in changed)
        value = self._derivative(body, by, True, tuple(own.values()), inside.moving, hidden)
        return self._with_values(value, changed, args, context)

    def _at(self, bar: t.At, context: Context) -> Expr:
        values = [as_number(self(value, context)) for value in bar.values]
        if any(isinstance(value, t.Matrix) for value in values):
            raise ExpansionError("a bar gives its variables numbers, not matrices")
        given = {_stand_in(var, value, 0): value for var, value in zip(bar.variables, values, strict=True)}
        inside = context.binding({var.name: own for var, own in zip(bar.variables, given, strict=True)})
        body = self(bar.body, inside)
        _refuse_averaging(bar.variables, t.Add((body, bar.body)))
        self._behind.refuse_random_values(given, bar.body)
        self.vary("choice", given, body, bar.body, inside)
        return self._with_values(body, {var: value for var, value in given.items() if var != value}, values, context)

    def _with_values(self, value: Expr, changed: dict[Var, Expr], args: list[Expr], context: Context) -> Expr:
        """It is undefined where one of the `args` is, even if that one drops out."""
        if isinstance(value, t.Matrix):
            return value.map(lambda entry: self._with_values(entry, changed, args, context))
        self._refuse_moving(changed, value)
        value = t.rewrite(t.substitute(value, changed), lambda n: self._member(n, context))
        self._use(sum(1 for _ in t.walk(value)))
        for arg in args:
            if not set(side_conditions(arg)) <= set(side_conditions(value)):
                value = t.Guarded(value, t.Defined(arg))
        return value

    def _member(self, node: Node, context: Context) -> Node:
        if not isinstance(node, t.Indexed):
            return node
        indices = {index: value for index in node.children if (value := _whole(index)) is not None}
        if indices.keys() == set(node.children):
            return self(self.families.member(node, indices), context)
        self.families.note_open(node)
        for name in self.definitions:
            if may_be_member(name, node) and not self.definitions[name].indices:
                raise ExpansionError(
                    f"{name} has a definition, which cannot be followed under an index; "
                    f"define a function {node.stem}(k) in its place"
                )
        return node

    def _binder(self, node: Any, context: Context) -> Node:
        variables = t.bound_variables(node)
        outside = {
            name: self(getattr(node, name), context) for name in ("lower", "upper", "point") if hasattr(node, name)
        }
        is_series, is_quantifier = isinstance(node, t.Sum | t.Product), isinstance(node, t.ForAll | t.Exists)
        if is_series and not context.solves_for_a_family:
            first, last = _whole(outside["lower"]), _whole(outside["upper"])
            if first is not None and last is not None and last - first < MAX_UNROLLED:
                return self._unrolled(node, range(first, last + 1), context)
        inner = context.binding({var.name: var for var in variables}, as_index=is_series)
        inside = {name: self(getattr(node, name), inner) for name in ("domain", "body") if hasattr(node, name)}
        if isinstance(node, t.Integral):
            inside["body"] = t.rewrite(inside["body"], constants_outside)
        operator: Operator = "sum" if is_series else "choice" if is_quantifier else "range"
        self.vary(operator, variables, inside["body"], node.body, inner)
        self._refuse_moving(variables, *inside.values())
        if isinstance(node, t.Exists) and any(map(is_random, inside.values())):
            raise ExpansionError(
                "`exists` may mean one value for all outcomes, or one for each; state it with moments, "
                "or give the value"
            )
        if is_quantifier:
            inside["domain"] = self._for(node.body, node.domain, inner)
        return _without_matrices(replace(node, **outside, **inside))

    def _unrolled(self, node: t.Sum | t.Product, values: range, context: Context) -> Node:
        contexts = [context.binding({node.var.name: t.as_expr(value)}, as_index=True) for value in values]
        parts = tuple(self(node.body, inner) for inner in contexts)
        for part, inner in zip(parts[:1], contexts, strict=False):
            self.vary("sum", [node.var], part, node.body, inner)
        self._refuse_moving([node.var], *parts)
        if len(parts) > 1:
            return _without_matrices(t.Add(parts) if isinstance(node, t.Sum) else t.Mul(parts))
        return parts[0] if parts else t.ZERO if isinstance(node, t.Sum) else t.ONE

    def _refuse_moving(self, variables: Collection[Var], *nodes: Node) -> None:
        self.families.refuse_varying(variables, *nodes)
        for var in variables:
            if left_behind := next(
                (other for other in self.motion.beside(var, *nodes) if other not in variables), None
            ):
                raise ExpansionError(
                    f"{var.name} is an implicit function, and here it takes other values, which {left_behind.name} "
                    f"would not follow; use another name, or put the range of {var.name} in a premise"
                )
            # A name that is bound along with the variable no longer stands for the implicit function.
            for moving in (other for other in self.motion.moving(var, *nodes) if other not in variables):
                raise ExpansionError(
                    f"{moving.name} is an implicit function of {var.name}, known only at {var.name} itself, "
                    f"but here {var.name} takes other values; state the claim with its derivatives"
                )


def _stand_in(parameter: Var, arg: Expr, order: int) -> Var:
    """What a definition's body is written out in. It has no property that the argument may lack."""
    if parameter.kind == "integer" and (order or not t.is_integer(arg)):
        return Var(parameter.name)
    return t.fresh(parameter) if parameter.kind == "random" and parameter != arg else parameter


def _refuse_infinite_value(node: Node, is_assumed: bool) -> None:
    if not (isinstance(node, t.Compare) and {node.left, node.right} & {t.INFINITY, -t.INFINITY}):
        return
    value = node.right if node.left in (t.INFINITY, -t.INFINITY) else node.left
    parts = list(t.walk(value))
    if any(isinstance(part, t.Limit | t.Sum | t.Product | t.Integral) for part in parts):
        return
    if node.op == "=" and any(isinstance(part, Var | t.Call) for part in parts):
        raise ExpansionError(r"only a limit can equal infinity; write it as in `\lim_{c \to 0^+} u'(c) = \infty`")
    if not is_assumed and isinstance(value, t.Moment) and all(map(has_finite_moments, value.args)):
        raise ExpansionError(
            "a random variable with no stated law is taken to have finite moments of every order, "
            "so this cannot be checked; remove it"
        )


def _coordinates(node: Expr) -> tuple[Expr, ...]:
    """What a partial derivative treats as independent: its variables, and the other arguments of a function of them."""
    if not (isinstance(node, t.Derivative) and node.partial):
        return ()
    if isinstance(node.body, t.Call) and set(node.variables) <= set(node.body.args):
        return node.body.args
    return (*node.variables, *_coordinates(node.body))


def _refuse_averaging(changed: Collection[Var], body: Expr) -> None:
    """A moment in a definition averages over the random variable that it names, and never over an argument."""
    averaged = t.variables_of(*(node for node in t.walk(body) if isinstance(node, t.Moment | t.Statistic)))
    for parameter in changed:
        if is_random(parameter) and parameter in averaged:
            raise ExpansionError(
                f"a moment averages over {parameter.name} itself, whatever value it is given outside; "
                "write the moment out for each value"
            )


def _without_matrices(node: Node) -> Node:
    if isinstance(node, t.Apply) and node.function in ("det", "tr", "transpose") and not _is_matrix(node.args[0]):
        raise ExpansionError(f"`{node.function}` needs a matrix; write its entries out, or declare it with `matrix`")
    return written_out(node) if any(map(_is_matrix, node.children)) else node


def _is_matrix(node: Node) -> bool:
    return isinstance(node, t.Matrix | t.Identity)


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
