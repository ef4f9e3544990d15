"""The token that each sign or phrase stands for, and what to say of those that have none."""

from __future__ import annotations

from typing import Any

from symbolic.latex.errors import ReadError
from symbolic.latex.layout import GAP
from symbolic.latex.lexemes import Lexeme
from symbolic.latex.phrases import MATRIX_QUALITIES, WORDS
from symbolic.latex.vocabulary import KEYWORDS

DIGITS = frozenset("0123456789")

_RELATIONS = {"=": "=", r"\equiv": "=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="} | {
    r"\approx": "approx",
    r"\in": "in",
    r"\notin": "notin",
    r"\gtrless": "gtrless",
    r"\lessgtr": "lessgtr",
}
_TYPES = {
    "PLUS": r"+ \cup \cap \setminus", "MINUS": "-", "TIMES": r"* \cdot", "SLASH": "/", "BANG": "!",
    "COMMA": ", ;", "COLON": ":",
    "OPEN": r"( [ \{", "CLOSE": r") ] \}", "BAR": "|", "LFENCE": r"\lvert \lfloor \lceil \lbar",
    "RFENCE": r"\rvert \rfloor \rceil \rbar", "INFINITY": r"\infty", "IMPLIES": r"\implies", "IFF": r"\iff",
    "IF": r"\impliedby", "FORALL": r"\forall", "EXISTS": r"\exists", "OVER": r"\over \choose", "CELL": "&",
    "BEGIN": r"\begin{cases} \begin{matrix} \begin{vmatrix}", "END": r"\end", "ROW": "\\\\", "STOP": ".", "GAP": GAP,
}  # fmt: skip
SIGNS: dict[str, tuple[str, Any]] = {text: (type_, text) for type_, texts in _TYPES.items() for text in texts.split()}
SIGNS |= {text: ("RELATION", relation) for text, relation in _RELATIONS.items()}

_WORDS = {
    "NOT": ["not"],
    "AND": ["and"],
    "OR": ["or"],
    "IF": ["if", "when"],
    "THEN": ["then"],
    "IFF": ["iff", "if and only if"],
    "IMPLIES": ["implies", "implies that", "only if"],
    "FORALL": ["for all", "for every", "for each"],
    "FOR": ["for"],
    "EXISTS": ["exists", "there exists"],
    "COLON": ["such that"],
    "WITH": ["with"],
    "OTHERWISE": ["otherwise", "else"],
    "TRUTH": ["true", "false"],
    "FINITE": ["converges", "is finite", "is defined"],
}
_MEANINGS: dict[str, tuple[str, Any]] = {text: (type_, text) for type_, texts in _WORDS.items() for text in texts}
_MEANINGS |= {"in": ("RELATION", "in"), "not in": ("RELATION", "notin")}
_MEANINGS |= {"as": ("FORALL", "as")} | dict.fromkeys(("exists unique", "there exists unique"), ("EXISTS", "unique"))
_MEANINGS |= dict.fromkeys(("sufficiently close to", "close enough to"), ("RELATION", "near"))
for _size in ("small", "large"):
    for _degree in (f"sufficiently {_size}", f"{_size} enough"):
        _MEANINGS[_degree] = ("SIZE", _size)
        _MEANINGS |= {f"for {word} {_degree}": ("FORALL", _size) for word in ("", "all", "every")}
_MEANINGS |= {f"is {quality}": ("FINITE", (quality, None)) for quality in MATRIX_QUALITIES}
_MEANINGS |= {"is nonsingular": _MEANINGS["is invertible"]}
_MEANINGS |= {"is nondecreasing in": ("SHAPE", ("increasing", False))}
_MEANINGS |= {"is nonincreasing in": ("SHAPE", ("decreasing", False))}
_MEANINGS |= {
    f"is {degree} {shape} in": ("SHAPE", (shape, degree == "strictly"))
    for degree in ("", "weakly", "strictly")
    for shape in ("increasing", "decreasing", "convex", "concave")
}

# By first word: the rest of each phrase, longest first, and its token.
PHRASES: dict[str, list[tuple[list[str], str, Any]]] = {}
for _phrase in sorted(_MEANINGS, key=len, reverse=True):
    _first, *_rest = _phrase.split()
    PHRASES.setdefault(_first, []).append((_rest, *_MEANINGS[_phrase]))

_PERCENT = ("a percentage is not read", "write 0.05 for 5%, and put a space before a comment")
_DOTS = ("dots are not read", r"write every term, or use `\sum`")
_REFUSALS = {
    r"\simeq": (r"`\simeq` does not say how close", r"write `\approx` with a decimal, or `E = E + O(x^2) as x \to 0`"),
    "%": _PERCENT,
    r"\%": _PERCENT,
    "!=": ("`!=` here may be a factorial or an inequality", r"write `n! = …` or `n \ne …`"),
    ":=": ("`:=` defines a name", "put the definition on a `let` line"),
    "}": ("this `}` closes nothing", "remove it or add the missing `{`"),
    "is": ("this use of `is` is not read", "write `E is [strictly] increasing|decreasing|convex|concave in x`"),
    r"\pm": (r"`\pm` stands for two formulas", "write each one"),
    r"\mp": (r"`\mp` stands for two formulas", "write each one"),
} | dict.fromkeys((r"\dots", r"\ldots", r"\cdots"), _DOTS)


def _is_standard(command: str) -> bool:
    """Whether a typesetter of LaTeX's mathematics knows it."""
    from math_core import LatexError, LatexToMathML

    try:
        LatexToMathML().convert_with_local_state(f"x {command}{{x}}{{x}}", displaystyle=False)
    except LatexError:
        return False
    return True


def unknown(lexeme: Lexeme) -> ReadError:
    text = lexeme.text
    if text in _REFUSALS:
        return ReadError(lexeme.span, *_REFUSALS[text])
    if text in KEYWORDS or text in WORDS:
        return ReadError(lexeme.span, f"the word `{text}` is not read here", "use `if`, `for all` or `assume`")
    if text.startswith("\\") and text[1:].isalpha() and _is_standard(text):
        remedy = (
            "say it with the relations and operators of the notation; defining it as a macro would lose its meaning"
        )
        return ReadError(lexeme.span, f"`{text}` is standard LaTeX that is not read", remedy)
    if text.startswith("\\") and text[1:].isalpha():
        return ReadError(lexeme.span, f"the command `{text}` is not known", r"check it, or define it by `\newcommand`")
    shown = f"`{text}`" if text.isprintable() else f"U+{ord(text[-1]):04X}"
    return ReadError(lexeme.span, f"the character {shown} is not part of the notation", "remove it or write its LaTeX")
