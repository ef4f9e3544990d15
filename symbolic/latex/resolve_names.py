"""Resolves one written name: a variable, a constant, a member of a family, a call, or any of these with a power."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.names import CONSTANTS, Meaning, Names, family
from symbolic.latex.symbols import Piece, Symbol, is_latin, join
from symbolic.latex.syntax import Syntax, parse_tokens
from symbolic.latex.tokens import tokenize
from symbolic.latex.vocabulary import UNREAD_OPERATORS
from symbolic.tree import Span

_UPRIGHT_CONSTANTS = {r"\mathrm{e}": t.E, r"\mathrm{\pi}": t.PI}
_ARITHMETIC = frozenset({"+", "-", "/", "(", "*", r"\cdot"})


@dataclass(frozen=True)
class Binding:
    """A bound variable. `values` are those of an index with small literal bounds."""

    var: t.Var
    is_index: bool = False
    values: range | None = None


class NameResolver(ABC):
    def __init__(self, names: Names) -> None:
        self.names = names
        self.bound: dict[str, Binding] = {}

    @abstractmethod
    def expression(self, syntax: Syntax) -> t.Expr: ...

    @contextmanager
    def binding(self, bindings: Iterable[Binding]) -> Iterator[None]:
        outer, own = self.bound, {b.var.name: b for b in bindings if not isinstance(b.var, t.VariedMember)}
        for name in sorted(self.names.sized.intersection(own)):
            remedy = "use another name for a number; a claim is about all values of a matrix already"
            raise ReadError(own[name].var.span or Span(0, 0), f"the matrix `{name}` cannot be bound", remedy)
        self.bound = outer | own
        try:
            yield
        finally:
            self.bound = outer

    def plain(self, name: str, span: Span) -> t.Var:
        """The variable of this name, with its declared kind."""
        if name in self.bound:
            return t.Var(name, self.bound[name].var.kind, span=span)
        meaning = self.names.meanings.get(name)
        return t.Var(name, meaning.kind if meaning else "real", span=span)

    def _meaning(self, name: str) -> Meaning | None:
        return None if name in self.bound else self.names.meanings.get(name)

    def _is_declared(self, name: str) -> bool:
        return name in self.bound or name in self.names.meanings

    def _settle(self, item: Syntax) -> tuple[Symbol, Syntax | None]:
        """The name, and its exponent unless the superscript is part of it."""
        symbol = item.value
        if symbol.raised and self._is_declared((labelled := symbol.with_raised_label()).name):
            return labelled, None
        return symbol, item.parts[0] if item.parts else None

    def _value(self, symbol: Symbol, span: Span) -> t.Expr:
        """Of a name that is not a function."""
        name = symbol.name
        if symbol.outer:
            raise ReadError(span, "the name has two subscripts", "join them, as in `x_{ij}`")
        if name in self.bound:
            return self.plain(name, span)
        meaning = self.names.meanings.get(name)
        if meaning is None:
            if name in _UPRIGHT_CONSTANTS:
                return _UPRIGHT_CONSTANTS[name]
            self._refuse_undeclared(symbol, span)
        elif meaning.role == "constant":
            return t.Const("e" if name == "e" else "pi", span=span)
        return self._member(symbol, span) if symbol.label else self.plain(name, span)

    def _refuse_undeclared(self, symbol: Symbol, span: Span) -> None:
        name = symbol.name
        if name in CONSTANTS:
            raise ReadError(
                span, f"`{name}` may be a constant or a variable", f"add `constant {name}` or `real {name}`"
            )
        if symbol.stem in (r"\partial", r"\mathrm{d}"):
            raise ReadError(
                span, "a differential stands alone", r"write `\frac{\partial f}{\partial x}` or an integral"
            )
        if symbol.stem.startswith(r"\mathbb{") and symbol.stem[8] in "EVPRNZQ1":
            remedy = r"write `\mathbb{E}[X]` or `x \in \mathbb{R}`, or declare it with `real`"
            raise ReadError(span, f"`{name}` is not read in this place", remedy)
        dotted = re.fullmatch(r"\\d?dot\{(.+)\}", symbol.stem)
        if dotted and (under := self._meaning(symbol._replace(stem=dotted[1]).name)) and under.takes_arguments:
            raise ReadError(span, f"`{name}` may be a derivative or a name", f"write a prime, or add `real {name}`")
        if symbol.must_be_declared and symbol.stem in UNREAD_OPERATORS:
            raise ReadError(span, f"`{name}` is a standard operator that is not read", "write out what it stands for")
        if symbol.must_be_declared:
            raise ReadError(span, f"`{name}` may be a name or an operation", "declare it with `real` or `function`")
        if symbol.stem in self.names.lookalikes:
            twin = self.names.lookalikes[symbol.stem]
            raise ReadError(span, f"this letter is `{symbol.stem}`, but the scope has `{twin}`", "write the one meant")

    def _member(self, symbol: Symbol, span: Span) -> t.Expr:
        """A name with a subscript, which is a label unless an index runs over its family."""
        names, name, letters = self.names, symbol.name, symbol.letters
        running = names.families.get(family(symbol))
        indices = {letter for letter in letters if letter in self.bound and self.bound[letter].is_index}
        if running is None and not indices:
            return self.plain(name, span)
        indices |= {letter for letter in letters if letter in names.counters or letter in self.bound}
        indices |= {letter for letter in letters if self.plain(letter, span).kind == "integer"}
        if stray := (letters & (running or set())) - indices:
            cause = f"`{min(stray)}` runs over `{symbol.stem}` in a sum, product or limit, but is free in `{name}`"
            raise ReadError(span, cause, f"add `integer {min(stray)}` and write `for all {min(stray)}`, or rename it")
        kin = (meaning for meaning in names.meanings.values() if family(meaning.symbol) == family(symbol))
        declared = [meaning for meaning in kin if meaning.symbol.name not in names.defined_families]
        general: set[t.Kind] = {m.kind for m in declared if m.symbol.letters & (indices | (running or set()))}
        if not indices:
            return t.Var(name, min(general), span=span) if general else self.plain(name, span)
        subscript = self._subscript(symbol.label, indices, span)
        kind: t.Kind = min(general) if general else "real"
        indexed = t.Indexed(symbol.stem, subscript, symbol.suffix, kind, span=span)
        return self._among(indexed, indices, [m for m in declared if m.symbol.label], bool(general), span)

    def _among(
        self, indexed: t.Indexed, indices: set[str], declared: list[Meaning], general: bool, span: Span
    ) -> t.Expr:
        """Makes sure that the members which the scope singles out are the ones that the index reaches."""
        ranges = [self.bound[index].values if index in self.bound else None for index in indices]
        for meaning in declared:
            if meaning.role != "variable" and (
                meaning.symbol.letters & indices or meaning.parameters or None in ranges
            ):
                cause = f"`{meaning.symbol.name}` is defined for one subscript only, and this one varies"
                raise ReadError(span, cause, f"add an `index` line, or define `let {indexed.stem}(i) = …`")
        kinds = {meaning.symbol.name: meaning.kind for meaning in declared}
        if general and set(kinds.values()) == {indexed.kind} or set(kinds.values()) <= {"real"}:
            return indexed
        if not general and len(ranges) == 1 and ranges[0] and all(type(p) in (str, t.Var) for p in indexed.subscript):
            members = [indexed.member(lambda _, at=at: at) for at in ranges[0]]  # type: ignore[misc]
            reached: set[t.Kind] = {kinds.get(member.name, "real") for member in members}
            if len(reached) == 1:
                return t.Indexed(indexed.stem, indexed.subscript, indexed.suffix, reached.pop(), span=span)
        cause = f"only some members of `{indexed.stem}` are declared `integer` or `random`"
        raise ReadError(span, cause, f"declare them all at once, as in `integer {indexed.stem}_i`")

    def _subscript(self, label: Sequence[Piece], indices: set[str], span: Span) -> tuple[str | t.Expr, ...]:
        parts: list[str | t.Expr] = []
        for _, group in groupby(label, lambda piece: piece.text == ","):
            pieces = list(group)
            texts = [piece.text for piece in pieces]
            moving = [piece for piece in pieces if piece.letters & indices]
            if moving and (_ARITHMETIC.intersection(texts) or any(piece.text not in indices for piece in moving)):
                tokens = tokenize([lexeme for piece in pieces for lexeme in piece.lexemes])
                if any(a.type == "NAME" == b.type for a, b in zip(tokens, tokens[1:], strict=False)):
                    raise ReadError(span, "it is unclear where one subscript ends", "put commas between them")
                parts.append(self.expression(parse_tokens(tokens, span)))
                continue
            fixed = [text for text in texts if text not in indices and is_latin(text) and text.islower()]
            if moving and (re.match(r"[2-9]|\d\d", "".join(texts)) or (fixed and len(texts) > 2)):
                remedy = r"write `x_{2,i}` for two subscripts, `x_{2 \cdot i}` for a product, or `x_{\text{word}}`"
                raise ReadError(span, "the subscript can be taken in two ways", remedy)
            parts += [self.plain(text, span) if text in indices else text for text in texts]
        return _with_labels_joined(parts)

    def _function(self, item: Syntax) -> tuple[Meaning, tuple[int, ...], Syntax | None] | None:
        """The function that this names, how often it is differentiated in each parameter, and any exponent."""
        symbol, exponent = self._settle(item)
        if self._is_declared(symbol.name) and not symbol.outer:
            meaning = self._meaning(symbol.name)
            if not (meaning and meaning.takes_arguments):
                return None
            if exponent and len(meaning.parameters) == 1 and (order := re.fullmatch(r"\((\d\d?)\)", symbol.raised)):
                return meaning, (int(order[1]),), None
            return meaning, (0,) * len(meaning.parameters), exponent
        if symbol.is_bare:
            return None
        readings = [(symbol.with_raised_label(), None)] if symbol.raised else []
        for reading, power in [*readings, (symbol, exponent)]:
            if found := self._differentiated(reading, item.span):
                return *found, power
        return None

    def _differentiated(self, symbol: Symbol, span: Span) -> tuple[Meaning, tuple[int, ...]] | None:
        if symbol.primes and not symbol.outer:
            meaning = self._meaning(symbol._replace(primes=0).name)
            if meaning and meaning.takes_arguments:
                if len(meaning.parameters) != 1:
                    raise ReadError(
                        span, "a prime needs a declared function of one variable", "write `F_K` or a fraction"
                    )
                return meaning, (symbol.primes,)
        label = symbol.outer or symbol.label
        meaning = self._meaning((symbol if symbol.outer else symbol._replace(label=())).name) if label else None
        if not (meaning and meaning.parameters):
            return None
        texts = [piece.text for piece in label if piece.text != ","]
        # `F_{\text{KL}}` is the same name as `F_{KL}`.
        texts = [part for text in texts for part in (text if set(text) <= set(meaning.parameters) else [text])]
        spelled = ["".join(texts)] if "".join(texts) in meaning.parameters else texts
        if meaning.role != "implicit" and set(spelled) <= set(meaning.parameters):
            return meaning, tuple(map(spelled.count, meaning.parameters))
        positions = "123456789"[: len(meaning.parameters)] if len(meaning.parameters) > 1 else ""
        if set(spelled) <= {*meaning.parameters, *positions}:
            remedy = f"write the derivative in full or by its parameter's name, or add `real {symbol.name}`"
            raise ReadError(span, f"`{symbol.name}` may be a derivative or a name", remedy)
        return None


def _with_labels_joined(parts: list[str | t.Expr]) -> tuple[str | t.Expr, ...]:
    """A command before a letter keeps its space, so that a member's name is spelled as it would be if written."""
    joined: list[str | t.Expr] = []
    for part in parts:
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] = join((joined[-1], part))
        else:
            joined.append(part)
    return tuple(joined)
