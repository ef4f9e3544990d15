"""Gives a role to each token that has several: bars, commas, line breaks, and the `d` that ends an integral."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from symbolic.latex.errors import MAX_NESTING, ReadError, too_deep
from symbolic.latex.tokens import Token
from symbolic.tree import Num

DIFFERENTIALS = ("d", r"\mathrm{d}")

_OPENERS = frozenset({"OPEN", "LBRACE", "LFENCE", "BEGIN"})
_CLOSERS = frozenset({"CLOSE", "RBRACE", "RFENCE", "END"})
_ENDS_OPERAND = _CLOSERS | {"NAME", "NUMBER", "BANG", "INFINITY", "DIFFERENTIAL"}
_OPERATORS = frozenset({"PLUS", "MINUS", "TIMES", "SLASH"})
_CONNECTIVES = frozenset({"AND", "OR", "IMPLIES", "IFF", "IF", "THEN", "COLON", "WITH"})
_PREDICATES = frozenset({"RELATION", "SHAPE", "FINITE", "TRUTH"})
_SEPARATORS = _CONNECTIVES | {"COMMA", "ROW", "CELL", "NOT", "FORALL", "EXISTS", "OTHERWISE"}
_CONTINUES = _OPERATORS | _CONNECTIVES | _PREDICATES | {"FORALL"}
_NESTS = frozenset({"FUNCTION", "LOG", "SERIES", "LIMIT", "EXTREMUM", "SLASH", "FRACTION", "BANG", "INTEGRAL"})


@dataclass
class _Bracket:
    """A matched pair with the tokens and pairs directly inside it. It stands in a list as one token would."""

    opener: Token
    items: list[Token | _Bracket] = field(default_factory=list)
    closer: Token | None = None
    type = "BRACKET"


def assign_roles(tokens: list[Token]) -> list[Token]:
    if not tokens:
        return tokens
    done: list[Token] = []
    _flatten(_nest(tokens), done, 0)
    return done


def _nest(tokens: list[Token]) -> _Bracket:
    stack = [_Bracket(tokens[0]._replace(type="TOP"))]
    previous = ""
    for token in tokens:
        if token.type == "BAR":
            closes = previous in _ENDS_OPERAND and stack[-1].opener.value == "|" and len(stack) > 1
            token = token._replace(type="RFENCE" if closes else "LFENCE")
        if token.type in _OPENERS:
            stack.append(_Bracket(token))
            stack[-2].items.append(stack[-1])
            if len(stack) - 1 > MAX_NESTING:
                raise too_deep(token.span)
        elif token.type in _CLOSERS:
            expected = {"OPEN": "CLOSE", "LBRACE": "RBRACE", "LFENCE": "RFENCE", "BEGIN": "END"}
            if len(stack) == 1 or token.type != "RBRACE" and stack[-1].opener.type == "LBRACE":
                raise ReadError(token.span, f"this `{token.value}` closes nothing", "add the opening bracket")
            if expected[stack[-1].opener.type] != token.type:
                break
            stack.pop().closer = token
        else:
            stack[-1].items.append(token)
        previous = previous if token.type == "GAP" else token.type
    if len(stack) > 1:
        opener = stack[-1].opener
        remedy = r"write nested bars as `\left| … \right|`" if opener.value == "|" else "add the closing bracket"
        raise ReadError(opener.span, f"this `{opener.value}` is never closed", remedy)
    return stack[0]


def _flatten(bracket: _Bracket, done: list[Token], depth: int) -> None:
    items, types = bracket.items, {item.type for item in bracket.items}
    if {"ROW", "MINUS"} <= types and bracket.opener.type != "BEGIN":
        items = _with_negative_rows_apart(items)
    if "GAP" in types:
        items = _without_gaps(items)
    if types & {"ROW", "CELL", "STOP", "COMMA"}:
        items = _punctuated(items, bracket.opener)
    if types & {"COMMA", "ROW", "FORALL", "EXISTS"}:
        _sort_commas(items, bracket.opener)
    if "INTEGRAL" in types:
        items = _with_differentials(items)
    # Operators without brackets nest too, each within its term or statement.
    in_term = in_statement = 0
    for item in items:
        if isinstance(item, _Bracket):
            assert item.closer
            done.append(item.opener)
            _flatten(item, done, depth + 1 + in_term // 2 + in_statement)
            done.append(item.closer)
            continue
        done.append(item)
        if item.type in _NESTS:
            in_term += 1
        elif item.type in ("NOT", "EXISTS", "EVERY", "FORALL", "IF"):
            in_statement += 1
        elif item.type in ("PLUS", "MINUS", "RELATION", "COMMA", "CELL", "ROW"):
            in_term, in_statement = 0, in_statement if item.type in ("PLUS", "MINUS", "RELATION") else 0
        if depth + in_term + in_statement > MAX_NESTING:
            raise too_deep(item.span)


def _ends_operand(item: Token | _Bracket) -> bool:
    return item.type == "BRACKET" or item.type in _ENDS_OPERAND


def _holds_predicate(items: list[Token | _Bracket], start: int, step: int) -> bool:
    """Whether a relation lies between `start` and the nearest separator in that direction."""
    while 0 <= start < len(items) and items[start].type not in _SEPARATORS and items[start].type != "ALSO":
        item = items[start]
        if item.type in _PREDICATES or (isinstance(item, _Bracket) and _is_statement(item)):
            return True
        start += step
    return False


def _is_statement(bracket: _Bracket) -> bool:
    inside = bracket.items
    if bracket.opener.type == "BEGIN":
        return False
    return any(item.type in _PREDICATES or (isinstance(item, _Bracket) and _is_statement(item)) for item in inside)


def _with_negative_rows_apart(items: list[Token | _Bracket]) -> list[Token | _Bracket]:
    """A row such as `-x = y` may end the statement above it or be a new one. Only its alignment can tell."""
    kept: list[Token | _Bracket] = []
    for position, item in enumerate(items):
        if isinstance(item, Token) and item.type == "ROW" and _may_part(kept, row := items[position + 1 :]):
            if row[0].type == "MINUS" and _is_aligned(row):
                kept.append(item._replace(type="COMMA"))
            elif row[0].type == "MINUS" or _is_aligned(row) or not _is_aligned(items):
                cause = "it is unclear whether the next row is a new statement"
                raise ReadError(item.span, cause, "end this row with a comma if it is, and else with the minus")
        kept.append(item)
    return kept


def _may_part(above: list[Token | _Bracket], row: list[Token | _Bracket]) -> bool:
    statement = [item for item in above if item.type not in ("GAP", "ROW")]
    return (
        next((item.type for item in row if item.type != "GAP"), "") == "MINUS"
        and _holds_predicate(row, 0, 1)
        and _holds_predicate(statement, len(statement) - 1, -1)
        and _ends_operand(statement[-1])
    )


def _is_aligned(items: list[Token | _Bracket]) -> bool:
    """Whether an `&` stands before the first relation."""
    first = next((at for at, item in enumerate(items) if item.type in _PREDICATES), 0)
    return first > 0 and items[first - 1].type == "GAP"


def _without_gaps(items: list[Token | _Bracket]) -> list[Token | _Bracket]:
    kept: list[Token | _Bracket] = []
    for position, item in enumerate(items):
        if item.type != "GAP":
            kept.append(item)
            continue
        following = items[position + 1] if position + 1 < len(items) else item
        if following.type == "GAP" or not kept or not _ends_operand(kept[-1]):
            continue
        joins = following.type not in _SEPARATORS | _PREDICATES | {"STOP", "FOR", "TIMES", "SLASH", "PLUS"}
        between = joins and _holds_predicate(kept, len(kept) - 1, -1) and _holds_predicate(items, position, 1)
        inside = [part.type for part in following.items] if isinstance(following, _Bracket) else []
        is_tag = inside == ["NUMBER"] or (following is items[-1] and inside in (["NAME"], ["NUMBER", "NAME"]))
        ends_row = [part.type for part in items[position + 2 : position + 3]] in ([], ["ROW"], ["STOP"], ["GAP"])
        is_remark = ends_row and isinstance(following, Token) and _is_word(following)
        if between or is_tag or (is_remark and _holds_predicate(kept, len(kept) - 1, -1)):
            assert isinstance(item, Token)
            raise ReadError(item.span, "only space separates these two formulas", "put a comma or an operator between")
    return kept


def _is_word(token: Token) -> bool:
    return token.type == "NAME" and len(token.value.stem) > 1 and token.value.stem.isalpha()


def _punctuated(items: list[Token | _Bracket], opener: Token) -> list[Token | _Bracket]:
    """Drops closing punctuation, and makes a line break outside a table either nothing or a comma."""
    in_table, kept = opener.type == "BEGIN", list[Token | _Bracket]()
    types = [item.type for item in items] + ["", ""]
    for position, item in enumerate(items):
        before, after = kept[-1].type if kept else "", types[position + 1]
        if isinstance(item, _Bracket):
            kept.append(item)
        elif item.type in ("STOP", "COMMA") and _ends_line(types, position + 1, in_table or opener.type == "TOP"):
            if item.type == "COMMA" and after == "ROW" and not in_table and types[position + 2] in _OPERATORS:
                kept.append(item)
        elif item.type == "ROW" and not in_table:
            repeated = before in _OPERATORS and after in _OPERATORS
            continued = after in _CONTINUES or before in _CONTINUES or before == "COMMA"
            if before and after and after != "ROW" and (repeated or not continued):
                kept.append(items[position - 1] if types[position - 1] == "COMMA" else item._replace(type="COMMA"))
        elif not (item.type == "ROW" and not after or item.type in ("IF", "FOR") and before == "CELL"):
            kept.append(item)
    return kept


def _ends_line(types: list[str], position: int, may_end: bool) -> bool:
    return may_end and types[position] in ("", "ROW", "CELL")


def _sort_commas(items: list[Token | _Bracket], opener: Token) -> None:
    """Tells the comma of `a, b > 0` (ALSO) and those in a quantifier's head (MORE) from those between statements."""
    _sort_quantifiers(items)
    has_statement = any(item.type in _PREDICATES or item.type in ("FORALL", "EVERY", "EXISTS") for item in items)
    quantified = False
    for position, item in enumerate(items):
        if item.type in ("FORALL", "EVERY", "EXISTS"):
            quantified = item.type == "FORALL"
        if item.type not in ("COMMA", "MORE") or not isinstance(item, Token):
            continue
        if opener.type not in ("OPEN", "LFENCE") or has_statement:
            _refuse_decimal_comma(items, position)
        if has_statement and not _holds_predicate(items, position - 1, -1) and opener.type != "BEGIN":
            if item.value == "\\\\":
                cause = "the row that ends here states nothing, and no operator joins it to the next"
                raise ReadError(item.span, cause, r"put `\times` or a comma between them")
            after = [part.type for part in items[position + 1 : position + 3]]
            if not quantified or after[:1] == ["NAME"] and after[1:] != ["BRACKET"]:
                items[position] = item._replace(type="ALSO")
        elif opener.type == "BEGIN" and not _holds_predicate(items, position - 1, -1):
            items[position] = item._replace(type="ALSO")
    # The commas of `S, for all x`, `if S, then S` and `S, and S` say nothing.
    idle = {at for at, item in enumerate(items[1:]) if item.type in ("FORALL", "THEN", "AND")}
    items[:] = [item for at, item in enumerate(items) if not (at in idle and item.type in ("COMMA", "ALSO"))]


