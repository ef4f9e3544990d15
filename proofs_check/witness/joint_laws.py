"""Where the declarations leave the joint law open, a witness names one that meets them all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from proofs_check.records.errors import InputError
from symbolic.expand import expand, expander_for
from symbolic.expand.outcomes import joint_laws
from symbolic.scope import Scope
from symbolic.tree import Problem, Statement

JOINT_LAW = r"\text{joint law}"


def with_joint_laws(problem: Problem, scope: Scope) -> Iterator[Scope]:
    """The scope under each joint law that a witness of the problem may name."""
    laws = joint_laws(expander_for(scope).moments, problem) if problem.unstated and not scope.joint_law else ()
    return (replace(scope, joint_law=law) for law in laws)


def under_its_law(statement: Statement, scope: Scope, texts: Mapping[str, str]) -> tuple[Problem, dict[str, str]]:
    """The problem that a witness is about, and the rest of that witness."""
    problem, rest = expand(statement, scope), dict(texts)
    if not problem.unstated:
        return problem, rest
    named = rest.pop(JOINT_LAW, None)
    for completed in with_joint_laws(problem, scope):
        if completed.joint_law and completed.joint_law.description == named:
            return expand(statement, completed), rest
    raise InputError("the witness names no joint law that meets the declarations")
