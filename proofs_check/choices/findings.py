"""What a verdict says of the choices behind it: that they were solved, where they fail, and which choice is better."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from numeric.kernel import Undefined, Unknown, evaluate
from numeric.value import Bounded, decimal_text
from proofs_check.choices.solver import Solver
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Finding, Verdict
from proofs_check.witness import notation
from proofs_check.witness.functions import instantiated
from proofs_check.witness.opening import opened
from symbolic import tree as t
from symbolic.algebra.differentiate import NOT_KNOWN
from symbolic.expand import ExpansionError, expand, expand_expression
from symbolic.expand.choices import free_names
from symbolic.latex.printer import latex
from symbolic.scope import Definition
from symbolic.tree import Expr, Statement

_DIGITS = 6
_OWN = t.Var("#")


def with_choices(finding: Finding, claim: Claim, statement: Statement) -> Finding:
    """For one link of a claim whose scope is equipped."""
    solver = claim.scope.solver
    if not isinstance(solver, Solver) or not solver.used or finding.verdict is Verdict.ERROR:
        return finding
    used = list(solver.used.items())
    if mismatch := next((settled.mismatch for _, settled in used if settled.mismatch), ""):
        return Finding(Verdict.MISMATCH, "a numerical search from the primitives", mismatch)
    said: list[str] = []
    if finding.verdict is Verdict.REFUTED:
        said = list(_better_choices(finding, claim, statement))[:2]
    elif finding.verdict is not Verdict.PROVED:
        said = [f"{title(line)} was not solved: {settled.failure}" for line, settled in used if settled.failure][:1]
        if said and finding.verdict is Verdict.UNDECIDED:
            return replace(finding, message=said[0])
        said += [f"{title(line)} has {settled.remark}" for line, settled in used if settled.remark]
    message = "; ".join(filter(None, dict.fromkeys([finding.message, *said])))
    if finding.verdict in (Verdict.SUPPORTED, Verdict.UNDECIDED):
        return replace(finding, message=message)
    methods = dict.fromkeys(method for _, settled in used for method in settled.methods)
    trusts = {*finding.trusts, *(name for _, settled in used for name in settled.trusts)}
    trusts |= {"a proved solution of each choice"} if finding.verdict is Verdict.REFUTED else set()
    method = "; ".join([*methods, finding.method] if finding.witness is None else [finding.method, *methods])
    return replace(finding, method=method, message=message, trusts=tuple(sorted(trusts)))


def title(line: t.Solution | t.Extremum) -> str:
    if isinstance(line, t.Solution):
        return f"the line for {', '.join(line.names)}"
    return f"the {line.operator} over {', '.join(map(latex, line.variables))}"


def _better_choices(finding: Finding, claim: Claim, statement: Statement) -> Iterator[str]:
    """What each solved name of the claim is at the witness, what it pays, and what the claimed choice would."""
    scope = claim.scope
    with suppress(InputError, ExpansionError):
        candidate = notation.read(finding.witness or {}, opened(expand(statement, scope)).problem)

        def shown(expr: Expr) -> str:
            with suppress(Undefined, Unknown, ExpansionError):
                plain = instantiated(expand_expression(expr, scope), candidate.functions)
                value = evaluate(plain, candidate.witness.values, 128)
                is_short = isinstance(value, Fraction) and len(str(value)) <= 2 * _DIGITS
                return (
                    str(value)
                    if is_short
                    else decimal_text(value if isinstance(value, Fraction) else Bounded.of_ball(value), _DIGITS)
                )
            return ""

        claimed = {c.left: c.right for c in t.walk(statement) if isinstance(c, t.Compare) and c.op == "="}
        for name in dict.fromkeys(_at_the_witness(statement, free_names(scope, *scope.assumptions))):
            definition = scope.definitions.get(name.name)
            if definition and not any(getattr(name, "orders", ())):
                value, best = shown(name), shown(_payoff(definition, name, name))
                other = shown(claimed[name]) if name in claimed else ""
                worse = other and shown(_payoff(definition, name, claimed[name]))
                rival = (
                    f", while {other} {f'gives {worse}' if worse else 'is not allowed'}"
                    if other not in ("", value)
                    else ""
                )
                if value and best:
                    yield f"the best choice is {latex(name)} = {value}, which gives {best}{rival}"


def _at_the_witness(node: t.Node, assumed: set[str]) -> Iterator[t.Var | t.Call]:
    """The names that are not under a binder, where they would have other values than the witness gives them."""
    if isinstance(node, t.Var | t.Call):
        yield node
    bound = {var.name for var in t.bound_variables(node)}
    if not bound or (isinstance(node, t.ForAll) and bound.isdisjoint(assumed)):
        for child in node.children:
            yield from _at_the_witness(child, assumed)


def _payoff(definition: Definition, name: t.Var | t.Call, own: Expr) -> Expr:
    """What the chooser of a solved name gets from this value, while the other unknowns stay as they are solved."""
    line = definition.body
    for choice in (c for c in getattr(line, "conditions", ()) if isinstance(c, t.Optimal)):
        assert isinstance(line, t.Solution)
        if line.variables[line.position] in choice.chosen:
            values = tuple(_OWN if n == line.position else replace(line, position=n) for n in range(len(line.names)))
            paid = t.At(line.variables, t.Cases(((choice.constraint, choice.objective),)), values)
            return t.At((*definition.parameters, _OWN), paid, (*getattr(name, "args", ()), own))
    return NOT_KNOWN
