"""One name with its scripts and arguments: which are labels, indices, powers, derivatives or transposes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import SLOT
from proofs_check.scanner.algebra.chance import INDICATORS
from proofs_check.scanner.reading.events import event
from proofs_check.scanner.reading.items import BIG, Item, rows_in, spell, split
from proofs_check.scanner.reading.notation import (
    BARS,
    CHANCES,
    Notation,
    family,
    identity,
    is_argument_list,
    is_event,
    is_letter,
    is_word,
    undotted,
)
from symbolic import tree as t
from symbolic.latex.vocabulary import GREEK, commands, words
from symbolic.tree import Call, Expr, Var

TIME = Var("t")
_FUNCTION_LETTERS = words("f g h u v F G H U V W") | commands("Phi phi varphi Gamma")
_LABELS = words("ss eq max min new old opt fb sb in out init")
_SEPARATORS = (",", ";", r"\|", *BARS)
_IDENTITIES = ("I", r"\mathbf{I}", r"\boldsymbol{I}")
_POWER_LETTERS = words("t n k T N")


class Names:
    """The names of one chain. `contrary` takes the less likely reading wherever there are two."""

    def __init__(
        self, notation: Notation, section: int, sides: Sequence[list[Item]], read: Callable[[list[Item]], Expr]
    ) -> None:
        self.notation, self.section, self.read = notation, section, read
        self.usage = notation.sections[section]
        self.contrary = self.ambiguous = False
        self._calls: dict[str, list[Item]] = {}
        self._bare: set[str] = set()
        self._shows_time = False
        self.bound: list[str] = []
        self._mixes_identities = False
        for row in (row for side in sides for row in rows_in(side)):
            ends = [term[-1] for term in split(row, "+", "-") if term and term[-1].text in _IDENTITIES]
            self._mixes_identities |= len({spell(end.below) for end in ends if end.below}) > 1
            for item, following in zip(row, [*row[1:], None], strict=False):
                if not (following and following.is_bracket("(")):
                    self._bare.add(identity(item))
                elif is_letter(item) and is_argument_list(following.parts[0]):
                    self._calls.setdefault(identity(item), following.parts[0])
                    self._shows_time |= spell(following.parts[0]).startswith("t")

    def either(self, likelier: bool) -> bool:
        self.ambiguous = True
        return likelier != self.contrary

    def is_call(self, item: Item, bracket: Item) -> bool:
        inside, key, whole = bracket.parts[0], family(item), self.notation.whole
        if bracket.is_bracket("(", "[", r"\{") and (is_word(item) or item.text in CHANCES):
            is_factor = whole.bare[key] > whole.called[key] and not is_argument_list(inside)
            return not is_factor or item.text in self.notation.chances
        if not bracket.is_bracket("(") and not (bracket.is_bracket("[", r"\{") and len(split(inside, ",")) > 1):
            return bracket.is_bracket("[", r"\{") and self._takes_square_brackets(item, inside)
        if is_argument_list(inside):
            is_number = len(inside) == 1 and inside[0].kind == "number" and inside[0].text != "0"
            if spell(inside) in self.usage.usual.get(identity(item), ()):
                return True
            is_doubtful = whole.bare[key] and (is_number or bracket.above) and len(split(inside, ",", "|")) == 1
            return self.either(whole.bare[key] < 2 * whole.called[key]) if is_doubtful and not item.primes else True
        if spell(item.above) == "-1" and whole.called[key] > whole.bare[key]:
            return True
        if self.is_transposed(item) or (item.above and self._superscript(item)[2] is not None):
            return False
        if key.endswith("_") and self._partial(item, len(split(inside, ","))):
            return True
        if not whole.called[key]:
            # A function's letter that never stands alone is no factor, even if the step would then hold.
            is_function = item.text in _FUNCTION_LETTERS or key in self.notation.differentiated
            return not whole.bare[key] and (is_function or self.either(False))
        if identity(item) in self._bare and identity(item) not in self._calls and not item.primes:
            return self.either(False)
        usual = self.notation.usual_arguments(item, self.section)
        if usual and spell(usual) == "t" and "t" in self.usage.matrices:
            return True
        if usual and (spell(usual) == "t" or len(split(usual, ",")) > 1):
            is_dated = inside[:1] != [] and inside[0].text == "t"
            return spell(usual) == "t" and (is_dated or not whole.bare[key]) and self.either(True)
        if not whole.bare[key] or item.primes:
            return True
        return self.either(self.usage.called[key] >= max(self.usage.bare[key], 1) or identity(item) in self._calls)

    def _takes_square_brackets(self, item: Item, inside: list[Item]) -> bool:
        whole, key = self.notation.whole, family(item)
        has_relation = is_event(inside) or any(part.is_sign(r"\|", *BARS) for part in inside)
        return has_relation or bool(whole.called[key] and not whole.bare[key])

    def is_transposed(self, item: Item) -> bool:
        above, is_matrix = spell(item.above), item.kind != "name" or family(item) in self.usage.matrices
        if above.endswith(r"\top") and (item.kind == "name" or not item.above[1:]):
            return True
        if above == "T" and family(item) in self.usage.matrices:
            return True
        is_capital_t = above == "T" and item.kind == "bracket" and "T" not in self.notation.indices
        primed = item.primes == 1 and self.usage.primes_transpose
        return is_matrix and (primed or (is_capital_t and bool(self.usage.matrices)))

    def symbol(self, item: Item, inside: list[Item] | None = None, complete: bool = False) -> Expr:
        """`inside` holds its arguments. With `complete`, a bare name gets those that it usually has."""
        if self.is_transposed(item) and not (inside and item.primes):
            above = item.above if item.primes else item.above[:-1]
            plain = replace(item, primes=0, above=above + [Item("number", "1", item.span)] * (spell(above) == "-"))
            return atoms.operator(atoms.TRANSPOSE, [self.symbol(plain, inside)])
        stem, dots = undotted(item.text)
        if stem in _IDENTITIES and (stem != "I" or family(item) in self.usage.matrices) and not self._mixes_identities:
            return t.ONE
        inside = self._implied_arguments(item, complete) if inside is None else inside
        arguments, conditions = self.arguments(inside, item.text in (*self.notation.chances, *INDICATORS))
        partial = self._partial(item, len(arguments))
        label, indices = self.subscript([] if partial else item.below)
        is_inverse = bool(arguments) and spell(item.above) == "-1"
        mark, raised, exponent = ("^{-1}", [], None) if is_inverse else self._superscript(item)
        if exponent is not None and len(arguments) == 2 and family(item) in self.usage.matrices:
            # P^n(i, j) is an entry of a power, and no power of an entry.
            mark, raised, exponent = f"{mark}^{{{SLOT}}}", [*raised, exponent], None
        primes_differentiate = len(arguments) == 1 and not is_inverse
        if arguments and item.text in self.notation.chances and item.is_plain and _names_outcomes(inside):
            conditions = atoms.CHANCE + conditions
        name = (
            self._marks(item) * (atoms.CHANCE not in conditions)
            + stem
            + "'" * (0 if primes_differentiate else item.primes)
            + label
            + mark
            + conditions
        )
        made = atoms.symbol(name, [*indices, *raised], arguments)
        if isinstance(made, Call):
            first = len(made.args) - len(arguments)
            for position in partial or [0] * item.primes * primes_differentiate:
                made = atoms.differentiated(made, first + position)
        if dots:
            made = self._dotted(made, dots)
        made = replace(made, span=item.span)
        return made if exponent is None else t.Pow(made, exponent)

    def _marks(self, item: Item) -> str:
        stem = undotted(item.text)[0]
        is_random = stem in self.notation.random or stem.startswith(r"\tilde")
        return atoms.MATRIX * (family(item) in self.usage.matrices) + atoms.RANDOM * is_random

    def _dotted(self, made: Expr, dots: int) -> Expr:
        if isinstance(made, Call) and (TIME in made.args or len(made.args) == 1 and "{#}" not in made.name):
            return atoms.differentiated(made, made.args.index(TIME) if TIME in made.args else 0, dots)
        return t.Derivative(made, (TIME,) * dots)

    def _implied_arguments(self, item: Item, complete: bool) -> list[Item]:
        key, usual = identity(item), self.notation.usual_arguments(item, self.section)
        if (item.primes or complete) and key in self._calls and len(split(self._calls[key], ",")) == 1:
            return self._calls[key]
        is_dotted = key in self.usage.dotted and "t" not in spell(item.below)
        if is_dotted or "t" in self.usage.usual.get(key, ()):
            is_constant = self._shows_time and key not in self._calls and not is_dotted
            return [] if is_constant else [Item("name", "t", item.span)]
        if item.below and not self.notation.whole.bare[item.text] and not usual:
            parent = self.notation.usual_arguments(replace(item, below=[]), self.section)
            return parent if parent and self._partial(item, len(split(parent, ","))) else []
        is_argument = spell([item]) in self.notation.argument_lists
        is_function = item.primes and not (is_argument or self.notation.whole.bare[family(item)])
        return usual if usual and (complete or is_function) and item.text not in spell(usual).split(",") else []

    def arguments(self, inside: list[Item], are_events: bool = False) -> tuple[list[Expr], str]:
        """The arguments, and a mark for the name if some are conditions."""
        if not inside:
            return [], ""
        separators = (*_SEPARATORS, r"\cap") if are_events and r"\cup" not in spell(inside) else _SEPARATORS
        signs = [item for item in inside if item.is_sign(*separators)]
        bar = [n for n, item in enumerate(signs) if item.text not in (",", ";", r"\cap")]
        mark = f"{atoms.GIVEN}{bar[0] + 1}" if bar else ""
        pieces = split(inside, *separators)
        return [(are_events and event(piece, self.read)) or self._argument(piece) for piece in pieces], mark

    def _argument(self, piece: list[Item]) -> Expr:
        is_formula = piece and not any(
            item.kind == "sign" and not (item.is_sign("+", "-", "/", r"\cdot") and len(piece) > 1) for item in piece
        )
        return self.read(piece) if is_formula else self.opaque(piece)

    def opaque(self, items: Sequence[Item]) -> Expr:
        """Equal to another only if it is spelled the same. A table of entries does not commute."""
        text, indices = self.template(items)
        made = atoms.symbol(atoms.OPAQUE + atoms.MATRIX * ("matrix" in text) + text, indices)
        return replace(made, span=items[0].span) if items else made

    def template(self, items: Sequence[Item], own: str = "") -> tuple[str, list[Expr]]:
        """The spelling with a slot for each index or bound letter, so that no sum takes it for a constant."""
        indices: list[Expr] = []

        def slotted(row: Sequence[Item]) -> list[Item]:
            made = []
            for item in row:
                text = item.text
                if item.kind == "name" and own and text == own:
                    text = atoms.OWN
                elif item.kind == "name" and (text in self.bound or (text in self.notation.indices and text.islower())):
                    indices.append(self.variable(text))
                    text = SLOT
                parts = [slotted(part) for part in item.parts]
                made.append(replace(item, text=text, parts=parts, below=slotted(item.below), above=slotted(item.above)))
            return made

        return spell(slotted(items)), indices

    def variable(self, letter: str) -> Var:
        """A letter as it is read where it stands alone."""
        return Var(self._marks(Item("name", letter, t.Span(0, 0))) * (letter not in "ijt") + letter)

    def _partial(self, item: Item, count: int) -> list[int]:
        """The arguments that a subscript differentiates in, as in `F_{KL}(K, L)` or `u_1(c, l)`."""
        letters = [part.text for part in item.below if not part.is_sign(",")]
        for stems in self.notation.parameters.get(item.text, ()) if letters and count else ():
            if len(stems) == count and all(letter in stems and letter != "t" for letter in letters):
                return [stems.index(letter) for letter in letters]
        return []

    def subscript(self, below: list[Item]) -> tuple[str, list[Expr]]:
        """A label with a slot for each index, and the indices."""
        labels, indices = [], []
        for piece in (part for listed in split(below, ",") if listed for part in self._apart(listed)):
            label, own = (SLOT, [self._index(piece)]) if self._is_index(piece) else self._label(piece)
            labels.append(label)
            indices += own
        return f"_{{{','.join(labels)}}}" * bool(labels), indices

    def _label(self, piece: list[Item]) -> tuple[str, list[Expr]]:
        is_text = all(item.kind == "name" and item.is_plain and item.text not in self.bound for item in piece)
        return (spell(piece), []) if is_text or spell(piece) in _LABELS else self.template(piece)

    def _apart(self, piece: list[Item]) -> list[list[Item]]:
        """`it+1` is `i` and `t+1`, but a word stays whole."""
        run = next((at for at, item in enumerate(piece) if item.kind == "sign"), len(piece))
        if any(item.is_sign(r"\bullet", r"\cdot") for item in piece):
            return [[item] for item in piece]
        is_text = sum(item.kind == "name" and item.text not in self.notation.indices for item in piece[:run]) > 1
        if run < 2 or is_text or spell(piece) in _LABELS:
            return [piece]
        return [*([item] for item in piece[: run - 1]), piece[run - 1 :]]

    def _is_index(self, piece: list[Item]) -> bool:
        if len(piece) == 1:
            return piece[0].kind == "number" or (piece[0].text in self.notation.indices and piece[0].is_plain)
        signs = [item.is_sign("+", "-") for item in piece]
        plain = all(sign or item.kind in ("name", "number") for item, sign in zip(piece, signs, strict=True))
        return plain and any(signs[1:]) and not signs[-1]

    def _index(self, piece: list[Item]) -> Expr:
        return (
            self.variable(piece[0].text)
            if len(piece) == 1 and piece[0].kind == "name" and piece[0].is_plain
            else t.substitute(self.read(piece), {atoms.IMAGINARY: Var("i")})
        )

    def _superscript(self, item: Item) -> tuple[str, list[Expr], Expr | None]:
        """A label, the indices in it, and a power."""
        above = item.above
        if not above:
            return "", [], None
        if above[0].is_sign("*") and above[1:] and not above[1].is_sign("*", ","):
            return "^*", [], self.read(above[1:])
        if len(above) == 1 and above[0].text in ("i", "j", "1", "0") and self._is_raised_index(item):
            return f"^{{{SLOT}}}", [self._index(above)], None
        is_block = family(item) in self.usage.matrices and spell(above) in ("11", "12", "21", "22")
        if is_block or self._is_label(item):
            is_count = len(above) == 1 and above[0].is_bracket("(") and self._is_index(above[0].parts[0])
            label, indices = (f"({SLOT})", [self._index(above[0].parts[0])]) if is_count else self._label(above)
            return f"^{{{label}}}".replace("^{*}", "^*"), indices, None
        return "", [], self.read(above)

    def _counts_rounds(self, item: Item, inside: list[Item]) -> bool:
        """As in `x^{(k+1)}` beside `x^{(k)}`."""
        return item.text in self.notation.numbered and self._is_index(inside)

    def _is_raised_index(self, item: Item) -> bool:
        if item.above[0].kind == "number":
            return self.either(item.text not in GREEK)
        return (item.text not in GREEK or item.text == r"\pi" or bool(item.below)) and self.either(True)

    def _is_label(self, item: Item) -> bool:
        above, values = item.above, self.notation.values
        if above[-1].kind == "sign" or any(part.is_sign(",", "*") for part in above) or above[0].is_bracket("("):
            return not above[0].is_bracket("(") or (
                len(above) == 1 and (len(above[0].parts[0]) == 1 or self._counts_rounds(item, above[0].parts[0]))
            )
        if not all(part.kind == "name" for part in above) or any(part.text in GREEK | BIG for part in above):
            return False
        text = spell(above)
        if text in _POWER_LETTERS or text in self.notation.indices:
            return text == "N" and text not in self.notation.indices
        if text in _LABELS or re.search("[A-Z]|mathrm", text) or not all(part.text in values for part in above):
            return True
        return self.either(text in tuple("demscf") or len(above) > 1)


def _names_outcomes(inside: list[Item]) -> bool:
    """Whether the arguments of a probability are known by their names, unlike those of `P(i, j)` or `p(x; a)`."""
    pieces = split(inside, ",", *BARS)
    is_positional = all(len(piece) == 1 and piece[0].text in "ijk" for piece in pieces) or (
        len(pieces) > 1 and len({spell([replace(item, primes=0) for item in piece]) for piece in pieces}) == 1
    )
    return not is_positional and not any(item.is_sign(";") for item in inside)
