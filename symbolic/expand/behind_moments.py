"""What a moment or a random variable depends on without showing it, and the variations that this leaves unclear."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from symbolic import tree as t
from symbolic.chance import is_random
from symbolic.expand.context import Context
from symbolic.expand.errors import ExpansionError
from symbolic.expand.moments import Moments
from symbolic.latex.printer import latex
from symbolic.laws.space import random_variables
from symbolic.tree import Expr, Node, Var


class BehindMoments:
    def __init__(self, moments: Moments) -> None:
        self._moments = moments

    def is_conditional(self, written: Node) -> bool:
        """Whether it holds a moment given a random variable, which counts as random even if it comes out constant."""
        if isinstance(written, t.Moment | t.Statistic):
            return any(isinstance(each, Expr) for each in getattr(written, "given", ()))
        found = self._moments.scope.definitions.get(written.name) if isinstance(written, Var | t.Call) else None
        return any(map(self.is_conditional, (*written.children, *([found.body] if found else []))))

    def unseen(self, node: Node) -> list[Expr]:
        """What its random variables and conditional means depend on, at any remove."""
        moments, found = self._moments, list[Expr]()
        if moments.laws or moments.forecasts:
            for part in t.walk(node):
                if isinstance(part, t.Call) and part.name in moments.curves:
                    found.append(moments.curves[part.name][1])
                elif isinstance(part, Var) and part in moments.forecasts:
                    found += (*moments.forecasts[part].factors, *moments.forecasts[part].given)
                elif isinstance(part, Var) and part in moments.laws:
                    found += moments.law_of(Context(), part).parameters
        return list(dict.fromkeys([*found, *(deeper for part in found for deeper in self.unseen(part))]))

    def refuse_varying(self, operator: str, variables: Collection[Var], body: Node, written: Node) -> None:
        """What is left of a moment may depend on a name that it does not show."""
        if not (self._moments.laws or self._moments.forecasts):
            return
        names = {t.written_name(var) for var in variables if var.kind != "random"}
        nodes = list(t.walk(body))
        curves = (node for node in nodes if isinstance(node, t.Call) and node.name in self._moments.curves)
        hidden = [node for node in nodes if isinstance(node, t.Moment) or node in self._moments.forecasts]
        for node in (*hidden, *(self._moments.curves[curve.name][1] for curve in curves)):
            if moved := names.intersection(var.name for var in t.variables_of(*self.unseen(node))):
                raise ExpansionError(
                    f"{latex(node)} depends on {min(moved)} in a way that no stated joint law gives; "
                    "add the missing law or `independent` line"
                )
        functions = {node.name for node in nodes if isinstance(node, t.Call)}
        for var, law in self._moments.laws.items():
            if law.family == "unknown" and getattr(law.parameters[2], "name", "") in functions:
                ends = t.variables_of(*self._moments.law_of(Context(), var).parameters[:2])
                if moved := names.intersection(end.name for end in ends):
                    raise ExpansionError(
                        f"{min(moved)} is an end of the range of an unknown law, so it cannot be varied"
                    )
        # Outside a moment, a random variable may be varied too.
        space, names = self._moments.space(Context()), set(map(t.written_name, variables))
        for var in space.stated(random_variables(body)):
            law = space.law_of(var)
            moved = names.intersection(other.name for other in t.variables_of(*law.parameters))
            # A conditional mean is a function of what is observed, which stays put as long as it stays possible.
            if moved and not (self.is_conditional(written) and (law.family == "N" or operator == "derivative")):
                raise ExpansionError(
                    f"the law of {var.name} depends on {min(moved)}, so {var.name} may or may not move with it; "
                    "state it with moments, or at a given value of the variable"
                )

    def refuse_random_values(self, given: dict[Var, Expr], written: Node) -> None:
        """A name that a moment holds fixed cannot take a random value, unless it is the value of what is observed."""
        names = {var.name for var, value in given.items() if var.kind != "random" and is_random(value)}
        for node in self._used(written) if names else ():
            if isinstance(node, t.Moment | t.Statistic):
                equations = [part for each in getattr(node, "given", ()) for part in t.conjuncts(each)]
                sides = [side for part in equations if getattr(part, "op", "") == "=" for side in part.children]
                values = {var.name for side in sides for var in t.variables_of(side)}
                held = {part.name for part in self._used(node, laws=True) if isinstance(part, Var)}
                if fixed := names & held - values:
                    raise t.Capture(f"{min(fixed)} is held fixed inside a moment, so it cannot take a random value")

    def _used(self, written: Node, laws: bool = False) -> Iterator[Node]:
        """Its parts, but for bound variables, and those of the definitions and laws that it uses."""
        pending = [(written, frozenset[Var]())]
        for root, own in pending:
            free = t.free_variables(root) - own
            for node in (node for node in t.walk(root) if not isinstance(node, Var) or node in free):
                yield node
                law = self._moments.laws.get(node) if laws and isinstance(node, Var) else None
                new = [(part, own) for part in law.parameters] if law else []
                if isinstance(node, Var | t.Call) and (found := self._moments.scope.definitions.get(node.name)):
                    new.append((found.body, frozenset(found.parameters)))
                pending += [each for each in new if each not in pending]
