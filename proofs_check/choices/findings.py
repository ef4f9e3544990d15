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
from symbolic.expand import ExpansionError, expand, expand_expression
from symbolic.latex.printer import latex
from symbolic.tree import Expr, Statement

_DIGITS = 6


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
        for name in (node for node in t.walk(statement) if isinstance(node, t.Var | t.Call)):
            definition = scope.definitions.get(name.name)
            if definition and isinstance(line := definition.body, t.Solution) and not any(getattr(name, "orders", ())):
                var = line.variables[line.position]
                choice = next((c for c in line.conditions if isinstance(c, t.Optimal) and var in c.chosen), None)

                def payoff(own: Expr) -> str:
                    values = tuple(
                        own if other == var else replace(line, position=n) for n, other in enumerate(line.variables)
                    )
                    guarded = t.Cases(((choice.constraint, choice.objective),))
                    return shown(
                        t.At(definition.parameters, t.At(line.variables, guarded, values), getattr(name, "args", ()))
                    )

                if choice and (value := shown(name)) and (best := payoff(line)):
                    text = f"the best choice is {latex(name)} = {value}, which gives {best}"
                    if name in claimed and (other := shown(claimed[name])) not in ("", value):
                        # An argument of the name may be hidden by a parameter, so the claimed value goes in as a number.
                        worse = payoff(claimed[name]) if not definition.parameters else ""
                        text += f", and {other} gives {worse}" if worse else f", and not {other}"
                    yield text
