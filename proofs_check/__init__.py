"""Checks the mathematics of economic theory: a proof or an exact counterexample, from LaTeX.

Names are imported on first use, so that the command line and the pytest plugin start quickly.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from proofs_check.inputs.packages import require_own_packages
from proofs_check.records.version import VERSION

if TYPE_CHECKING:
    from proofs_check.api import *

__version__ = VERSION


# pytest imports its plugins in every project, also in one that has a `numeric` of its own and no use for ours.
if "_pytest" not in sys.modules:
    require_own_packages()


def __getattr__(name: str) -> Any:
    if name in __all__:
        require_own_packages()
        return getattr(import_module("proofs_check.scanner.api" if name == "scan" else "proofs_check.api"), name)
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
    "evaluate",
    "formula",
    "plot",
    "prove",
    "scan",
    "solve",
]
