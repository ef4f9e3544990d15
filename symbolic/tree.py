"""The expression tree: frozen nodes that keep exactly what was written.

Constructors never simplify, so `x/x` stays undefined at 0. The arithmetic operators on `Expr` do tidy
(`0 * x` is 0), so use them only on operands that are known to be defined.

A tree is *written* as the reader gives it, and *expanded* once `symbolic.expand` has removed `Chain`, `Derivative`,
matrices, `Statistic`, `At`, `Near`, `ExistsUnique`, `sign` and the defined names.
Provers and the kernel see only expanded trees.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import count, pairwise
from typing import Any, Literal, TypeVar

from symbolic.node import Node as Node
from symbolic.node import Span as Span
from symbolic.node import mapped, nodes_in
from symbolic.node import node_class as _node

Kind = Literal["real", "integer", "random"]
Op = Literal["=", "!=", "<", "<=", ">", ">="]
NEGATED: dict[Op, Op] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRRORED: dict[Op, Op] = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

# The built-in functions of `Apply`. `log` takes (base, argument); `Phi` and `phi` are the normal distribution and
# density; `x!` is Gamma(x + 1); `binom` needs an integer below, and is 0 where that is negative.
FUNCTIONS = frozenset(
    {"exp", "ln", "log", "abs", "max", "min", "floor", "ceil", "factorial", "binom", "Gamma", "Phi", "phi", "det"}
    | {"sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh"}
)

N = TypeVar("N", bound="Node")

# Opens the serial number of a fresh variable. It is LaTeX, but the reader takes no square bracket in a name.
_SERIAL = "{}^{["


class Expr(Node):
    def __add__(self, other: Operand) -> Expr:
        return add(self, other)

    def __radd__(self, other: Operand) -> Expr:
        return add(other, self)

    def __sub__(self, other: Operand) -> Expr:
        return add(self, -as_expr(other))

    def __rsub__(self, other: Operand) -> Expr:
        return add(other, -self)

    def __mul__(self, other: Operand) -> Expr:
        return multiply(self, other)

    def __rmul__(self, other: Operand) -> Expr:
        return multiply(other, self)

    def __neg__(self) -> Expr:
        return Num(-self.value) if isinstance(self, Num) else self.arg if isinstance(self, Neg) else Neg(self)

    def __truediv__(self, other: Operand) -> Expr:
        other = as_expr(other)
        if isinstance(self, Num) and isinstance(other, Num) and other.value:
            return Num(self.value / other.value)
        return self if other == ONE or (self == ZERO and other != ZERO) else Div(self, other)

    def __rtruediv__(self, other: Operand) -> Expr:
        return as_expr(other) / self

    def __pow__(self, other: Operand) -> Expr:
        other = as_expr(other)
        return self if other == ONE else ONE if other == ZERO else Pow(self, other)


Operand = Expr | int | Fraction


class Statement(Node):
    """True, false or undefined at a point. Only `Implies` guards: any other undefined part undefines the whole."""


@_node
class Num(Expr):
    """Any rational. `places` is the number of decimals it was typed with."""

    value: Fraction
    places: int | None = field(default=None, kw_only=True)


@_node
class Var(Expr):
    """`name` is canonical LaTeX, with braces only around a script of several tokens: `q_{0L}`, `D_2`, `\\delta`."""

    name: str
    kind: Kind = "real"


@_node
class Indexed(Expr):
    """A member of a family under a sum, product or limit: `p_{iL}^*` is ("p", (i, "L"), "^*")."""

    stem: str
    subscript: tuple[str | Expr, ...]
    suffix: str = ""
    kind: Kind = "real"

    def member(self, value_of: Callable[[Expr], int]) -> Var:
        """The plain variable that this is once its indices have values: `x_{12}`, but `x_{1,11}` and `x_{11,1}`."""
        parts = [part if isinstance(part, str) else str(value_of(part)) for part in self.subscript]
        label = parts[0]
        for before, after in pairwise(parts):
            run_together = before[-1].isdigit() and after[0] in "-0123456789"
            label += f",{after}" if run_together and (before[-2:-1].isdigit() or after[1:2].isdigit()) else after
        return Var(f"{self.stem}_{label if len(label) == 1 else '{' + label + '}'}{self.suffix}", self.kind)


@_node
class VariedMember(Var):
    """The written variable of a derivative, shape, bar, limit or choice, where that is one `member` of a family."""

    member: Indexed = Indexed("", ())


@_node
class Const(Expr):
    """`inf` occurs only as a bound, a limit's point, or a side of a comparison."""

    name: Literal["pi", "e", "inf"]


