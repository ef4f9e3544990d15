"""The meaning of one side of a relation. What cannot be interpreted becomes an opaque atom, or is refused."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.reading import prefixes
from proofs_check.scanner.reading.items import BIG, FUNCTIONS, Item, rows_in, spell, split
from proofs_check.scanner.reading.names import TIME, Names
from proofs_check.scanner.reading.notation import BARS, Notation, is_event, is_letter
from proofs_check.scanner.reading.shorthand import written_out
from symbolic import tree as t
from symbolic.latex.errors import MAX_NESTING, ReadError, too_deep
from symbolic.latex.vocabulary import LETTERS
from symbolic.tree import Expr, Num, Var

_SIGNS = ("+", "-", r"\pm", r"\mp")
_GROUPING = ("(", "[", r"\{", r"\brace")


class Reader:
    """Reads the sides of one chain. Rows are consumed from the front."""

    def __init__(self, notation: Notation, section: int, sides: Sequence[list[Item]], contrary: bool = False) -> None:
        self.notation = notation
        self.names = Names(notation, section, sides, self.read)
        self.names.contrary = contrary
        self.ranges: dict[str, tuple[Expr, Expr]] = {}
        self._depth = 0

    def read(self, items: Sequence[Item]) -> Expr:
        if not items:
            raise ReadError(None, "something is missing", "")
        self._depth += 1
        try:
            if self._depth > MAX_NESTING:
                raise too_deep(items[0].span)
            row, terms = written_out(items), []
            while row:
                terms.append(self.signed(row))
            return t.Add(tuple(terms)) if len(terms) > 1 else terms[0]
        finally:
            self._depth -= 1

    def signed(self, row: list[Item]) -> Expr:
        signs = []
        while row and row[0].is_sign(*_SIGNS):
            signs.append(row.pop(0))
        if not row:
            raise ReadError(signs[-1].span if signs else None, "a term is missing", "")
        term = self.term(row)
        for sign in reversed(signs):
            term = t.Mul((atoms.PLUS_OR_MINUS, term)) if sign.text in (r"\pm", r"\mp") else term
            term = t.Neg(term, span=sign.span) if sign.text in ("-", r"\mp") else term
        return term

    def term(self, row: list[Item]) -> Expr:
        """A product, up to the next plus or minus."""
        if _is_mixed_number(row):
            raise ReadError(row[0].span, "this may be a mixed number or a product", "")
        factors = [self.factor(row)]
        while row and not row[0].is_sign(*_SIGNS):
            if row[0].is_sign("/"):
                row.pop(0)
                factors = [t.Div(product(factors), self._divisor(row, factors))]
            elif row[0].is_sign("|") and row[0].below:
                body, bar = product(factors), row.pop(0)
                whole = bool(bar.above) and self._between(body, bar)
                factors = [whole or Var(rf"{atoms.OPAQUE}\left.{shown(body)}\right{spell([bar])}")]
            elif row[0].is_sign(r"\cdot", "*"):
                row.pop(0)
                factors.append(self.signed(row) if row and row[0].is_sign("-") else self.factor(row))
                if all(prefixes.is_set_as_vector(factor, self.names.usage.vectors) for factor in factors[-2:]):
                    factors[-2:] = [atoms.operator(atoms.VECTOR_PRODUCT, factors[-2:])]
            else:
                factors.append(self.factor(row))
        return product(factors)

    def _divisor(self, row: list[Item], above: list[Expr]) -> Expr:
        """`a/bc` is taken as a/(bc), but `1/2 x` as x/2."""
        first = self.factor(row)
        if not (row and is_letter(row[0]) or row and row[0].is_bracket("(")):
            return first
        is_number = isinstance(first, Num) and all(isinstance(factor, Num) for factor in above)
        if not self.names.either(isinstance(first, Num | Var | t.Call) and not is_number and row[0].kind == "name"):
            return first
        return product([first, *self.run(row)])

    def run(self, row: list[Item]) -> list[Expr]:
        """The plain factors that come next."""
        factors = []
        while row and (row[0].kind == "number" or is_letter(row[0])) and not prefixes.opens(self, row):
            factors.append(self.factor(row))
        return factors

    def factor(self, row: list[Item]) -> Expr:
        if not row:
            raise ReadError(None, "a factor is missing", "")
        found = self._prefixed(row) if prefixes.opens(self, row) else self._primary(row.pop(0), row)
        while row and row[0].is_sign("!"):
            found = self.scripted(t.apply("factorial", found), row.pop(0))
        return found

    def _prefixed(self, row: list[Item]) -> Expr:
        """An operator that cannot be interpreted is an opaque atom, with the rest of its term."""
        written = list(row)
        try:
            return prefixes.read(self, row)
        except ReadError:
            end = next((at for at, item in enumerate(written) if item.is_sign(*_SIGNS)), len(written))
            # An integral whose differential is missing may reach to the end.
            end = len(written) if written[0].text == r"\int" else end
            row[:] = written[end:]
            return self.names.opaque(written[:end])

    def _primary(self, item: Item, row: list[Item]) -> Expr:
        if item.kind == "name":
            return self._name(item, row)
        if item.text == "1" and row and row[0].kind == "bracket" and is_event(row[0].parts[0]):
            return self.names.opaque([item, row.pop(0)])
        if item.is_bracket(r"\langle"):
            return prefixes.angled(self, item)
        if item.is_bracket(r"\|") and (square := prefixes.squared_norm(self, item)):
            return square
        if item.text == "0" and item.below:
            return t.ZERO
        if item.text == "1" and spell(item.below) in self.notation.ones:
            return self.scripted(Var(f"{atoms.MATRIX}{atoms.COLUMN}1_{{{spell(item.below)}}}"), item)
        if item.kind == "number" and not item.below:
            places = len(item.text.partition(".")[2]) or None
            return self.scripted(Num(Fraction(item.text), places=places, span=item.span), item)
        if item.kind == "sign":
            raise ReadError(item.span, f"`{spell([item])}` is not read here", "")
        if item.is_bracket("(") and spell(item.above) == "-1" and row and row[0].is_bracket("("):
            inside = item.parts[0]
            if len(inside) == 1 and is_letter(inside[0]) and inside[0].primes:
                return self._name(replace(inside[0], above=item.above), row)
        if item.is_bracket("[") and item.below and item.above:
            return self._between(self.read(item.parts[0]), item) or self.names.opaque([item])
        if item.below or (item.primes and not self.names.is_transposed(item)) or spell(item.above) == "*":
            return self.names.opaque([item])
        return self.scripted(self._compound(item), item)

    def _between(self, body: Expr, ends: Item) -> Expr | None:
        """`[F(x)]_a^b`, if it is clear what takes the two values."""
        *named, lower = split(ends.below, "=")
        var = self.read(named[0]) if named else self.ranges.get(prefixes.INTEGRATED, (None,))[0]
        if not isinstance(var, Var) or var not in t.free_variables(body):
            return None
        top, bottom = (
            t.Limit(var, body, end) if t.INFINITY in t.walk(end) else t.substitute(body, {var: end})
            for end in map(self.read, (split(ends.above, "=")[-1], lower))
        )
        return t.Add((top, t.Neg(bottom)))

    def _compound(self, item: Item) -> Expr:
        first = item.parts[0] if item.parts else []
        if item.kind == "group" or item.is_bracket(*_GROUPING):
            is_formula = first and not (is_event(first) or any(part.is_sign(",", ":", ";", *BARS) for part in first))
            return self.read(first) if is_formula else self.names.opaque([replace(item, above=[], primes=0)])
        if item.is_bracket("|"):
            return t.apply("abs", self.read(first))
        if item.text == r"\frac":
            return t.Div(self.read(first), self.read(item.parts[1]), span=item.span)
        if item.text == r"\vmatrix":
            return prefixes.determinant(self, item)
        if item.text.endswith(("matrix", "array")) and item.kind == "command":
            return prefixes.table(self, replace(item, above=[], primes=0))
        if item.text == r"\binom":
            return t.apply("binom", *map(self.read, item.parts))
        if item.text == r"\sqrt":
            return t.Pow(self.read(first), 1 / self.read(item.parts[1])) if item.parts[1:] else t.Root(self.read(first))
        return self.names.opaque([replace(item, above=[], primes=0)])

    def scripted(self, base: Expr, item: Item) -> Expr:
        if self.names.is_transposed(item):
            base = atoms.operator(atoms.TRANSPOSE, [base])
            return t.Pow(base, self.read(item.above)) if item.primes and item.above else base
        if spell(item.above) in ("+", "-", "*"):
            return atoms.operator(f"{{}}^{spell(item.above)}", [base])
        return t.Pow(base, self.read(item.above)) if item.above else base

    def _name(self, item: Item, row: list[Item]) -> Expr:
        text = item.text
        if text == r"\infty":
            return t.INFINITY
        if text == r"\pi" and self.notation.has_circle and not item.below and not self.notation.whole.called[text]:
            return self.scripted(t.PI, item)
        is_applied = item.is_plain and row and row[0].is_bracket("(") and not split(row[0].parts[0], ",")[1:]
        if text == r"\Gamma" and self.notation.has_gamma and is_applied:
            bracket = row.pop(0)
            return self.scripted(t.Apply("Gamma", (self.read(bracket.parts[0]),), span=item.span), bracket)
        if text == "i" and self.notation.is_complex and not item.below and text not in self.names.bound:
            return self.scripted(atoms.IMAGINARY, item)
        if text == r"\dots":
            return atoms.ELLIPSIS
        if text in FUNCTIONS | BIG or text == r"\partial":
            raise ReadError(item.span, f"`{text}` is not read here", "")
        if text == "e" and item.above and not item.below and not self._is_plain_power(item):
            return t.Apply("exp", (self.read(item.above),), span=item.span)
        if text in (r"\Delta", "d") and item.is_plain and row and (item.upright or text not in self.notation.standing):
            if is_letter(row[0]):
                return self._change(text, row.pop(0), row)
            return self.names.opaque([item, row.pop(0)]) if row[0].kind == "bracket" else self.names.symbol(item)
        if row and row[0].kind == "group" and text not in LETTERS and text[1:].isalpha():
            arguments = [row.pop(0) for _ in range(next((n for n, i in enumerate(row) if i.kind != "group"), len(row)))]
            return self.names.opaque([item, *arguments])
        if not (row and row[0].kind == "bracket" and self.names.is_call(item, row[0])):
            return self.names.symbol(item)
        bracket = row.pop(0)
        if spell(bracket.above) == "*" and not item.above:
            item, bracket = replace(item, above=bracket.above), replace(bracket, above=[])
        if bracket.below or (bracket.primes and not self.names.is_transposed(bracket)):
            return self.names.opaque([item, bracket])
        return self.scripted(self.names.symbol(item, bracket.parts[0]), bracket)

    def _change(self, sign: str, item: Item, row: list[Item]) -> Expr:
        """`dx` and `\\Delta x` are names, though that of a dated symbol may be its first difference."""
        now = self.names.symbol(item)
        is_dated = sign != "d" and not item.above and any(TIME in t.walk(i) for i in atoms.in_role(now, atoms.INDEX))
        if is_dated and self.names.either(False):
            return t.Add((now, t.Neg(t.substitute(now, {TIME: TIME - 1}))))
        return self._name(replace(item, text=f"{sign} {item.text}"), row)

    def _is_plain_power(self, item: Item) -> bool:
        """Whether `e` is a variable here, such as effort."""
        above, is_matrix = item.above, item.above[0].text in self.names.usage.matrices
        is_label = above[-1].kind == "sign" or (len(above) == 1 and above[0].text.isupper() and not is_matrix)
        return is_label or (len(above) == 1 and above[0].kind == "number" and "e" in self.notation.standing)

    def operands(self, bracket: Item) -> tuple[list[Expr], str]:
        """What an operator is applied to, and the condition after a bar."""
        inside, *given = split(bracket.parts[0], "|", r"\mid")
        if any(item.text in self.names.bound for part in given for row in rows_in(part) for item in row):
            raise ReadError(bracket.span, "a condition that moves is not read", "")
        return [self.read(piece) for piece in split(inside, ",")], "".join("|" + spell(part) for part in given)

    def binding(self, letters: Iterable[str], read: Callable[[], Expr]) -> Expr:
        """Reads what a sum, an integral or a derivative acts on."""
        outer = list(self.names.bound)
        self.names.bound += letters
        try:
            return read()
        finally:
            self.names.bound = outer


def _is_mixed_number(row: list[Item]) -> bool:
    is_whole_term = len(row) == 2 or (len(row) > 2 and row[2].is_sign(*_SIGNS))
    is_pair = is_whole_term and row[0].kind == "number" and row[0].is_plain and row[1].text == r"\frac"
    return is_pair and all(spell(part).isdigit() for part in row[1].parts)


def product(factors: Sequence[Expr]) -> Expr:
    return t.Mul(tuple(factors)) if len(factors) > 1 else factors[0]
