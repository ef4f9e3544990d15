"""Resolves a syntax tree under a table of names. This layer reads statements, and the ones below it the rest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import lone, numeral
from symbolic.latex.resolve_limits import LimitResolver, speaks_of_a_limit
from symbolic.latex.resolve_names import Binding
from symbolic.latex.symbols import Symbol
from symbolic.latex.syntax import Syntax
from symbolic.tree import Span

_DIRECTIONS = {"<": 1, "<=": 1, ">": -1, ">=": -1}
_EITHER_SIGN = {"gtrless": (">", "<"), "lessgtr": ("<", ">")}
_MISPLACED = {
    op: complaint
    for ops, complaint in {
        (*_EITHER_SIGN,): ("a double sign needs another to match", r"write `A \gtrless B \iff C \gtrless D`"),
        ("to", "to+", "to-"): (
            "an arrow is read only in a limit",
            r"write `\lim_{x \to a}`, `as x \to a` or `\implies`",
        ),
        ("near", "near small"): ("`sufficiently` needs `for all`", "write `S for all sufficiently small g > 0`"),
    }.items()
    for op in ops
}
_CONDITIONAL = ("if", "implies", "iff")


class Resolver(LimitResolver):
    # Where the claim that is being read stands. A name that is free in the whole of it is one for all values anyway.
    claimed: Span | None = None

    def statement(self, syntax: Syntax) -> t.Statement:
        """A list of statements is their conjunction."""
        return _joined(self.statements(syntax, assumed=False), syntax.span)

    def statements(self, syntax: Syntax, assumed: bool = True) -> list[t.Statement]:
        """Each statement of a list. Unless they are `assumed`, commas beside an arrow are ambiguous."""
        items, found = list(syntax.members("list")), list[t.Statement]()
        for before, after in zip(items, items[1:], strict=False):
            self._refuse_unclear_comma(before, after, assumed)
        at = 0
        while at < len(items):
            item = items[at]
            if item.kind == "for all" and not speaks_of_a_limit(item):
                statement, at = self._for_all(items, at, assumed)
                _refuse_shared_quantifier(statement, found, item.span)
            else:
                statement, at = self._one(item), at + 1
            if found and items[at - 2].kind in ("exists", "every"):
                _refuse_outside(found[-1], statement, item.span)
            found.append(statement)
        return found

    def _refuse_unclear_comma(self, before: Syntax, after: Syntax, assumed: bool) -> None:
        arrows = [item.kind in _CONDITIONAL for item in (before, after)]
        if (before.kind == "if" and after.kind != "if") or (not assumed and arrows[0] != arrows[1]):
            raise ReadError(after.span, "it is unclear what the condition covers", "use `and`, with brackets")
        if before.kind == after.kind == "chain" and len(before.value) == 1:
            low, first = before.parts
            last = [lone(subject, self.names) for subject in after.parts[0].members("subjects")]
            middle = lone(first, self.names)
            same_way = _DIRECTIONS.get(before.value[0], 0) == _DIRECTIONS.get(after.value[0])
            are_bounds = not _has_name(low) or _are_one_letter(lone(low, self.names), lone(after.parts[-1], self.names))
            if same_way and middle and all(last) and are_bounds and last[0] and last[0].name != middle.name:
                remedy = "write `0 < a < 1, 0 < b < 1`, or `a > 0, b < 1`"
                raise ReadError(after.span, "`0 < a, b < 1` may bound both names or one each", remedy)

    def _one(self, syntax: Syntax) -> t.Statement:
        kind, parts, span = syntax.kind, syntax.parts, syntax.span
        if kind in ("for all", "every") and speaks_of_a_limit(syntax):
            return self._near(syntax)
        if kind == "iff" and all(map(_has_either_sign, parts)):
            both = (syntax._replace(parts=tuple(_with_sign(part, upper) for part in parts)) for upper in (True, False))
            return t.And(tuple(map(self._one, both)), span=span)
        if kind == "chain" and (pairs := _paired_entries(syntax)):
            equal = t.And(
                tuple(t.Compare(self.expression(a), "=", self.expression(b), span=span) for a, b in pairs), span=span
            )
            return equal if syntax.value == ("=",) else t.negate(equal)
        if kind == "chain":
            return _joined([self._chain(subject, syntax) for subject in self._subjects(parts[0])], span)
        if kind in ("and", "or"):
            return (t.And if kind == "and" else t.Or)(tuple(map(self._one, parts)), span=span)
        if kind in _CONDITIONAL:
            return (t.Iff if kind == "iff" else t.Implies)(self._one(parts[0]), self._one(parts[1]), span=span)
        if kind == "not":
            return t.Not(self._one(parts[0]), span=span)
        if kind == "truth":
            return t.Truth(syntax.value, span=span)
        if kind == "finite" and isinstance(syntax.value, tuple):
            subjects = map(self.expression, self._subjects(parts[0]))
            return _joined([t.MatrixProperty(subject, *syntax.value, span=span) for subject in subjects], span)
        if kind == "finite":
            return t.Defined(self.expression(parts[0]), span=span, said_defined=syntax.value == "is defined")
        if kind == "shape":
            var, (shape, strict) = self.moving(parts[1]), syntax.value
            subjects = map(self.expression, self._subjects(parts[0]))
            return _joined([t.Shape(var, subject, shape, strict, t.TRUE, span=span) for subject in subjects], span)
        if kind == "for all":
            return self._for_all([syntax], 0, True)[0]
        if kind in ("every", "exists"):
            return self._prefixed(syntax)
        if kind == "term" and len(parts) == 1 and (parts[0].kind == "group" or _is_matched(parts[0])):
            return self.statement(parts[0].parts[0])
        raise ReadError(span, "an expression stands where a statement is expected", "compare it with something")

    def _subjects(self, syntax: Syntax) -> Sequence[Syntax]:
        subjects = syntax.members("subjects")
        if len(subjects) > 1 and not all(map(_has_name, subjects)):
            raise ReadError(syntax.span, "a number stands in a list of names", "write a decimal as 0.5")
        return subjects

    def _chain(self, subject: Syntax, chain: Syntax) -> t.Statement:
        span, relations = chain.span, chain.value
        last = relations[-1] if relations[-1] in ("in", "notin", "approx") else None
        ops = relations[: -1 if last else None]
        if misplaced := next((_MISPLACED[op] for op in ops if op in _MISPLACED), None):
            raise ReadError(span, *misplaced)
        if not all(op in t.NEGATED for op in ops):
            raise ReadError(span, r"`\in` and `\approx` can only end a chain", "split the chain with `and`")
        sides = [subject, *chain.parts[1 : len(ops) + 1]]
        for side in sides[1:-1]:
            _refuse_missing_comma(side)
        operands = tuple(map(self.extended, sides))
        found = [self._beside_matrices(_compared(operands, ops, span))] if ops else []
        if last == "approx":
            found.append(t.Approx(self.expression(sides[-1]), *self._rounded(chain.parts[-1]), span=span))
        elif last:
            member = self._membership(self.expression(sides[-1]), chain.parts[-1])
            found.append(member if last == "in" else t.Not(member, span=span))
        return _joined(found, span)

    def _rounded(self, syntax: Syntax) -> tuple[Fraction, int]:
        value = self.expression(syntax)
        sign, value = (-1, value.arg) if isinstance(value, t.Neg) else (1, value)
        scale = 0
        match value:
            case t.Mul((digits, t.Pow(t.Num(base), t.Num(power)))) if base == 10 and abs(power) <= 1000:
                value, scale = (digits, int(power)) if power.denominator == 1 else (value, 0)
        if not isinstance(value, t.Num) or not (value.places or value.value.denominator == 1):
            raise ReadError(syntax.span, r"`\approx` needs a decimal on its right", r"write it as in `E \approx 0.347`")
        return sign * value.value * Fraction(10) ** scale, (value.places or 0) - scale

    def _bound_by(self, head: Syntax) -> list[t.Var]:
        """The variables that a quantifier's head names: `x`, `x, y > 0`, `0 < x < 1`, `x \\in (a, b)`."""
        if head.kind in ("heads", "and"):
            return list(dict.fromkeys(var for part in head.parts for var in self._bound_by(part)))
        if head.kind != "chain":
            named = head.parts[0] if head.kind == "restricted" else head
            return list(dict.fromkeys(map(self.variable, named.members("subjects"))))
        middle = len(head.parts) > 2 or not _has_name(head.parts[0])
        subjects = head.parts[1:2] if middle and head.parts[0].kind != "subjects" else head.parts[0].members("subjects")
        variables = list(dict.fromkeys(map(self.variable, subjects)))
        if len(head.parts) > 3 and any(lone(part, self.names) for part in head.parts[2:-1]):
            raise ReadError(head.span, "it is unclear which names are bound", "write `for all x, y with 0 < x < y < 1`")
        return variables

    def _domain(self, head: Syntax) -> list[t.Statement]:
        if head.kind == "heads" or (head.kind == "and" and not all(part.kind == "chain" for part in head.parts)):
            return [condition for part in head.parts for condition in self._domain(part)]
        if head.kind == "restricted":
            return [self._one(head.parts[1])]
        return [self._one(head)] if head.kind in ("chain", "and") else []

    def _quantify(self, head: Syntax, body: Syntax, span: Span, exists: bool = False) -> t.ForAll | t.Exists:
        variables = tuple(self._bound_by(head))
        variables += () if exists else self._second_of_pair(head, variables, body, span)
        variables = tuple(self.as_index(var, body) for var in variables)
        with self.binding(map(Binding, variables)):
            domain, statement = _joined(self._domain(head), head.span), self._one(body)
        return (t.Exists if exists else t.ForAll)(variables, self.with_ranges(variables, domain), statement, span=span)

    def _second_of_pair(self, head: Syntax, bound: Sequence[t.Var], body: Syntax, span: Span) -> tuple[t.Var, ...]:
        """The `y` of `f(x) < f(y) for all x < y`, which is an argument just as `x` is."""
        arguments, found = _names_in(body, only_bracketed=True), []
        for chain in (chain for part in head.members("heads") for chain in part.members("and")):
            for side in chain.parts if chain.kind == "chain" else ():
                symbol = lone(side, self.names)
                if not symbol or self._is_declared(name := symbol.name) or name in (var.name for var in bound):
                    continue
                if name not in arguments or not any(var.name in arguments for var in bound):
                    continue
                start, end = self.names.extents.get(name, span)
                if span.start <= start and end <= span.end:
                    found.append(self.plain(name, side.span))
                elif span != self.claimed:
                    remedy = f"write `for all {bound[0].name}, {name} with …`, or add `real {name}` if it is fixed"
                    raise ReadError(side.span, f"`for all` may bind `{name}` too", remedy)
        return tuple(dict.fromkeys(found))

    def _prefixed(self, syntax: Syntax) -> t.Statement:
        head, body = syntax.parts
        quantified = self._quantify(head, body, syntax.span, syntax.kind == "exists")
        if syntax.value == "unique":
            if body.kind in _CONDITIONAL:
                raise ReadError(
                    syntax.span, "it is unclear how far `exists` reaches", "put brackets around it or its body"
                )
            return t.ExistsUnique(*quantified.parts(), span=syntax.span)
        if syntax.kind == "every" or body.kind not in _CONDITIONAL:
            return quantified
        premise, conclusion = quantified.body.children
        inside = [bool(t.free_variables(part) & set(quantified.variables)) for part in (premise, conclusion)]
        if body.kind == "if" and not inside[0]:
            return t.Implies(self._one(body.parts[0]), self._quantify(head, body.parts[1], syntax.span, True))
        if body.kind == "if" or not all(inside):
            raise ReadError(syntax.span, "it is unclear how far `exists` reaches", "put brackets around it or its body")
        return quantified

    def _for_all(self, items: Sequence[Syntax], at: int, assumed: bool) -> tuple[t.Statement, int]:
        """`S for all x > 0`, with those of the list's next items that go on with its head, as `y > 0` may."""
        (head, body), span = items[at].parts, items[at].span
        if _ends_in_exists(body):
            raise ReadError(span, "the order of `exists` and `for all` is unclear", "put brackets around the inner one")
        heads, at = list(head.members("and")), at + 1
        written, arguments = _names_in(body), _names_in(body, only_bracketed=True)
        for part in heads[1:]:
            if not {var.name for var in self._bound_by(part)} <= (arguments if assumed else written):
                raise ReadError(part.span, "this may belong to the `for all` or stand beside it", "add brackets")
        while at < len(items) and items[at].kind == "chain" and (names := self._would_bind(items[at]) & written):
            if assumed and not names <= arguments:
                remedy = "give it a line of its own, or write `for all x, y with …`"
                raise ReadError(items[at].span, "this may belong to the `for all` or stand beside it", remedy)
            heads.append(items[at])
            at += 1
        quantified = self._quantify(Syntax("heads", tuple(heads), None, head.span), body, span)
        if at < len(items) and not t.free_variables(quantified.body) & set(quantified.variables):
            raise ReadError(span, "the statement before `for all` lacks its variable", r"write `\forall x > 0: S`")
        return quantified, at

    def _would_bind(self, syntax: Syntax) -> set[str]:
        try:
            return {var.name for var in self._bound_by(syntax)}
        except ReadError:
            return set()