@_node
class Add(Expr):
    terms: tuple[Expr, ...]


@_node
class Neg(Expr):
    arg: Expr


@_node
class Mul(Expr):
    factors: tuple[Expr, ...]


@_node
class Div(Expr):
    numerator: Expr
    denominator: Expr


@_node
class Pow(Expr):
    """Defined if base > 0; or base = 0 < exponent; or base < 0 and the exponent's value is an integer.

    0^0 is 1 if `is_integer(exponent)`, and undefined otherwise.
    """

    base: Expr
    exponent: Expr


@_node
class Root(Expr):
    """An odd root takes negatives."""

    arg: Expr
    index: int = 2


@_node
class Apply(Expr):
    """One of `FUNCTIONS`; or, until expansion, `sign`, `tr` or `transpose`."""

    function: str
    args: tuple[Expr, ...]


@_node
class Call(Expr):
    """A user's function, differentiated `orders[i]` times in its `i`th declared parameter."""

    name: str
    args: tuple[Expr, ...]
    orders: tuple[int, ...]
    parameters: tuple[str, ...]


@_node
class DefinedMember(Call):
    """A written member of a family that `let` or `solve` defines. The numbers in its `label` count its first `args`."""

    stem: str
    label: tuple[str | int, ...]
    suffix: str

    @property
    def indexed(self) -> Indexed:
        return Indexed(self.stem, tuple(p if isinstance(p, str) else self.args[p] for p in self.label), self.suffix)

    @property
    def index_count(self) -> int:
        return len({part for part in self.label if isinstance(part, int)})


@_node
class Cases(Expr):
    """The value of the first branch whose condition holds; undefined if none does. `otherwise` is `TRUE`."""

    branches: tuple[tuple[Statement, Expr], ...]


@_node
class Guarded(Expr):
    """`value` where `condition` is true. Elsewhere it is undefined if `exact`, and otherwise simply not known."""

    value: Expr
    condition: Statement
    exact: bool = True


@_node
class Sum(Expr):
    """The bounds must be integers. An empty range (upper = lower - 1 or less) gives 0."""

    var: Var
    body: Expr
    lower: Expr
    upper: Expr


@_node
class Product(Expr):
    var: Var
    body: Expr
    lower: Expr
    upper: Expr


@_node
class Integral(Expr):
    """Oriented, and improper where need be: the body may be undefined at isolated points."""

    var: Var
    body: Expr
    lower: Expr
    upper: Expr


@_node
class Limit(Expr):
    var: Var
    body: Expr
    point: Expr
    side: Literal["", "+", "-"] = ""


@_node
class Derivative(Expr):
    """Taken in each variable in turn."""

    body: Expr
    variables: tuple[Var, ...]
    partial: bool = False


@_node
class At(Expr):
    """An evaluation bar. The values go in all at once, after definitions and derivatives are worked out."""

    variables: tuple[Var, ...]
    body: Expr
    values: tuple[Expr, ...]


@_node
class Solution(Expr):
    """One member of the only tuple that meets every condition. A `solve` line defines each of its `names` as one."""

    variables: tuple[Var, ...]
    conditions: tuple[Statement, ...]
    position: int
    names: tuple[str, ...]


@_node
class Extremum(Expr):
    """A `max` that is not attained, an infinite `sup`, and an `argmax` that is not unique, are undefined."""

    variables: tuple[Var, ...]
    domain: Statement
    body: Expr
    operator: Literal["max", "min", "sup", "inf", "argmax", "argmin"]


