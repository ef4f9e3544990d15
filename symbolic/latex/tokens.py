"""Lexemes to the grammar's tokens: numbers, whole names, and commands with every argument in braces."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from symbolic.latex import vocabulary as known
from symbolic.latex.errors import MAX_DIGITS, MAX_NESTING, ReadError, too_deep
from symbolic.latex.layout import GAP
from symbolic.latex.lexemes import Lexeme, Stream, spelled
from symbolic.latex.phrases import COUNTS, EIGENVALUE_PLACES
from symbolic.latex.scripts import Scripts, split_superscript, take_scripts
from symbolic.latex.series import ranges
from symbolic.latex.signs import DIGITS, PHRASES, SIGNS, unknown
from symbolic.latex.statistics import Found, statistic
from symbolic.latex.symbols import Symbol, argument, is_latin, is_letter, join, label_pieces
from symbolic.tree import ZERO, Num, Span

_ARROWS = {r"\to": "", r"\downarrow": "+", r"\uparrow": "-"}
_ENDS_A_POINT = frozenset({",", ";", ")", "]", "}", "as", r"\implies", r"\iff", GAP}) | known.KEYWORDS
_SCRIPT_STARTS = frozenset({"_", "^", "'", "**"})
_TAKES_POWER = frozenset({"NUMBER", "CLOSE", "BAR", "RFENCE", "END", "BANG", "RBRACE"})


class Token(NamedTuple):
    type: str
    value: Any
    span: Span


def tokenize(lexemes: Sequence[Lexeme], depth: int = 0) -> list[Token]:
    """Of lexemes without macros or layout."""
    if depth > MAX_NESTING and lexemes:
        raise too_deep(lexemes[0].span)
    return _Tokenizer(lexemes, depth).run()


class _Tokenizer:
    def __init__(self, lexemes: Sequence[Lexeme], depth: int) -> None:
        self.stream = Stream(lexemes)
        self.depth = depth
        self.tokens: list[Token] = []

    def run(self) -> list[Token]:
        stream, previous = self.stream, ""
        while stream:
            lexeme = stream.take()
            text, size = lexeme.text, len(stream)
            if found := statistic(lexeme, stream, not lexeme.spaced and is_latin(previous)):
                self._statistic(found, lexeme.span)
            elif is_letter(text):
                joined = not lexeme.spaced and is_latin(previous) and is_latin(text)
                self._name(Symbol(text, joined=joined, typed=lexeme.typed), lexeme.span)
            elif text in DIGITS or (text == "." and stream.touching() in DIGITS):
                self._number(lexeme)
            elif text == "has":
                self._eigenvalues(lexeme)
            elif text in PHRASES:
                self._phrase(lexeme)
            elif text in ("|", r"\rvert") and stream.peek() == "_":
                self._bar(take_scripts(stream), lexeme.span, "term")
            elif text == r"\exists" and (stream.skip("!") or stream.skip("unique")):
                self._emit("EXISTS", "unique", lexeme.span)
            elif text in _ARROWS:
                self._arrow(lexeme)
            elif text in SIGNS:
                self.tokens.append(Token(*SIGNS[text], lexeme.span))
            else:
                self._command(lexeme)
            previous = text if size == len(stream) else ""
        return self.tokens

    def _emit(self, type_: str, value: Any, span: Span, *arguments: Sequence[Lexeme]) -> None:
        self.tokens.append(Token(type_, value, span))
        for lexemes in arguments:
            self._group(tokenize(lexemes, self.depth + 1), span)

    def _group(self, inside: list[Token], span: Span) -> None:
        end = inside[-1].span if inside else span
        self.tokens += [Token("LBRACE", "{", span), *inside, Token("RBRACE", "}", end)]

    def _statistic(self, found: Found, span: Span) -> None:
        self._emit("STATISTIC", found.operator, span)
        for members in (found.args, found.given):
            start = len(self.tokens)
            for member in members:
                self._emit("COMMA", ",", span, member)
            listed, self.tokens[start:] = self.tokens[start + 1 :], []
            self._group(listed or [Token("TRUTH", "true", span)], span)

    def _command(self, lexeme: Lexeme) -> None:
        text, stream, span = lexeme.text, self.stream, lexeme.span
        if text == "{":
            stream.put_back([lexeme])
            self._braces(stream.argument(lexeme), span)
        elif text in (r"\frac", r"\binom"):
            self._fraction(lexeme)
        elif text in _SCRIPT_STARTS:
            stream.put_back([lexeme])
            self._power(take_scripts(stream), span)
        elif text in known.EXTREMA and (text not in known.FUNCTIONS or stream.peek() == "_"):
            self._extremum(text[1:], span)
        elif text in known.FUNCTIONS or (text == r"\sqrt" and (lexeme.typed or stream.peek() == "(")):
            self._function(text[1:], span)
        elif text == r"\sqrt":
            index = stream.optional()
            degree = "2" if index is None else spelled(index)
            if not (degree.isascii() and degree.isdigit() and len(degree) < 7 and int(degree) > 1):
                raise ReadError(span, "a root's index must be a whole number from 2", "write a power, as in `x^{1/n}`")
            self._emit("ROOT", int(degree), span, self._last_argument(lexeme))
        elif text in known.ACCENTS or text in known.FONTS or text in known.UPRIGHT:
            self._styled(lexeme)
        elif text in (r"\sum", r"\prod", r"\int"):
            self._bounded(lexeme)
        elif text == r"\lim":
            self._limit(lexeme)
        elif text == r"\partial":
            self._name(Symbol(text), span)
        elif text == "!=" and lexeme.spaced:
            self._emit("RELATION", "!=", span)
        else:
            raise unknown(lexeme)

    def _phrase(self, first: Lexeme) -> None:
        for rest, type_, value in PHRASES[first.text]:
            if self.stream.skip(*rest):
                return self._size(value, first.span) if type_ == "SIZE" else self._emit(type_, value, first.span)
        raise unknown(first)

    def _eigenvalues(self, has: Lexeme) -> None:
        stream = self.stream
        stream.skip("exactly")
        if stream.peek() in COUNTS:
            count = COUNTS.index(stream.take().text)
            for words, quality in EIGENVALUE_PLACES.items():
                if any(stream.skip(noun, *words.split()) for noun in ("eigenvalue", "eigenvalues")):
                    return self._emit("FINITE", (quality, count), has.span)
        remedy = "write `has 1 eigenvalue inside the unit circle`, `outside`, or `with negative real part`"
        raise ReadError(has.span, "this is not read of eigenvalues", remedy)

    def _size(self, size: str, span: Span) -> None:
        """After its variable, `sufficiently large` is `sufficiently close to` infinity."""
        if self.tokens and self.tokens[-1].type == "FORALL":
            self.tokens[-1] = self.tokens[-1]._replace(value=size)
            return
        self._emit("RELATION", "near" if size == "large" else "near small", span)
        self.tokens.append(Token("INFINITY", None, span) if size == "large" else Token("NUMBER", ZERO, span))

    def _arrow(self, arrow: Lexeme) -> None:
        """Its point runs to the end of the statement, and may end in a side."""
        point, depth = list[Lexeme](), 0
        while self.stream and (depth or self.stream.peek() not in _ENDS_A_POINT):
            point.append(self.stream.take())
            depth += (point[-1].text in ("(", "[", "{")) - (point[-1].text in (")", "]", "}"))
        point, side = _sided(point, _ARROWS[arrow.text])
        self._emit("RELATION", f"to{side}", arrow.span)
        self.stream.put_back(point)

    def _bar(self, scripts: Scripts, span: Span, reach: str) -> None:
        """`reach` says whether it acts on the `term` before it, or on the `bracket`."""
        if scripts.primes or not (scripts.above or "=" in (lexeme.text for lexeme in scripts.below)):
            remedy = r"attach it to a name, and write a derivative as `\frac{d}{dx}(…)` and a value as `E|_{x = 1}`"
            raise ReadError(span, "a subscript or prime follows something that is not a name", remedy)
        self._emit("BETWEEN" if scripts.above else "AT", reach, span, *filter(None, (scripts.below, scripts.above)))

    def _number(self, first: Lexeme) -> None:
        stream, digits, last = self.stream, [first.text], first
        while stream.touching() in DIGITS or (stream.touching() == "." and stream.touching(1) in DIGITS):
            last = stream.take()
            digits.append(last.text)
        span = Span(first.span.start, last.span.end)
        whole, _, decimals = "".join(digits).partition(".")
        if "." in decimals:
            raise ReadError(span, "the number has two decimal points", "write it without separators")
        if len(digits) > MAX_DIGITS:
            raise ReadError(span, f"the number has more than {MAX_DIGITS:,} digits", "shorten it")
        if stream.touching() in ("e", "E") and stream.touching(1 + (stream.touching(1) in ("+", "-"))) in DIGITS:
            raise ReadError(span, "`e` here may be a power of ten or a name", r"write `2 \times 10^{-3}` or `2e - 3`")
        value = Fraction(int(whole + decimals), 10 ** len(decimals)) if decimals else Fraction(int(whole))
        self._emit("NUMBER", Num(value, places=len(decimals) or None, span=span), span)

    def _last_argument(self, owner: Lexeme) -> list[Lexeme]:
        bare_digit = self.stream.peek() in DIGITS
        taken = argument(self.stream, owner)
        if bare_digit and self.stream.touching() in DIGITS:
            raise ReadError(owner.span, f"`{owner.text}` takes only one digit without braces", "add braces")
        return taken

    def _fraction(self, command: Lexeme) -> None:
        above, below = argument(self.stream, command), self._last_argument(command)
        self._emit("FRACTION", command.text[1:], command.span, above, below)

    def _braces(self, lexemes: list[Lexeme], span: Span) -> None:
        inside = tokenize(lexemes, self.depth + 1)
        types = [token.type for token in inside]
        if types == ["NAME"]:
            self._name(inside[0].value, inside[0].span, braced=True)
        elif self.stream.peek() in ("'", "_") and _is_raised_name(inside):
            symbol = inside[0].value.with_raised_label()._replace(must_be_declared=True)
            self._name(symbol, inside[0].span, braced=True)
        elif types == ["COMMA"]:
            raise ReadError(span, "`{,}` may be a decimal comma or a separator", "write 0.5 or 1000")
        elif len(inside) == 1 and types != ["NUMBER"]:
            self.tokens += inside
        elif inside:
            self._group(inside, span)

    def _name(self, symbol: Symbol, span: Span, braced: bool = False) -> None:
        if self.stream.peek() not in _SCRIPT_STARTS:
            self.tokens.append(Token("NAME", symbol, span))
            return
        scripts = take_scripts(self.stream, exponential=symbol.stem == "e")
        label = label_pieces(scripts.below)
        if label and not symbol.is_bare and (symbol.label or symbol.must_be_declared):
            if not braced:
                raise ReadError(span, "the name has two subscripts", "join them, as in `x_{ij}`")
            symbol = symbol._replace(outer=label)
        elif label:
            symbol = symbol._replace(label=label)
        symbol, exponent = split_superscript(symbol._replace(primes=symbol.primes + scripts.primes), scripts)
        self.tokens.append(Token("NAME", symbol, Span(span.start, max(span.end, scripts.end))))
        if exponent:
            self._emit("POWER", None, exponent[0].span, exponent)

    def _power(self, scripts: Scripts, span: Span) -> None:
        last = self.tokens[-1].value if self.tokens else ""
        is_transpose = scripts.primes + (spelled(scripts.above) == r"\top") == 1 and not (
            scripts.primes and scripts.above
        )
        if is_transpose and not scripts.below and self.tokens and self.tokens[-1].type in ("CLOSE", "END", "RBRACE"):
            return self._emit("BANG", "'", span)
        if scripts.below or scripts.primes:
            return self._bar(scripts if last in (")", "]", r"\rbar") else Scripts(), span, "bracket")
        if last in (")", "]") and spelled(scripts.above) == "+":
            return self._emit("BANG", "+", span)
        if not self.tokens or self.tokens[-1].type not in _TAKES_POWER:
            raise ReadError(span, "this superscript has no base of its own", "put brackets around the base")
        return self._emit("POWER", None, span, scripts.above)

    def _function(self, name: str, span: Span) -> None:
        scripts = take_scripts(self.stream)
        if scripts.primes or (scripts.below and name != "log"):
            remedy = rf"apply it to a list or a bracket, as in `\{name}(…)`"
            raise ReadError(span, f"`{name}` with a subscript or prime is not read", remedy)
        self._emit("LOG" if scripts.below else "FUNCTION", name, span, *filter(None, [scripts.below]))
        if scripts.above:
            self._emit("POWER", None, span, scripts.above)

    def _extremum(self, name: str, span: Span) -> None:
        if name == "arg" and self.stream.peek() in (r"\max", r"\min"):
            name += self.stream.take().text[1:]
        scripts = take_scripts(self.stream)
        if name == "arg" or not scripts.below or scripts.above or scripts.primes:
            remedy = r"write it as in `\sup_{x > 0}(…)` or `\arg\max_{x}(…)`"
            raise ReadError(span, f"`{name}` needs its variable below it", remedy)
        self._emit("EXTREMUM", name, span, scripts.below)

    def _styled(self, command: Lexeme) -> None:
        if command.text == r"\operatorname":
            self.stream.skip("*")
        lexemes, style = argument(self.stream, command), command.text
        texts = [lexeme.text for lexeme in lexemes]
        if (word := "".join(texts).replace("\\", "")) in (
            "argmax",
            "argmin",
            "max",
            "min",
        ) and self.stream.peek() == "_":
            return self._extremum(word, command.span)
        if len(texts) == 1 and texts[0] in known.FUNCTIONS and style not in known.ACCENTS:
            return self._function(texts[0][1:], command.span)
        if "".join(texts) in ("tr", "Tr", "trace") and (style == r"\operatorname" or self.stream.peek() in ("(", "[")):
            return self._function("tr", command.span)
        if len(texts) > 1 and is_latin(texts[0]) and all(is_latin(text) or text in DIGITS for text in texts):
            if style in known.UPRIGHT and any(lexeme.spaced for lexeme in lexemes[1:]):
                raise _prose(command)
            inner = Symbol("".join(texts))
        else:
            inside = tokenize(lexemes, self.depth + 1)
            if [token.type for token in inside] != ["NAME"]:
                raise _prose(command)
            inner = inside[0].value
        if style == r"\mathit" or (style in known.UPRIGHT and not is_letter(inner.stem)):
            stem = inner.stem
        else:
            stem = join((r"\mathrm" if style in known.UPRIGHT else style, "{", inner.stem, "}"))
        is_operator = style == r"\operatorname" and inner.stem not in ("d", "e", "E")
        return self._name(inner._replace(stem=stem, typed=False, must_be_declared=is_operator), command.span)

    def _bounded(self, command: Lexeme) -> None:
        scripts, span = take_scripts(self.stream), command.span
        if command.text == r"\int":
            if scripts.primes or not (scripts.below and scripts.above):
                raise ReadError(span, "the integral needs both bounds", r"write `\int_a^b … \,dx`")
            self._emit("INTEGRAL", None, span, scripts.below, scripts.above)
            return
        absent = [command._replace(text="true")]
        for parts in ranges(command, () if scripts.primes else scripts.below, scripts.above):
            self._emit("SERIES", command.text[1:], span, *(part or absent for part in parts))

    def _limit(self, command: Lexeme) -> None:
        scripts = take_scripts(self.stream)
        at = next((i for i, lexeme in enumerate(scripts.below) if lexeme.text in _ARROWS), None)
        if at is None or scripts.above or scripts.primes:
            raise ReadError(command.span, "the limit needs a variable and a point", r"write `\lim_{x \to a}`")
        point, side = _sided(scripts.below[at + 1 :], _ARROWS[scripts.below[at].text])
        self._emit("LIMIT", side, command.span, scripts.below[:at], point)


def _sided(point: list[Lexeme], side: str) -> tuple[list[Lexeme], str]:
    """A limit's point without the sign that gives its side, and that side."""
    for sign in "" if side else "+-":
        for ending in (["^", sign], ["^", "{", sign, "}"], [sign]):
            if [lexeme.text for lexeme in point[-len(ending) :]] == ending:
                return point[: -len(ending)], sign
    return point, side


def _is_raised_name(tokens: list[Token]) -> bool:
    """Whether they are one name with a superscript, and nothing more."""
    if len(tokens) < 5 or tokens[0].type != "NAME" or not tokens[0].value.raised:
        return False
    return [token.type for token in tokens].index("RBRACE") == len(tokens) - 1


def _prose(command: Lexeme) -> ReadError:
    return ReadError(command.span, "an accent, font or text must hold one name", "put prose in a `%` comment")