def _joined(statements: Sequence[t.Statement], span: Span) -> t.Statement:
    return t.And(tuple(statements), span=span) if len(statements) > 1 else statements[0] if statements else t.TRUE


def _compared(operands: tuple[t.Expr, ...], ops: tuple[t.Op, ...], span: Span) -> t.Statement:
    return t.Chain(operands, ops, span=span) if len(ops) > 1 else t.Compare(operands[0], ops[0], operands[1], span=span)


def _are_one_letter(first: Symbol | None, second: Symbol | None) -> bool:
    r"""Whether they differ only in accent or subscript, as `\underline{w}` and `\bar{w}` do."""
    if first is None or second is None or first.name == second.name:
        return False
    return len({re.sub(r"^\\[a-z]+\{(.*)\}$", r"\1", symbol.stem) for symbol in (first, second)}) == 1


def _paired_entries(chain: Syntax) -> list[tuple[Syntax, Syntax]]:
    r"""Of an equation between tuples, such as `(\mu, \rho) = (1, 0)`."""
    sides = [side.parts[0] for side in chain.parts if side.kind == "term" and len(side.parts) == 1]
    lists = [side.parts[0].members("list") for side in sides if side.kind == "bracket" and side.value == ("(", ")")]
    if chain.value not in (("=",), ("!=",)) or len(lists) != 2 or not 1 < len(lists[0]) == len(lists[1]):
        return []
    return list(zip(*lists, strict=True))


