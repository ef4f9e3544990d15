"""A sum is positive if its terms are, once they are gathered by the exponentials, or the monomials, that they share."""

from __future__ import annotations

from proofs_check.provers.base import QUICK, Goal, Ladder, Proof
from proofs_check.provers.transcendental import atoms, factors
from proofs_check.provers.transcendental.setting import Subgoal, against_zero, normalised, prove_all
from symbolic import tree
from symbolic.algebra import rational

METHOD = "signs of grouped terms"
MAX_GROUPS = 12


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    comparison = against_zero(target)
    if not comparison or comparison[1] not in (">", ">=") or not atoms.weight(comparison[0]):
        return None
    sign, parts = factors.unsettled(comparison[0], setting)
    if [power for _, power in parts] != [1]:
        return None
    expr = sign * parts[0][0]
    exponentials = [atom for atom in atoms.outermost(expr) if atoms.is_call_of(atom, "exp")]
    variables = [
        a for a in rational.ordered(rational.atoms(expr)) if isinstance(a, tree.Var) and setting.is_positive(a)
    ]
    for shared in dict.fromkeys([tuple(exponentials), tuple(variables), (*exponentials, *variables)]):
        terms = list(atoms.grouped(expr, list(shared)).values())
        weak = [Subgoal(setting, tree.compare(term, ">="), QUICK) for term in terms]
        if not 1 < len(terms) <= MAX_GROUPS or not all(setting.plausible(subgoal.target) for subgoal in weak):
            continue
        if found := prove_all(weak):
            strict = (setting.prove(tree.compare(term, ">"), QUICK) for term in terms)
            if last := found[0] if comparison[1] == ">=" else next(filter(None, strict), None):
                return setting.proof(METHOD, *found, last)
    return None
