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


def witnessed_scope(statement: Statement, scope: Scope, texts: Mapping[str, str]) -> Scope:
    """The scope under the joint law that the witness names, if it needs one."""
    if not (problem := expand(statement, scope)).unstated:
        return scope
    for completed in with_joint_laws(problem, scope):
        if completed.joint_law and completed.joint_law.description == texts.get(JOINT_LAW):
            return completed
    raise InputError("the witness names no joint law that meets the declarations")


def under_its_law(statement: Statement, scope: Scope, texts: Mapping[str, str]) -> tuple[Problem, dict[str, str]]:
    """The problem that a witness is about, and the rest of that witness."""
    completed = witnessed_scope(statement, scope, texts)
    return expand(statement, completed), {k: text for k, text in texts.items() if k != JOINT_LAW or completed is scope}
