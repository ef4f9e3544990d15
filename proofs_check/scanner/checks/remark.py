"""What a check has to say about one place."""

from typing import NamedTuple


class Remark(NamedTuple):
    """`symbol` is the part to mark, as LaTeX. A remark that is not `sure` is only a hunch."""

    offset: int
    message: str
    symbol: str = ""
    sure: bool = True