def _sort_quantifiers(items: list[Token | _Bracket]) -> None:
    """A `for all` before its statement becomes EVERY, and commas up to a quantifier's colon become MORE."""
    head: int | None = None
    for position, item in enumerate(items):
        if item.type in ("FORALL", "EXISTS"):
            head = position
        elif item.type == "COLON" and head is not None:
            for at in range(head, position):
                part = items[at]
                if isinstance(part, Token) and part.type in ("FORALL", "COMMA"):
                    items[at] = part._replace(type="EVERY" if part.type == "FORALL" else "MORE")
            head = None


def _refuse_decimal_comma(items: list[Token | _Bracket], position: int) -> None:
    match items[max(position - 1, 0) : position + 2]:
        case [Token("NUMBER", _, left), Token(_, ",", comma), Token("NUMBER", _, right)] if (
            left.end == comma.start and comma.end == right.start
        ):
            remedy = "write 0.5 or 1000, or put a space after a comma that separates"
            raise ReadError(comma, "a comma between digits may be a decimal comma", remedy)


def _differential(items: list[Token | _Bracket], position: int) -> Token | None:
    """The name after a `d` at this position."""
    match items[position : position + 2]:
        case [Token("NAME", d), Token("NAME") as name] if d.name in DIFFERENTIALS:
            return name
    return None


