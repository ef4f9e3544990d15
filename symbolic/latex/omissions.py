"""Refuses formulas that a forgotten declaration would make trivially true, such as dq/dp with q never tied to p."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.scope import Definition, Implicit

Tie = frozenset[str]


class Omissions:
    """Follows a scope line by line, and checks each formula against what has been said before it."""

    def __init__(self) -> None:
        self._free: dict[str, frozenset[t.Var]] = {}
        self._moving: dict[str, frozenset[str]] = {}
        self._random: set[str] = set()
        self._systems: dict[str, Implicit] = {}
        self._ties: list[tuple[Tie, bool]] = []
        self._assumed_moving: set[str] = set()

    def define(self, name: str, definition: Definition) -> None:
        self.check(definition.body, tied=False)
        parameters = set(definition.parameters)
        self._free[name] = self._variables(definition.body) - parameters
        self._moving[name] = frozenset(self._moved(definition.body)) - {var.name for var in parameters}
        if self._is_random(definition.body):
            self._random.add(name)

    def imply(self, implicit: Implicit) -> None:
        self._systems |= {unknown.name: implicit for unknown in implicit.unknowns}
        for equation in implicit.equations:
            self.check(equation, tied=False)

    def assume(self, statements: Sequence[t.Statement]) -> None:
        """First-order conditions may stand beside each other, but no plain equation may tie what one moves."""
        for statement in statements:
            self.check(statement, tied=False)
            self._ties += [(tie, bool(set(self._moved(equation)))) for tie, equation in self._equations(statement)]
            self._assumed_moving.update(self._moved(statement))
            if self._assumed_moving:
                _refuse_tied(self._assumed_moving, (tie for tie, moves in self._ties if not moves), statement.span)

    def check(self, root: t.Node, tied: bool = True) -> None:
        moves = bool(self._moving)
        for node in t.walk(root):
            if isinstance(node, t.Derivative | t.Shape):
                self._check_dependence(node)
                moves = True
            elif isinstance(node, t.Moment) and not all(map(self._is_random, node.args)):
                cause = f"nothing is random in an argument of `{node.operator}`"
                raise ReadError(node.span, cause, "declare its random variables, as in `random X, Y`")
            elif isinstance(node, t.Sum | t.Product | t.Limit) and self._free:
                self._check_index(node)
        if tied and moves and (moved := set(self._moved(root))):
            premises = [node.premise for node in t.walk(root) if isinstance(node, t.Implies)]
            local = [tie for p in premises for tie, equation in self._equations(p) if not set(self._moved(equation))]
            _refuse_tied(moved, [*(tie for tie, _ in self._ties), *local], root.span)

    def _variables(self, node: t.Node) -> frozenset[t.Var]:
        """The free variables, seen through definitions."""
        free = t.free_variables(node)
        if not self._free:
            return free
        inner = [self._free[name] for name in names_used(node) if name in self._free]
        return frozenset(var for var in free if var.name not in self._free).union(*inner)

    def _is_random(self, node: t.Node) -> bool:
        if isinstance(node, t.Var | t.Indexed) and node.kind == "random":
            return True
        if isinstance(node, t.Var | t.Call) and node.name in self._random:
            return True
        return any(map(self._is_random, node.children))

    def _moved(self, root: t.Node) -> Iterator[str]:
        """The free variables in which it takes a derivative or states a shape."""
        free = {var.name for var in t.free_variables(root)}
        for node in t.walk(root):
            if isinstance(node, t.Derivative):
                yield from (var.name for var in node.variables if var.name in free)
            elif isinstance(node, t.Shape):
                yield node.var.name
            elif isinstance(node, t.Var | t.Call):
                yield from self._moving.get(node.name, ())

    def _equations(self, statement: t.Statement) -> Iterator[tuple[Tie, t.Compare]]:
        if isinstance(statement, t.Compare | t.Chain):
            for link in statement.links if isinstance(statement, t.Chain) else [statement]:
                if link.op == "=" and len(tie := frozenset(var.name for var in self._variables(link))) > 1:
                    yield tie, link
        elif isinstance(statement, t.And | t.Or | t.Implies | t.Iff):
            for part in statement.children:
                assert isinstance(part, t.Statement)
                yield from self._equations(part)

    def _check_dependence(self, node: t.Derivative | t.Shape) -> None:
        body, variables = (node.body, node.variables) if isinstance(node, t.Derivative) else (node.expr, (node.var,))
        held = {var.name for var in self._variables(body)}
        systems = {name: self._systems[name] for name in held if name in self._systems}
        is_total = isinstance(node, t.Shape) or not node.partial
        for var in variables:
            parameters = {parameter.name for system in systems.values() for parameter in system.parameters}
            for name, system in systems.items():
                others = {other.name for equation in system.equations for other in self._variables(equation)}
                is_unknown = var in system.unknowns
                if var.name in others - parameters - {name} and (is_total or not is_unknown):
                    cause = f"`{name}` is tied to `{var.name}`, but is not declared as a function of it"
                    raise ReadError(node.span, cause, f"write `implicit {name}({var.name}): …`")
            if var.name not in held | parameters and not names_used(body) & self._free.keys():
                remedy = f"define how it depends on `{var.name}`, with `let`, `function` or `implicit`"
                raise ReadError(node.span, f"nothing here depends on `{var.name}`", remedy)

    def _check_index(self, node: t.Sum | t.Product | t.Limit) -> None:
        """A subscript in a definition made outside a sum is a label, and does not move with the sum's index."""
        index = node.var.name
        in_label = re.compile(rf"_(\{{[^}}]*)?(?<![\\a-z]{{2}}){re.escape(index)}")
        for name in sorted(names_used(node.body) & self._free.keys()):
            for var in self._free[name]:
                if in_label.search(var.name):
                    cause = f"`{name}` holds `{var.name}`, but was defined where `{index}` is no index"
                    raise ReadError(node.span, cause, f"make it a function, as in `let {name}({index}) = …`")


def names_used(node: t.Node) -> set[str]:
    """Its free variables and its functions."""
    used = {var.name for var in t.free_variables(node)}
    return used | {part.name for part in t.walk(node) if isinstance(part, t.Call)}


def _refuse_tied(moved: set[str], ties: Iterable[Tie], span: t.Span | None) -> None:
    for tie in ties:
        if names := tie & moved:
            name = min(names)
            cause = f"an assumed equation ties `{name}` to `{min(tie - {name})}`, so it cannot move alone"
            raise ReadError(span, cause, "state the equation with `let` or `implicit`")
