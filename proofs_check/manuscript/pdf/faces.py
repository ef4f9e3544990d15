"""What a font's name says about its letters: the same `A` is a variable in one font, and calligraphic in the next."""

from __future__ import annotations

import re
from typing import NamedTuple


class Face(NamedTuple):
    """`alphabet` is the command for the letters of a mathematical font, "" for variables, and None in a text font.

    The letters of a font that is not `known` may be anything, unless the page writes its prose in that font.
    """

    name: str = ""
    alphabet: str | None = None
    italic: bool = False
    bold: bool = False
    sans: bool = False
    typewriter: bool = False
    capitals: bool = False
    known: bool = True


PLAIN = Face()

_ALPHABETS = {
    r"\mathbb": r"msbm|msym|bbold|dsrom|dsss|bbm|blackboard|(tx|px)b?syb|mathbb|doublestruck|mt2?(hr|bb)"
    r"|mathdesign.*symbolb",
    r"\mathscr": r"rsfs|mathscript",
    r"\mathcal": r"cmb?sy|lmmathsymbols|(tx|px)b?sys?$|eus[mb]|mnsymbol|math-?(symbols|cal$)|mt2?sy"
    r"|mathdesign.*symbol-|calligraph|chancery|chorus|script|dutchcal",
    r"\mathfrak": r"euf[mb]|(tx|px)b?mia|fraktur",
    "": r"cmmi|lmmathitalic|(tx|px)b?mi|eur[mb]|math-?letters|mt2?mi|mathitalic|mathmi|cmbrmi",
}
_TEXT = (
    r"^(cm|cs|pl|vn|ec|sf|tc|lm)[a-z]{1,6}\d+|^lm|roman|times|nimbus|termes|pagella|texgyre|pallad|palatino|pazo|helvet|arial"
    r"|courier|charter|utopia|libertin|garamond|minion|stix|xits|cambria|baskerv|century|bookman|schoolb|dejavu|fira"
    r"|serif|sans|georgia|calibri|^r?(tx|px)|newcm|[-,](regular|italic|bold|it$|oblique|medium|book|light)"
)
_STYLES = {
    "italic": r"ital|obli|slant|-(bold|semibold)?it$|^(cm|sf|ec)(ti|sl|bxti|bxsl|ssi|bi|bl|si|so|it|brsl)\d|[a-z]i$",
    "bold": r"bold|black(?!board)|demi|-medi|^(cm|sf|ec)(b|bx|bxti|bxsl|ssbx|mib|bsy|bi|bl|sx|so|rb|xc)\d"
    r"|(tx|px)b|eu[rsf]b|mib$",
    "sans": r"sans|helvet|arial|heros|nimbussan|^(cmss|cmbr|sfs[six])|calibri|verdana|biolinum",
    "typewriter": r"mono|courier|cursor|nimbusmon|code|consol|typewriter|^(cm|cs|pl|vn|sf|ec|tx|t1x)(i|sl)?tt",
    "capitals": r"caps|csc|^(sf|ec)[cx]c\d|-?sc$",
}


# The only ASCII characters that these fonts have. A program that prints a PDF anew may name a glyph after its slot.
_ASCII_IN = {
    r"cmb?sy|lmmathsymbols": r"[A-Z{}|\\*]",
    r"cmmi|lmmathitalic": r"[A-Za-z0-9.,<>/]",
    r"cmex|lmmathextension|^(tx|px)b?ex$|msam": "",
    r"msbm": "[A-Zk]",
}


def is_misnamed(character: str, face: Face) -> bool:
    lower = face.name.lower()
    return any(re.search(font, lower) and not re.fullmatch(own, character) for font, own in _ASCII_IN.items())


def face_of(font_name: str, slanted: bool = False) -> Face:
    name = re.sub(r"^[A-Z]{6}\+|-Identity-H$", "", font_name)
    lower = name.lower()
    alphabet = next((command for command, names in _ALPHABETS.items() if re.search(names, lower)), None)
    styles = {style: bool(re.search(names, lower)) for style, names in _STYLES.items()}
    styles["bold"] &= alphabet != r"\mathbb"
    styles["italic"] = (styles["italic"] and not lower.endswith(("medi", "demi"))) or slanted
    return Face(name, alphabet, known=alphabet is not None or bool(re.search(_TEXT, lower)), **styles)
