"""Decides what may be typeset. Whatever fails here is shown as source text, in every format."""

from __future__ import annotations

import re
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from proofs_check.report.document import Math

_CONVERTER = LatexToMathML()
# TeX reads ^^5c as a backslash, and the others would end a formula or start a comment or a tag.
_UNSAFE = re.compile(r"[^ -~]|[$%#`]|\^\^|<[A-Za-z/!]|\\[()\[\]]")


@lru_cache(maxsize=1 << 12)
def mathml(latex: str) -> str | None:
    if _UNSAFE.search(latex):
        return None
    try:
        return _CONVERTER.convert_with_local_state(rf"\displaystyle {latex}", displaystyle=False)
    except LatexError:
        return None


def can_typeset(piece: str) -> bool:
    return isinstance(piece, Math) and mathml(piece) is not None
