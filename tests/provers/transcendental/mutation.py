"""Near misses: claims one small edit away from a true one, of which the kernel has verified a counterexample."""

import random
from fractions import Fraction
from pathlib import Path

from proofs_check.claims_file import read_claims_file
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import FULL
from proofs_check.search import plausible
from symbolic import tree
from symbolic.domain import conditions
from symbolic.expand import expand
from symbolic.tree import Add, Apply, Compare, Div, Num, Problem, Var
from tests.support import SECONDS

SWAPPED = {"exp": "cosh", "ln": "exp", "sin": "cos", "cos": "sin", "Phi": "phi", "phi": "Phi", "max": "min"}
WEAKENED = {"<": "<=", ">": ">=", "!=": ">="}
STRENGTHENED = {"<=": "<", ">=": ">", "=": "!="}


def true_claims():
    for path in sorted(Path(__file__).parent.glob("*.claims")):
        for claim in read_claims_file(path):
            if claim.source.id.startswith(("t-", "c-")):
                yield claim


def edits(node, variables):
    match node:
        case Num(value):
            return [Num(value + step) for step in (1, -1, Fraction(1, 50), Fraction(-1, 50))]
        case Var():
            return [*(var for var in variables if var != node), -node, node + 1, node * Fraction(51, 50)]
        case Add(terms):
            return [Add(terms[1:]), Add((*terms[:-1], -terms[-1]))]
        case Div(numerator, denominator):
            return [Div(denominator, numerator)]
        case Apply(name, args) if name in SWAPPED:
            return [Apply(SWAPPED[name], args)]
        case Compare(left, op, right):
            return [Compare(left, other, right) for other in (STRENGTHENED.get(op, "="), tree.MIRRORED[op], "!=")]
    return []


def with_one_edit(node, variables, rng):
    """Edits one occurrence, on a random path from the root."""
    options = edits(node, variables)
    if not node.children or (options and rng.random() < 0.3):
        return rng.choice(options or [node])
    chosen, positions = rng.randrange(len(node.children)), iter(range(len(node.children)))
    return node.map(lambda child: with_one_edit(child, variables, rng) if next(positions) == chosen else child)


def mutant(problem, rng):
    facts = [part for fact in problem.assumptions for part in tree.conjuncts(fact)]
    target = rng.choice(tree.conjuncts(problem.target))
    variables = tree.variables_of(target)
    relevant = [fact for fact in facts if tree.free_variables(fact) & set(variables)]
    if not relevant or rng.random() < 0.5:
        return Problem(tuple(facts), with_one_edit(target, variables, rng))
    fact = rng.choice(relevant)
    facts.remove(fact)
    replacements = [tree.TRUE, with_one_edit(fact, variables, rng)]
    if isinstance(fact, Compare):
        replacements.append(Compare(fact.left, WEAKENED.get(fact.op, "<="), fact.right))
    return Problem((*facts, rng.choice(replacements)), target)


def near_misses(seed, count):
    rng = random.Random(seed)
    problems = [expand(claim.statement, claim.scope) for claim in true_claims()]
    while count:
        changed = mutant(rng.choice(problems), rng)
        # The screen says no only once the kernel has verified a counterexample.
        if not plausible(changed.assumptions, changed.target):
            count -= 1
            yield changed


def is_proved(problem, steps=10**9, where_defined=False):
    ladder = ProverLadder(SECONDS)
    facts = (*problem.assumptions, *(conditions(problem.target) if where_defined else ()))
    return ladder.guarded(lambda: ladder.prove(facts, problem.target, FULL), steps) is not None
