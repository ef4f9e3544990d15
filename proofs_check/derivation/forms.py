"""Candidate closed forms of an expression, in the file's own notation. None is trusted until it is checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import permutations
from typing import Any

from proofs_check.choices import equipped
from proofs_check.choices.forms import readable
from proofs_check.choices.region import Region, Work, is_equation
from proofs_check.derivation.points import entries, written_out
from proofs_check.derivation.powers import gathered, without_logarithms
from proofs_check.engine.attempt import facts_of, in_closed_form
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import CALCULUS, NORMAL, features
from symbolic import tree as t
from symbolic.algebra import powers, rational
from symbolic.algebra.implied import residuals
from symbolic.algebra.linearity import by_linearity
from symbolic.algebra.tidy import Tidier, length
from symbolic.domain import unguarded
from symbolic.expand import expand, expand_expression
from symbolic.expand.choices import has_choices
from symbolic.scope import Scope
from symbolic.tree import Expr, Node, Statement, Var

_POWERS = {"power", "exp", "ln", "Root"}


class Workings:
    """`zeros` are the equations that define the solved names which have no closed form."""

    def __init__(self, scope: Scope, seconds: float) -> None:
        self.ladder = ProverLadder(seconds)
        self.scope = equipped(scope, self.ladder)
        self.facts = self.ladder.prepare(facts_of(expand(t.TRUE, self.scope).assumptions))
        self.zeros: list[Expr] = []
        self._met: list[Statement] = []

    @cached_property
    def region(self) -> Region:
        return Region(self.facts, Work(self.ladder))

    def is_positive(self, expr: Expr) -> bool:
        return bool(self.ladder.prove((*self.facts, *self._met), t.compare(expr, ">")))

    def worked_out(self, statement: Statement) -> Statement:
        """With definitions, derivatives, sums, integrals and the derivatives of implicit functions evaluated."""
        problem = in_closed_form(statement, self.scope, self.ladder)[0]
        return t.substitute(problem.target, rates(problem.assumptions))

    def value(self, expr: Expr) -> Expr:
        """The same for an expression. A solved name that has no closed form stays as a name."""
        value, assumed = written_out(expr, self.scope, self.ladder)
        value = t.substitute(value, rates(assumed))
        if "Implied" not in features(value):
            return value
        calls = [node for node in self.scope.parts_used(expr) if isinstance(node, t.Call)]

        def name(text: str, kind: t.Kind) -> Expr:
            call = next((call for call in calls if call.name == text), None)
            return t.Call(text, call.args, (0,) * len(call.args), call.parameters) if call else Var(text, kind)

        def named(node: Node) -> Node:
            if not isinstance(node, t.Implied):
                return node.value if isinstance(node, t.Guarded) and node.condition != t.FALSE else node
            own = {var: name(text, var.kind) for var, text in zip(node.variables, node.names, strict=True)}
            self.zeros += [t.substitute(zero, own) for zero in residuals(node)]
            self._met += t.conjuncts(t.substitute(node.condition, own))
            return own[node.variables[node.position]]

        return t.rewrite(value, named)

    def forms(self, expr: Expr) -> Iterator[Expr]:
        """Shortest first."""
        value = unguarded(self.value(expr))
        if isinstance(value, t.Matrix):
            cells = ((next(self.forms(cell), None) for cell in row) for row in entries(expr, value))
            rows = zip(cells, value.rows, strict=True)
            matrix = t.Matrix(tuple(tuple(new or old for new, old in zip(*row, strict=True)) for row in rows))
            yield from dict.fromkeys([_over_one_denominator(matrix, self.tidier([expr])), matrix])
        elif self.is_closed(value, expr):
            yield from self.layouts(value, self.tidier([expr]))

    def is_closed(self, value: Expr, asked: Expr) -> bool:
        """A sum, integral or choice that is left over is not a closed form, and nor is the name that was asked for."""
        left = features(value)
        if left & {"Solution", "Extremum"} or (left & CALCULUS and "Derivative" not in features(asked)):
            return False
        return not (isinstance(asked, Var | t.Call) and asked in t.walk(value))

    def layouts(self, value: Expr, tidy: Tidier) -> list[Expr]:
        """Shortest first, and the value itself last."""
        found = [tidy(variant) for form in self._by_conditions(value) for variant in self.variants(form)]
        exponent = partial(self._exponent, tidy=tidy)
        found = [gathered(form, exponent) if features(form) & _POWERS else form for form in dict.fromkeys(found)]
        return list(dict.fromkeys([*sorted(found, key=length), value]))

    def _exponent(self, exponent: Expr, tidy: Tidier) -> Expr:
        """After `let σ = 1/(1 - ρ)`, the exponent -ρσ is 1 - σ."""
        forms = [tidy(exponent)]
        for name in (var for var in t.variables_of(forms[0]) if var.name in self.scope.definitions):
            meaning = unguarded(expand_expression(name, self.scope))
            for var in t.variables_of(meaning):
                if solved := rational.solve_linear(meaning - name, var):
                    forms.append(tidy.without_names()(t.substitute(exponent, {var: solved[0]})))
        return min(forms, key=lambda form: (len(t.free_variables(form)), length(form)))

    def condition(self, statement: Statement, tidy: Tidier) -> Statement:
        """With no negative term, and each side laid out."""
        if not isinstance(statement, t.Compare):
            shown = statement.map(lambda part: self.condition(part, tidy) if isinstance(part, Statement) else part)
            return _chained(shown) if isinstance(shown, t.And) else shown
        split = readable(statement)
        assert isinstance(split, t.Compare)
        left, right = (self.layouts(side, tidy)[0] for side in (split.left, split.right))
        if isinstance(left, t.Num) or (isinstance(right, Var) and not isinstance(left, Var)):
            return t.Compare(right, t.MIRRORED[split.op], left)
        return t.Compare(left, split.op, right)

    def _by_conditions(self, value: Expr) -> list[Expr]:
        """It, and the shortest that the first-order conditions make of it, as in the envelope theorem."""
        best = value
        for zero in dict.fromkeys(self.zeros):
            best = rational.normal(best)
            shared = rational.ordered(rational.atoms(zero) & rational.atoms(best))
            solved = (
                (atom, rational.solve_linear(zero, atom)) for atom in sorted(shared, key=lambda a: isinstance(a, Var))
            )
            options = [rational.normal(t.substitute(best, {atom: line[0]})) for atom, line in solved if line]
            best = min([best, *options], key=length)
        return list(dict.fromkeys([value, best, _in_whole_sums(value)]))

    def variants(self, value: Expr) -> Iterator[Expr]:
        if "Moment" in features(value):
            value = t.rewrite(value, by_linearity)
        value = t.rewrite(value, self._settled)
        yield t.rewrite(value, without_logarithms)
        with suppress(rational.TooLarge):
            if features(value) & _POWERS:
                yield t.rewrite(powers.reduced(powers.NormalForm(self.is_positive).of(value)[0]), without_logarithms)

    def _settled(self, node: Node) -> Node:
        """An absolute value, maximum or minimum as the branch that the assumptions choose."""
        if not (isinstance(node, t.Apply) and node.function in ("abs", "max", "min")):
            return node
        branches = (*node.args, -node.args[0]) if node.function == "abs" else node.args
        op: t.Op = "<=" if node.function == "min" else ">="
        for branch in branches:
            if all(self.ladder.prove(self.facts, t.Compare(branch, op, b), NORMAL) for b in branches if b != branch):
                return branch
        return node

    def tidier(self, written: Sequence[Node], avoid: Sequence[Expr] = ()) -> Tidier:
        """It puts back defined names, unless they are asked for, or hold a choice or a name to `avoid`."""
        definitions = self.scope.definitions
        values: list[Expr] = [Var(name) for name, definition in definitions.items() if not definition.parameters]
        values += [
            replace(call, orders=(0,) * len(call.orders)) for call in _moved_calls(written) if call.name in definitions
        ]
        values = [name for name in values if name not in written and not has_choices(self.scope, name)]
        names = {name: unguarded(expand_expression(name, self.scope)) for name in values}
        usable: dict[Any, Expr] = {
            name: value
            for name, value in names.items()
            if not features(value) & {"Matrix", *CALCULUS} - {"Sum"} and t.free_variables(value).isdisjoint(avoid)
        }
        roots = [*(definition.body for definition in definitions.values()), *written, *self.scope.assumptions]
        order = dict.fromkeys(node for node in t.walk(*roots) if isinstance(node, Var))
        sums = (node for node in t.walk(*written) if isinstance(node, t.Add))
        brackets = [node for node in sums if not features(node) & {"Matrix", "Derivative", *CALCULUS}]
        return Tidier(self.is_positive, usable, list(order), brackets)


def _moved_calls(written: Sequence[Node]) -> Iterator[t.Call]:
    """The functions and members of families that are differentiated. A derivative is often shortest in them."""
    for node in written:
        inner = node.body if isinstance(node, t.Derivative) else node
        if isinstance(inner, t.Call) and (inner is not node or any(inner.orders)):
            yield inner


def rates(assumptions: Sequence[Statement]) -> dict[Var, Expr]:
    """The derivatives of implicit functions, from their equations."""
    unknown = [var for var in t.variables_of(*assumptions) if var.name.startswith(r"\frac")]
    known = [part for s in assumptions for part in t.conjuncts(getattr(s, "conclusion", s))]
    equations = [unguarded(s) for s in known if isinstance(s, t.Compare) and is_equation(s)]
    return eliminated([e.left - e.right for e in equations], unknown)[0]


def _in_whole_sums(value: Expr) -> Expr:
    """A sum over j ≠ i as the whole sum less a term, if the whole sum is there too."""
    sums = [node for node in t.walk(value) if isinstance(node, t.Sum)]
    same: dict[Expr, Expr] = {}
    for part, whole in permutations(sums, 2):
        match part.body:
            case t.Cases(((t.Compare(index, "!=", skipped), term), (t.TRUE, t.ZERO))) if index == part.var:
                if whole == replace(part, var=whole.var, body=t.substitute(term, {index: whole.var})):
                    same[part] = whole - t.substitute(term, {index: skipped})
    return t.substitute(value, same)


def _chained(both: t.And) -> Statement:
    """`k > 0 and b > k` as `0 < k < b`."""
    links = [s for s in both.args if isinstance(s, t.Compare) and s.op not in ("=", "!=")]
    rising = [s if s.op in ("<", "<=") else t.Compare(s.right, t.MIRRORED[s.op], s.left) for s in links]
    for first, second in permutations(rising) if len(rising) == len(both.args) == 2 else ():
        if first.right == second.left and not isinstance(first.right, t.Num):
            return t.Chain((first.left, first.right, second.right), (first.op, second.op))
    return both


def _over_one_denominator(matrix: t.Matrix, tidy: Tidier) -> Expr:
    """As an inverse is printed, if that is shorter."""
    cells = (cell.arg if isinstance(cell, t.Neg) else cell for row in matrix.rows for cell in row)
    below = {cell.denominator for cell in cells if isinstance(cell, t.Div)}
    scaled = (
        t.Mul((1 / common, t.Matrix(tuple(tuple(tidy(cell * common) for cell in row) for row in matrix.rows))))
        for common in rational.ordered(below)
    )
    return min((matrix, *scaled), key=length)


def eliminated(zeros: Sequence[Expr], unknowns: Sequence[Var]) -> tuple[dict[Var, Expr], list[Expr]]:
    """Solves for one unknown after another wherever an equation is linear in it, and returns the equations left."""
    solved: dict[Var, Expr] = {}
    rest = list(zeros)
    while True:
        options = ((zero, var) for zero in rest for var in unknowns if var in t.free_variables(zero))
        step = next(((zero, var, s[0]) for zero, var in options if (s := rational.solve_linear(zero, var))), None)
        if step is None:
            return solved, rest
        zero, var, value = step
        rest = [rational.normal(t.substitute(other, {var: value})) for other in rest if other is not zero]
        solved = {known: rational.normal(t.substitute(old, {var: value})) for known, old in solved.items()}
        solved[var] = value
