"""The shape of one side of a relation: names, brackets and fractions with their scripts, and no meaning yet.

| kind | text | parts |
|---|---|---|
| name | the letter with its accents and font | |
| number, sign | itself | |
| bracket | its opening sign, or `|` | what it holds |
| group | | what stood in braces after a function or an unknown command |
| command | `\\frac`, `\\binom`, `\\sqrt`, an accent over a formula, a table's environment | its arguments |
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from proofs_check.manuscript.chains import CLOSER_OF, CLOSERS, RELATIONS
from symbolic.latex import vocabulary as known
from symbolic.latex.errors import MAX_DIGITS, MAX_NESTING, ReadError, too_deep
from symbolic.latex.lexemes import Lexeme, Stream
from symbolic.tree import Span

BIG = known.commands("sum prod int lim max min sup inf argmax argmin liminf limsup plim")
FUNCTIONS = known.commands("exp ln log sin cos tan arcsin arccos arctan sinh cosh tanh det")
SIGNS = RELATIONS | known.commands(
    "cdot pm mp mid | over choose cup cap setminus otimes oplus odot circ bullet top dagger prime forall exists "
    "implies iff impliedby quad row cell downarrow uparrow bigcup bigcap iint oint % unreadable mod bmod backslash"
)
_STYLES = known.ACCENTS | known.FONTS | known.UPRIGHT
# Commands that are neither letters nor signs, and yet have a settled meaning.
_KNOWN = (
    known.LETTERS
    | FUNCTIONS
    | BIG
    | known.commands(
        "partial nabla infty dots vdots emptyset varnothing arg tr Tr Re Im cot sec csc coth dim ker rank sgn sign "
        "diag E Ex EE Exp Var Cov var cov PP RR NN ZZ Prob prob star ast diamond square triangle angle dagger ddagger"
    )
)
_TAKE_NO_BRACES = known.LETTERS | FUNCTIONS | BIG | {r"\partial", r"\nabla"}
_FUNCTION_WORDS = known.words("Var var Cov cov Corr corr Pr Prob prob log ln exp det max min sin cos Beta KL")
_DIVIDERS = frozenset({r"\over", r"\choose", "|", r"\|"})
_TABLE_SIGNS = {r"\row": r"\\", r"\cell": "&"}
_DIGITS = frozenset("0123456789")


class Unbalanced(ReadError):
    pass


@dataclass
class Item:
    kind: str
    text: str
    span: Span
    parts: list[list[Item]] = field(default_factory=list)
    below: list[Item] = field(default_factory=list)
    above: list[Item] = field(default_factory=list)
    primes: int = 0
    upright: bool = False

    @property
    def is_plain(self) -> bool:
        return not (self.below or self.above or self.primes)

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts

    def is_bracket(self, *openers: str) -> bool:
        return self.kind == "bracket" and self.text in openers


def shape(lexemes: Sequence[Lexeme]) -> list[Item]:
    return _row(Stream(lexemes), None, 0)


def rows_in(row: list[Item], scripts: bool = True) -> list[list[Item]]:
    """The row and every row nested in it."""
    found = [row]
    for item in row:
        for inner in (*item.parts, item.above, item.below) if scripts and (item.above or item.below) else item.parts:
            if inner:
                found += rows_in(inner, scripts)
    return found


def unknown_commands(row: list[Item]) -> list[str]:
    names = (item.text for inner in rows_in(row) for item in inner if item.kind == "name")
    return [name for name in names if name[0] == "\\" and name[1:].isalpha() and name not in _KNOWN]


def split(row: Sequence[Item], *signs: str) -> list[list[Item]]:
    pieces: list[list[Item]] = [[]]
    for item in row:
        pieces.append([]) if item.is_sign(*signs) else pieces[-1].append(item)
    return pieces


def spell(row: Sequence[Item]) -> str:
    """As LaTeX, in one spelling."""
    if len(row) < 2:
        return _spell(row[0]) if row else ""
    text = ""
    for item in map(_spell, row):
        text += " " * (item[:1].isalpha() and "\\" in text and text.rpartition("\\")[2].isalpha()) + item
    return text


def script(mark: str, text: str) -> str:
    return "" if not text else mark + text if len(text) == 1 or text in known.LETTERS else f"{mark}{{{text}}}"


def _spell(item: Item) -> str:
    body = item.text if item.kind in ("name", "number") and not item.parts else _body(item)
    if item.below or item.above or item.primes:
        return body + "'" * item.primes + script("_", spell(item.below)) + script("^", spell(item.above))
    return body


def _body(item: Item) -> str:
    parts = [spell(part) for part in item.parts]
    if item.kind == "bracket":
        fences = ("(", ")") if item.text == r"\brace" else (item.text, CLOSER_OF.get(item.text, item.text))
        body = f"{fences[0]}{' ' * fences[0][1:].isalpha()}{parts[0]}{fences[1]}"
    elif item.text.endswith(("matrix", "cases", "array")) and parts:
        name = "matrix" if item.text == r"\array" else item.text[1:]
        body = rf"\begin{{{name}}}{parts[0]}\end{{{name}}}"
    elif item.text.startswith(r"\words "):
        body = rf"\text{{ {item.text[7:]} }}"
    else:
        body = _TABLE_SIGNS.get(item.text, item.text) + "".join([f"{{{part}}}" for part in parts])
    return body


def _row(stream: Stream, opener: Lexeme | None, depth: int) -> list[Item]:
    if opener and depth > MAX_NESTING:
        raise too_deep(opener.span)
    row: list[Item] = []
    while stream:
        lexeme = stream.take()
        if lexeme.text in CLOSERS:
            is_interval = lexeme.text in ")]" and any(item.is_sign(",") for item in row)
            if not opener or not (CLOSER_OF[opener.text] == lexeme.text or (is_interval and opener.text in "([")):
                cause = (
                    f"`{opener.text}` is closed by `{lexeme.text}`" if opener else f"`{lexeme.text}` is never opened"
                )
                raise Unbalanced(lexeme.span, f"unbalanced brackets: {cause}", "")
            return _finished(row)
        if lexeme.text in ("_", "^", "'"):
            _attach(row, lexeme, stream, depth)
        elif lexeme.text == "{":
            row += _braces(row, _row(stream, lexeme, depth + 1), lexeme, stream)
        else:
            row.append(_item(lexeme, stream, depth))
    if opener:
        raise Unbalanced(opener.span, f"unbalanced brackets: `{opener.text}` is never closed", "")
    return _finished(row)


def _argument(owner: Lexeme, stream: Stream, depth: int) -> list[Item]:
    if depth > MAX_NESTING:
        raise too_deep(owner.span)
    if not stream or stream.peek() in CLOSERS:
        raise ReadError(owner.span, f"`{owner.text}` lacks an argument", "")
    first = stream.take()
    if first.text == "{":
        return _row(stream, first, depth + 1)
    return [Item("number", first.text, first.span) if first.text in _DIGITS else _item(first, stream, depth + 1)]


def _item(lexeme: Lexeme, stream: Stream, depth: int) -> Item:
    text, span = lexeme.text, lexeme.span
    if text in _DIGITS or (text == "." and stream.touching() in _DIGITS):
        while stream.touching() in _DIGITS or (stream.peek() == "." not in text and stream.touching(1) in _DIGITS):
            text += stream.take().text
        if len(text) > MAX_DIGITS:
            raise ReadError(span, "the number is too long", "")
        return Item("number", text, span)
    if text.isalpha() and stream.touching().isalpha() and (word := _typed_word(text, stream)):
        stream.skip(*word[1:])
        return Item("name", "\\" + word if "\\" + word in FUNCTIONS | BIG else rf"\mathrm{{{word}}}", span)
    if text == r"\table":
        return Item("command", stream.take().text, span, [_row(stream, lexeme, depth + 1)])
    if text in CLOSER_OF:
        return Item("bracket", text, span, [_row(stream, lexeme, depth + 1)])
    if text in (r"\frac", r"\binom"):
        return Item("command", text, span, [_argument(lexeme, stream, depth) for _ in range(2)])
    if text == r"\sqrt":
        index = [_row(stream, stream.take(), depth + 1)] if stream.peek() == "[" else []
        return Item("command", text, span, [_argument(lexeme, stream, depth), *index])
    if text in _STYLES:
        stream.skip("*")
        return _styled(lexeme, _argument(lexeme, stream, depth))
    is_name = text not in SIGNS and (text.isalpha() or text[1:].isalpha() or text == r"\mathrm{Pr}")
    return Item("name" if is_name else "sign", text, span)


def _typed_word(first: str, stream: Stream) -> str:
    """The name of a function that is typed as bare letters before its bracket, as in `Var[X]`."""
    word = first
    while len(word) < 6 and stream.touching(len(word) - 1).isalpha():
        word += stream.peek(len(word) - 1)
    return word if word in _FUNCTION_WORDS and stream.peek(len(word) - 1) in ("(", "[", r"\{", "_") else ""


def _styled(style: Lexeme, inside: list[Item]) -> Item:
    upright = style.text in known.UPRIGHT
    if len(inside) == 1 and inside[0].text == "1" and style.text in known.FONTS:
        return replace(inside[0], kind="name", text=f"{style.text}{{1}}")
    if len(inside) == 1 and (inside[0].kind == "name" or (upright and inside[0].kind == "sign")):
        item = inside[0]
        if not upright:
            item.text = f"{style.text}{{{item.text}}}"
        elif item.text == "E":
            item.text = r"\mathbb{E}"
        item.upright = upright
        return item
    if inside and all(item.kind in ("name", "number") and item.is_plain for item in inside):
        word = spell(inside)
        if style.text not in known.ACCENTS and "\\" + word in FUNCTIONS | BIG:
            return Item("name", "\\" + word, style.span)
        return Item("name", rf"\mathrm{{{word}}}" if upright else f"{style.text}{{{word}}}", style.span)
    return Item("command", style.text, style.span, [inside])


def _braces(row: list[Item], inside: list[Item], brace: Lexeme, stream: Stream) -> list[Item]:
    """Braces are not printed, so they group only where something else shows the grouping."""
    if len(inside) == 1 and not (inside[0].above and stream.peek() == "^") and not _is_unknown(row):
        return inside
    last = row[-1].text if row else ""
    if _is_unknown(row) or (inside and (last in FUNCTIONS or last == "/" or stream.peek() in ("^", "'"))):
        return [Item("group", "", brace.span, [inside])]
    return inside


def _is_unknown(row: list[Item]) -> bool:
    """Whether the row ends in a command that nothing defined, whose arguments the braces may be."""
    if not row or row[-1].kind not in ("name", "group") or not row[-1].is_plain:
        return False
    text = row[-1].text
    if row[-1].kind == "group":
        return _is_unknown(row[-3:-1])
    return text[1:].isalpha() and text[0] == "\\" and text not in _TAKE_NO_BRACES


def _attach(row: list[Item], mark: Lexeme, stream: Stream, depth: int) -> None:
    if not row:
        row.append(Item("sign", r"\prime" if mark.text == "'" else "", mark.span))
        if mark.text == "'":
            return
    base = row[-1]
    if mark.text == "'":
        base.primes += 1
        return
    inside = _argument(mark, stream, depth)
    if mark.text == "_":
        base.below = base.below + inside
        return
    if len(inside) == 1 and (inside[0].text == r"\mathsf{T}" or (inside[0].text == "T" and inside[0].upright)):
        inside = [Item("sign", r"\top", inside[0].span)]
    base.primes += sum(1 + item.primes for item in inside if item.is_sign(r"\prime"))
    inside = [item for item in inside if not item.is_sign(r"\prime")]
    if base.above and inside:
        row[-1] = Item("group", "", base.span, [[base]], above=inside)
    else:
        base.above = base.above or inside


def _join_bars(row: list[Item]) -> None:
    """`||` is one sign in `||x||` and in `p || q`, but two in `|a||b|`."""
    bars = [at for at, item in enumerate(row) if item.is_sign("|")]
    pairs = list(zip(bars[::2], bars[1::2], strict=False))
    if len(bars) % 2 == 0 and all(second == first + 1 for first, second in pairs):
        for first, second in reversed(pairs):
            row[first : second + 1] = [replace(row[second], text=r"\|")]


def _finished(row: list[Item]) -> list[Item]:
    if not any(item.text in _DIVIDERS for item in row):
        return row
    for sign, command in ((r"\over", r"\frac"), (r"\choose", r"\binom")):
        if len(halves := split(row, sign)) == 2:
            return [Item("command", command, row[0].span, [_finished(half) for half in halves])]
    _join_bars(row)
    for bar in ("|", r"\|"):
        places = [at for at, item in enumerate(row) if item.is_sign(bar)]
        if len(places) % 2 == 0:
            for start, end in reversed(list(zip(places[::2], places[1::2], strict=True))):
                last = row[end]
                row[start : end + 1] = [Item("bracket", bar, last.span, [row[start + 1 : end]], last.below, last.above)]
    return row
