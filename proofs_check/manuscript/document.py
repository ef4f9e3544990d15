"""Walks a paper as TeX would, expanding its macros and inputs, and parts its mathematics from its prose."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from proofs_check.manuscript.sources import PARAGRAPH, Notice, Sources
from proofs_check.records.errors import InputError
from symbolic.latex.errors import MAX_SYMBOLS, ReadError
from symbolic.latex.layout import DISPLAYS
from symbolic.latex.lexemes import Lexeme, Stream, braced, spelled
from symbolic.latex.macros import DEFINERS, Macros, substitute
from symbolic.latex.vocabulary import ARGUMENT_COUNTS, commands, words

MAX_FAULTS = 200
MAX_INPUTS = 2_000
# Symbols that macros may put in: for one use, and for each symbol of source in all.
MAX_WORK, WORK_PER_SYMBOL = 4 * MAX_SYMBOLS, 30

_DISPLAYS = (DISPLAYS - {"math"}) | words("dmath dgroup IEEEeqnarray empheq xalignat")
_INPUTS = commands("input include subfile InputIfFileExists import subimport")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls", r"\LoadClass": ".cls"}
_HEADINGS = commands("part chapter section")
_CITATIONS = commands("eqref ref cref Cref autoref vref labelcref")
_ASIDES = commands("intertext shortintertext")
_CLOSERS = {r"\[": r"\]", r"\(": r"\)"}
# However a paper redefines these, they keep their meaning.
_FIXED = (
    _INPUTS | _HEADINGS | _CITATIONS | _ASIDES | commands("begin end label frac left right sum int [ ] ( ) \\ text")
)
_END_OF_FILE = "\x02"


@dataclass
class Prose:
    text: str = ""
    cited: list[str] = field(default_factory=list)


@dataclass
class Formula:
    """`before` is the prose since the last formula. `resumes` is for the rest of a display after `\\intertext`."""

    lexemes: list[Lexeme]
    before: Prose
    section: int
    displayed: bool
    resumes: bool = False


@dataclass
class _Open:
    closer: str
    start: Lexeme
    resumes: bool = False
    lexemes: list[Lexeme] = field(default_factory=list)
    depth: int = 0


class Manuscript:
    def __init__(self, root: Path) -> None:
        self.sources = Sources(root)
        self.formulas: list[Formula] = []
        self.notices = self.sources.notices
        self._stream = Stream(self.sources.load(root))
        self._macros = Macros()
        self._reading, self._loaded = [root.resolve()], list[Path]()
        self._prose, self._letters = Prose(), list[str]()
        self._section = self._faults = self._work = 0
        self._math: _Open | None = None
        self._interrupted: list[_Open] = []
        self._unread = len(self._stream)
        self._allowance = 5 * MAX_WORK + WORK_PER_SYMBOL * self._unread
        self._walk()

    def _walk(self) -> None:
        stream = self._stream
        while stream and self._faults < MAX_FAULTS:
            lexeme = stream.take()
            if len(stream) < self._unread:
                self._unread, self._work = len(stream), 0
            try:
                if lexeme.text[0] != "\\" or not self._command(lexeme):
                    self._in_math(self._math, lexeme) if self._math else self._in_prose(lexeme)
            except ReadError as fault:
                self._faults += 1
                if self._math or self._faults == MAX_FAULTS:
                    ending = "; after so many faults the rest is not read" * (self._faults == MAX_FAULTS)
                    self._notice(lexeme, fault.cause + ending)
                if self._math:
                    self._math.lexemes.append(lexeme._replace(text=r"\unreadable"))
        self._abandon()

    def _notice(self, where: Lexeme, message: str) -> None:
        self.notices.append(Notice(self.sources.place(where.span.start), message))

    def _command(self, lexeme: Lexeme) -> bool:
        """Carries out a command that means the same in prose and in mathematics."""
        text, stream = lexeme.text, self._stream
        if text in self._macros.table and text not in _FIXED and not lexeme.typed:
            self._expand(text, lexeme)
        elif text in DEFINERS or text in (r"\newenvironment", r"\renewenvironment"):
            self._define(lexeme)
        elif text in _INPUTS:
            self._input(lexeme)
        elif text in _PACKAGES:
            stream.optional()
            for name in reversed(spelled(stream.argument(lexeme)).split(",")):
                self._load(name, _PACKAGES[text], lexeme)
        elif text in (r"\begin", r"\end"):
            self._environment(lexeme, spelled(stream.argument(lexeme)))
        elif text in _HEADINGS:
            self._abandon()
            self._section += 1
            self._letters.append(PARAGRAPH)
        elif text in _CITATIONS:
            self._prose.cited += spelled(stream.argument(lexeme)).split(",")
            self._letters.append(" REF")
        else:
            return False
        return True

    def _define(self, definer: Lexeme) -> None:
        stream = self._stream
        try:
            if definer.text in DEFINERS:
                # The latest definition wins: the one before it may lie in the other branch of a conditional.
                stream.put_back([definer._replace(text=definer.text.replace(r"\newcommand", r"\renewcommand"))])
                return self._macros.define(stream)
            name = spelled(stream.argument(definer))
            for edge in ("begin", "end"):
                head = [definer._replace(text=r"\renewcommand"), definer._replace(text=rf"\{edge}:{name}")]
                stream.put_back(head)
                self._macros.define(stream)
        except ReadError as fault:
            # Style files are full of TeX that is not read. It matters only if a formula uses it.
            self._faults += "never closed" in fault.cause

    def _expand(self, name: str, use: Lexeme) -> None:
        macro = self._macros.table[name]
        if macro.fault and not self._math:
            return
        replacement = substitute(macro, use, self._stream)
        self._work += len(replacement) + 20
        self._allowance -= len(replacement) + 1
        if self._work > MAX_WORK or self._allowance < 0:
            while len(self._stream) > self._unread:
                self._stream.take()
            del self._macros.table[name]
            self._work = 0
            self._notice(use, f"`{name}` expands without end, or too far, and is left as it stands")
            replacement = [use._replace(text=r"\unreadable")]
        self._stream.put_back(replacement)

    def _input(self, command: Lexeme) -> None:
        stream = self._stream
        if stream.peek() == "{":
            name = "/".join(spelled(stream.argument(command)) for _ in range(1 + command.text.endswith("import")))
        else:
            name = stream.take().text if stream else ""
            while stream.touching() not in ("", "}", PARAGRAPH, _END_OF_FILE) and stream.peek()[0] != "\\":
                name += stream.take().text
        for known, macro in self._macros.table.items() if "\\" in name else ():
            name = name.replace(f"{known}/", f"{spelled(macro.body)}/")
        self._load(name.strip('"'), ".tex", command)

    def _load(self, name: str, suffix: str, command: Lexeme) -> None:
        try:
            path = self.sources.find(name, suffix, command.span.start)
            if path in self._reading or len(self._loaded) >= MAX_INPUTS:
                raise InputError(f"`{name}` includes itself, or there are more than {MAX_INPUTS:,} inputs")
            if suffix != ".tex" and path in self._loaded:
                return
            lexemes = self.sources.load(path)
        except InputError as error:
            if suffix == ".tex" or "was not found" not in str(error):
                self._notice(command, f"input not read: {error}")
            return
        self._reading.append(path)
        self._loaded.append(path)
        self._stream.put_back([*lexemes, command._replace(text=_END_OF_FILE)])
        self._unread = len(self._stream)
        self._allowance += WORK_PER_SYMBOL * len(lexemes)

    def _environment(self, edge: Lexeme, name: str) -> None:
        plain, opening = name.rstrip("*"), edge.text == r"\begin"
        if plain not in _DISPLAYS and f"{edge.text}:{name}" in self._macros.table:
            self._expand(f"{edge.text}:{name}", edge)
        elif self._math and self._math.closer == plain and not opening:
            self._close(self._math)
        elif self._math and (plain not in _DISPLAYS or self._math.closer == r"\]" or self._math.closer == "$$"):
            self._math.lexemes += [edge, *braced([edge._replace(text=plain)], edge.span)]
        elif opening and plain in _DISPLAYS:
            self._abandon()
            if plain.endswith("alignat") or plain in ("IEEEeqnarray", "empheq"):
                self._stream.optional()
                self._stream.argument(edge)
            self._math = _Open(plain, edge)
        elif plain == "document" and not opening and len(self._reading) == 1:
            while self._stream:
                self._stream.take()

    def _in_prose(self, lexeme: Lexeme) -> None:
        text = lexeme.text
        if text == "$":
            double = self._stream.touching() == "$" and self._stream.skip("$")
            self._math = _Open("$$" if double else "$", lexeme)
        elif text in _CLOSERS:
            self._math = _Open(_CLOSERS[text], lexeme)
        elif text == r"\resume" and self._interrupted:
            self._math = _Open(self._interrupted.pop().closer, lexeme, resumes=True)
        elif text == _END_OF_FILE:
            self._reading = self._reading[:-1] or self._reading
        elif text == r"\label":
            self._stream.argument(lexeme)
        elif text == r"\item":
            self._letters.append(PARAGRAPH)
        else:
            self._letters.append(" " if text[0] == "\\" or text in "{}~" else " " * lexeme.spaced + text)

    def _in_math(self, math: _Open, lexeme: Lexeme) -> None:
        text, stream = lexeme.text, self._stream
        ends_dollars = text == math.closer[0] == "$" and math.depth <= 0 and (math.closer == "$" or stream.skip("$"))
        if ends_dollars or text == math.closer != "$":
            self._close(math)
        elif text in _ASIDES:
            stream.put_back([*stream.argument(lexeme), lexeme._replace(text=r"\resume")])
            self._interrupted.append(math)
            self._close(math)
        elif text == _END_OF_FILE:
            self._reading = self._reading[:-1] or self._reading
        elif (text == PARAGRAPH and math.closer in ("$", "$$", r"\)")) or text == r"\[":
            self._abandon()
            self._in_prose(lexeme)
        elif text != PARAGRAPH:
            math.depth += (text == "{") - (text == "}")
            math.lexemes.append(lexeme)
            self._brace_macro_arguments(lexeme)

    def _brace_macro_arguments(self, owner: Lexeme) -> None:
        """In `\\frac\\a\\b` and `x^\\a`, each macro is a whole argument, however long its body."""
        stream, table = self._stream, self._macros.table
        count = 1 if owner.text in ("^", "_") else ARGUMENT_COUNTS.get(owner.text, 0)
        if count and stream.peek() in table and not table[stream.peek()].arity:
            arguments = [braced(stream.argument(owner), owner.span) for _ in range(count)]
            stream.put_back([part for argument in arguments for part in argument])

    def _close(self, math: _Open) -> None:
        self._prose.text = "".join(self._letters)
        displayed = math.closer not in ("$", r"\)")
        self.formulas.append(Formula(math.lexemes, self._prose, self._section, displayed, math.resumes))
        self._math, self._prose, self._letters = None, Prose(), []

    def _abandon(self) -> None:
        if self._math and self._math.closer != "$":
            self._notice(self._math.start, "this formula is never closed, and is not read")
        self._math = None
