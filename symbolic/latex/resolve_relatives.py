"""Resolves an undeclared name that is made from a declared one: `Y_K`, `y'`, `\\dot{k}`, `v_1`, `\\epsilon_{t-1}`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.names import DATES, Meaning, family
from symbolic.latex.resolve_names import NameResolver
from symbolic.latex.symbols import Symbol
from symbolic.latex.syntax import Syntax
from symbolic.latex.vocabulary import TRANSPOSES
from symbolic.tree import Span

_DOTTED = re.compile(r"\\(d?)dot\{(.+)\}")


class RelativeResolver(NameResolver):
    def _value(self, symbol: Symbol, span: Span) -> t.Expr:
        if self._is_declared(symbol.name) and not symbol.outer:
            return super()._value(symbol, span)
        for base in _bases(symbol):
            if (meaning := self._meaning(base)) and meaning.role == "defined value":
                if base not in self.names.defined:
                    self.names.read_early.setdefault(base, []).append((symbol, span))
                elif value := self._of_defined(base, symbol, span):
                    return value
        if symbol.primes and self.plain(plain := symbol._replace(primes=0).name, span).kind == "random":
            cause = f"`{plain}` is random, and `{symbol.name}` may be so too"
            raise ReadError(span, cause, f"add `random {symbol.name}` or `real {symbol.name}`")
        value = super()._value(symbol, span)
        return self._at_another_date(symbol, value) if isinstance(value, t.Var) and symbol.label else value

    def _transposed(self, item: Syntax) -> t.Expr | None:
        r"""`A^\top`, `A^T` and `A'` of a matrix. A prime is read so only on a name that a `matrix` line declares."""
        symbol = item.value
        if not self.names.has_matrices or self._is_declared(self._settle(item)[0].name) and not symbol.raised:
            return None
        if symbol.raised in TRANSPOSES and not self._is_declared(symbol.raised):
            base = None if self._is_declared(symbol.with_raised_label().name) else symbol
        elif item.parts:
            return None
        elif (mark := next((mark for mark in TRANSPOSES if symbol.marks.endswith(mark)), None)) is not None:
            base = symbol._replace(marks=symbol.marks.removesuffix(mark).strip())
        else:
            base = (
                symbol._replace(primes=0)
                if symbol.primes == 1 and symbol._replace(primes=0).name in self.names.sized
                else None
            )
        if (
            base is None
            or base.name in self.bound
            or not self.names.is_matrix(matrix := t.Var(base.name, span=item.span))
        ):
            return None
        return t.Apply("transpose", (matrix,), span=item.span)

    def refuse_early_use(self, name: str) -> None:
        """A name that was read as one of its own before this definition must not mean something else after it."""
        for symbol, span in self.names.read_early.pop(name, ()):
            if self._of_defined(name, symbol, span):
                cause = f"`{symbol.name}` is used before `{name}` is defined, and may be a name or be made from it"
                raise ReadError(span, cause, f"move the `let` up, or add `real {symbol.name}`")

    def _of_defined(self, base: str, symbol: Symbol, span: Span) -> t.Expr | None:
        defined, body = self.names.defined[base], t.Var(base, span=span)
        own = sorted(var.name for var in defined.variables)
        declare = f"or add `real {symbol.name}`"
        if dotted := _DOTTED.fullmatch(symbol.stem) if not base.startswith(symbol.stem) else None:
            if "t" not in own:
                raise ReadError(span, f"`{symbol.name}` may be a derivative or a name", f"write a fraction, {declare}")
            return t.Derivative(body, (self.plain("t", span),) * (1 + len(dotted[1])), span=span)
        if base == symbol._replace(primes=0).name and not symbol.outer:
            if defined.is_matrix:
                return None
            if len(own) != 1 or self.names.primed - self.names.meanings.keys():
                raise ReadError(span, f"`{symbol.name}` may be a derivative or a name", f"write a fraction, {declare}")
            return t.Derivative(body, (self.plain(own[0], span),) * symbol.primes, span=span)
        label = symbol.outer or symbol.label
        texts = [piece.text for piece in label if piece.text != ","]
        if defined.is_matrix and (indices := self._entry_indices([piece.text for piece in label], span)):
            return t.Entry(body, indices, span=span)
        spelled = ["".join(texts)] if "".join(texts) in own else texts
        if not set(spelled) <= set(own):
            return None
        if any(name in self.bound and self.bound[name].is_index for name in spelled):
            raise ReadError(span, f"`{symbol.name}` may be a derivative or a member", f"make `{base}` a function")
        return t.Derivative(body, tuple(self.plain(name, span) for name in spelled), True, span=span)

    def _entry_indices(self, texts: list[str], span: Span) -> tuple[t.Expr, ...]:
        parts = "".join(texts).split(",") if "," in texts else texts
        is_index = [part in self.bound or self.plain(part, span).kind == "integer" for part in parts]
        if not all(index or part.isdigit() for index, part in zip(is_index, parts, strict=True)):
            return ()
        return tuple(t.as_expr(int(part)) if part.isdigit() else self.plain(part, span) for part in parts)

    def _at_another_date(self, symbol: Symbol, var: t.Var) -> t.Var:
        """A lag of a random variable is random. It is never a constant, nor free beside the date that is defined."""
        dates = symbol.letters & DATES
        for kin in self._kin(symbol):
            name, shared = kin.symbol.name, dates & kin.symbol.letters
            if kin.kind == "random" and var.kind != "random":
                if shared:
                    return t.Var(var.name, "random", span=var.span)
                if kin.symbol.label or dates:
                    cause = f"`{name}` is random, and `{var.name}` may be so too"
                    raise ReadError(var.span, cause, f"add `random {var.name}` or `real {var.name}`")
            defined = self.names.defined.get(name)
            if defined and shared and (defined.is_random or var not in defined.variables):
                cause = f"`{name}` is defined for that subscript only, so `{var.name}` would be a free name"
                raise ReadError(var.span, cause, f"define a function of `{min(shared)}`, or declare `{var.name}`")
        return var

    def _kin(self, symbol: Symbol) -> Iterator[Meaning]:
        plain = (meaning for name, meaning in self.names.meanings.items() if name not in self.names.defined_families)
        return (meaning for meaning in plain if family(meaning.symbol) == family(symbol))


def _bases(symbol: Symbol) -> Iterator[str]:
    """The names that it is with one addition."""
    if symbol.outer:
        yield symbol.name
        return
    if symbol.primes:
        yield symbol._replace(primes=0).name
    if symbol.label:
        yield symbol._replace(label=()).name
    if dotted := _DOTTED.fullmatch(symbol.stem):
        yield symbol._replace(stem=dotted[2]).name
