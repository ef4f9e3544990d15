r"""Resolves what `index` lines allow: members of a defined family, sums without bounds, and a member that is varied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.names import Meaning, Names, family
from symbolic.latex.resolve_calls import Step
from symbolic.latex.resolve_chance import ChanceResolver
from symbolic.latex.symbols import Symbol, is_latin
from symbolic.latex.syntax import Syntax
from symbolic.tree import Expr, Span


def subscripted(syntax: Syntax) -> Iterator[Symbol]:
    """The names in it that have a subscript."""
    if syntax.kind == "name" and syntax.value.label:
        yield syntax.value
    for part in syntax.parts:
        yield from subscripted(part)


class IndexResolver(ChanceResolver):
    def __init__(self, names: Names) -> None:
        super().__init__(names)
        # The indices of the member that is being called, by the place where its name starts.
        self._called: dict[int, tuple[Expr, ...]] = {}

    def range_of(self, var: t.Var) -> t.Statement:
        lower, upper = self.names.ranges[var.name]
        return t.Compare(lower, "<=", var) if upper == t.INFINITY else t.Chain((lower, var, upper), ("<=", "<="))

    def with_ranges(self, variables: Iterable[t.Var], domain: t.Statement) -> t.Statement:
        """A declared index keeps to its range wherever it is bound."""
        own = [self.range_of(var) for var in variables if var.name in self.names.indices]
        return domain if set(own) <= set(t.conjuncts(domain)) else t.all_of([*own, domain])

    def as_index(self, var: t.Var, body: Syntax) -> t.Var:
        """The `i` of `p_i > 0 for all i` is an integer, if a sum runs over `p`."""
        members = (s for s in subscripted(body) if var.name in s.letters and family(s) in self.names.families)
        return var if self._is_declared(var.name) or not any(members) else t.Var(var.name, "integer", span=var.span)

    def _declared_bounds(self, var: t.Var, item: Syntax) -> tuple[Expr, Expr]:
        if var.name not in self.names.ranges:
            remedy = rf"write `\{item.kind}_{{{var.name}=1}}^{{n}}`, or add `index {var.name} = 1, \dots, n`"
            raise ReadError(item.span, "the index and both bounds are needed", remedy)
        return self.names.ranges[var.name]

    def varied(self, var: t.Var) -> t.Var:
        """A name that an operator is about to vary, which may be one member of a family."""
        symbol, span = self.names.symbols.get(var.name, Symbol(var.name)), var.span or Span(0, 0)
        if not symbol.label or var.name in self.bound:
            return var
        if self._defined_member(symbol, span):
            raise ReadError(span, f"`{var.name}` is not a free variable", "use a variable that it depends on")
        if self.names.role(var.name) not in (None, "variable") or family(symbol) not in self.names.families:
            return var
        member = self._member(symbol, span)
        return t.VariedMember(var.name, member.kind, member, span=span) if isinstance(member, t.Indexed) else var

    def _named(self, items: Sequence[Syntax], at: int) -> Step:
        item, symbol = items[at], items[at].value
        found = self._defined_member(symbol._replace(primes=0), item.span) if self.names.defined_families else None
        if not (found and found[0].parameters):
            return super()._named(items, at)
        self._called[item.span.start] = found[1]
        as_defined = item._replace(value=symbol._replace(label=found[0].symbol.label))
        return super()._named([*items[:at], as_defined, *items[at + 1 :]], at)

    def _applied(self, meaning: Meaning, orders: tuple[int, ...], args: tuple[Expr, ...], span: Span) -> Expr:
        call = super()._applied(meaning, orders, args, span)
        if meaning.symbol.name not in self.names.defined_families:
            return call
        if span.start not in self._called:
            raise ReadError(span, f"this use of the family `{meaning.symbol.name}` is not read", "write a fraction")
        return self._of_family(meaning, self._called[span.start], span, args, orders)

    def _value(self, symbol: Symbol, span: Span) -> Expr:
        if not symbol.outer and (found := self._defined_member(symbol, span)):
            return self._of_family(*found, span)
        plain = symbol._replace(primes=0)
        if symbol.primes and not self._is_declared(symbol.name) and self._defined_member(plain, span):
            remedy = f"write a fraction, or add `real {symbol.name}`"
            raise ReadError(span, f"`{symbol.name}` may be a derivative or a name", remedy)
        return super()._value(symbol, span)

    def _of_family(
        self, meaning: Meaning, at: tuple[Expr, ...], span: Span, args: tuple[Expr, ...] = (), by: tuple[int, ...] = ()
    ) -> t.DefinedMember:
        symbol, own = meaning.symbol, self.names.defined_families[meaning.symbol.name]
        label = tuple(own.index(piece.text) if piece.text in own else piece.text for piece in symbol.label)
        parts = (*at, *args), (0,) * len(at) + by, (*own, *meaning.parameters)
        return t.DefinedMember(symbol.name, *parts, symbol.stem, label, symbol.suffix, span=span)

    def _defined_member(self, symbol: Symbol, span: Span) -> tuple[Meaning, tuple[Expr, ...]] | None:
        """The family that a `let` or `solve` line defines, and this member's indices."""
        kin = [
            m
            for name in self.names.defined_families
            if family((m := self.names.meanings[name]).symbol) == family(symbol)
        ]
        if not kin or not symbol.label or symbol.name in self.bound:
            return None
        for match in (self._piece_by_piece, self._as_expressions):
            for meaning in kin:
                if (at := match(meaning, symbol, span)) and self._may_reach(meaning, at, symbol, span):
                    return meaning, at
        letter = symbol.label[0].text
        if len(symbol.label) == 1 and is_latin(letter) and letter.islower() and not self._is_declared(symbol.name):
            remedy = f"add `{letter}` to an `index` line, or add `real {symbol.name}`"
            raise ReadError(span, f"`{symbol.name}` may be a member of `{kin[0].symbol.name}`, or a name", remedy)
        return None

    def _is_index(self, text: str, span: Span) -> bool:
        return self.plain(text, span).kind == "integer" or text in self.names.counters

    def _piece_by_piece(self, meaning: Meaning, symbol: Symbol, span: Span) -> tuple[Expr, ...]:
        own, at = self.names.defined_families[meaning.symbol.name], dict[str, Expr]()
        wanted, given = ([p.text for p in s.label if p.text != ","] for s in (meaning.symbol, symbol))
        if len(wanted) != len(given):
            return ()
        for slot, text in zip(wanted, given, strict=True):
            if slot in own and (text.isdigit() or self._is_index(text, span)):
                value = t.as_expr(int(text)) if text.isdigit() else self.plain(text, span)
                if at.setdefault(slot, value) != value:
                    return ()
            elif slot != text:
                return ()
        return tuple(at[slot] for slot in own)

    def _as_expressions(self, meaning: Meaning, symbol: Symbol, span: Span) -> tuple[Expr, ...]:
        """As in `s_{i+1}` and `s_{12}`."""
        own = self.names.defined_families[meaning.symbol.name]
        if tuple(piece.text for piece in meaning.symbol.label if piece.text != ",") != own:
            return ()
        indices = {letter for letter in symbol.letters if self._is_index(letter, span)}
        text = "".join(piece.text for piece in symbol.label)
        if text.isdigit() and any(name.startswith(f"{symbol.stem}_") and len(letters & self.names.indices) > 1
                                  for name, letters in self.names.labels.items()):  # fmt: skip
            return ()
        if text.startswith("-") and not text[1:].isdigit():
            raise ReadError(span, f"`{symbol.name}` may stand for all the others", "define it with `let`")
        parts = [
            part.strip(",") if isinstance(part, str) else part for part in self._subscript(symbol.label, indices, span)
        ]
        numbers = [p for part in parts for p in (filter(None, part.split(",")) if isinstance(part, str) else [part])]
        if len(numbers) != len(own) or any(isinstance(part, str) and not part.isdigit() for part in numbers):
            return ()
        return tuple(t.as_expr(int(part)) if isinstance(part, str) else part for part in numbers)

    def _may_reach(self, meaning: Meaning, at: tuple[Expr, ...], symbol: Symbol, span: Span) -> bool:
        """A number outside the range makes a name of its own, as `s_0` is for an outside good."""
        for name, index in zip(self.names.defined_families[meaning.symbol.name], at, strict=True):
            lower, upper = self.names.ranges.get(name, (index, index))
            for low, high in ((lower, index), (index, upper)):
                if isinstance(low, t.Num) and isinstance(high, t.Num) and low.value > high.value:
                    return False
        if symbol.name != meaning.symbol.name and self.names.role(symbol.name) not in (None, "variable"):
            cause = f"`{symbol.name}` is defined twice, since `{meaning.symbol.name}` covers it"
            raise ReadError(span, cause, "use `cases` in one definition, or another name")
        return True
