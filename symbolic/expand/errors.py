"""The refusal of a claim that reads well but has no single meaning."""


class ExpansionError(ValueError):
    """The message names the cause and the remedy."""
