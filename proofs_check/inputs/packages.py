"""Our packages have names that a user may well give to a file."""

import os
import sys
from importlib.util import find_spec


def require_own_packages() -> None:
    """Stops before a module that only shares a name with one of ours is run in its place."""
    home = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    for name in ("numeric", "symbolic"):
        spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
        found = os.path.realpath(spec.origin) if spec and spec.origin else f"another module named `{name}`"
        if found != os.path.realpath(os.path.join(home, name, "__init__.py")):
            raise ImportError(f"{found} hides the package `{name}` that proofs-check needs; rename it")
