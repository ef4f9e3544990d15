"""Total derivatives: how implicit functions, and their own derivatives, move with a variable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from symbolic import tree as t
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.domain import side_conditions, unguarded
from symbolic.expand.errors import ExpansionError
from symbolic.expand.matrices import written_out
from symbolic.scope import Implicit
from symbolic.tree import Expr, Node, Statement, Var


@dataclass(frozen=True)
class Rate:
    """An implicit function, differentiated in each of `by`."""

    system: Implicit
    unknown: Var
    by: tuple[Var, ...] = ()

    @property
    def var(self) -> Var:
        if not self.by:
            return self.unknown
        d = "d" if len(self.system.parameters) == 1 else r"\partial "

        def power(n: int) -> str:
            return f"^{{{n}}}" if n > 1 else ""

        below = " ".join(f"{d}{var.name}{power(n)}" for var, n in Counter(self.by).items())
        return Var(rf"\frac{{{d}{power(len(self.by))}{self.unknown.name}}}{{{below}}}")

    def further(self, var: Var) -> Rate:
        return Rate(self.system, self.unknown, tuple(sorted((*self.by, var), key=self.system.parameters.index)))


class Motion:
    """Names each implicit derivative that comes up, and gives the equations that determine them."""

    def __init__(self, systems: Iterable[Implicit]) -> None:
        self.rates = {unknown: Rate(system, unknown) for system in systems for unknown in system.unknowns}
        self.residuals: dict[Implicit, list[Expr]] = {}

    def moves_with(self, moving: Var, var: Var) -> bool:
        parameters = self.rates[moving].system.parameters if moving in self.rates else ()
        return any(p.name == var.name or self.moves_with(p, var) for p in parameters)

    def moving(self, var: Var, *nodes: Node) -> list[Var]:
        return [other for other in t.variables_of(*nodes) if self.moves_with(other, var)] if self.rates else []

    def beside(self, var: Var, *nodes: Node) -> list[Var]:
        """The unknowns and derivatives in the nodes that belong to the same system as this unknown."""
        own = self.rates.get(Var(var.name))
        found = (self.rates.get(other) for other in t.variables_of(*nodes)) if own else ()
        return [rate.var for rate in found if rate and own and rate.system == own.system and rate != own]

    def equations_behind(self, node: Node) -> list[Expr]:
        """Those that determine the implicit functions in it, at any remove."""
        found: list[Node] = [node]
        for part in found if self.residuals else ():
            systems = (self.rates[var].system for var in t.variables_of(part) if var in self.rates)
            found += [r for system in systems for r in self.residuals.get(system, ()) if r not in found]
        return found[1:]  # type: ignore[return-value]

    def differentiated(
        self, expr: Expr, variables: Sequence[Var], partial: bool = True, coordinates: Collection[Expr] = ()
    ) -> Expr:
        """The total derivative, guarded so that it claims nothing where the rules may not apply.

        An implicit function among the `coordinates` is held fixed, along with the rest of its system.
        """
        value, smooth = expr, []
        held = {rate.system for var, rate in self.rates.items() if var in coordinates}
        for var in variables:
            self._refuse_hidden_dependence(value, var, partial)
            moving = [var, *(other for other in self.moving(var, value, expr) if self.rates[other].system not in held)]
            smooth += [smoothness(stage, other) for stage in (expr, value) for other in moving]
            value = t.add(*(derivative(value, other) * self._speed(other, var) for other in moving))
        if (condition := t.all_of(smooth)) != t.TRUE:
            value = t.Guarded(value, condition, exact=len(variables) == 1 and _has_one_corner(expr, variables[0]))
        return t.Guarded(value, t.Defined(expr)) if side_conditions(expr) else value

    def where_rates_exist(self, value: Expr) -> Expr:
        """An implicit function has a derivative where its equations are smooth and their Jacobian is not zero."""
        rates = [self.rates[var] for var in t.variables_of(value) if var in self.rates]
        for system in dict.fromkeys(rate.system for rate in rates if rate.by):
            if system in self.residuals:
                variables = (*system.unknowns, *system.parameters)
                smooth = t.all_of(smoothness(r, var) for r in self.residuals[system] for var in variables)
                value = value if smooth == t.TRUE else t.Guarded(value, smooth, exact=False)
                regular = self._regular(system)
                value = t.Guarded(value, regular, exact=regular != t.FALSE)
        return value

    def determine(self, system: Implicit, residuals: list[Expr]) -> None:
        """A differential equation, differentiated, would ask for ever higher derivatives."""
        for var in t.variables_of(*residuals):
            if (rate := self.rates.get(var)) and rate.by and rate.system == system:
                name, parameter = rate.unknown.name, rate.by[0].name
                raise ExpansionError(
                    f"an `implicit` line cannot hold a derivative of its own unknown {name}; "
                    f"write `function {name}({parameter})`, and assume the equation for all {parameter}"
                )
        self.residuals[system] = residuals

    def _speed(self, moving: Var, var: Var) -> Expr:
        if moving == var:
            return t.ONE
        if not self.moves_with(moving, var):
            return t.ZERO
        terms = []
        for parameter in self.rates[moving].system.parameters:
            if (speed := self._speed(parameter, var)) != t.ZERO:
                rate = self.rates[moving].further(parameter)
                self.rates[rate.var] = rate
                terms.append(rate.var * speed)
        return t.add(*terms)

    def _refuse_hidden_dependence(self, expr: Expr, var: Var, partial: bool) -> None:
        for other in t.variables_of(expr):
            if other == var or other not in self.rates or self.moves_with(other, var):
                continue
            system = self.rates[other].system
            if var in system.unknowns:
                if not (partial and var in t.free_variables(expr)):
                    raise ExpansionError(
                        f"{other.name} and {var.name} are determined together, so neither is a function of the other; "
                        f"differentiate both in {system.parameters[0].name}"
                    )
            elif var in t.variables_of(*self.equations_behind(other)):
                raise ExpansionError(
                    f"{other.name} depends on {var.name} through its equation, but is not declared a function of it; "
                    f"add {var.name} to its `implicit` line"
                )

    def equations(self) -> list[Statement]:
        """The differentiated equations, each where the Jacobian is not zero.

        Assumed outright, a differentiated equation would exclude the points at which it has no solution.
        """
        found: dict[tuple[Implicit, tuple[Var, ...]], list[Statement]] = {}
        while pending := [key for r in self.rates.values() if r.by and (key := (r.system, r.by)) not in found]:
            system, by = pending[0]
            found[system, by] = [t.compare(self.differentiated(r, by), "=") for r in self.residuals[system]]
        return [t.Implies(self._regular(system), t.all_of(group)) for (system, _), group in found.items()]

    def _regular(self, system: Implicit) -> Statement:
        residuals = self.residuals[system]
        if len(residuals) != len(system.unknowns):
            return t.FALSE
        # A function that is defined from an unknown moves with it here too.
        rows = [
            tuple(
                t.add(*(derivative(r, other) * self._speed(other, u) for other in [u, *self.moving(u, r)]))
                for u in system.unknowns
            )
            for r in residuals
        ]
        determinant = written_out(t.apply("det", t.Matrix(tuple(rows))))
        assert isinstance(determinant, Expr)
        return t.compare(determinant, "!=")


def _has_one_corner(expr: Expr, var: Var) -> bool:
    """Whether the derivative surely fails to exist wherever `smoothness` fails."""
    match expr:
        case t.Neg(arg):
            return _has_one_corner(arg, var)
        case t.Add(terms):
            rough = [term for term in terms if smoothness(term, var) != t.TRUE]
            return len(rough) == 1 and len(t.variables_of(*terms)) == 1 and _has_one_corner(rough[0], var)
        case t.Mul((t.Num(factor), arg)):
            return factor != 0 and _has_one_corner(arg, var)
        case t.Apply("abs", (arg,)) | t.Root(arg):
            return _has_constant_slope(arg, var)
        case t.Apply("max" | "min", (first, second)):
            return _has_constant_slope(t.Add((first, t.Neg(second))), var)
    return False


def _has_constant_slope(expr: Expr, var: Var) -> bool:
    slope = unguarded(derivative(expr, var))
    return (
        t.variables_of(expr) == [var]
        and smoothness(expr, var) == t.TRUE
        and isinstance(slope, t.Num)
        and slope != t.ZERO
    )
