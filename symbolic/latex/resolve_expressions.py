"""Resolves expressions: how far each operator in a row of factors reaches, and what each factor is."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import as_term, core, factors, lone, numeral
from symbolic.latex.identities import with_identities
from symbolic.latex.resolve_calls import Step, is_bracket
from symbolic.latex.resolve_indices import IndexResolver
from symbolic.latex.resolve_names import Binding
from symbolic.latex.syntax import Syntax
from symbolic.latex.vocabulary import SET_OPERATORS, TRANSPOSES
from symbolic.scope import MAX_UNROLLED
from symbolic.tree import Span

_FENCES = {(r"\lfloor", r"\rfloor"): "floor", (r"\lceil", r"\rceil"): "ceil"} | {
    (left, right): "abs" for left in ("|", r"\lvert") for right in ("|", r"\rvert")
}
_QUOTIENTS = {"cot": ("cos", "sin"), "coth": ("cosh", "sinh"), "sec": (None, "cos"), "csc": (None, "sin")}
# After these `f(x)^2` is a square of the value; after the others it may be a square of the argument.
_POWER_IS_OUTSIDE = frozenset({"max", "min", "sqrt", "abs", "floor", "ceil", "det", "tr", "exp", "sign", "sgn"})
_DISTRIBUTIONS = frozenset({"F", "G", "H", r"\mu", r"\Phi"})
_OPERATORS = ("times", "slash")
_BINDERS = ("sum", "prod", "limit")


class ExpressionResolver(IndexResolver):
    def expression(self, syntax: Syntax) -> t.Expr:
        return self._beside_matrices(self._expression(syntax))

    def _beside_matrices(self, node: t.N) -> t.N:
        return with_identities(node, self.names) if self.names.has_matrices else node

    def _expression(self, syntax: Syntax) -> t.Expr:
        kind = syntax.kind
        if kind == "term":
            return self._term(syntax)
        if kind == "signed":
            return self._signed(syntax.value, syntax.parts[0], syntax.span)
        if kind == "terms":
            first, *rest = syntax.parts
            later = [self._signed(sign, part, part.span) for sign, part in zip(syntax.value, rest, strict=True)]
            terms = (self.expression(first), *later)
            _refuse_escaped_index(syntax.parts, terms)
            _refuse_division_by_one(syntax.parts[:-1])
            return t.Add(terms, span=syntax.span)
        if kind in ("list", "subjects"):
            is_decimal = len(syntax.parts) == 2 and all(map(numeral, syntax.parts))
            remedy = (
                "write a decimal as 0.5"
                if is_decimal
                else r"write a vector with `\begin{pmatrix}`, or each entry alone"
            )
            raise ReadError(syntax.span, "a comma stands where one expression is expected", remedy)
        raise ReadError(syntax.span, "a statement stands where an expression is expected", "check the brackets")

    def extended(self, syntax: Syntax) -> t.Expr:
        """An expression or a signed infinity."""
        term = syntax.parts[0] if syntax.kind == "signed" else syntax
        if term.kind == "term" and [part.kind for part in term.parts] == ["infinity"]:
            return t.Neg(t.INFINITY) if syntax.value == "-" else t.INFINITY
        return self.expression(syntax)

    def sizes(self, syntax: Syntax) -> tuple[t.Expr, t.Expr]:
        r"""The rows and columns of `n \times k`."""
        items = syntax.parts if syntax.kind == "term" else ()
        signs = [at for at, item in enumerate(items) if item.kind == "times"]
        if len(signs) != 1:
            raise ReadError(syntax.span, "a matrix needs two sizes", r"write `n \times k`, or `(n + 1) \times k`")
        rows, columns = (self.expression(as_term(part)) for part in (items[: signs[0]], items[signs[0] + 1 :]))
        if any(getattr(node, "name", "") in self.names.defined for node in t.walk(rows, columns)):
            raise ReadError(syntax.span, "a size holds a defined name", "write it out")
        return rows, columns

    def variable(self, syntax: Syntax) -> t.Var:
        """A name that is about to be bound."""
        symbol = lone(syntax, self.names)
        if symbol is None or symbol.outer or symbol.stem in (r"\partial", r"\mathrm{d}"):
            raise ReadError(syntax.span, "one variable is expected here", "write its name alone")
        return self.plain(symbol.name, syntax.span)

    def moving(self, syntax: Syntax) -> t.Var:
        """The variable of a derivative or a shape."""
        if isinstance(named := self.varied(self.variable(syntax)), t.VariedMember):
            return named
        name, var = named.name, self.expression(syntax)
        if not isinstance(var, t.Var) or (name not in self.bound and self.names.role(name) == "defined value"):
            raise ReadError(syntax.span, f"`{name}` is not a free variable", "use a variable that it depends on")
        return var

    def _signed(self, sign: str, term: Syntax, span: Span) -> t.Expr:
        if sign in SET_OPERATORS:
            raise ReadError(
                span, f"`{sign}` is read only between sets", rf"write it as in `x \in (a, b) {sign} [c, d]`"
            )
        value = self.expression(term)
        if sign == "+":
            return value
        if term.kind == "term":
            _refuse_bare_group(term.parts[0])
        if isinstance(value, t.Num) and value.value >= 0:
            return t.Num(-value.value, places=value.places, span=span)
        return t.Neg(value, span=span)

    def _term(self, term: Syntax) -> t.Expr:
        items = factors(term, self.names)
        if len(items) == 1:
            return self._factor(items, 0)[0]
        self._refuse_words(items)
        found: list[t.Expr] = []
        at = 0
        while at < len(items):
            operator = items[at].kind if items[at].kind in _OPERATORS else None
            start = at + bool(operator)
            _refuse_bare_group(items[start])
            if at and not operator:
                _refuse_touching_numbers(items[at - 1], items[at])
                self._refuse_evaluation(items[at - 1], core(items[at]))
                self._refuse_application(items[at - 1], found[-1], core(items[at]))
            factor, at = self._factor(items, start)
            if operator != "slash":
                found.append(factor)
            elif (at < len(items) and items[at].kind not in _OPERATORS) or _trails_a_factor(items[start], factor):
                raise ReadError(
                    items[min(at, len(items) - 1)].span, "`a/bc` can be taken in two ways", "write `a/(bc)` or `(a/b)c`"
                )
            else:
                found = [_quotient(_product(found, term.span), factor, term.span)]
        return _product(found, term.span)

    def _refuse_evaluation(self, before: Syntax, after: Syntax) -> None:
        """In `\\frac{du}{dc}(0)` the bracket says where the derivative is taken."""
        is_point = is_bracket(after) and (lone(after.parts[0], self.names) or numeral(after.parts[0]))
        if is_point and before.kind == "derivative" and len(before.parts) > before.value[0]:
            remedy = r"write `u'(x)` or `F_K(x, y)` for a value at a point, or `\cdot` for a product"
            raise ReadError(after.span, "this may be the derivative's argument or a factor", remedy)

    def _refuse_application(self, before: Syntax, value: t.Expr, after: Syntax) -> None:
        """In `(f + g)(2)` and `(u')^{-1}(x)` the second bracket holds an argument."""
        if not (is_bracket(core(before)) and after.kind == "bracket" and after.value[0] == "("):
            return
        bare = _bare_calls(value)
        if not bare or after.parts[0].kind != "list" and _bare_calls(inside := self.expression(after.parts[0])):
            return
        is_inverse = isinstance(value, t.Pow) and value.exponent == -t.ONE
        parameters = {name for call in bare for name in call.parameters}
        if is_inverse or after.parts[0].kind != "terms" or parameters & {var.name for var in t.free_variables(inside)}:
            remedy = r"give each function its argument, name an inverse with `implicit`, or write `\cdot` for a product"
            raise ReadError(after.span, "this may be the argument of the functions before it, or a factor", remedy)

    def _factor(self, items: Sequence[Syntax], at: int) -> Step:
        item = items[at]
        if item.kind == "name":
            return self._named(items, at)
        base = core(item)
        if base.kind == "function":
            return self._builtin(items, at)
        if base.kind in _BINDERS or (base.kind == "derivative" and len(base.parts) == base.value[0]):
            if base is not item or at + 1 == len(items) or items[at + 1].kind in _OPERATORS:
                raise ReadError(base.span, "the operator has nothing to act on", "put its operand in brackets after it")
            return self._differentiation(items, at) if base.kind == "derivative" else self._binder(items, at)
        if base is not item:
            _refuse_bare_group(base, raised=True)
        return self._postfixed(self._atom(base), item), at + 1

    def _postfixed(self, value: t.Expr, item: Syntax) -> t.Expr:
        if item.kind in ("power", "factorial") and self._transposes(item):
            matrix = self._postfixed(value, item.parts[0])
            if self.names.is_matrix(matrix):
                return t.Apply("transpose", (matrix,), span=item.span)
            if item.kind == "factorial":
                remedy = r"attach it to a name, and write a derivative as `\frac{d}{dx}(…)`"
                raise ReadError(item.span, "a prime or a transpose follows something that is no matrix", remedy)
        if item.kind == "power":
            self._refuse_bracketed_label(item.parts[1])
            return t.Pow(self._postfixed(value, item.parts[0]), self.expression(item.parts[1]), span=item.span)
        if item.kind != "factorial":
            return value
        inner = item.parts[0]
        if item.value == "+":
            return t.Apply("max", (value, t.ZERO), span=item.span)
        if inner.kind in ("factorial", "power") or (inner.kind == "name" and isinstance(value, t.Pow)):
            raise ReadError(item.span, "it is unclear what this `!` covers", "add brackets")
        return t.Apply("factorial", (value,), span=item.span)

    def _transposes(self, item: Syntax) -> bool:
        if item.kind == "factorial":
            return item.value == "'"
        above = lone(item.parts[1], self.names)
        return above is not None and above.name in TRANSPOSES and not self._is_declared(above.name)

    def _refuse_bracketed_label(self, exponent: Syntax) -> None:
        """`(x)^{(2)}` may be a rising factorial, an order statistic or a derivative."""
        only = exponent.parts[0] if exponent.kind == "term" and len(exponent.parts) == 1 else exponent
        if is_bracket(only) and (numeral(only.parts[0]) or lone(only.parts[0], self.names)):
            raise ReadError(only.span, "a superscript in brackets may not be a power", "drop them for a power")

    def _atom(self, item: Syntax) -> t.Expr:
        kind, parts, span = item.kind, item.parts, item.span
        if kind == "number":
            return item.value
        if kind == "name":
            return self._named([item], 0)[0]
        if kind == "frac":
            return _quotient(self.expression(parts[0]), self.expression(parts[1]), span)
        if kind == "group":
            return self.expression(parts[0])
        if kind == "bracket":
            return self._bracket(item)
        if kind == "root":
            return t.Root(self.expression(parts[0]), item.value, span=span)
        if kind == "binom":
            return t.Apply("binom", tuple(map(self.expression, parts)), span=span)
        if kind == "derivative":
            return self._derivative(item, parts[-1])
        if kind == "statistic":
            return self._statistic(item)
        if kind == "stieltjes":
            plain = self._atom(item._replace(kind="integral", parts=parts[1:]))
            assert isinstance(plain, t.Integral)
            density = self._density(parts[0], plain.var)
            body = _product([*([plain.body] if parts[4:] else []), density], span)
            return t.Integral(plain.var, body, plain.lower, plain.upper, span=span)
        if kind == "integral":
            var, lower, upper = self.variable(parts[0]), self.extended(parts[1]), self.extended(parts[2])
            with self.binding([Binding(t.Var(var.name))]):
                body = self.expression(parts[3]) if parts[3:] else t.ONE
            if t.Var(var.name) not in t.free_variables(body) and self._may_be_distribution(var.name):
                cause = f"`d{var.name}` may mean a distribution or a variable"
                raise ReadError(parts[0].span, cause, rf"write `d{var.name}(x)`, or add `real {var.name}`")
            return t.Integral(t.Var(var.name, span=var.span), body, lower, upper, span=span)
        if kind == "evaluated":
            return self._evaluation(item)
        if kind == "table":
            return self._cases(item) if item.value == "cases" else self._matrix(item)
        raise ReadError(span, "there is no arithmetic with infinity", "use it as a bound, or as a side of a comparison")

    def _evaluation(self, item: Syntax) -> t.Expr:
        """With a superscript too, it is the value there less the value below."""
        body, *scripts = item.parts
        if len(body.parts) == 1 and body.parts[0].value == (r"\lbar", r"\rbar"):
            body = body.parts[0].parts[0]
        variables: tuple[t.Var, ...] = ()
        ends = []
        for script in scripts:
            given = script.members("list")
            if all(part.kind == "chain" and part.value == ("=",) for part in given):
                named = tuple(self.moving(part.parts[0]) for part in given)
                if len(set(named)) < len(named) or variables not in ((), named):
                    raise ReadError(script.span, "the bar must name each of its variables once", "write `|_{x = a}`")
                variables, given = named, tuple(part.parts[1] for part in given)
            variables = variables or (self._only_variable(body),)
            if len(given) != len(variables):
                raise ReadError(script.span, "the bar needs one value for each variable", "write `|_{x = a, y = b}`")
            ends.append(tuple(map(self.extended if scripts[1:] else self.expression, given)))
        with self.binding(map(Binding, variables)):
            value = self.expression(body)
        values = [_at_end(variables, value, end, item.span) for end in ends]
        return t.Add((values[1], t.Neg(values[0])), span=item.span) if values[1:] else values[0]

    def _only_variable(self, body: Syntax) -> t.Var:
        value, defined = self.expression(body), self.names.defined
        used = {node.name for node in t.walk(value) if isinstance(node, t.Var | t.Call)} & defined.keys()
        own = {var for var in t.free_variables(value) if var.name not in defined}
        variables = own.union(*(defined[name].variables for name in used))
        if len(variables) != 1:
            raise ReadError(body.span, "it is unclear which variable takes these values", "write `[E]_{x = a}^{b}`")
        return variables.pop()

    def _may_be_distribution(self, name: str) -> bool:
        if meaning := self._meaning(name):
            return meaning.role in ("function", "defined function")
        return name.partition("_")[0] in _DISTRIBUTIONS

    def _bracket(self, item: Syntax) -> t.Expr:
        if item.value not in _FENCES and item.parts[0].kind != "list":
            return self._arguments(item)[0]
        inside = self.expression(item.parts[0])
        function = _FENCES[item.value]
        return t.Apply(
            "det" if function == "abs" and isinstance(inside, t.Matrix) else function, (inside,), span=item.span
        )

    def _matrix(self, table: Syntax) -> t.Expr:
        rows = tuple(tuple(map(self.expression, row.parts)) for row in table.parts)
        if len({len(row) for row in rows}) > 1:
            raise ReadError(table.span, "the rows differ in length", "give each the same number of entries")
        matrix, self.names.has_matrices = t.Matrix(rows, span=table.span), True
        return t.Apply("det", (matrix,), span=table.span) if table.value == "vmatrix" else matrix

    def _cases(self, table: Syntax) -> t.Expr:
        branches: list[tuple[t.Statement, t.Expr]] = []
        for row in table.parts:
            cells = row.parts[0].parts[::-1] if len(row.parts) == 1 and row.parts[0].kind == "if" else row.parts
            if len(cells) != 2:
                raise ReadError(row.span, "a case needs a value and a condition", r"write `value & \text{if } …`")
            if branches and branches[-1][0] == t.TRUE:
                raise ReadError(row.span, "a case follows `otherwise`", "put `otherwise` last")
            branches.append((self.statement(cells[1]), self.expression(cells[0])))
        return t.Cases(tuple(branches), span=table.span)

    def _builtin(self, items: Sequence[Syntax], at: int) -> Step:
        item, head = items[at], core(items[at])
        name, span = head.value, head.span
        if at + 1 == len(items) or items[at + 1].kind in _OPERATORS:
            raise ReadError(span, f"`{name}` has no argument", "give it in brackets")
        if item is not head:
            power = numeral(item.parts[1]) if item.kind == "power" and item.parts[0] is head else None
            if power is None or power.places or not power.value:
                remedy = r"write `(\ln x)^{a}` for a power, and `\arcsin` for an inverse"
                raise ReadError(item.span, f"this superscript on `{name}` can be taken in two ways", remedy)
        following = items[at + 1]
        if name in ("Var", "Cov"):
            value, end = self._moment(name, items, at)
        elif is_bracket(core(following)) or core(following).kind == "group":
            if following is not core(following) and (name not in _POWER_IS_OUTSIDE or item is not head):
                remedy = rf"write `(\{name}(x))^2` or `\{name}(x^2)`"
                raise ReadError(following.span, rf"`\{name}(x)^2` can be taken in two ways", remedy)
            value = self._postfixed(self._evaluated(head, self._arguments(core(following))), following)
            end = at + 2
        else:
            argument, end = self._factor(items, at + 1)
            self._refuse_long_argument(name, items[end : end + 2])
            value = self._evaluated(head, (argument,))
        return self._postfixed(value, item), end

    def _refuse_long_argument(self, name: str, after: Sequence[Syntax]) -> None:
        kinds = [core(item).kind for item in after]
        if kinds and kinds[0] not in ("times", "function") and kinds != ["slash", "function"]:
            remedy = rf"write `\{name}(x y)` or `\{name}(x) y`"
            raise ReadError(after[0].span, f"it is unclear where the argument of `{name}` ends", remedy)

    def _evaluated(self, head: Syntax, args: tuple[t.Expr, ...]) -> t.Expr:
        name, span = head.value, head.span
        if (len(args) > 1) != (name in ("max", "min")):
            wanted = "two or more arguments" if len(args) == 1 else "one argument"
            raise ReadError(span, f"`{name}` takes {wanted}", r"write it as in `\max\{a, b\}` or `\ln(x)`")
        if name == "sqrt":
            return t.Root(args[0], span=span)
        if name in _QUOTIENTS:
            above, below = _QUOTIENTS[name]
            return t.Div(t.Apply(above, args) if above else t.ONE, t.Apply(below, args), span=span)
        if head.parts:
            return t.Apply("log", (self.expression(head.parts[0]), *args), span=span)
        return self._beside_matrices(t.Apply({"log": "ln", "sgn": "sign"}.get(name, name), args, span=span))

    def _derivative(self, item: Syntax, body: Syntax) -> t.Expr:
        count, partial = item.value
        variables = tuple(map(self.moving, item.parts[:count]))
        return t.Derivative(self.expression(body), variables, partial, span=item.span)

    def _differentiation(self, items: Sequence[Syntax], at: int) -> Step:
        """`\\frac{d}{dx}` acts on the rest of its term, unless that starts with what may be its whole operand."""
        first, end = self._factor(items, at + 1)
        is_closed = is_bracket(core(items[at + 1])) or isinstance(first, t.Call)
        if end < len(items) and (is_closed or any(item.kind in (*_OPERATORS, "derivative") for item in items[end:])):
            remedy = r"write `\frac{d}{dx}(f g)` or `\left(\frac{d}{dx} f\right) g`"
            raise ReadError(items[end].span, "it is unclear how far the derivative reaches", remedy)
        if end < len(items):
            return self._derivative(items[at], as_term(items[at + 1 :])), len(items)
        count, partial = items[at].value
        return t.Derivative(first, tuple(map(self.moving, items[at].parts[:count])), partial, span=items[at].span), end

    def _binder(self, items: Sequence[Syntax], at: int) -> Step:
        """It acts on the rest of its term, up to another that binds the same name."""
        item = items[at]
        var = self.variable(item.parts[0])
        bounds = [
            self._declared_bounds(var, item)[end] if part.kind == "truth" else self.extended(part)
            for end, part in enumerate(item.parts[1:3])
        ]
        again = (i for i in range(at + 2, len(items)) if items[i].kind in _BINDERS)
        end = next((i for i in again if self.variable(items[i].parts[0]).name == var.name), len(items))
        end -= items[end - 1].kind in _OPERATORS
        var = self.varied(var) if item.kind == "limit" else t.Var(var.name, "integer", span=var.span)
        with self.binding([Binding(var, True, _listed(bounds))]):
            body = self._term(as_term(items[at + 1 : end]))
            condition = self.statement(item.parts[3]) if item.parts[3:] else t.TRUE
        span = Span(item.span.start, items[end - 1].span.end)
        if item.kind == "limit":
            return t.Limit(var, body, bounds[0], item.value, span=span), end
        if item.kind == "prod" and end > at + 2 and isinstance(body, t.Mul | t.Div):
            last = body.children[-1]
            if var not in t.free_variables(last) or isinstance(last, t.Product | t.Sum):
                raise ReadError(span, "it is unclear how far the product reaches", "put brackets around its factors")
        series, neutral = (t.Sum, t.ZERO) if item.kind == "sum" else (t.Product, t.ONE)
        body = body if condition == t.TRUE else t.Cases(((condition, body), (t.TRUE, neutral)), span=span)
        return series(var, body, bounds[0], bounds[1], span=span), end


def _at_end(variables: tuple[t.Var, ...], body: t.Expr, values: tuple[t.Expr, ...], span: Span) -> t.Expr:
    if t.INFINITY not in t.walk(*values):
        return t.At(variables, body, values, span=span)
    if len(variables) > 1:
        raise ReadError(span, "only one variable can go to infinity", "write the limits")
    return t.Limit(variables[0], body, values[0], span=span)


def _bare_calls(expr: t.Expr) -> list[t.Call]:
    """The functions that were written with no bracket, and so are taken at their declared arguments."""
    calls = (node for node in t.walk(expr) if isinstance(node, t.Call))
    return [call for call in calls if call.args and call.span == call.args[0].span]


def _listed(bounds: list[t.Expr]) -> range | None:
    whole = [int(bound.value) for bound in bounds if isinstance(bound, t.Num) and t.is_integer(bound)]
    return range(whole[0], whole[1] + 1) if len(whole) == 2 and whole[1] - whole[0] < MAX_UNROLLED else None


def _product(found: list[t.Expr], span: Span) -> t.Expr:
    return found[0] if len(found) == 1 else t.Mul(tuple(found), span=span)


def _quotient(above: t.Expr, below: t.Expr, span: Span) -> t.Expr:
    """A fraction in lowest terms is a number."""
    if isinstance(above, t.Num) and isinstance(below, t.Num) and not (above.places or below.places):
        (top, top_unit), (bottom, bottom_unit) = above.value.as_integer_ratio(), below.value.as_integer_ratio()
        if top_unit == bottom_unit == 1 < bottom and gcd(top, bottom) == 1:
            return t.Num(above.value / bottom, span=span)
    return t.Div(above, below, span=span)


def _trails_a_factor(written: Syntax, divisor: t.Expr) -> bool:
    """Whether it is like the sum in `x/\\sum_i x_i V`, whose last factor may be meant to stand outside."""
    if written.kind != "sum" or not isinstance(divisor, t.Sum) or not isinstance(divisor.body, t.Mul | t.Div):
        return False
    return divisor.var not in t.free_variables(divisor.body.children[-1])


def _refuse_bare_group(item: Syntax, raised: bool = False) -> None:
    if item.kind == "group" and (raised or item.parts[0].kind in ("terms", "signed")):
        raise ReadError(item.span, "braces group this, but a reader of the page would not see them", "use brackets")


def _refuse_touching_numbers(before: Syntax, after: Syntax) -> None:
    if core(after).kind == "number":
        touches = before.kind == "name" and not before.parts and before.span.end == after.span.start
        if before.kind == "number" or touches:
            raise ReadError(after.span, "no operator stands before this number", r"write `1000`, `x_2` or `x \cdot 2`")
    elif before.kind == "number" and after.kind == "frac" and all(map(numeral, after.parts)):
        raise ReadError(
            after.span, "this may be a mixed number or a product", r"write `+` or `\cdot` before the fraction"
        )


def _refuse_division_by_one(terms: Sequence[Syntax]) -> None:
    """No one divides by 1, so `a/1-b` has lost its brackets."""
    for term in terms:
        items = term.parts[0].parts if term.kind == "signed" else term.parts
        if [item.kind for item in items[-2:]] == ["slash", "number"] and items[-1].value == t.ONE:
            raise ReadError(items[-1].span, "`a/1-b` can be taken in two ways", "write `a/(1-b)`")


def _refuse_escaped_index(written: Sequence[Syntax], terms: Sequence[t.Expr]) -> None:
    """In `\\sum_i a_i + b_i` the second term may be meant to be inside the sum."""
    escaped: set[str] = set()
    for syntax, term in zip(written, terms, strict=True):
        if escaped:
            free = t.free_variables(term)
            if names := escaped & {var.name for var in free}:
                cause = f"`{min(names)}` is used after the term that binds it"
                raise ReadError(syntax.span, cause, "put brackets around all that the sum or limit covers")
        items = syntax.parts[0].parts if syntax.kind == "signed" else syntax.parts
        escaped |= {name.value.name for item in items if item.kind in _BINDERS for name in item.parts[0].parts[:1]}
