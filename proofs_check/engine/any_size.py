"""A claim about matrices of unspecified size is proved in their algebra, and searched at small sizes."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

from numeric.kernel import Outcome
from numeric.kernel.witness import Witness
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.expand import ExpansionError, expand
from symbolic.expand.matrices import MAX_ORDER, Misfit
from symbolic.expand.sizes import at_sizes, size_variables
from symbolic.scope import Scope
from symbolic.tree import Problem, Statement, Var

_SIZES_SEARCHED, _SIZES_TRIED, _MAX_SIZE_VARIABLES = 5, 12, 4
_UNPROVABLE = t.compare(Var("#"), "="), Scope()


def for_provers_and_search(statement: Statement, scope: Scope) -> tuple[tuple[Statement, Scope], list[Problem]]:
    """A claim whose proof proves this one, and the special cases to search. With no open size, it is both itself."""
    if not (variables := size_variables(statement, scope)):
        return (statement, scope), []
    from symbolic.expand.matrix_algebra import BeyondTheAlgebra
    from symbolic.expand.matrix_claims import in_numbers

    if len(variables) > _MAX_SIZE_VARIABLES:
        raise ExpansionError(f"the sizes of matrices may hold at most {_MAX_SIZE_VARIABLES} variables")
    try:
        restated = in_numbers(statement, scope)
    except (BeyondTheAlgebra, TooLarge):
        restated = _UNPROVABLE
    cases, refusal = [], ExpansionError(f"no sizes up to {MAX_ORDER} meet the assumptions, so none can be tried")
    for sizes in islice(_allowed_sizes(variables, scope), _SIZES_TRIED):
        try:
            cases.append(expand(*at_sizes(statement, scope, sizes)))
        except Misfit:
            raise
        except ExpansionError as error:
            refusal = error
        if len(cases) == _SIZES_SEARCHED:
            break
    if not cases:
        raise refusal
    return restated, cases


def _allowed_sizes(variables: list[Var], scope: Scope) -> Iterator[dict[Var, int]]:
    """Small ones first, but 1 after 2, since at size 1 everything commutes."""
    bounds = [s for s in scope.assumptions if t.free_variables(s) <= set(variables)]
    bounds = list(
        expand(t.TRUE, Scope(tuple(s for s in bounds if not any(isinstance(n, t.Call) for n in t.walk(s))))).assumptions
    )
    every = product(range(1, MAX_ORDER + 1), repeat=len(variables))
    for sizes in sorted(every, key=lambda sizes: (max(2, *sizes), sizes.count(1), sum(sizes))):
        point = Witness({var: Fraction(size) for var, size in zip(variables, sizes, strict=True)}).evaluator()
        if all(Outcome.TRUE in point.truth(bound) for bound in bounds):
            yield dict(zip(variables, sizes, strict=True))
