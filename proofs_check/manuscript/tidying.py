"""Removes the layout of a formula. Unlike the reader of claims it refuses nothing: what is odd is left for later."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symbolic.latex import layout
from symbolic.latex.lexemes import Lexeme, Stream, braced, spelled
from symbolic.latex.vocabulary import ALIASES, LETTERS, TEXT, commands, words

ROW, GAP, CELL, LABEL, WORDS, DEFINED = "\\\\", r"\quad", r"\cell", r"\label ", r"\words ", r"\equiv"

_SPELLINGS = ALIASES | {
    r"\coloneqq": DEFINED, r"\triangleq": DEFINED, r"\coloneq": DEFINED, r"\eqqcolon": DEFINED, r"\defeq": DEFINED,
    r"\doteq": DEFINED, ":=": DEFINED, r"\simeq": r"\approx", r"\cong": r"\approx", r"\lvert": "|", r"\rvert": "|",
    r"\Vert": r"\|", r"\lVert": r"\|", r"\rVert": r"\|", r"\widehat": r"\hat", r"\widetilde": r"\tilde",
    r"\overline": r"\bar", r"\ldots": r"\dots", r"\cdots": r"\dots", r"\dotsb": r"\dots", r"\dotsc": r"\dots",
    r"\ddots": r"\dots", r"\hdots": r"\dots",
    r"\intercal": r"\top", r"\star": "*", r"\therefore": r"\implies", r"\newline": ROW, r"\qquad": GAP,
    r"\hfill": GAP, r"\Pr": r"\mathrm{Pr}", r"\intop": r"\int", r"\parallel": r"\|",
}  # fmt: skip
_IGNORED = layout.IGNORED | commands(
    "hline pause small footnotesize scriptsize tiny large Large normalsize scriptscriptstyle boldmath qed noindent "
    "nobreak centering smallskip medskip bigskip vfill else fi unskip ignorespaces IEEEnonumber IEEEyesnumber"
)
_UNWRAP = layout.UNWRAP | commands("boxed alert mathclap mathllap mathrlap only onslide uncover visible fbox Aboxed")
_DROP_ARGUMENT = layout.DROP_ARGUMENT | commands("footnote mspace noalign cite index")
_CONNECTIVES = words(
    "and or if for where with so since as by then ie i.e s.t st subject when given thus hence which otherwise implies "
    "because using from a.s a.e in at on is are to iff whenever while but such that therefore provided unless all else"
)
_LENGTH = re.compile(r"\[-?[\d.]*(pt|ex|em|mm|cm|in|mu|\\[a-z]+)\]")


@dataclass
class Tidied:
    """`captions` are the equations that braces state, as `\\underbrace{a + b}_{\\equiv c}` does."""

    lexemes: list[Lexeme] = field(default_factory=list)
    captions: list[list[Lexeme]] = field(default_factory=list)


def tidy(lexemes: Sequence[Lexeme]) -> Tidied:
    return _Tidier(lexemes).run()


class _Tidier:
    def __init__(self, lexemes: Sequence[Lexeme]) -> None:
        self.stream, self.result = Stream(lexemes), Tidied()
        self.kept = self.result.lexemes
        self.tables: list[bool] = []

    def run(self) -> Tidied:
        while self.stream:
            lexeme = self.stream.take()
            text = _SPELLINGS.get(lexeme.text, lexeme.text)
            if text[0] == "\\" or text in "&:=~$.{":
                self._special(lexeme._replace(text=text))
            else:
                self.kept.append(lexeme._replace(text=text))
        return self.result

    def _keep(self, like: Lexeme, text: str) -> None:
        self.kept.append(like._replace(text=text))

    def _special(self, lexeme: Lexeme) -> None:
        text, stream = lexeme.text, self.stream
        if text in _IGNORED or text == "$" or (text == "{" and self._is_empty_group()):
            return
        if text == "{" and stream.peek() == "," and stream.peek(1) == "}":
            self._keep(stream.take(), ",")
            stream.take()
        elif text in layout.SIZES:
            if stream.skip(".") and text.endswith(("right", "r")):
                self._open_ended()
        elif text + stream.touching() in (":=", "=:") or (text == ":" and stream.peek() == "="):
            self._keep(stream.take(), DEFINED)
        elif text == "." and stream.skip(".", "."):
            self._keep(lexeme, r"\dots")
        elif text == ROW:
            stream.skip("*")
            self._skip_length()
            self._keep(lexeme, r"\row" if any(self.tables) else ROW)
        elif text == "&":
            self._keep(lexeme, CELL if any(self.tables) else "&")
        elif text in (r"\begin", r"\end"):
            self._environment(lexeme, spelled(stream.argument(lexeme)))
        elif text == r"\label":
            self._keep(lexeme, LABEL + spelled(stream.argument(lexeme)))
        elif text in TEXT:
            self._text(lexeme, stream.argument(lexeme))
        elif text in (r"\underbrace", r"\overbrace"):
            self._brace(lexeme, stream.argument(lexeme))
        else:
            self._wrapper(lexeme)

    def _open_ended(self) -> None:
        """A table between a brace and `\\right.` is a list of cases."""
        texts = [part.text for part in self.kept]
        starts = [at for at in range(len(texts) - 2) if texts[at : at + 2] == [r"\{", r"\table"]]
        if starts and texts[-1] == r"\endtable":
            self.kept[starts[-1] + 2] = self.kept[starts[-1] + 2]._replace(text=r"\cases")
            del self.kept[starts[-1]]

    def _is_empty_group(self) -> bool:
        return not (self.kept and self.kept[-1].text in "^_") and self.stream.skip("}")

    def _wrapper(self, lexeme: Lexeme) -> None:
        text, stream = lexeme.text, self.stream
        if text in _DROP_ARGUMENT:
            stream.skip("*")
            stream.argument(lexeme)
            if text == r"\hspace":
                self._keep(lexeme, GAP)
        elif text in _UNWRAP or text in layout.DECORATED:
            if stream.peek() == "<":
                stream.enclosed("<", ">")
            stream.optional()
            above = spelled(stream.argument(lexeme)) if text in layout.DECORATED else ""
            inside = stream.argument(lexeme)
            stream.put_back([lexeme._replace(text=DEFINED)] if re.search("def|Delta|triangle", above) else inside)
        elif text in layout.SWITCHES and self.kept and self.kept[-1].text == "{":
            stream.put_back([self.kept[-1]])
            inside = braced(stream.argument(lexeme), lexeme.span)
            stream.put_back([lexeme._replace(text=layout.SWITCHES[text]), *inside, lexeme._replace(text="}")])
        elif text == r"\not" and stream:
            self._keep(stream.take(), r"\ne")
        elif text not in layout.SWITCHES:
            self.kept.append(lexeme)

    def _skip_length(self) -> None:
        ahead = "".join(self.stream.peek(n) for n in range(12))
        if _LENGTH.match(ahead):
            self.stream.optional()

    def _environment(self, edge: Lexeme, name: str) -> None:
        if edge.text == r"\end":
            if self.tables and self.tables.pop():
                # A last `\\` prints no row.
                if self.kept[-1].text == r"\row":
                    self.kept.pop()
                self._keep(edge, r"\endtable")
            elif not any(self.tables):
                self._keep(edge, GAP)
            return
        if name in ("array", "alignedat", "alignat", "tabular", "subarray"):
            self.stream.optional()
            self.stream.argument(edge)
        fenced = bool(self.kept) and self.kept[-1].text in ("(", "[", "|", "=", r"\{", DEFINED)
        # With nothing before it, a list of cases is a system of equations.
        is_table = "matrix" in name or (name not in layout.WRAPPERS and fenced) or ("cases" in name and bool(self.kept))
        if [part.text for part in self.kept] == [r"\{"]:
            self.kept.pop()
            is_table = False
        self.tables.append(is_table)
        if is_table:
            self.kept += [edge._replace(text=r"\table"), edge._replace(text=rf"\{name}")]

    def _text(self, command: Lexeme, inside: list[Lexeme]) -> None:
        pieces: list[list[Lexeme]] = [[]]
        for lexeme in inside:
            pieces.append([]) if lexeme.text in ("$", r"\(", r"\)") else pieces[-1].append(lexeme)
        parts: list[Lexeme] = []
        for position, piece in enumerate(pieces):
            said = "".join(" " * part.spaced + (part.text if part.text[0] != "\\" else " ") for part in piece)
            said = " ".join(re.sub("[{}~]", " ", said).split())
            if position % 2 or (len(piece) == 1 and piece[0].text[1:].isalpha()):
                parts += piece
            elif len(pieces) > 1 or not said[:1].isalnum() or self._is_connective(said) or self._is_remark(piece, said):
                parts += [command._replace(text=WORDS + said)] if said else []
            else:
                style = r"\mathbf" if command.text == r"\textbf" else r"\mathrm"
                letters = [command._replace(text=letter) for letter in said if letter.isalnum()]
                parts += [command._replace(text=style), *braced(letters, command.span)]
        self.stream.put_back(parts)

    def _is_remark(self, piece: list[Lexeme], said: str) -> bool:
        """Words or a unit that end a row, set off from a complete formula."""
        last = self.kept[-1].text if self.kept else "="
        is_complete = last.isalnum() or last in (")", "]", "}", "&", GAP, r"\}") or last in LETTERS
        is_set_off = piece[0].spaced or piece[0].text in ("~", "\\ ") or " " in said or last in ("&", GAP)
        is_last = self.stream.peek() in ("", ROW, ",", ".", r"\end", r"\label", r"\nonumber", r"\tag")
        is_unit = last.isdigit() and said.islower() and len(said) > 2 and self.stream.peek() not in ("(", "[", r"\left")
        return is_complete and is_set_off and (is_last or is_unit) and any(part.text == "=" for part in self.kept[:-2])

    def _is_connective(self, said: str) -> bool:
        in_script = [part.text for part in self.kept[-2:]] in (["_", "{"], ["^", "{"]) or (
            bool(self.kept) and self.kept[-1].text in "_^"
        )
        return not in_script and said.split()[0].lower().rstrip(".,:") in _CONNECTIVES

    def _brace(self, command: Lexeme, inside: list[Lexeme]) -> None:
        stream = self.stream
        caption = stream.argument(stream.take()) if stream.peek() in ("_", "^") else []
        while caption and caption[0].text in (":", "=", r"\equiv", r"\coloneqq", r"\triangleq"):
            caption = caption[1:]
        if caption and not any(part.text in TEXT for part in caption):
            self.result.captions.append([*caption, command._replace(text=DEFINED), *inside])
        signed = bool(inside) and inside[0].text in "+-"
        fences = ("{", "}") if signed else (r"\brace", r"\endbrace")
        stream.put_back([command._replace(text=fences[0]), *inside, command._replace(text=fences[1])])
