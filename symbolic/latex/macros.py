"""A table of macros, and their expansion. As in TeX it is textual: it adds no brackets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from symbolic.latex import xparse
from symbolic.latex.errors import MAX_EXPANSIONS, MAX_SYMBOLS, ReadError, too_long
from symbolic.latex.lexemes import Lexeme, Stream, braced, scan, spelled
from symbolic.latex.vocabulary import ARGUMENT_COUNTS, commands

DEFINERS = xparse.DEFINERS | commands(
    "newcommand renewcommand providecommand DeclareRobustCommand def gdef let DeclareMathOperator "
    "DeclarePairedDelimiter"
)
_DEFINITION_FORM = r"write it as in `\newcommand{\name}[1]{body with #1}`"


@dataclass(frozen=True)
class Macro:
    """`default` stands in for an optional first argument. A macro with a `fault` raises it when it is used.

    An xparse command has a `signature` that says how each argument is given. A paper's macro is `doubtful` if
    TeX may have taken another of its definitions.
    """

    body: Sequence[Lexeme] = ()
    arity: int = 0
    default: Sequence[Lexeme] | None = None
    fault: ReadError | None = None
    signature: Sequence[xparse.Parameter] = ()
    doubtful: bool = False

    def means(self, other: Macro) -> bool:
        return (self.arity, spelled(self.body), spelled(self.default or ())) == (
            other.arity,
            spelled(other.body),
            spelled(other.default or ()),
        )


@dataclass
class Macros:
    """`formulas` holds what `\\eqref{label}` stands for, in `papers`. `overridden` are their macros that the user has
    defined again."""

    table: dict[str, Macro] = field(default_factory=dict)
    formulas: dict[str, Macro] = field(default_factory=dict)
    papers: tuple[Path, ...] = ()
    overridden: frozenset[str] = frozenset()

    def copy(self) -> Macros:
        return replace(self, table=dict(self.table), formulas=dict(self.formulas))

    def define(self, stream: Stream) -> str:
        """Takes one definition from the stream, and gives its name. If it is faulty, so is every later use."""
        definer = stream.take()
        stream.skip("*")
        name = spelled(stream.argument(definer))
        if not name.startswith("\\") or name.count("\\") > 1:
            raise ReadError(definer.span, f"`{name}` is not a command's name", _DEFINITION_FORM)
        try:
            macro = self._read(definer, stream)
            known = self.table.get(name)
            if known and definer.text == r"\newcommand" and spelled(known.body) != spelled(macro.body):
                raise ReadError(definer.span, f"`{name}` is already defined", r"use `\renewcommand`")
        except ReadError as fault:
            self.table[name] = Macro(fault=fault)
            raise
        if not (known and definer.text.lower().startswith(r"\provide")):
            self.table[name] = macro
        return name

    def _read(self, definer: Lexeme, stream: Stream) -> Macro:
        if definer.text == r"\DeclareMathOperator":
            return Macro([Lexeme(r"\operatorname", definer.span), *braced(stream.argument(definer), definer.span)])
        if definer.text == r"\DeclarePairedDelimiter":
            left, right = stream.argument(definer), stream.argument(definer)
            body = [*scan(r"\left"), *left, *scan(r"#3\right"), *right]
            return Macro(body, 3, signature=xparse.signature(scan("som"), definer))
        if definer.text == r"\let":
            stream.skip("=")
            meaning = stream.argument(definer)
            return self.table.get(spelled(meaning)) or Macro([lexeme._replace(typed=True) for lexeme in meaning])
        arity, default, signature = 0, None, []
        if definer.text in xparse.DEFINERS:
            signature = xparse.signature(stream.argument(definer), definer)
            arity = len(signature)
        elif definer.text.endswith("def"):
            while stream.skip("#", str(arity + 1)):
                arity += 1
            if stream.peek() != "{":
                raise ReadError(definer.span, r"a `\def` with delimited arguments is not read", _DEFINITION_FORM)
        elif (count := stream.optional()) is not None:
            if spelled(count) not in tuple("0123456789"):
                raise ReadError(definer.span, "a macro takes 0 to 9 arguments", _DEFINITION_FORM)
            arity, default = int(spelled(count)), stream.optional()
        body = stream.argument(definer)
        numbers = [str(number + 1) for number in range(arity)]
        for position, lexeme in enumerate(body):
            if lexeme.text == "#" and spelled(body[position + 1 : position + 2]) not in numbers:
                raise ReadError(lexeme.span, f"the macro has {arity} arguments, and not this one", _DEFINITION_FORM)
        return Macro(body, arity, default if arity else None, signature=signature)

    def expand(self, lexemes: Sequence[Lexeme]) -> list[Lexeme]:
        """What a macro puts in has the span of its use."""
        if len(lexemes) > MAX_SYMBOLS:
            raise too_long(lexemes[0].span)
        if not any(lexeme.text in self.table or lexeme.text == r"\eqref" for lexeme in lexemes):
            return list(lexemes)
        stream, done, steps, work = Stream(lexemes), list[Lexeme](), 0, 0
        while stream:
            lexeme = stream.take()
            macro = self._macro(lexeme, stream)
            if macro is None:
                done.append(lexeme)
                self._brace_arguments(lexeme, stream)
                continue
            replacement = substitute(macro, lexeme, stream)
            steps, work = steps + 1, work + len(replacement)
            if steps > MAX_EXPANSIONS or work > 4 * MAX_SYMBOLS or len(done) + len(stream) > MAX_SYMBOLS:
                cause = f"`{lexeme.text}` expands without end, or past {MAX_SYMBOLS:,} symbols"
                raise ReadError(lexeme.span, cause, "check that no macro is defined by itself")
            # Letters and digits on the two sides of a macro's edge never join into one word or number.
            if stream:
                stream.put_back([stream.take()._replace(spaced=True)])
            stream.put_back([part._replace(spaced=True) for part in replacement[:1]] + replacement[1:])
        return done

    def _macro(self, lexeme: Lexeme, stream: Stream) -> Macro | None:
        if lexeme.text == r"\eqref":
            label = spelled(stream.argument(lexeme))
            if label not in self.formulas:
                remedy = "name the paper on a `paper FILE.tex` line above, and check the label"
                raise ReadError(lexeme.span, "no displayed formula has this label", remedy)
            return self.formulas[label]
        return None if lexeme.typed else self.table.get(lexeme.text)

    def _brace_arguments(self, lexeme: Lexeme, stream: Stream) -> None:
        """In `\\frac\\a\\b`, each macro is a whole argument, however long its body."""
        count = 1 if lexeme.text == r"\sqrt" else ARGUMENT_COUNTS.get(lexeme.text, 0)
        if count and (stream.peek() in self.table or (count > 1 and self._macro_is_second(lexeme, stream))):
            arguments = [braced(stream.argument(lexeme), lexeme.span) for _ in range(count)]
            stream.put_back([part for argument in arguments for part in argument])

    def _macro_is_second(self, owner: Lexeme, stream: Stream) -> bool:
        first = stream.argument(owner)
        found = stream.peek() in self.table
        stream.put_back(braced(first, owner.span) if found or len(first) != 1 else first)
        return found


def substitute(macro: Macro, use: Lexeme, stream: Stream) -> list[Lexeme]:
    """One step of expansion, with the arguments taken from the stream."""
    if macro.fault:
        raise ReadError(use.span, f"`{use.text}` cannot be used: {macro.fault.cause}", macro.fault.remedy)
    arguments = [xparse.argument(parameter, use, stream) for parameter in macro.signature]
    if macro.default is not None:
        given = stream.optional()
        arguments.append([part._replace(span=use.span) for part in macro.default] if given is None else given)
    while len(arguments) < macro.arity:
        arguments.append(stream.argument(use))
    replacement: list[Lexeme] = []
    body, after_argument = iter(macro.body), False
    for part in body:
        if part.text == "#" and macro.arity:
            argument = arguments[int(next(body).text) - 1]
            replacement += [*(first._replace(spaced=True) for first in argument[:1]), *argument[1:]]
            if len(replacement) > MAX_SYMBOLS:
                raise too_long(use.span)
        else:
            replacement.append(Lexeme(part.text, use.span, part.spaced or after_argument, part.typed))
        after_argument = part.text == "#"
    return xparse.decided(replacement) if macro.signature else replacement