def _has_either_sign(syntax: Syntax) -> bool:
    return syntax.kind == "chain" and len(syntax.value) == 1 and syntax.value[0] in _EITHER_SIGN


def _with_sign(chain: Syntax, upper: bool) -> Syntax:
    return chain._replace(value=(_EITHER_SIGN[chain.value[0]][not upper],))


def _is_matched(item: Syntax) -> bool:
    return item.kind == "bracket" and item.value in (("(", ")"), ("[", "]"), (r"\{", r"\}"))


def _has_name(syntax: Syntax) -> bool:
    return syntax.kind == "name" or any(map(_has_name, syntax.parts))


def _names_in(syntax: Syntax, only_bracketed: bool = False) -> set[str]:
    """With `only_bracketed`, the names that are whole arguments, as in `F(K, L)`."""
    if only_bracketed and syntax.kind == "bracket":
        whole = [part.parts[0] for part in syntax.parts[0].members("list") if len(part.parts) == 1]
        own = {item.value.name for item in whole if item.kind == "name"}
    elif syntax.kind == "name":
        own = {*syntax.value.letters} | (set() if only_bracketed else {syntax.value.name})
    else:
        own = set()
    return own.union(*(_names_in(part, only_bracketed) for part in syntax.parts))


def _ends_in_exists(syntax: Syntax) -> bool:
    if syntax.kind in ("and", "or", "not", "implies", "iff", "every"):
        return _ends_in_exists(syntax.parts[-1])
    return syntax.kind == "exists"


