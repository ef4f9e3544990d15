"""Faults of meaning that the engine once had, to be put back one at a time."""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from symbolic import tree
from symbolic.expand import expander
from symbolic.expand.context import Context
from symbolic.expand.dependence import Dependence


def _one_name_for_two() -> Any:
    """Each new name avoids the claim's own, but not those chosen just before it."""
    primed, last = tree.primed, [None, frozenset()]

    def forgetful(name: str, taken: Any) -> str:
        if taken is not last[0]:
            last[:] = taken, frozenset(taken)
        return primed(name, last[1])

    return patch.object(tree, "primed", forgetful)


def _index_captures() -> Any:
    binding = Context.binding
    return patch.object(Context, "binding", lambda self, values, as_index=False: binding(self, values))


def _premise_at_one_outcome() -> Any:
    return patch.object(expander.Expander, "_for", lambda self, _, premise, context: self(premise, context))


FAULTS: dict[str, Callable[[], Any]] = {
    "two quantified variables are renamed to one": _one_name_for_two,
    "a sum's index captures a definition's free name": _index_captures,
    "an equation that ties two names is ignored": lambda: patch.object(Dependence, "refuse_ties", lambda _: None),
    "a dated name is constant in its date": lambda: patch.object(Dependence, "_refuse_labels", lambda *_: None),
    "a random premise is read at one outcome": _premise_at_one_outcome,
}
