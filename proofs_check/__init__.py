"""Checks the mathematics of economic theory: a proof or an exact counterexample, from LaTeX.

Names are imported on first use, so that the command line and the pytest plugin start quickly.
"""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from proofs_check.records.version import VERSION

if TYPE_CHECKING:
    from proofs_check.api import *

__version__ = VERSION


def require_own_packages() -> None:
    """Stops before a module that only shares a name with one of ours is run in its place."""
    home = os.path.dirname(os.path.dirname(__file__))
    for name in ("numeric", "symbolic"):
        spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
        found = os.path.realpath(spec.origin) if spec and spec.origin else f"another module named `{name}`"
        if found != os.path.realpath(os.path.join(home, name, "__init__.py")):
            raise ImportError(f"{found} hides the package `{name}` that proofs-check needs; rename it")


# pytest imports its plugins in every project, also in one that has a `numeric` of its own and no use for ours.
if "_pytest" not in sys.modules:
    require_own_packages()


def __getattr__(name: str) -> Any:
    if name in __all__:
        require_own_packages()
        return getattr(import_module("proofs_check.api"), name)
    raise AttributeError(f"module 'proofs_check' has no attribute {name!r}")


__all__ = [
    "InputError",
    "NotConverged",
    "Report",
    "Result",
    "Verdict",
    "check",
    "crosscheck",
    "derive",
    "formula",
    "plot",
    "prove",
    "scan",
    "solve",
]
