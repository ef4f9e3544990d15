"""Refuses formulas that a forgotten declaration would make trivially true, such as dq/dp with q never tied to p."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.names import DefinedValue, Names
from symbolic.scope import Definition, Implicit

# How another draw is written. `X_0`, `X_H` and `\bar{X}` are by custom values of X.
_COPY = re.compile(r"(.+)_\{?[1-9][\d,]*\}?|\\tilde\{(.+)\}")


class Omissions:
    """Follows a scope line by line, and checks each formula against what has been said before it."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._free: dict[str, frozenset[t.Var]] = {}
        self._random: set[str] = set()
        self._averaged: set[str] = set()
        self._seen: dict[t.Node, frozenset[t.Var]] = {}
        self._in_laws: dict[str, frozenset[t.Var]] = {}
        self._systems: dict[str, Implicit] = {}
        self._lasting: list[t.Node] = []

    def define(self, name: str, definition: Definition) -> None:
        self.check(definition.body)
        self._lasting.append(definition.body)
        parameters = {parameter.name for parameter in definition.parameters}
        self._free[name] = frozenset(var for var in self._variables(definition.body) if var.name not in parameters)
        self._seen.clear()
        if self._is_random(definition.body):
            self._averaged.add(name)
        if self._is_random(definition.body, inside_moments=False):
            self._random.add(name)
            self._check_own_lag(name)
        is_matrix = self._names.is_matrix(definition.body)
        may_jump = self._may_jump(definition.body)
        self._names.defined[name] = DefinedValue(self._free[name], is_matrix, name in self._random, may_jump)

    def _may_jump(self, body: t.Node) -> bool:
        defined = self._names.defined
        return any(
            isinstance(node, t.Cases) or getattr(node, "function", "") in ("floor", "ceil", "sign")
            for node in t.walk(body)
        ) or any(defined[name].may_jump for name in names_used(body) if name in defined)

    def give_law(self, names: Sequence[str], parameters: Sequence[t.Expr]) -> frozenset[t.Var]:
        """The variables of its parameters."""
        for part in parameters:
            self.check(part)
        used = frozenset[t.Var]().union(*map(self._variables, parameters))
        self._in_laws |= dict.fromkeys(names, self._with_laws(used))
        return used

    def _with_laws(self, variables: frozenset[t.Var]) -> frozenset[t.Var]:
        return variables.union(*(self._in_laws.get(var.name, ()) for var in variables))

    def imply(self, implicit: Implicit) -> None:
        self._systems |= {unknown.name: implicit for unknown in implicit.unknowns}
        for equation in implicit.equations:
            self.check(equation)

    def assume(self, statements: Sequence[t.Statement]) -> None:
        for statement in statements:
            self.check(statement)
            self._check_sure_equations(statement)
            self._lasting.append(statement)

    def check(self, root: t.Node) -> None:
        if self._names.has_matrices:
            self._check_identities(root)
        for node in t.walk(root):
            if isinstance(node, t.Derivative | t.Shape):
                self._check_dependence(node)
            elif isinstance(node, t.At | t.Near):
                self._check_use(node)
                self._check_one_bound(node)
            elif isinstance(node, t.Moment | t.Statistic):
                self._check_moment(node)
            elif isinstance(node, t.Implies) and not self._is_random(node.conclusion, inside_moments=False):
                self._check_sure_equations(node.premise)

    def variables(self, node: t.Node) -> list[t.Var]:
        """The free variables, seen through definitions."""
        return t.variables_of(*self._variables(node))

    def _variables(self, node: t.Node) -> frozenset[t.Var]:
        if not self._free or not (isinstance(node, t.Var) or node.children):
            return t.free_variables(node)
        if node not in self._seen:
            found = frozenset[t.Var]().union(*map(self._variables, node.children))
            if isinstance(node, t.Var | t.Call) and node.name in self._free:
                found |= self._free[node.name]
            elif isinstance(node, t.Var):
                found |= {node}
            if bound := {var.name for var in t.bound_variables(node)}:
                outside = map(self._variables, t.outside_parts(node))
                found = frozenset(var for var in found if var.name not in bound).union(*outside)
            self._seen[node] = found
        return self._seen[node]

    def _is_random(self, node: t.Node, inside_moments: bool = True) -> bool:
        if isinstance(node, t.Var | t.Indexed) and node.kind == "random":
            return True
        if isinstance(node, t.Var | t.Call) and node.name in (self._averaged if inside_moments else self._random):
            return True
        if isinstance(node, t.Statistic) and not inside_moments:
            return t.is_random(node)
        if isinstance(node, t.Moment | t.Solution) and not inside_moments:
            return False
        return any(self._is_random(child, inside_moments) for child in node.children)

    def _undeclared(self, node: t.Node) -> list[t.Var]:
        names = self._names.meanings
        return [var for var in t.variables_of(*self._variables(node)) if var.kind == "real" and var.name not in names]

    def _check_moment(self, node: t.Moment | t.Statistic) -> None:
        """An undeclared `X_1` may be another draw of a random `X`, unless a law has it as a parameter."""
        if not all(map(self._is_random, node.children)):
            cause = f"nothing is random in an argument of `{node.operator}`"
            raise ReadError(node.span, cause, "declare its random variables, as in `random X, Y`")
        for var in self._undeclared(node):
            copy = _COPY.fullmatch(var.name)
            original = self._names.meanings.get(copy[1] or copy[2]) if copy else None
            is_random = original and (original.kind == "random" or original.symbol.name in self._random)
            if original and is_random and not any(var in used for used in self._in_laws.values()):
                cause = f"`{original.symbol.name}` is random, and `{var.name}` may be so too"
                raise ReadError(node.span, cause, f"add `random {var.name}` or `real {var.name}`")

    def _check_identities(self, root: t.Node) -> None:
        """An `I` that is investment in one place is no identity matrix in another."""
        own, earlier = list(t.walk(root)), list(t.walk(*self._lasting))
        identities = {node.written for node in own + earlier if isinstance(node, t.Identity)}
        both = identities.intersection(node.name for node in own + earlier if isinstance(node, t.Var))
        for node in own:
            if (name := getattr(node, "written", None) or getattr(node, "name", None)) in both:
                remedy = rf"add `real {name}`, and write the identity as `\mathbf{{I}}`"
                raise ReadError(node.span, f"`{name}` is both a number and the identity matrix", remedy)

    def _check_one_bound(self, node: t.Node) -> None:
        """A random X is below every large a at each outcome, but need not be bounded."""
        is_phrase = isinstance(node, t.Near) and not isinstance(node.body, t.Remainder)
        if is_phrase and self._is_random(node, inside_moments=False):
            cause = "this may mean one bound for all outcomes, or one for each"
            raise ReadError(node.span, cause, "state it with moments, or give the bound")

    def _check_own_lag(self, name: str) -> None:
        """In `let y_t = a y_{t-1} + e_t`, with `e_t` random, so is the lag."""
        stem, labels = name.partition("_")[:2], self._names.labels
        own = self._names.meanings[name].symbol.letters
        for var in self._undeclared(t.Var(name)):
            if var.name.partition("_")[:2] == stem and own & labels.get(var.name, frozenset()):
                cause = f"`{name}` is random, and `{var.name}` may be so too"
                raise ReadError(var.span, cause, f"add `random {var.name}` or `real {var.name}`")

    def _check_sure_equations(self, statement: t.Statement) -> None:
        """With `y` not random, `y = a + b x + e` would make the random `e` a constant."""
        for part in t.conjuncts(statement) if self._random or t.is_random(statement) else ():
            for link in part.links if isinstance(part, t.Chain) else [part]:
                if not (isinstance(link, t.Compare) and link.op == "=") or self._is_plain_value(link):
                    continue
                sure = [side for side in link.children if not self._is_random(side, inside_moments=False)]
                alone = sum(var.kind == "random" for var in self._variables(link)) == 1
                doubtful = [var for side in (link.children if alone else sure) for var in self._undeclared(side)]
                if len(sure) < 2 and doubtful:
                    name = next((var for var in doubtful if var in link.children), doubtful[0]).name
                    cause = f"`{name}` is not random, so this equation would pin what is"
                    raise ReadError(part.span, cause, f"define it with `let`, or add `random {name}` or `real {name}`")

    def _is_plain_value(self, equation: t.Compare) -> bool:
        """As in `X = c`."""
        return all(isinstance(side, t.Var) and side.name not in self._free for side in equation.children)

    def _check_use(self, node: t.At | t.Near) -> None:
        own, body = t.bound_variables(node), node.body
        if isinstance(body, t.Remainder) and t.free_variables(sides := t.Add((body.left, body.right))):
            body = sides
        held = {other.name for other in self._with_laws(self._variables(body))}
        is_used = any(var.name in held or _holds_kin(body, var) for var in own)
        if not is_used and not names_used(body) & (self._free.keys() | self._systems.keys()):
            remedy = f"define how it depends on `{own[0].name}`, with `let` or `function`"
            raise ReadError(node.span, f"nothing here depends on `{own[0].name}`", remedy)

    def _check_dependence(self, node: t.Derivative | t.Shape) -> None:
        body, variables = (node.body, node.variables) if isinstance(node, t.Derivative) else (node.expr, (node.var,))
        held = {var.name for var in self._with_laws(self._variables(body))}
        held |= {var.name for var in variables if _holds_kin(body, var)}
        gone = set(body.variables).difference(*map(self._variables, body.values)) if isinstance(body, t.At) else ()
        if early := next((var.name for var in variables if var in gone), None):
            remedy = rf"write `\left. \frac{{d}}{{d{early}}}(…) \right|_{{…}}`"
            raise ReadError(node.span, f"`{early}` has its value before the derivative is taken", remedy)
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


def _holds_kin(body: t.Node, var: t.Var) -> bool:
    """Whether it holds a member of a family that may be this variable."""
    stems = {node.stem for node in t.walk(body) if isinstance(node, t.Indexed)}
    numbered = isinstance(var, t.VariedMember) and any(
        name.startswith(f"{var.member.stem}_") for name in names_used(body)
    )
    return numbered or any(var.name.startswith(f"{stem}_") for stem in stems)


def names_used(node: t.Node) -> set[str]:
    """Its free variables and its functions."""
    used = {var.name for var in t.free_variables(node)}
    return used | {part.name for part in t.walk(node) if isinstance(part, t.Call)}
