"""Copies of a reader's state that can go on alone. Trees and symbols never change, so they are shared."""

from __future__ import annotations

from copy import copy
from typing import Any, TypeVar

T = TypeVar("T")


def forked(state: T, **replaced: Any) -> T:
    """With tables of its own, and with these attributes replaced."""
    twin = copy(state)
    vars(twin).update({name: copied(value) for name, value in vars(state).items() if name not in replaced}, **replaced)
    return twin


def copied(value: Any) -> Any:
    """A table's values are all of one type."""
    if isinstance(value, dict) and isinstance(next(iter(value.values()), None), set | list):
        return {key: inner.copy() for key, inner in value.items()}
    return value.copy() if isinstance(value, dict | set | list) else value
