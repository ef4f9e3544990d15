"""Lets a model name its functions without importing them, so that listing it loads no heavy library."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def deferred(module: str, function: str) -> Callable[..., Any]:
    return lambda *args: getattr(import_module(module), function)(*args)
