"""Removes what only affects the look of a formula, and gives each remaining command one spelling."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbolic.latex.dialects import standardise
from symbolic.latex.errors import MAX_NESTING, ReadError, too_deep
from symbolic.latex.lexemes import Lexeme, Stream, braced, spelled
from symbolic.latex.phrases import WORDS, with_phrases
from symbolic.latex.vocabulary import ALIASES, KEYWORDS, TEXT, commands, words

# Wide space is kept as this, since it may be all that separates two statements.
GAP = r"\quad"

IGNORED = commands(
    ", ; : ! > / displaystyle textstyle scriptstyle limits nolimits nonumber notag thinspace medspace thickspace "
    "enspace negthinspace allowbreak displaybreak relax xspace protect mathstrut strut qedhere"
) | {"\\ ", "~"}
_GAPS = commands("quad qquad hfill ( ) [ ]") | {"$"}
_WIDE = {r"\;", "\\ ", "~"}
SIZES = commands("left right mleft mright middle") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
DROP_ARGUMENT = commands("label tag hspace vspace phantom hphantom vphantom color")
UNWRAP = commands(
    "ensuremath mathop mathrel mathbin mathord mathopen mathclose smash lefteqn shoveleft shoveright substack"
)
DECORATED = commands("overset underset stackrel textcolor")
_BRACES = commands("underbrace overbrace boxed")
SWITCHES = {r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\it": r"\mathit"}
_SPECIAL = (
    IGNORED | _GAPS | SIZES | DROP_ARGUMENT | UNWRAP | DECORATED | _BRACES | TEXT | commands("begin end not \\")
) | {"&", "{", "}"}

DISPLAYS = words("equation align alignat flalign gather multline eqnarray displaymath math")
WRAPPERS = DISPLAYS | {"aligned", "alignedat", "gathered", "split", "multlined", "subequations"}
_TABLES = {"cases": "cases", "dcases": "cases", "vmatrix": "vmatrix"} | dict.fromkeys(
    ("matrix", "pmatrix", "bmatrix", "smallmatrix", "array"), "matrix"
)
_NEGATIONS = {"=": r"\ne", r"\in": r"\notin"}
_LENGTH = re.compile(r"-?[\d.]+(pt|ex|em|mm|cm|in|mu|\\jot|\\baselineskip)")


def strip_layout(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    return _Stripper(with_phrases(standardise(lexemes))).run()


class _Stripper:
    def __init__(self, lexemes: Sequence[Lexeme]) -> None:
        self.stream = Stream(lexemes)
        self.kept: list[Lexeme] = []
        self.environments: list[str] = []
        self.depth = 0

    def run(self) -> list[Lexeme]:
        stream, kept, spaced = self.stream, self.kept, False
        while stream:
            lexeme = stream.take()
            if lexeme.text in ALIASES:
                lexeme = lexeme._replace(text=ALIASES[lexeme.text])
            if lexeme.text in _SPECIAL:
                self._special(lexeme)
                spaced = lexeme.text not in "{}"
            else:
                kept.append(lexeme._replace(spaced=True) if spaced else lexeme)
                spaced = False
        return kept

    def _special(self, lexeme: Lexeme) -> None:
        text, stream = lexeme.text, self.stream
        if text in "{}":
            self._brace(lexeme)
        elif text in _GAPS or text == "&":
            in_table = text == "&" and self.environments and self.environments[-1] in _TABLES
            self.kept.append(lexeme if in_table else lexeme._replace(text=GAP))
        elif text in _WIDE and stream.peek() in _WIDE:
            self.kept.append(lexeme._replace(text=GAP))
        elif text in SIZES:
            self._sized(lexeme)
        elif text in DROP_ARGUMENT:
            stream.skip("*")
            if "-" not in spelled(stream.argument(lexeme)) and text == r"\hspace":
                self.kept.append(lexeme._replace(text=GAP))
        elif text in UNWRAP:
            stream.put_back(stream.argument(lexeme))
        elif text in DECORATED:
            remark, decorated = stream.argument(lexeme), stream.argument(lexeme)
            is_extremum = text == r"\underset" and re.search(r"(max|min|sup|inf)\}*$", spelled(decorated))
            below = [lexeme._replace(text="_"), *braced(remark, lexeme.span)]
            stream.put_back([*decorated, *below] if is_extremum else braced(decorated, lexeme.span))
        elif text in _BRACES:
            inside = stream.argument(lexeme)
            if stream.skip({r"\underbrace": "_", r"\overbrace": "^"}.get(text, "\0")):
                caption = stream.argument(lexeme)
                if len(caption) == 1 and caption[0].text in TEXT:
                    stream.argument(lexeme)
            stream.put_back(braced(inside, lexeme.span))
        elif text in TEXT:
            self._text(lexeme)
        elif text in (r"\begin", r"\end"):
            self._environment(lexeme)
        elif text == r"\not":
            negated = _NEGATIONS.get(stream.peek())
            self.kept.append(stream.take()._replace(text=negated) if negated else lexeme)
        elif text == "\\\\":
            self.kept.append(lexeme)
            if stream.peek() == "[" and _LENGTH.match("".join(map(stream.peek, range(1, 9)))):
                stream.optional()

    def _brace(self, lexeme: Lexeme) -> None:
        self.depth += 1 if lexeme.text == "{" else -1
        if self.depth > MAX_NESTING:
            raise too_deep(lexeme.span)
        self.kept.append(lexeme)
        if lexeme.text == "{" and self.stream.peek() in SWITCHES:
            switch = self.stream.take()
            self.stream.put_back([lexeme])
            inside = braced(self.stream.argument(switch), switch.span)
            self.stream.put_back([switch._replace(text=SWITCHES[switch.text]), *inside, switch._replace(text="}")])

    def _sized(self, size: Lexeme) -> None:
        following = ALIASES.get(self.stream.peek(), self.stream.peek())
        if following == ".":
            self.stream.take()
            if size.text.endswith("left"):
                self._open_bar(size)
        elif following == "/" and size.text in (r"\left", r"\right"):
            raise ReadError(size.span, "a sized slash hides where its operands end", "write a fraction")
        elif following == "|" and size.text.endswith(("left", "right", "l", "r")):
            side = r"\lvert" if size.text.endswith(("left", "l")) else r"\rvert"
            self.kept.append(self.stream.take()._replace(text=side))

    def _open_bar(self, size: Lexeme) -> None:
        r"""The `\left.` of `\left. E \right|_{x = a}` says how far the bar reaches, so the two become a fence."""
        stream, depth, ahead = self.stream, 1, 0
        while depth and ahead < len(stream):
            depth += (stream.peek(ahead) in (r"\left", r"\mleft")) - (stream.peek(ahead) in (r"\right", r"\mright"))
            ahead += 1
        if stream.peek(ahead) in ("|", r"\vert", r"\rvert") and stream.peek(ahead + 1) in ("_", "^"):
            *inside, _, bar = (stream.take() for _ in range(ahead + 1))
            stream.put_back([*inside, bar._replace(text=r"\rbar")])
            self.kept.append(size._replace(text=r"\lbar"))

    def _text(self, command: Lexeme) -> None:
        """Text that holds only the notation's own words is read as if it stood outside; other text is a name."""
        inside = self.stream.argument(command)
        outside_math, in_math = [], False
        for lexeme in inside:
            in_math ^= lexeme.text in ("$", r"\(", r"\)")
            if not in_math and lexeme.text not in IGNORED | _GAPS:
                outside_math.append(lexeme.text)
        if "".join(outside_math) == "s.t.":
            self.kept.append(command._replace(text=":"))
        elif all(text in KEYWORDS or text in WORDS or text in ",.;:" for text in outside_math):
            self.stream.put_back([*inside, command._replace(text="~")])
        else:
            self.stream.put_back([command._replace(text=r"\mathrm"), *braced(inside, command.span)])

    def _environment(self, command: Lexeme) -> None:
        name = spelled(self.stream.argument(command)).rstrip("*")
        if name not in WRAPPERS and name not in _TABLES:
            raise ReadError(command.span, f"the environment `{name}` is not read", "use `cases`, a matrix or `align`")
        if command.text == r"\end":
            if self.environments and self.environments.pop() != name:
                raise ReadError(command.span, rf"`\end{{{name}}}` closes another environment", "match the two names")
        else:
            self.environments.append(name)
            if name in ("array", "alignat", "alignedat"):
                self.stream.argument(command)
        if name not in _TABLES:
            return
        table = _TABLES[name]
        if command.text == r"\begin" and table == "matrix" and spelled(self.kept[-1:]) == r"\{":
            self.kept.pop()
            table = "cases"
        self.kept.append(command._replace(text=command.text if command.text == r"\end" else rf"\begin{{{table}}}"))