@_node
class Implied(Expr):
    """What is left of a `Solution` that has no closed form. `condition` holds no `Optimal`.

    It has been shown that some tuple meets it wherever `exists` is true, and if `unique`, that no two ever do.
    It `moves` if it may be differentiated.
    """

    variables: tuple[Var, ...]
    condition: Statement
    position: int
    names: tuple[str, ...]
    exists: Statement
    unique: bool
    moves: bool = False


@_node
class Moment(Expr):
    operator: Literal["E", "Var", "Cov"]
    args: tuple[Expr, ...]


@_node
class Statistic(Expr):
    """A probability, a correlation, or a moment with conditions: expressions that are observed, and events."""

    operator: Literal["E", "Var", "Cov", "Corr", "Pr"]
    args: tuple[Node, ...]
    given: tuple[Node, ...] = ()


@_node
class Matrix(Expr):
    rows: tuple[tuple[Expr, ...], ...]


@_node
class AnyMatrix(Expr):
    """What a `matrix` line defines its name to be."""

    name: str
    rows: Expr
    columns: Expr


@_node
class Identity(Expr):
    """A multiple of the identity matrix, of the size that fits unless one is given."""

    scale: Expr
    size: Expr | None = None
    written: str = field(default="", kw_only=True)


@_node
class Entry(Expr):
    """The entry of a matrix in this row and column, or of a vector in this place, counted from 1."""

    matrix: Expr
    indices: tuple[Expr, ...]


@_node
class Truth(Statement):
    value: bool


@_node
class Compare(Statement):
    left: Expr
    op: Op
    right: Expr


@_node
class Chain(Statement):
    """Two or more links. `x \\in [a,b)` is read as one."""

    operands: tuple[Expr, ...]
    ops: tuple[Op, ...]

    @property
    def links(self) -> tuple[Compare, ...]:
        return tuple(map(Compare, self.operands, self.ops, self.operands[1:]))


@_node
class Approx(Statement):
    """True if `expr` is within half a unit in the last of `places` decimals of `value`. Negative places are tens."""

    expr: Expr
    value: Fraction
    places: int


@_node
class Not(Statement):
    arg: Statement


@_node
class And(Statement):
    args: tuple[Statement, ...]


@_node
class Or(Statement):
    args: tuple[Statement, ...]


@_node
class Implies(Statement):
    premise: Statement
    conclusion: Statement


@_node
class Iff(Statement):
    left: Statement
    right: Statement


@_node
class ForAll(Statement):
    """`body` holds wherever `domain` is true."""

    variables: tuple[Var, ...]
    domain: Statement
    body: Statement


@_node
class Exists(Statement):
    """At some values both `domain` and `body` are defined and true."""

    variables: tuple[Var, ...]
    domain: Statement
    body: Statement


@_node
class ExistsUnique(Statement):
    variables: tuple[Var, ...]
    domain: Statement
    body: Statement


@_node
class Near(Statement):
    """`body` holds for all values of `var` near enough to `point`, on this side or on both."""

    var: Var
    body: Statement
    point: Expr
    side: Literal["", "+", "-"] = ""


@_node
class Remainder(Statement):
    """`left = right + O(order)`, or with a `little` o. It is only ever the body of a `Near`."""

    left: Expr
    right: Expr
    order: Expr
    little: bool


