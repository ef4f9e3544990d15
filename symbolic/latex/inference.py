"""Infers the table of names from a whole scope, by rules that never guess."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from symbolic.latex.errors import ReadError
from symbolic.latex.forking import forked
from symbolic.latex.grouping import DELTA, core, doubtful_runs, factors, is_delta, lone, numeral, runs
from symbolic.latex.names import CONSTANTS, DATES, Family, Meaning, Names, family
from symbolic.latex.symbols import Symbol, is_letter
from symbolic.latex.syntax import Syntax
from symbolic.tree import ONE, Span

# `p(t+1)` is a date whatever else the scope says; `p(n+1)` only if it says nothing else of `n`.
_TIME = "t"
_TWINS = {r"\varepsilon": r"\epsilon", r"\varphi": r"\phi", r"\epsilon": r"\varepsilon", r"\phi": r"\varphi"}


class Inference:
    """What the lines so far say of the names. Later lines are surveyed after them, and may not change their words."""

    def __init__(self) -> None:
        self._survey = _Survey(Names(), {})
        self._assumed: list[Syntax] = []
        self._unknowns: set[str] = set()
        self._laws: Counter[str | None] = Counter()

    def including(
        self,
        meanings: Iterable[Meaning],
        formulas: Sequence[Syntax],
        assumed: Sequence[Syntax],
        definitions: Mapping[str, Syntax],
        indices: Collection[str],
        unknowns: Collection[str],
    ) -> Inference:
        """`assumed` are those of the formulas that are assumptions, and `unknowns` the names to be derived."""
        names = forked(self._survey.names)
        survey = forked(self._survey, names=names, definitions={**self._survey.definitions, **definitions})
        names.indices.update(indices)
        for meaning in meanings:
            names.declare(meaning)
            survey.parameters.update(meaning.parameters if meaning.role in ("function", "implicit") else ())
        names.delta_is_factor |= DELTA in names.meanings
        for formula in formulas:
            _find_words(formula, names)
        for formula in formulas:
            with suppress(ReadError):  # Resolution reports it, for this formula alone.
                survey.visit(formula, frozenset(names.indices))
        more = forked(self, _survey=survey)
        more._assumed += assumed
        more._unknowns.update(unknowns)
        more._laws.update(_zeroth_base(formula) for formula in formulas if formula not in assumed)
        return more

    def names(self) -> Names:
        survey, names = self._survey, forked(self._survey.names)
        survey.conclude(names)
        names.zeroth_bases = {name for name, count in survey.zeroth.items() if self._laws[name] == count}
        _join_families(names, survey.seen, self._unknowns)
        for constant in CONSTANTS:
            if constant in names.meanings or constant not in survey.seen:
                continue
            if constant in survey.parameters or self._is_compared(constant, names):
                names.declare(Meaning(Symbol(constant)))
            elif constant == "e" and survey.e_has_variable_exponent and not survey.e_is_not_a_base:
                names.declare(Meaning(Symbol("e"), "constant"))
        if "I" not in names.meanings and "I" in survey.seen and self._is_compared("I", names):
            names.declare(Meaning(Symbol("I")))
        return names

    def _is_compared(self, name: str, names: Names) -> bool:
        return any(_is_compared(name, part, names) for part in self._assumed)


def _join_families(names: Names, seen: set[str], unknowns: Collection[str]) -> None:
    """Where something is said of the integer `i`, `x_i` may be `x_1` or `x_j`, and so all are members of a family."""
    integers = {name for name, meaning in names.meanings.items() if meaning.kind == "integer"}
    kin: dict[Family, list[Symbol]] = {}
    for symbol in names.symbols.values() if integers else ():
        kin.setdefault(family(symbol), []).append(symbol)
    for stem, symbols in kin.items():
        members = (s for s in symbols if s.letters <= integers and (s.letters or s.label[0].text.isdigit()))
        letters = {symbol.letters for symbol in members}
        are_free = not any(s.name in names.meanings or s.name in unknowns or s.stem in names.meanings for s in symbols)
        if are_free and len(letters) > 1 and any(own & seen for own in letters):
            names.families.setdefault(stem, set())


def _zeroth_base(formula: Syntax) -> str | None:
    """The `x` of `x^0 = 1`."""
    match formula:
        case Syntax("chain", (Syntax("term", (Syntax("name", _, symbol),)), right), ("=",)):
            return symbol.name if symbol.raised == "0" and numeral(right) == ONE else None
    return None


def _find_words(syntax: Syntax, names: Names) -> None:
    parts = syntax.parts
    for position, part in enumerate(parts):
        if part.kind == "name" and len(stem := part.value.stem) > 1:
            if stem[0] != "\\":
                names.words.add(stem)
            elif is_delta(part) and (position + 1 == len(parts) or parts[position + 1].kind in ("times", "slash")):
                names.delta_is_factor = True
        if part.parts:
            _find_words(part, names)


def _is_number(syntax: Syntax) -> bool:
    """Whether it is made of numerals alone."""
    if syntax.parts:
        return syntax.kind != "name" and all(map(_is_number, syntax.parts))
    return syntax.kind in ("number", "times", "slash")


def _is_compared(name: str, syntax: Syntax, names: Names) -> bool:
    if syntax.kind == "chain":
        for left, relation, right in zip(syntax.parts, syntax.value, syntax.parts[1:], strict=False):
            interval = right.parts[0].parts if relation == "in" and right.kind == "term" else ()
            for side, others in ((left, interval[0].members("list") if interval else [right]), (right, [left])):
                with suppress(ReadError):
                    found = [lone(subject, names) for subject in side.members("subjects")]
                    if any(symbol and symbol.name == name for symbol in found) and any(map(_is_number, others)):
                        return True
    return any(_is_compared(name, part, names) for part in syntax.parts)


def dated_by(inside: Syntax, names: Names) -> str | None:
    """The `t` of `t+1` or `t-1`."""
    if inside.kind != "terms" or len(inside.parts) != 2:
        return None
    symbol, step = lone(inside.parts[0], names), numeral(inside.parts[1])
    return symbol.name if symbol and step and not step.places else None


def holds_arguments(bracket: Syntax, names: Names) -> bool:
    """Whether it holds what no one would multiply by in brackets: a lone name, a date or a list."""
    inside = bracket.parts[0]
    return inside.kind == "list" or lone(inside, names) is not None or dated_by(inside, names) == _TIME


class _Survey:
    """How each name is used."""

    def __init__(self, names: Names, definitions: Mapping[str, Syntax]) -> None:
        self.names, self.definitions = names, definitions
        # The indices of the sums and products around the place that is being visited.
        self.summed: frozenset[str] = frozenset()
        self.parameters: set[str] = set()
        self.seen: set[str] = set()
        self.standing: set[str] = set()
        self.called: set[str] = set()
        self.undated: set[str] = set()
        self.dated: set[tuple[str, str]] = set()
        self.superscripts: dict[str, set[str]] = {}
        self.zeroth: Counter[str] = Counter()
        self.spellings: set[tuple[str, bool]] = set()
        self.e_is_not_a_base = self.e_has_variable_exponent = False

    def conclude(self, names: Names) -> None:
        called = self.called | {name for name, date in self.dated if date not in self.undated | set(names.meanings)}
        names.factors = self.standing - called
        names.numbered = {n for n, above in self.superscripts.items() if "1" in above and all(map(str.isdigit, above))}
        names.letters |= self.parameters
        names.exponents |= self.parameters
        names.separate |= self.parameters
        written = {stem for stem, typed in self.spellings if not typed}
        names.lookalikes = {
            stem: _TWINS[stem] for stem, _ in self.spellings if stem not in written and _TWINS[stem] in written
        }

    def visit(self, syntax: Syntax, indices: frozenset[str], raised: bool = False, in_date: bool = False) -> None:
        """`raised` if this is a variable's whole superscript, and `in_date` if it is like the `n+1` of `p(n+1)`."""
        if syntax.kind != "term":
            for part in syntax.parts:
                self.visit(part, indices, in_date=in_date)
            return
        items = factors(syntax, self.names)
        in_runs = {position for run in doubtful_runs(items) for position in run} if len(items) > 1 else ()
        is_raised_word = raised and len(items) > 1 and list(runs(items)) == [range(len(items))]
        dated, summed = False, self.summed
        for position, item in enumerate(items):
            if item.kind == "name":
                following = core(items[position + 1]) if position + 1 < len(items) else item
                name = self._name(item, indices)
                if position not in in_runs:
                    self.names.letters.add(name)
                if not (raised and len(items) == 1):
                    self.names.exponents.add(name)
                if not is_raised_word:
                    self.names.separate.add(name)
                if not in_date:
                    self.undated.add(name)
                if following is item or following.kind in ("times", "slash") or item.parts:
                    self.names.closing.add(name)
                dated = self._before(name, item, following)
                continue
            self.visit(item, indices, in_date=dated)
            dated = False
            if item.kind in ("sum", "prod", "limit") and (index := lone(item.parts[0], self.names)):
                indices |= {index.name}
                self.summed |= set() if item.kind == "limit" else {index.name} - self.names.indices
                self.names.counters |= set().union(*(self._names_in(bound) for bound in item.parts[1:3])) - indices
                for condition in item.parts[3:]:
                    self.visit(condition, indices)
        self.summed = summed

    def _follow(self, name: str) -> None:
        """A sum binds its index in the subscripts of the definitions that it uses."""
        reached = self.names.summed_over.setdefault(name, set())
        if new := self.summed - reached - set(self.names.meanings[name].parameters):
            reached |= new
            outer, self.summed = self.summed, new
            self.visit(self.definitions[name], new)
            self.summed = outer

    def _name(self, item: Syntax, indices: frozenset[str]) -> str:
        symbol = self.names.settle(item.value)
        name, exponent = symbol.name, item.parts if symbol is item.value else ()
        self.seen.add(name)
        self._note_marks(symbol, item.span)
        if symbol.label:
            self.names.symbols[name] = symbol
        if self.summed and name in self.definitions and name in self.names.meanings:
            self._follow(name)
        self.superscripts.setdefault(name, set()).add(symbol.raised)
        self.zeroth.update([name] if symbol.raised == "0" else [])
        if symbol.stem in _TWINS:
            self.spellings.add((symbol.stem, symbol.typed and item.span.end - item.span.start < 3))
        if indices and (running := indices & symbol.letters):
            self.names.families.setdefault(family(symbol), set()).update(running)
        if name == "e":
            self.e_is_not_a_base |= not exponent
            self.e_has_variable_exponent |= any(self._has_variable(part) for part in exponent)
        for part in exponent:
            self.visit(part, indices, raised=name != "e")
        return name

    def _note_marks(self, symbol: Symbol, span: Span) -> None:
        names, name = self.names, symbol.name
        start, end = names.extents.get(name, span)
        names.extents[name] = Span(min(start, span.start), max(end, span.end))
        if symbol.primes:
            names.primed.add(symbol._replace(primes=0).name)
        meaning = names.meanings.get(name)
        letters = symbol.letters if meaning is None or meaning.kind != "real" else frozenset()
        if letters and symbol.label[-1].text == "'":
            letters |= {"".join(piece.text for piece in symbol.label)}
        if is_letter(above := symbol.marks.strip("()")):
            letters |= {f"^{above}"}
        if letters:
            names.labels[name] = letters

    def _has_variable(self, syntax: Syntax) -> bool:
        return any(name != "e" and self.names.role(name) != "constant" for name in self._names_in(syntax))

    def _before(self, name: str, item: Syntax, following: Syntax) -> bool:
        """Notes what follows the name, and says whether it may be a date."""
        has_power = bool(item.parts) and self.names.settle(item.value) is item.value
        is_round = following.kind == "bracket" and following.value[0] == "("
        if not is_round or (has_power and not holds_arguments(following, self.names)):
            self.standing.add(name)
            return False
        date = dated_by(following.parts[0], self.names)
        if date == name:
            return False
        if holds_arguments(following, self.names):
            self.called.add(name)
        elif date in DATES:
            self.dated.add((name, date))
        return date is not None

    def _names_in(self, syntax: Syntax) -> set[str]:
        own = {syntax.value.name} if syntax.kind == "name" else set()
        return own.union(*map(self._names_in, syntax.parts))
