"""Walks a paper as TeX would, expanding its macros and inputs, and parts its mathematics from its prose."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from proofs_check.manuscript.definitions import ALL_DEFINERS, Definitions
from proofs_check.manuscript.lexing import PARAGRAPH, is_run, signs_of
from proofs_check.manuscript.outline import HEADINGS, SECTIONS, Outline
from proofs_check.manuscript.places import UNREADABLE, Notice
from proofs_check.manuscript.sources import NotFound, Sources
from proofs_check.records.errors import InputError
from symbolic.latex import dialects
from symbolic.latex.errors import MAX_SYMBOLS, ReadError
from symbolic.latex.layout import DISPLAYS
from symbolic.latex.lexemes import Lexeme, Stream, braced, spelled
from symbolic.latex.macros import Macro, substitute
from symbolic.latex.vocabulary import ARGUMENT_COUNTS, commands, words

MAX_FAULTS = 200
MAX_INPUTS = 2_000
# Symbols that macros may put in: for one use, and for each symbol of source in all.
MAX_WORK, WORK_PER_SYMBOL = 4 * MAX_SYMBOLS, 30

_DISPLAYS = (DISPLAYS - {"math"}) | words("dmath dseries darray IEEEeqnarray empheq xalignat")
_INPUTS = commands("input include subfile InputIfFileExists import subimport")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls", r"\LoadClass": ".cls"}
_CITATIONS = commands("eqref ref cref Cref autoref vref labelcref")
_ASIDES = commands("intertext shortintertext")
_CLOSERS = {r"\[": r"\]", r"\(": r"\)"}
# However a paper redefines these, they keep their meaning.
FIXED = _INPUTS | HEADINGS | _CITATIONS | _ASIDES | commands("begin end label frac left right sum int [ ] ( ) \\ text")
_END_OF_FILE = "\x02"
_SPACES = re.compile(r"[\s~]{2,}|[\n\t~]")


@dataclass
class Prose:
    text: str = ""
    cited: list[str] = field(default_factory=list)


@dataclass
class Formula:
    """`before` is the prose since the last formula. `resumes` is for the rest of a display after `\\intertext`.

    `environments`, `block` and `heading` are those of the `Outline`. `doubt` names a macro that may mean something
    else, and `fault` says why one could not be expanded.
    """

    lexemes: list[Lexeme]
    before: Prose
    section: int
    displayed: bool
    resumes: bool = False
    environments: tuple[str, ...] = ()
    block: int = 0
    heading: str = ""
    closer: str = ""
    doubt: str = ""
    fault: ReadError | None = None


@dataclass
class _Open:
    closer: str
    start: Lexeme
    resumes: bool = False
    lexemes: list[Lexeme] = field(default_factory=list)
    depth: int = 0
    doubt: str = ""
    fault: ReadError | None = None


class Manuscript:
    """Of a file, a project's folder or its zip. `lost_preamble` tells of an input there that may not be read."""

    def __init__(self, root: Path, home: Path = Path(), pinned: Mapping[str, Macro] | None = None) -> None:
        self.sources = Sources(root, home)
        self.formulas: list[Formula] = []
        self.notices = self.sources.notices
        self.lost_preamble: Notice | None = None
        self._definitions, self._outline = Definitions(pinned or {}), Outline()
        self.macros = self._definitions.table
        self._loaded, self._packages = list[Path](), set[str]()
        self._prose, self._letters = Prose(), list[str]()
        self._faults = self._work = 0
        self._in_body, self._previous = False, ""
        self._math: _Open | None = None
        self._interrupted: list[_Open] = []
        for main in self.sources.mains:
            self._stream = Stream(self.sources.load(main))
            # Each file that is open, with the number of conditionals that were open before it.
            self._reading = [(self.sources.resolve(main), 0)]
            self._unread = len(self._stream)
            self._allowance = 5 * MAX_WORK + WORK_PER_SYMBOL * self._unread
            self._walk()
            self._outline.section += 1
        self.closing_words = "".join(self._letters)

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
                    self._math.lexemes.append(lexeme._replace(text=UNREADABLE))
                    self._math.fault = fault
            self._previous = lexeme.text
        self._abandon()

    def _notice(self, where: Lexeme, message: str) -> None:
        self.notices.append(Notice(self.sources.place(where.span.start), message))

    def _command(self, lexeme: Lexeme) -> bool:
        """Carries out a command that means the same in prose and in mathematics."""
        text, stream = lexeme.text, self._stream
        if text in self.macros and text not in FIXED and not lexeme.typed:
            self._expand(text, lexeme)
        elif text in ALL_DEFINERS:
            self._define(lexeme)
        elif text == r"\newtheorem":
            self._outline.declare(lexeme, stream)
        elif text in (r"\begingroup", r"\endgroup"):
            (self._definitions.open if text == r"\begingroup" else self._definitions.close)(r"\begingroup")
        elif text == r"\endinput":
            self._end_input(lexeme)
        elif text in _INPUTS:
            self._input(lexeme)
        elif text in _PACKAGES:
            stream.optional()
            for name in reversed(spelled(stream.argument(lexeme)).split(",")):
                self._load(name, _PACKAGES[text], lexeme)
        elif text in (r"\begin", r"\end"):
            self._environment(lexeme, spelled(stream.argument(lexeme)))
        elif text in HEADINGS:
            self._abandon()
            self._letters.append(PARAGRAPH if text in SECTIONS else " ")
            self._outline.head(lexeme, stream)
        elif text in _CITATIONS:
            self._prose.cited += spelled(stream.argument(lexeme)).split(",")
            self._letters.append(" REF")
        else:
            return self._definitions.conditional(text, stream, bool(self._math))
        return True

    def _define(self, definer: Lexeme) -> None:
        try:
            self._definitions.define(definer, self._stream, self._previous == r"\global", bool(self._math))
        except ReadError as fault:
            # Style files are full of TeX that is not read. It matters only if a formula uses it.
            self._faults += "never closed" in fault.cause

    def _expand(self, name: str, use: Lexeme) -> None:
        macro = self.macros[name]
        if macro.fault and not self._math:
            return
        if macro.doubtful and self._math:
            self._math.doubt = name
        replacement = substitute(macro, use, self._stream)
        self._work += len(replacement) + 20
        self._allowance -= len(replacement) + 1
        if self._work > MAX_WORK or self._allowance < 0:
            self._stream.drop(max(len(self._stream) - self._unread, 0))
            del self.macros[name]
            self._work = 0
            self._notice(use, f"`{name}` expands without end, or too far, and is left as it stands")
            replacement = [use._replace(text=UNREADABLE)]
        self._stream.put_back(replacement)

    def _input(self, command: Lexeme) -> None:
        stream = self._stream
        if stream.peek() == "{":
            name = "/".join(spelled(stream.argument(command)) for _ in range(1 + command.text.endswith("import")))
        else:
            name = stream.take().text if stream else ""
            while stream.touching() not in ("", "}", PARAGRAPH, _END_OF_FILE) and stream.peek()[0] != "\\":
                name += stream.take().text
        for known, macro in self.macros.items() if "\\" in name else ():
            name = name.replace(f"{known}/", f"{spelled(macro.body)}/")
        self._load(name.strip('"'), ".tex", command)

    def _load(self, name: str, suffix: str, command: Lexeme) -> None:
        if (package := name.removesuffix(".tex").rpartition("/")[2]) in dialects.PACKAGES and (
            suffix == ".sty" or package == "tcilatex"
        ):
            return self._packages.add(package)
        try:
            path = self.sources.find(name, suffix, command.span.start)
            if any(path == reading for reading, _ in self._reading) or len(self._loaded) >= MAX_INPUTS:
                return self._notice(command, f"input not read: `{name}` includes itself, or there are too many inputs")
            if suffix != ".tex" and path in self._loaded:
                return None
            has_own_folder = command.text.endswith(("import", "subfile"))
            lexemes = self.sources.load(path, None if has_own_folder else command.span.start)
        except InputError as error:
            if suffix == ".tex" or not isinstance(error, NotFound):
                self._notice(command, f"input not read: {error}")
            if not (self._in_body or isinstance(error, NotFound)):
                self.lost_preamble = self.notices[-1]
            return None
        self._reading.append((path, len(self._definitions.branches)))
        self._loaded.append(path)
        self._stream.put_back([*lexemes, command._replace(text=_END_OF_FILE)])
        self._unread = len(self._stream)
        self._allowance += WORK_PER_SYMBOL * len(lexemes)
        return None

    def _end_input(self, command: Lexeme) -> None:
        """Drops the rest of the file, from the next line on, unless a conditional may guard against that."""
        stream, line = self._stream, self.sources.place(command.span.start)
        if len(self._definitions.branches) > self._reading[-1][1] or self._previous == r"\expandafter":
            return
        kept = []
        while stream.peek() not in ("", _END_OF_FILE):
            lexeme = stream.take()
            kept += [lexeme] * (self.sources.place(lexeme.span.start) == line)
        stream.put_back(kept)

    def _leave_file(self) -> None:
        if len(self._reading) > 1:
            del self._definitions.branches[self._reading.pop()[1] :]

    def _environment(self, edge: Lexeme, name: str) -> None:
        plain, opening = name.rstrip("*"), edge.text == r"\begin"
        self._in_body |= plain == "document"
        if plain not in _DISPLAYS and plain != "document" and not self._math:
            (self._definitions.open if opening else self._definitions.close)(plain)
            self._outline.edge(edge, plain, self._stream)
        if plain not in _DISPLAYS and f"{edge.text}:{name}" in self.macros:
            self._expand(f"{edge.text}:{name}", edge)
        elif self._math and self._math.closer == plain and not opening:
            self._close(self._math)
        elif self._math and (plain not in _DISPLAYS or self._math.closer == r"\]" or self._math.closer == "$$"):
            self._math.lexemes += [edge, *braced([edge._replace(text=plain)], edge.span)]
        elif opening and plain in _DISPLAYS:
            self._abandon()
            if plain.endswith("alignat") or plain == "empheq":
                self._stream.optional()
                self._stream.argument(edge)
            self._math = _Open(plain, edge, lexemes=dialects.environment_label(plain, edge, self._stream))
        elif plain == "document" and not opening and len(self._reading) == 1:
            self._stream.drop(len(self._stream))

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
            self._leave_file()
        elif text == r"\label":
            self._stream.argument(lexeme)
        elif text == r"\item":
            self._outline.block += 1
            self._letters.append(PARAGRAPH)
        elif is_run(lexeme):
            self._letters.append(" " + _SPACES.sub(" ", text))
        else:
            if text == "{":
                self._definitions.open(text, local=not self._previous.startswith(("\\", "}", "]", ">", "*")))
            elif text == "}":
                self._definitions.close("{")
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
            self._leave_file()
        elif (text == PARAGRAPH and math.closer in ("$", "$$", r"\)")) or text == r"\[":
            self._abandon()
            self._in_prose(lexeme)
        elif is_run(lexeme):
            stream.put_back(signs_of(lexeme))
        elif "\ufffd" in text:
            math.lexemes.append(lexeme._replace(text=UNREADABLE))
        elif text != PARAGRAPH:
            math.depth += (text == "{") - (text == "}")
            math.lexemes.append(lexeme)
            self._brace_macro_arguments(lexeme)

    def _brace_macro_arguments(self, owner: Lexeme) -> None:
        """In `\\frac\\a\\b` and `x^\\a`, each macro is a whole argument, however long its body."""
        stream, table = self._stream, self.macros
        count = 1 if owner.text in ("^", "_") else ARGUMENT_COUNTS.get(owner.text, 0)
        if count and stream.peek() in table and not table[stream.peek()].arity:
            arguments = [braced(stream.argument(owner), owner.span) for _ in range(count)]
            stream.put_back([part for argument in arguments for part in argument])

    def _close(self, math: _Open) -> None:
        self._prose.text = "".join(self._letters)
        displayed = math.closer not in ("$", r"\)")
        try:
            lexemes = dialects.standardise(math.lexemes, self._packages)
        except ReadError:
            lexemes = math.lexemes
        outline = self._outline
        within = (outline.environments, outline.block, outline.heading, math.closer, math.doubt, math.fault)
        self.formulas.append(Formula(lexemes, self._prose, outline.section, displayed, math.resumes, *within))
        self._math, self._prose, self._letters = None, Prose(), []

    def _abandon(self) -> None:
        if self._math and self._math.closer != "$":
            self._notice(self._math.start, "this formula is never closed, and is not read")
        self._math = None
