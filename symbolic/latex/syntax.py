"""The syntax tree: the shape of a formula, with calls, superscripts, runs of letters and `e` still unresolved.

| kind | parts | value |
|---|---|---|
| name | the exponent, if any | its `Symbol` |
| number, infinity, times, slash | | a number's `Num` |
| function | a logarithm's base, if any | its name |
| bracket | what it holds | its two signs |
| group, factorial, not, finite | what it holds | its sign or words; `+` for the factorial that is a positive part |
| evaluated | what a bar acts on, its subscript, and its superscript if any | |
| power, frac, binom | both operands | |
| root | the argument | the index |
| sum, prod | index, lower bound, upper bound, condition; a `truth` for each that is absent | |
| extremum | what stands below it | `max`, `sup`, `argmax` and so on |
| solve; optimal | the unknowns, then conditions; the chosen, the objective, any constraint | `max` or `min` |
| limit | variable, point | the side |
| integral | variable, lower bound, upper bound, the integrand if any | |
| stieltjes | the distribution function, then the parts of an integral | |
| statistic | arguments, conditions | the operator |
| table, row | rows, cells | a table's environment |
| term | factors, times and slashes in a row | |
| signed, terms | a term; the terms of a sum | the sign; the sign before each later term |
| chain | operands | the relations |
| shape | expression, variable | the shape, and whether it is strict |
| list, subjects, heads, and, or | members | |
| implies, if, iff, restricted | both sides, a premise first | |
| for all, every, exists | head, statement | `small`, `large`, `as` or `unique`, if it is so worded |
| truth | | true or false |
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, UnexpectedToken

from symbolic.latex.errors import ReadError
from symbolic.latex.layout import strip_layout
from symbolic.latex.lexemes import Lexeme
from symbolic.latex.roles import assign_roles
from symbolic.latex.tokens import Token, tokenize
from symbolic.tree import Span


class Syntax(NamedTuple):
    kind: str
    parts: tuple[Syntax, ...]
    value: Any
    span: Span

    def members(self, kind: str) -> tuple[Syntax, ...]:
        """Its parts if it is of this kind, and otherwise itself alone."""
        return self.parts if self.kind == kind else (self,)


def parse(lexemes: Sequence[Lexeme], where: Span) -> Syntax:
    """Of lexemes whose macros are expanded. `where` is blamed if they hold no formula."""
    return parse_tokens(tokenize(strip_layout(lexemes)), where)


def parse_tokens(tokens: list[Token], where: Span) -> Syntax:
    tokens = assign_roles(tokens)
    if not tokens:
        raise ReadError(where, "a formula is missing", "write one here")
    feed = _parser().parse_interactive().parser_state.feed_token
    token: Any
    try:
        for token in tokens:
            feed(token)
        token = Token("$END", None, Span(token.span.end, token.span.end))
        return feed(token, True)
    except UnexpectedToken:
        raise ReadError(token.span, *_COMPLAINTS.get(token.type, _complaint(token))) from None


_COMPLAINTS = {
    "$END": ("the formula stops short", "complete it; a line that continues it must be indented"),
    "RBRACE": ("what is in these braces is empty or stops short", "complete it"),
    "MINUS": ("a sign follows an operator", "put brackets around the signed term"),
    "COLON": ("a colon is read only after an id or a quantifier", "write `claim id: …` with no space in the id"),
    "FORALL": ("`for all` has no statement", r"write `S for all x > 0` or `\forall x > 0: S`"),
    "FOR": ("`for` alone may be a condition or a quantifier", "write `if` or `for all`"),
    "STOP": ("a full stop stands inside the formula", r"remove it, or write `\cdot` for a product"),
    "IF": ("it is unclear what this `if` covers", "group the statements with brackets"),
}


def _complaint(token: Token) -> tuple[str, str]:
    shown = f"`{token.value}`" if isinstance(token.value, str) and token.value else "this"
    return f"{shown} is not expected here", "check for a missing operand, relation or bracket"


@cache
def _parser() -> Lark:
    # The tables are kept beside the bytecode, and rebuilt if they are stale, damaged or cannot be written.
    here = Path(__file__).parent
    tables = here / "__pycache__" / "grammar.tables"
    with suppress(OSError):
        tables.parent.mkdir(exist_ok=True)
    grammar = (here / "grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Builder(), cache=str(tables))


def _make(kind: str, children: list[Any], value: Any = None) -> Syntax:
    parts = tuple([child for child in children if type(child) is Syntax])
    return Syntax(kind, parts, value, Span(children[0].span.start, children[-1].span.end))


def _plain(kind: str) -> Callable[[Any, list[Any]], Syntax]:
    return lambda _, children: _make(kind, children)


def _arrow(kind: str) -> Callable[[Any, list[Any]], Syntax]:
    def build(_: Any, children: list[Any]) -> Syntax:
        if children[0].kind == kind:
            cause = "two arrows in a row may be a chain of steps or a nested statement"
            raise ReadError(children[1].span, cause, "add brackets, or join the steps with `and`")
        return _make(kind, children)

    return build


def _with_bar(before: list[Syntax], bar: Syntax) -> list[Syntax]:
    """The factors so far, with those that an evaluation bar acts on put inside it."""
    start = len(before) - 1 if bar.value == "bracket" else 0
    kinds = [item.kind for item in before]
    is_round = kinds[-1:] == ["bracket"] and before[-1].value[0] == "("
    is_argument = start > 0 and (kinds[start - 1] == "function" or (kinds[start - 1] == "name" and is_round))
    if not before or kinds[-1] in ("times", "slash") or is_argument:
        raise ReadError(bar.span, "it is unclear what is evaluated here", r"write `\left. E \right|_{x = a}`")
    evaluated = _make("evaluated", [_make("term", before[start:]), bar])
    return [*before[:start], evaluated._replace(parts=(evaluated.parts[0], *bar.parts))]


class _Builder:
    """One method for each rule of the grammar."""

    disjunction, conjunction, negation = _plain("or"), _plain("and"), _plain("not")
    subjects, heads, restricted = _plain("subjects"), _plain("heads"), _plain("restricted")
    row, if_then = _plain("row"), _plain("implies")
    equivalence, implication = _arrow("iff"), _arrow("implies")

    def listing(self, children: list[Any]) -> Syntax:
        return _make("list", children)

    def for_all(self, children: list[Any]) -> Syntax:
        return _make("for all", children, children[1].value)._replace(parts=(children[2], children[0]))

    def condition(self, children: list[Any]) -> Syntax:
        return _make("if", children)._replace(parts=(children[2], children[0]))

    def quantified(self, children: list[Any]) -> Syntax:
        return _make(children[0].type.lower(), children, children[0].value)

    def finite(self, children: list[Any]) -> Syntax:
        return _make("finite", children, children[1].value)

    def factorial(self, children: list[Any]) -> Syntax:
        return _make("factorial", children, children[1].value)

    def chain(self, children: list[Any]) -> Syntax:
        return _make("chain", children, tuple([relation.value for relation in children[1::2]]))

    def shape(self, children: list[Any]) -> Syntax:
        return _make("shape", children, children[1].value)

    def truth(self, children: list[Any]) -> Syntax:
        return _make("truth", children, children[0].value != "false")

    def sum(self, children: list[Any]) -> Syntax:
        return _make("terms", children, tuple([sign.value for sign in children[1::2]]))

    def signed(self, children: list[Any]) -> Syntax:
        return _make("signed", children, children[0].value)

    def term(self, children: list[Any]) -> Syntax:
        items: list[Syntax] = []
        for child in children:
            item = child if type(child) is Syntax else self.leaf([child])
            items = _with_bar(items, item) if item.kind == "bar" else [*items, item]
        return _make("term", items)

    def leaf(self, children: list[Any]) -> Syntax:
        token = children[0]
        return Syntax(token.type.lower(), (), token.value, token.span)

    def power(self, children: list[Any]) -> Syntax:
        base, _, exponent = children
        if base.kind == "name" and not base.parts:
            return Syntax("name", (exponent,), base.value, Span(base.span.start, exponent.span.end))
        return _make("power", children)

    def argument(self, children: list[Any]) -> Syntax:
        if len(children) == 3:
            return children[1]
        fraction = _make("frac" if children[2].value == r"\over" else "binom", children)
        return _make("term", [fraction])

    def group(self, children: list[Any]) -> Syntax:
        inside = children[0]
        return inside.parts[0] if inside.kind == "term" and len(inside.parts) == 1 else _make("group", children)

    def bracket(self, children: list[Any]) -> Syntax:
        return _make("bracket", children, (children[0].value, children[2].value))

    def command(self, children: list[Any]) -> Syntax:
        head = children[0]
        kind = {
            "ROOT": "root",
            "LOG": "function",
            "LIMIT": "limit",
            "EXTREMUM": "extremum",
            "AT": "bar",
            "BETWEEN": "bar",
        }.get(head.type, head.value)
        return _make("statistic" if head.type == "STATISTIC" else kind, children, head.value)

    def integral(self, children: list[Any]) -> Syntax:
        variable = _make("term", [self.leaf([children[-1]._replace(type="NAME")])])
        made = _make("integral", children)
        return made._replace(parts=(variable, *made.parts))

    def stieltjes(self, children: list[Any]) -> Syntax:
        made, measure = self.integral(children), self.leaf([children[-2]._replace(type="NAME")])
        return made._replace(kind="stieltjes", parts=(measure, *made.parts))

    def table(self, children: list[Any]) -> Syntax:
        return _make("table", children, children[0].value.removeprefix(r"\begin{").removesuffix("}"))
