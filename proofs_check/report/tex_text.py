"""Any text as LaTeX that prints it, with the default fonts and no package but amssymb."""

from __future__ import annotations

import re
import unicodedata

from proofs_check.report.document import one_line

_TEXT = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": "$<$", ">": "$>$",
    "|": "$|$", '"': "''", "`": "{`}", "[": "{[}", "]": "{]}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``",
    "”": "''", "§": r"\S{}", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "æ": r"\ae{}",
}  # fmt: skip
_SYMBOLS = {
    "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "−": "-", "×": r"\times", "·": r"\cdot", "±": r"\pm",
    "→": r"\to", "↦": r"\mapsto", "↓": r"\downarrow", "↑": r"\uparrow", "⇒": r"\Rightarrow", "⟹": r"\Rightarrow",
    "⇔": r"\Leftrightarrow", "∞": r"\infty", "∈": r"\in", "∉": r"\notin", "⊂": r"\subset", "⊆": r"\subseteq",
    "∪": r"\cup", "∩": r"\cap", "∅": r"\emptyset", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∂": r"\partial",
    "√": r"\surd", "‖": r"\|", "′": "'", "ℓ": r"\ell", "ℝ": r"\mathbb{R}", "⌈": r"\lceil", "⌉": r"\rceil",
    "⌊": r"\lfloor", "⌋": r"\rfloor", "∗": "*", "ε": r"\varepsilon", "λ": r"\lambda", "Λ": r"\Lambda", "ο": "o",
}  # fmt: skip
_ACCENTS = {
    "\u0300": ("`", "grave"), "\u0301": ("'", "acute"), "\u0302": ("^", "hat"), "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"), "\u0305": ("=", "bar"), "\u0307": (".", "dot"), "\u0308": ('"', "ddot"),
    "\u030c": ("v", "check"), "\u030a": ("r", "mathring"), "\u0327": ("c", "underline"), "\u0332": ("b", "underline"),
}  # fmt: skip
_CAPITALS = ("Gamma", "Delta", "Theta", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega")


def _symbol(char: str) -> str | None:
    match unicodedata.name(char, "").split():
        case _ if char in _SYMBOLS:
            return _SYMBOLS[char]
        case ["GREEK", "SMALL", "LETTER", name] if "α" <= char <= "ω":
            return f"\\{name.lower()}"
        case ["GREEK", "CAPITAL", "LETTER", name] if name.title() in _CAPITALS:
            return f"\\{name.title()}"
    return None


def _letter(match: re.Match[str]) -> str:
    char, marks = match[1], [_ACCENTS[mark] for mark in match[2] if mark in _ACCENTS]
    if symbol := _symbol(char):
        for _, accent in marks:
            symbol = rf"\{accent}{{{symbol}}}"
        return rf"\ensuremath{{{symbol}}}"
    kind = unicodedata.decomposition(char).partition(" ")[0]
    if char.isascii() or char in _TEXT:
        text = _TEXT.get(char, char)
    elif kind.startswith("<"):
        frame = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(kind, "")
        text = f"{frame}{{{escape(unicodedata.normalize('NFKC', char))}}}"
    elif kind:
        return escape(unicodedata.normalize("NFD", char) + match[2])
    else:
        text = f"{{[U+{ord(char):04X}]}}"
    for accent, _ in marks[:1] if char.isascii() and char.isalpha() else ():
        text = rf"\{accent}{{{text}}}"
    return text


def escape(text: str) -> str:
    return re.sub("(.)([\u0300-\u036f]*)", _letter, one_line(text))


def verbatim(text: str) -> str:
    """In typewriter type, with a possible line break before each command and after each operator."""

    def letter(char: str) -> str:
        if not char.isascii() or char.isalnum() or char == " ":
            return escape(char)
        printed = rf"\symbol{{{ord(char)}}}"
        return (
            rf"\allowbreak{printed}" if char == "\\" else rf"{printed}\allowbreak{{}}" if char in "+-=,/}" else printed
        )

    return rf"\texttt{{{''.join(map(letter, one_line(text)))}}}"
