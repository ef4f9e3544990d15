"""Groups a term's factors before any is resolved: letters into words, `\\Delta p` into a name, `dp/dt` into one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbolic.latex.errors import ReadError
from symbolic.latex.names import Names
from symbolic.latex.roles import DIFFERENTIALS
from symbolic.latex.symbols import Symbol, is_latin
from symbolic.latex.syntax import Syntax
from symbolic.tree import Num, Span

DELTA = r"\Delta"
MAX_ORDER = 20
_DS = (*DIFFERENTIALS, r"\partial")


class Head(NamedTuple):
    """What a declaration names: `w^M` or `F(K, L)`."""

    symbol: Symbol
    parameters: tuple[Symbol, ...]
    span: Span


def factors(term: Syntax, names: Names) -> Sequence[Syntax]:
    """Adds the kind `derivative`: its parts are the variables, then the body if the numerator holds it."""
    items: Sequence[Syntax] = term.parts
    if len(items) == 1 and items[0].kind != "frac":
        return items
    if names.words:
        items = _with_words(items, names)
    grouped: list[Syntax] = []
    for item in items:
        if (
            len(grouped) >= 6
            and grouped[-3].kind == "slash"
            and _is_d(grouped[-6])
            and _under_logarithm([*grouped[-2:], item])
        ):
            span = Span(grouped[-6].span.start, item.span.end)
            if elasticity := _derivative(as_term(grouped[-6:-3]), as_term([*grouped[-2:], item]), span, names):
                del grouped[-6:]
                item = elasticity
        elif item.kind == "frac" and item.value != "elasticity":
            item = _derivative(item.parts[0], item.parts[1], item.span, names) or item
        elif item.kind == "name" and grouped:
            if is_delta(grouped[-1]) and not grouped[-1].parts:
                change = _prefixed(grouped[-1], item)
                if not names.delta_is_factor or change.value.name in names.meanings:
                    grouped.pop()
                    item = change
            elif len(grouped) >= 4 and grouped[-2].kind == "slash" and _is_d(grouped[-4]) and _is_d(grouped[-1]):
                span = Span(grouped[-4].span.start, item.span.end)
                if derivative := _derivative(as_term(grouped[-4:-2]), as_term([grouped[-1], item]), span, names):
                    del grouped[-4:]
                    item = derivative
        grouped.append(item)
    return grouped


def as_term(items: Sequence[Syntax]) -> Syntax:
    return Syntax("term", tuple(items), None, Span(items[0].span.start, items[-1].span.end))


def core(item: Syntax) -> Syntax:
    """A factor without its powers and factorials."""
    while item.kind in ("power", "factorial"):
        item = item.parts[0]
    return item


def is_delta(item: Syntax) -> bool:
    return item.kind == "name" and item.value.name == DELTA


def lone(syntax: Syntax, names: Names) -> Symbol | None:
    """The name that is the whole of this, if one is."""
    items = factors(syntax, names) if syntax.kind == "term" else ()
    if len(items) != 1 or items[0].kind != "name":
        return None
    symbol = names.settle(items[0].value)
    return None if items[0].parts and symbol is items[0].value else symbol


def numeral(syntax: Syntax) -> Num | None:
    """The unsigned number that is the whole of this, if one is."""
    is_numeral = syntax.kind == "term" and len(syntax.parts) == 1 and syntax.parts[0].kind == "number"
    return syntax.parts[0].value if is_numeral else None


def runs(items: Sequence[Syntax]) -> Iterator[range]:
    """The positions of each run of two or more letters that touch."""
    start = 0
    for position in range(1, len(items) + 1):
        if position == len(items) or items[position].kind != "name" or not items[position].value.joined:
            if position - start > 1:
                yield range(start, position)
            start = position


def capital_runs(items: Sequence[Syntax], run: range) -> Iterator[range]:
    start = run.start
    for position in range(run.start, run.stop + 1):
        stem = items[position].value.stem if position < run.stop else ""
        if not (is_latin(stem) and stem.isupper()):
            if position - start > 1:
                yield range(start, position)
            start = position + 1


def spelling(items: Sequence[Syntax], run: range) -> str:
    return "".join(items[position].value.stem for position in run)


def doubtful_runs(items: Sequence[Syntax]) -> Iterator[range]:
    """The runs that may be one name: capitals, and anything as long as a word."""
    for run in runs(items):
        yield from [run] if len(run) > 3 and not _has_bare_capital(items, run) else capital_runs(items, run)


def _has_bare_capital(items: Sequence[Syntax], run: range) -> bool:
    return not spelling(items, run)[1:].islower()


def _merged(items: Sequence[Syntax], run: range) -> Syntax:
    first, last = items[run.start], items[run.stop - 1]
    symbol = last.value._replace(stem=spelling(items, run), joined=False)
    return Syntax("name", last.parts, symbol, Span(first.span.start, last.span.end))


def _prefixed(delta: Syntax, item: Syntax) -> Syntax:
    symbol = item.value._replace(stem=f"{DELTA} {item.value.stem}", joined=False)
    return Syntax("name", item.parts, symbol, Span(delta.span.start, item.span.end))


def _with_words(items: Sequence[Syntax], names: Names) -> list[Syntax]:
    words: list[range] = []
    for run in runs(items):
        whole = [run, run[1:]] if items[run.start].value.stem == "d" else [run]
        found = [part for part in whole if spelling(items, part) in names.words][:1]
        words += found or [part for part in capital_runs(items, run) if spelling(items, part) in names.words]
    grouped = list(items)
    for word in reversed(words):
        grouped[word.start : word.stop] = [_merged(items, word)]
    return grouped


def head(syntax: Syntax) -> Head:
    """In a declaration all touching letters are one name, and a superscript is a label."""
    items = list(syntax.parts) if syntax.kind == "term" else []
    parameters: tuple[Symbol, ...] = ()
    if len(items) > 1 and items[-1].kind == "bracket" and items[-1].value == ("(", ")"):
        heads = [head(part) for part in items.pop().parts[0].members("list")]
        parameters = tuple(parameter.symbol for parameter in heads if not parameter.parameters)
        if len({parameter.name for parameter in parameters}) != len(heads):
            raise ReadError(syntax.span, "the parameters must be different names", "write it as in `F(K, L)`")
    for run in reversed(list(runs(items))):
        items[run.start : run.stop] = [_merged(items, run)]
    if len(items) == 2 and is_delta(items[0]) and not items[0].parts and items[1].kind == "name":
        items = [_prefixed(*items)]
    if len(items) != 1 or items[0].kind != "name" or (items[0].parts and not items[0].value.raised):
        raise ReadError(syntax.span, "a name is expected here", "write it as in `a`, `w^M` or `F(K, L)`, with commas")
    symbol = items[0].value
    if symbol.outer or symbol.stem in _DS[1:]:
        raise ReadError(syntax.span, "this cannot be a name", "choose another")
    return Head(symbol.with_raised_label(), parameters, syntax.span)


def _is_d(item: Syntax) -> bool:
    return item.kind == "name" and item.value.name in _DS


def _order(item: Syntax, names: Names) -> int | None:
    if not item.parts or names.settle(item.value) is not item.value:
        return 1
    raised = item.value.raised
    return int(raised) if raised.isdigit() and len(raised) < 3 and 0 < int(raised) <= MAX_ORDER else None


def _under_logarithm(items: Sequence[Syntax]) -> Syntax | None:
    r"""The `x` of `d \ln x`."""
    if len(items) != 3 or items[1].kind != "function" or items[1].value not in ("ln", "log") or items[1].parts:
        return None
    return items[2].parts[0] if items[2].kind == "bracket" else as_term(items[2:])


def _derivative(above: Syntax, below: Syntax, span: Span, names: Names) -> Syntax | None:
    if above.kind != "term" or below.kind != "term" or not (_is_d(above.parts[0]) and _is_d(below.parts[0])):
        return None
    top, bottom = factors(above, names), factors(below, names)
    if len(bottom) == 1 or "times" in (bottom[1].kind, top[min(1, len(top) - 1)].kind):
        return None
    partial = top[0].value.name == r"\partial"
    if len(top) > 1 and (logged := _under_logarithm(bottom)):
        slopes = (Syntax("derivative", (logged, as_term(side[1:])), (1, partial), span) for side in (top, bottom))
        return Syntax("frac", tuple(as_term([slope]) for slope in slopes), "elasticity", span)
    variables: list[Syntax] = []
    for d, variable in zip(bottom[::2], [*bottom[1::2], None], strict=False):
        is_d = _is_d(d) and not d.parts and (d.value.name == r"\partial") == partial
        order = _order(variable, names) if is_d and variable and variable.kind == "name" else None
        if not (variable and order):
            variables.clear()
            break
        symbol = names.settle(variable.value)._replace(raised="", joined=False)
        variables += [as_term([Syntax("name", (), symbol, variable.span)])] * order
    if variables and len(variables) == _order(top[0], names):
        body = [as_term(top[1:])] if top[1:] else []
        return Syntax("derivative", (*variables, *body), (len(variables), partial), span)
    if not partial and names.role("d") in ("variable", "defined value"):
        return None
    remedy = r"write `\frac{d^2 y}{dx^2}` with one name after each `d` below, or `d \cdot x` for a product"
    raise ReadError(span, "this looks like a derivative, but its variables or its order do not fit", remedy)