@_node
class Shape(Statement):
    """`expr` has this shape over the values of `var` where `domain` is true. Expansion fills the domain in."""

    var: Var
    expr: Expr
    shape: Literal["increasing", "decreasing", "convex", "concave"]
    strict: bool
    domain: Statement

    def pointwise(self) -> ForAll:
        """The definition, over two or three ordered points, which holds on domains with gaps too."""
        monotone = self.shape in ("increasing", "decreasing")
        taken = {node.name for node in walk(self) if isinstance(node, Var)}
        stem = written_name(self.var)
        while any(f"{stem}^{{({n})}}" in taken for n in (1, 2, 3)):
            stem = f"{{{stem}}}"
        xs = [Var(f"{stem}^{{({n})}}", self.var.kind) for n in range(1, 3 if monotone else 4)]
        ys = [substitute(self.expr, {self.var: x}) for x in xs]
        allowed = [substitute(self.domain, {self.var: x}) for x in xs]
        ordered = [Compare(a, "<", b) for a, b in zip(xs, xs[1:], strict=False)]
        op: Op = "<" if self.strict else "<="
        op = op if self.shape in ("increasing", "convex") else MIRRORED[op]
        if monotone:
            return ForAll(tuple(xs), all_of([*allowed, *ordered]), Compare(ys[0], op, ys[1]))
        chord = Add((Mul((xs[2] - xs[1], ys[0])), Mul((xs[1] - xs[0], ys[2]))))
        return ForAll(tuple(xs), all_of([*allowed, *ordered]), Compare(ys[1], op, Div(chord, xs[2] - xs[0])))


@_node
class Optimal(Statement):
    """The `chosen` meet the constraint, and no other values that meet it do better. Only a `Solution` holds one."""

    chosen: tuple[Var, ...]
    objective: Expr
    constraint: Statement
    sense: Literal["max", "min"]


@_node
class MatrixProperty(Statement):
    """With a `count`, so many eigenvalues are `inside` or `outside` the unit circle, or on that side of the axis."""

    matrix: Expr
    quality: str
    count: int | None = None


@_node
class IsInteger(Statement):
    expr: Expr


@_node
class Defined(Statement):
    """The expression has a finite value: the side condition of a sum, product, integral, limit or moment."""

    expr: Expr
    said_defined: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Problem:
    """An expanded claim: is `target` true wherever every assumption is?

    `regularity` is what a witness must meet besides, so that its implicit functions exist. No proof may use it.
    `provisos` say what the assumptions take for granted about a solved name, so that a proof is only conditional.
    """

    assumptions: tuple[Statement, ...]
    target: Statement
    regularity: tuple[Statement, ...] = ()
    # The random variables, if their laws or independence leave the joint law open. A witness must then name one.
    unstated: tuple[Var, ...] = field(default=(), kw_only=True)
    # What is taken for granted of random variables with no law.
    conventions: tuple[str, ...] = field(default=(), kw_only=True, compare=False)
    provisos: tuple[str, ...] = field(default=(), compare=False)


_SMALL = {n: Num(Fraction(n)) for n in range(-16, 17)}
ZERO, ONE = _SMALL[0], _SMALL[1]
PI, E, INFINITY = Const("pi"), Const("e"), Const("inf")
TRUE, FALSE = Truth(True), Truth(False)


