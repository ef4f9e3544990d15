"""From a written claim to the `Problem` that provers and the kernel see. Every verdict trusts this step."""

from symbolic.expand.errors import ExpansionError
from symbolic.expand.problem import expand, expand_expression, expander_for

__all__ = ["ExpansionError", "expand", "expand_expression", "expander_for"]