def _refuse_missing_comma(side: Syntax) -> None:
    """`a > 0 b > 0` is no chain."""
    if side.kind == "term" and len(side.parts) > 1 and side.parts[1].kind == "name":
        number = numeral(side._replace(parts=side.parts[:1]))
        if number is not None and number.value in (0, 1):
            raise ReadError(side.span, "only space separates these two formulas", "put a comma or an operator between")


def _refuse_shared_quantifier(quantified: t.Statement, earlier: Sequence[t.Statement], span: Span) -> None:
    """In `u'(c) > 0, u''(c) < 0 for all c` the quantifier may be meant for both."""
    bound = set(t.bound_variables(quantified))
    for statement in earlier[::-1]:
        if isinstance(statement, t.ForAll):
            return
        applied = [node for node in t.walk(statement) if isinstance(node, t.Call | t.Indexed)]
        if any(t.free_variables(node) & bound & t.free_variables(statement) for node in applied):
            raise ReadError(
                span, "`for all` may cover one statement or several", "join them with `and`, or split the line"
            )


def _refuse_outside(quantified: t.Statement, later: t.Statement, span: Span) -> None:
    if t.free_variables(later) & set(t.bound_variables(quantified)):
        raise ReadError(span, "this may be inside or outside the quantifier", "join it with `and`, or add brackets")