def as_expr(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else _number(value)


def _number(value: int | Fraction) -> Num:
    return _SMALL[value] if type(value) is int and value in _SMALL else Num(Fraction(value))


def _plain(number: Num | int | Fraction) -> int | Fraction:
    """An integer as an `int`, whose arithmetic is many times as fast as that of a `Fraction`."""
    if type(number) is int:
        return number
    value = number.value if isinstance(number, Num) else Fraction(number)
    return value.numerator if value.denominator == 1 else value


def apply(function: str, *args: Operand) -> Apply:
    return Apply(function, tuple(map(as_expr, args)))


def compare(left: Operand, op: Op, right: Operand = 0) -> Compare:
    return Compare(as_expr(left), op, as_expr(right))


def two_sided(gap: Expr, op: Op) -> Compare:
    """`gap op 0`, with its negative terms moved across."""
    terms = gap.terms if isinstance(gap, Add) else (gap,)
    negative = [term for term in terms if isinstance(term, Neg) or (isinstance(term, Num) and term.value < 0)]
    left, right = add(*(term for term in terms if term not in negative)), add(*(-term for term in negative))
    return Compare(right, MIRRORED[op], left) if isinstance(left, Num) else Compare(left, op, right)


def add(*operands: Operand) -> Expr:
    constant: int | Fraction = 0
    terms: list[Expr] = []
    for operand in operands:
        for term in operand.terms if isinstance(operand, Add) else (operand,):
            if isinstance(term, Expr) and not isinstance(term, Num):
                terms.append(term)
            else:
                constant += _plain(term)
    terms += [_number(constant)] if constant else []
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def multiply(*operands: Operand) -> Expr:
    constant: int | Fraction = 1
    factors: list[Expr] = []
    pending: list[Operand] = list(operands[::-1])
    while pending:
        factor = pending.pop()
        if isinstance(factor, Mul):
            pending.extend(reversed(factor.factors))
        elif isinstance(factor, Neg):
            constant = -constant
            pending.append(factor.arg)
        elif isinstance(factor, Expr) and not isinstance(factor, Num):
            factors.append(factor)
        else:
            constant *= _plain(factor)
    if not constant or not factors:
        return _number(constant)
    if abs(constant) != 1:
        factors.insert(0, _number(constant if constant > 0 else -constant))
    product = Mul(tuple(factors)) if len(factors) > 1 else factors[0]
    return product if constant > 0 else Neg(product)


def conjuncts(statement: Statement) -> list[Statement]:
    if isinstance(statement, And):
        return [part for arg in statement.args for part in conjuncts(arg)]
    return [] if statement == TRUE else [statement]


def all_of(statements: Iterable[Statement]) -> Statement:
    parts = tuple(dict.fromkeys(part for statement in statements for part in conjuncts(statement)))
    return And(parts) if len(parts) > 1 else parts[0] if parts else TRUE


def any_of(statements: Iterable[Statement]) -> Statement:
    flat = (part for s in statements for part in (s.args if isinstance(s, Or) else (s,)))
    parts = tuple(dict.fromkeys(part for part in flat if part != FALSE))
    return Or(parts) if len(parts) > 1 else parts[0] if parts else FALSE


def negate(statement: Statement) -> Statement:
    """The negation, pushed inwards. It is undefined where the statement is."""
    match statement:
        case Truth(value):
            return Truth(not value)
        case Compare(left, op, right):
            return Compare(left, NEGATED[op], right)
        case Not(arg):
            return arg
        case And(args):
            return Or(tuple(map(negate, args)))
        case Or(args):
            return And(tuple(map(negate, args)))
    return Not(statement)


def walk(*roots: Node) -> Iterator[Node]:
    """Each distinct subtree once, parents first."""
    seen: set[Node] = set()
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            yield node
            pending.extend(reversed(node.children))


_BINDING_ONE = (Sum, Product, Integral, Limit, Shape, Near)
_BINDING_SEVERAL = (ForAll, Exists, ExistsUnique, At, Solution, Extremum, Implied)


def bound_variables(node: Node) -> tuple[Var, ...]:
    if isinstance(node, _BINDING_ONE):
        return (node.var,)
    return node.variables if isinstance(node, _BINDING_SEVERAL) else ()


def _outside_binder(node: Node) -> tuple[str, ...]:
    """The fields in which the node's own variables are not bound."""
    return tuple(name for name in ("point", "lower", "upper", "values") if name in node._fields)


def outside_parts(node: Node) -> Iterator[Node]:
    return nodes_in(tuple(getattr(node, name) for name in _outside_binder(node)))


def free_variables(node: Node) -> frozenset[Var]:
    if (free := node._free) is None:
        free = frozenset([node] if isinstance(node, Var) else []).union(*map(free_variables, node.children))
        if bound := bound_variables(node):
            free = free.difference(bound).union(*map(free_variables, outside_parts(node)))
        node._free = free
    return free


def variables_of(*nodes: Node) -> list[Var]:
    """The free variables by name, an order that is the same in every run."""
    return sorted(frozenset().union(*map(free_variables, nodes)), key=lambda var: (var.name, var.kind))


def fresh(var: Var, *nodes: Node) -> Var:
    """A variable like `var` that occurs in none of the nodes, and that no name of a user's can be."""
    taken = {node.name for node in walk(*nodes) if isinstance(node, Var)}
    return next(other for n in count(1) if (other := numbered(var, n)).name not in taken)


def numbered(var: Var, serial: int) -> Var:
    return Var(f"{written_name(var)}{_SERIAL}{serial}]}}", var.kind)


def written_name(var: Var) -> str:
    """The name that a fresh variable was made from."""
    return var.name.rpartition(_SERIAL)[0] if is_fresh(var) else var.name


def is_fresh(var: Var) -> bool:
    return var.name.endswith("]}") and _SERIAL in var.name


def primed(name: str, taken: Collection[str]) -> str:
    """A name for a reader to see, which is safe only if `taken` holds every other name that they will see."""
    while name in taken:
        stem, caret, marks = name.rpartition("^") if name.count("^") == 1 and name[-1] != "'" else ("", "", "")
        name = f"{stem}'{caret}{marks}" if stem and stem.count("{") == stem.count("}") else name + "'"
    return name


class Capture(ValueError):
    """A moment binds its random variables, so a random value cannot stand for one that it holds fixed."""


def is_random(node: Node) -> bool:
    """Whether it varies with the outcome. A moment does not."""
    if (found := node._random) is None:
        if isinstance(node, Var | Indexed):
            found = node.kind == "random"
        elif isinstance(node, Statistic):
            found = any(isinstance(each, Expr) for each in node.given)
        else:
            found = not isinstance(node, Moment | Solution) and any(map(is_random, node.children))
        node._random = found
    return found


def substitute(root: N, values: Mapping[Any, Expr]) -> N:
    """Replaces free variables, or whole subexpressions, all at once and without capture."""
    done: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node in values:
            return values[node]
        if not node.children:
            return node
        if node not in done:
            if isinstance(node, Moment):
                _refuse_capture(node, values)
            done[node] = _substitute_under_binder(node, values) if bound_variables(node) else node.map(visit)
        return done[node]

    return visit(root) if values else root  # type: ignore[return-value]


def _refuse_capture(moment: Moment, values: Mapping[Any, Expr]) -> None:
    for var in free_variables(moment):
        if var in values and not is_random(var) and is_random(values[var]):
            raise Capture(f"{written_name(var)} is held fixed inside a moment, so it cannot take a random value")


def _substitute_under_binder(node: Node, values: Mapping[Any, Expr]) -> Node:
    bound = bound_variables(node)
    free = free_variables(node)
    inner = {old: new for old, new in values.items() if free_variables(old) <= free.difference(bound)}
    incoming = {var.name for new in inner.values() for var in free_variables(new)}
    for var in bound:
        if var.name in incoming:
            inner[var] = fresh(var, node, *inner.values())
    outside = _outside_binder(node)
    parts = [
        mapped((part,), partial(substitute, values=values if name in outside else inner))[0]
        for name, part in zip(node._fields, node.parts(), strict=True)
    ]
    return type(node)(*parts, span=node.span)


def rewrite(root: N, rule: Callable[[Any], Node]) -> N:
    """Applies `rule` to every subtree, children first. It goes under binders as if they were not there."""
    done: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node not in done:
            done[node] = rule(node.map(visit))
        return done[node]

    return visit(root)  # type: ignore[return-value]


def is_integer(expr: Expr) -> bool:
    """Whether its form alone makes the expression an integer."""
    match expr:
        case Num(value):
            return value.denominator == 1
        case Var(kind=kind) | Indexed(kind=kind):
            return kind == "integer"
        case Add() | Mul() | Neg() | Apply("abs" | "max" | "min"):
            return all(is_integer(child) for child in expr.children)  # type: ignore[arg-type]
        case Pow(base, Num(value) as exponent):
            return value >= 0 and is_integer(base) and is_integer(exponent)
        case Apply("floor" | "ceil"):
            return True
        case Guarded(value):
            return is_integer(value)
    return False