def _with_differentials(items: list[Token | _Bracket]) -> list[Token | _Bracket]:
    done: list[Token | _Bracket] = []
    open_integrals: list[Token] = []
    closed: set[str] = set()
    position = 0
    while position < len(items):
        item, name = items[position], _differential(items, position)
        position += 1
        if isinstance(item, _Bracket):
            done.append(item)
            inner = _differential(item.items, len(item.items) - 2)
            if inner and open_integrals and done[-2].type == "FRACTION" and not _is_derivative(items, position):
                # `\frac{x\,dx}{y}` is `\frac{x}{y}\,dx`.
                moved, item.items = item.items[-2:], item.items[:-2]
                item.items = item.items or [Token("NUMBER", Num(Fraction(1)), inner.span)]
                items[position + 1 : position + 1] = moved
        elif name and open_integrals:
            open_integrals.pop()
            match items[position + 1 : position + 2]:
                case [_Bracket(Token(_, "("), [Token("NAME") as point])]:
                    done.append(name._replace(type="MEASURE"))
                    name, position = point, position + 1
            closed.add(name.value.name)
            done.append(name._replace(type="DIFFERENTIAL"))
            position += 1
            _check_end(items, position, name, bool(open_integrals))
        elif name and name.value.name in closed:
            raise ReadError(item.span, "it is unclear which `d` ends the integral", r"write a factor as `d \cdot x`")
        else:
            open_integrals += [item] if item.type == "INTEGRAL" else []
            closed = set() if item.type in _SEPARATORS | _PREDICATES else closed
            done.append(item)
    if open_integrals:
        raise ReadError(open_integrals[-1].span, "the integral has no differential", r"end it with `\,dx`")
    return done


def _is_derivative(items: list[Token | _Bracket], below: int) -> bool:
    denominator = items[below]
    return isinstance(denominator, _Bracket) and _differential(denominator.items, 0) is not None


def _check_end(items: list[Token | _Bracket], position: int, name: Token, nested: bool) -> None:
    following = items[position] if position < len(items) else None
    if following is None or (nested and _differential(items, position)):
        return
    if following.type in ("POWER", "BANG", "NAME") or (
        isinstance(following, _Bracket) and following.opener.value == "("
    ):
        remedy = r"end it with `\,dx` or `\,dF(x)`, and put `\cdot` before a further factor"
        raise ReadError(name.span, "it is unclear where the integral ends", remedy)
