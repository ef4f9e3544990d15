"""Resolves a name together with what follows it: a call, a moment, a product with a bracket, or a power."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Sequence

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import DELTA, core, doubtful_runs, factors, numeral, runs, spelling
from symbolic.latex.inference import holds_arguments
from symbolic.latex.names import STANDARD_FUNCTIONS, Meaning
from symbolic.latex.resolve_relatives import RelativeResolver
from symbolic.latex.symbols import Symbol, is_latin
from symbolic.latex.syntax import Syntax
from symbolic.latex.vocabulary import PROSE, TYPED
from symbolic.tree import Span

_EXPECTATION = re.compile(r"E|\\(math[a-z]+|boldsymbol)\{E\}")
_FUSED_WORD = re.compile(
    "|".join(["^ln", "ln$", *(word for word in TYPED if len(word) > 2 and TYPED[word][0] == "\\")])
)

Step = tuple[t.Expr, int]


class CallResolver(RelativeResolver):
    """Methods that take `items` and `at` return what stands there and the position after it."""

    @abstractmethod
    def _postfixed(self, value: t.Expr, item: Syntax) -> t.Expr: ...

    def _arguments(self, bracket: Syntax) -> tuple[t.Expr, ...]:
        if bracket.kind == "bracket" and bracket.value not in (("(", ")"), ("[", "]"), (r"\{", r"\}")):
            raise ReadError(bracket.span, "the two brackets do not match", "use a matching pair")
        return tuple(map(self.expression, bracket.parts[0].members("list")))

    def _named(self, items: Sequence[Syntax], at: int) -> Step:
        item = items[at]
        following = items[at + 1] if at + 1 < len(items) else None
        bracket = core(following) if following and is_bracket(core(following)) else None
        if function := self._function(item):
            return self._call(*function, items, at)
        if transposed := self._transposed(item):
            return transposed, at + 1
        symbol, exponent = self._settle(item)
        if following and _EXPECTATION.fullmatch(symbol.stem) and self._is_expectation(symbol, core(following)):
            if exponent or not symbol.is_bare:
                raise ReadError(item.span, "an expectation with a script is not read", r"write `\mathbb{E}[…]`")
            return self._moment("E", items, at)
        value = self._value(symbol, item.span)
        if following and symbol.name == DELTA and not self.names.delta_is_factor and DELTA not in self.bound:
            raise ReadError(
                item.span, r"`\Delta` may be a change or a factor", r"add `real \Delta`, or name the change"
            )
        is_defined = isinstance(value, t.DefinedMember)
        if (
            following
            and following.kind not in ("times", "slash")
            and not (is_defined or self._is_declared(symbol.name))
        ):
            self._refuse_operator(symbol, exponent, item.span)
        if bracket and not (is_defined or isinstance(value, t.Const)):
            self._refuse_call(symbol, exponent, bracket, item.span)
        if exponent is None:
            return value, at + 1
        if value == t.E:
            return t.Apply("exp", (self.expression(exponent),), span=item.span), at + 1
        if not isinstance(value, t.Const):
            self._refuse_label(symbol, exponent, item.span)
        return t.Pow(value, self.expression(exponent), span=item.span), at + 1

    def _refuse_operator(self, symbol: Symbol, exponent: Syntax | None, span: Span) -> None:
        """Before a factor, an undeclared `E_t` may take an expectation, and a `d` a differential."""
        name = symbol.name
        if name in self.names.closing:
            return
        if _EXPECTATION.fullmatch(symbol.stem):
            remedy = rf"declare what is `random` and write `E[…]`, or add `real {name}`"
            raise ReadError(span, f"`{name}` may be an expectation or a factor", remedy)
        if name == "d" and not exponent:
            remedy = (
                r"write a derivative such as `\frac{dY}{dt}`, or add `real dY` for a name, or `real d` for a factor"
            )
            raise ReadError(span, "`d` may be a differential or a factor", remedy)

    def _refuse_call(self, symbol: Symbol, exponent: Syntax | None, bracket: Syntax, span: Span) -> None:
        name = symbol.name
        if self._is_declared(name):
            return
        if exponent or bracket.value[0] != "(":
            doubtful = holds_arguments(bracket, self.names) and not (exponent and name in self.names.factors)
        else:
            doubtful = name not in self.names.factors or numeral(bracket.parts[0]) is not None
        if doubtful:
            stem = symbol._replace(primes=0).name
            as_function = f"constant {stem}" if stem in STANDARD_FUNCTIONS else f"function {stem}(x)"
            remedy = rf"add `{as_function}` or `real {name}`, or write `{name} \cdot (…)`"
            raise ReadError(span, f"`{name}(…)` may be a call or a product", remedy)

    def _refuse_label(self, symbol: Symbol, exponent: Syntax, span: Span) -> None:
        """A superscript of letters alone may be a label, such as a type."""
        if not symbol.raised:
            return
        items = factors(exponent, self.names) if exponent.kind == "term" else ()
        letters = [item.value.name for item in items if item.kind == "name" and not item.parts]
        if letters and len(letters) == len(items) and not any(item.value.label for item in items):
            unknown = [name for name in letters if not self._is_declared(name)]
            capitals = [name for name in unknown if is_latin(name) and name.isupper()]
            if len(letters) == 1:
                doubtful = bool(capitals) or any(name not in self.names.exponents for name in unknown)
            else:
                word = all(item.value.joined for item in items[1:])
                doubtful = word and (len(capitals) == len(letters) or not self._occur_elsewhere(letters))
        elif symbol.raised == "0" or (symbol.raised == "1" and symbol.name in self.names.numbered):
            letters = [symbol.name]
            doubtful = not (self._is_declared(symbol.name) or symbol.name in self.names.zeroth_bases)
        else:
            doubtful = bool(re.fullmatch(r"\((\d+|[A-Za-z])\)", symbol.raised))
        if doubtful:
            name = symbol.with_raised_label().name
            remedy = f"add `real {name}` for a name, or `real {', '.join(letters)}` for a power"
            raise ReadError(span, f"`{name}` may be a name or a power", remedy if letters else "declare it as a name")

    def _occur_elsewhere(self, letters: list[str]) -> bool:
        return any(self._is_declared(name) or name in self.names.separate for name in letters)

    def _refuse_words(self, items: Sequence[Syntax]) -> None:
        """Letters that touch are a product only if they cannot be a word or a name."""
        for run in runs(items):
            word = spelling(items, run)
            known = all(self._is_declared(items[at].value.name) for at in run)
            if (word.lower() in PROSE and word[1:].islower() or _FUSED_WORD.search(word)) and not known:
                remedy = "put spaces between its factors, or move prose to a `%` comment"
                raise ReadError(items[run.start].span, f"`{word}` may be a word or a product", remedy)
        for run in doubtful_runs(items):
            names = [self._settle(items[at])[0].name for at in run]
            if not all(
                self._is_declared(name) or name in self.names.letters or self._function(items[at])
                for name, at in zip(names, run, strict=True)
            ):
                word = spelling(items, run)
                remedy = f"add `real {word}` for one name, or `real {', '.join(dict.fromkeys(names))}` for a product"
                raise ReadError(items[run.start].span, f"`{word}` may be one name or a product", remedy)

    def _call(
        self, meaning: Meaning, orders: tuple[int, ...], power: Syntax | None, items: Sequence[Syntax], at: int
    ) -> Step:
        span, name = items[at].span, meaning.symbol.name
        running = self.names.indices.union(index for index, binding in self.bound.items() if binding.is_index)
        if name not in self.names.defined_families and (indices := sorted(meaning.symbol.letters & running)):
            raise ReadError(span, f"`{name}` is one function, whatever `{indices[0]}` is", "make the index a parameter")
        following = items[at + 1] if at + 1 < len(items) else None
        bracket = core(following) if following and is_bracket(core(following)) else None
        if bracket and bracket.value[0] != "(" and meaning.role == "implicit":
            bracket = None
        if following and bracket:
            if power or bracket.value[0] != "(":
                remedy = rf"write `{name}(x)` or `({name}(x))^2` for a call, and `{name} \cdot (…)` for a product"
                raise ReadError(span, f"this use of the function `{name}` can be taken in two ways", remedy)
            span = Span(span.start, bracket.span.end)
            return self._postfixed(self._applied(meaning, orders, self._arguments(bracket), span), following), at + 2
        if meaning.role == "constant":
            raise ReadError(span, f"`{name}` is a function here", f"write `{name}(x)`")
        if power:
            self._refuse_label(items[at].value, power, span)
        call = self._applied(meaning, orders, self._declared_arguments(meaning, span), span)
        return t.Pow(call, self.expression(power), span=span) if power else call, at + 1

    def _declared_arguments(self, meaning: Meaning, span: Span) -> tuple[t.Var, ...]:
        for parameter in meaning.parameters:
            other = self._meaning(parameter)
            if other and other.role in ("function", "defined function", "constant"):
                raise ReadError(span, f"its parameter `{parameter}` is not a variable here", "give the arguments")
        return tuple(self.plain(parameter, span) for parameter in meaning.parameters)

    def _applied(self, meaning: Meaning, orders: tuple[int, ...], args: tuple[t.Expr, ...], span: Span) -> t.Expr:
        name, count = meaning.symbol.name, len(meaning.parameters) or 1
        product = rf"write `{name} \cdot (…)` for a product"
        if meaning.role == "implicit":
            parameters = self._declared_arguments(meaning, span)
            if args != parameters or self.bound.keys() & set(meaning.parameters):
                cause = (
                    f"the implicit function `{name}` is known only at its own free `{', '.join(meaning.parameters)}`"
                )
                raise ReadError(span, cause, f"{product}, or declare it with `function`")
            unknown = self.plain(name, span)
            return t.Derivative(unknown, parameters * orders[0], span=span) if any(orders) else unknown
        if len(args) != count:
            raise ReadError(span, f"`{name}` takes {count} argument{'s' * (count > 1)}", f"give as many, or {product}")
        if meaning.role == "constant":
            return t.Apply(name[1:], args, span=span)
        return t.Call(name, args, orders, meaning.parameters, span=span)

    def _is_expectation(self, symbol: Symbol, following: Syntax) -> bool:
        if self._is_declared(symbol.name):
            return False
        if symbol.stem == r"\mathbb{E}" or (
            is_bracket(following) and (symbol.stem != "E" or following.value[0] == "[")
        ):
            return True
        is_random = any(meaning.kind == "random" for meaning in self.names.meanings.values())
        return is_random and following.kind not in ("times", "slash")

    def _moment(self, operator: str, items: Sequence[Syntax], at: int) -> Step:
        span, following = items[at].span, items[at + 1]
        bracket = core(following)
        if is_bracket(bracket) or bracket.kind == "group":
            args = self._arguments(bracket)
        elif bracket.kind == "name" and following is bracket and not bracket.parts and at + 2 == len(items):
            args = (self._value(bracket.value, bracket.span),)
        else:
            raise ReadError(span, f"it is unclear how far `{operator}` reaches", "put its argument in brackets")
        if len(args) != 1 + (operator == "Cov"):
            raise ReadError(span, f"`{operator}` has the wrong number of arguments", "write `E[X]` or `Cov(X, Y)`")
        if following is not bracket and operator != "Cov" and not isinstance(args[0], t.Var):
            raise ReadError(span, "the power may be inside or outside the moment", "write `E[(…)^2]` or `(E[…])^2`")
        moment = t.Moment(operator, args, span=Span(span.start, bracket.span.end))  # type: ignore[arg-type]
        return self._postfixed(moment, following), at + 2


def is_bracket(item: Syntax) -> bool:
    return item.kind == "bracket" and item.value[0] in ("(", "[", r"\{")
