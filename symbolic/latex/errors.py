"""The reader's one error, and the limits past which it refuses input."""

from symbolic.tree import Span

MAX_NESTING = 40
MAX_SYMBOLS = 50_000
MAX_EXPANSIONS = 10_000
MAX_DIGITS = 2_000


class ReadError(ValueError):
    """Text that cannot be read, or that could be read in two ways."""

    def __init__(self, span: Span | None, cause: str, remedy: str) -> None:
        super().__init__(span, cause, remedy)
        self.span, self.cause, self.remedy = span or Span(0, 0), cause, remedy

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}"


def too_deep(span: Span) -> ReadError:
    return ReadError(span, f"the formula is nested more than {MAX_NESTING} deep", "name its parts with `let`")


def too_long(span: Span) -> ReadError:
    return ReadError(span, f"the formula has more than {MAX_SYMBOLS:,} symbols", "name its parts with `let`")
