"""What a paper never declares, inferred from how it uses its names: functions, indices, matrices, random variables."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from proofs_check.manuscript.chains import RELATIONS
from proofs_check.scanner.reading.items import BIG, FUNCTIONS, Item, rows_in, spell, split
from symbolic.latex.vocabulary import GREEK, commands

MEANS = frozenset({r"\mathbb{E}", r"\mathbf{E}", r"\mathsf{E}", r"\E", r"\Ex", r"\EE", r"\Exp", r"\mathbb{\mathbb{E}}"})
CHANCES = frozenset({r"\mathrm{Pr}", r"\mathrm{Prob}", r"\mathrm{prob}", r"\mathbb{P}", r"\PP", r"\Prob", r"\prob"})
TRACES = frozenset({r"\mathrm{tr}", r"\mathrm{Tr}", r"\mathrm{trace}", r"\tr", r"\Tr"})
BARS = ("|", r"\mid")
_MOMENT = re.compile(r"\\(?:math(?:rm|bb|sf|bf)\{)?(var|cov)\}?$", re.IGNORECASE)
_NOISE = commands("epsilon varepsilon")
_NO_LETTERS = FUNCTIONS | BIG | {r"\partial", r"\infty"}
_CAPITAL = re.compile(r"(^|[{\\])[A-Z]")
_COMPLEX = re.compile(r"imaginary|complex (number|plane|root|conj|eigen|val|var|exp)|Fourier|characteristic func")
_DECLARED = re.compile(
    r"(?:\s*(?:,|and|, and)\s*\$)*\s*(?:be|is|are|denotes?|(?=an? ))\s*(?:(?!of\b|in\b|for\b)[\w$-]+\s+){0,4}?"
    r"(?:(?P<array>random (?:vec|matri))|(?P<matrix>matri)|(?P<vector>(?<!row )vector)|"
    r"(?P<random>random (?:va|number|count|integer)|Poisson|drawn)|function)"
)
_JOINT = re.compile(r"joint (probability|density|distribution)")
_DOT = re.compile(r"\\(d?d)ot\{(.*)\}$")
_MATRIX_WORD = re.compile(r"\b(matri(x|ces)|vectors?)\b")


def moment(stem: str) -> str:
    """`var`, `cov`, or nothing."""
    match = _MOMENT.match(stem)
    return match[1].lower() if match else "var" if stem == r"\mathbb{V}" else ""


def undotted(stem: str) -> tuple[str, int]:
    match = _DOT.match(stem)
    return (match[2], len(match[1])) if match else (stem, 0)


def family(item: Item) -> str:
    """Names that are used alike: `c_t` and `c_{t+1}`, but not `c`."""
    return undotted(item.text)[0] + "_" * bool(item.below)


def identity(item: Item) -> str:
    """The name without its dots, primes and any evident power."""
    is_label = all(part.kind in ("name", "sign") and part.text not in GREEK and part.text != "/" for part in item.above)
    return f"{undotted(item.text)[0]}_{spell(item.below)}^{spell(item.above) * is_label}"


def is_letter(item: Item) -> bool:
    return item.kind == "name" and item.text not in _NO_LETTERS


def is_capital(item: Item) -> bool:
    return bool(_CAPITAL.search(item.text)) and not is_word(item)


def is_event(row: Sequence[Item]) -> bool:
    return any(item.kind == "sign" and item.text in RELATIONS for item in row)


def is_word(item: Item) -> bool:
    """Whether it is an upright name of several letters, such as `Beta`."""
    return item.kind == "name" and item.text.startswith(r"\mathrm{")


def is_argument_list(row: Sequence[Item]) -> bool:
    """Whether nobody would bracket this as a factor: a list, one name or number, a date, or another call."""
    if is_event(row) or any(item.is_sign(",", ";", r"\|", *BARS) for item in row):
        return True
    if any(item.is_sign(r"\cdot") for item in row):
        return len(row) == 1
    if len(row) == 2 and is_letter(row[0]) and row[1].is_bracket("("):
        return is_argument_list(row[1].parts[0])
    if len(row) == 1:
        return row[0].kind in ("name", "number") and not spell(row[0].above).isdigit()
    return spell(row) in ("t+1", "t-1")


@dataclass
class Usage:
    """How names are used in one section. `usual` counts the plain argument lists that each is given."""

    called: Counter[str] = field(default_factory=Counter)
    bare: Counter[str] = field(default_factory=Counter)
    usual: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    dotted: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    scalars: set[str] = field(default_factory=set)
    factors: list[tuple[set[str], set[str]]] = field(default_factory=list)
    squared: set[str] = field(default_factory=set)
    primed: set[str] = field(default_factory=set)
    primes_transpose: bool = False


class Notation:
    def __init__(self, words: Sequence[str]) -> None:
        self.words, prose = words, " ".join(words)
        self.has_matrices = False
        self.wide: set[str] = set()
        self.sections: defaultdict[int, Usage] = defaultdict(Usage)
        self.whole = Usage()
        self.argument_lists: dict[str, list[Item]] = {}
        self.parameters: defaultdict[str, list[list[str]]] = defaultdict(list)
        self.indices = set("ijt")
        self.values: set[str] = set()
        self.differentiated: set[str] = set()
        self.standing: set[str] = set()
        self.random = set(_NOISE)
        self.chances = set(CHANCES)
        self.has_gamma = bool(
            re.search(r"[Gg]amma (function|distribution)|[Bb]eta (function|distribution)|-distri", prose)
        )
        self.has_circle = self._has_gamma_of_sum = False
        self.is_complex = bool(_COMPLEX.search(prose))
        self.numbered: set[str] = set()
        # The subscripts with which a 1 is transposed or follows a transpose, and so is a vector of ones.
        self.ones: set[str] = set()
        self._averaged: list[set[str]] = []
        self.speaks_of_matrices = bool(_MATRIX_WORD.search(prose))

    def observe(self, sides: Sequence[list[Item]], section: int, is_mention: bool, before: str, after: str) -> None:
        """`is_mention` is for a formula in prose with no relation, where a function too may stand bare."""
        usage = self.sections[section]
        for side in sides:
            rows = list(rows_in(side, scripts=False))
            tops = [item.parts[0] for row in rows for item in row if _is_derivative(item)]
            for row in (row for row in rows if not any(row is top for top in tops)):
                self._observe_row(row, usage, is_mention and len(side) == 1)
        self._observe_matrices(sides, usage, before, after)
        if is_mention and _JOINT.search(before) and len(sides[0]) == 2 and sides[0][1].is_bracket("("):
            self.chances |= {sides[0][0].text} & {"p", "P"}

    def declare_capitals(self, sides: Sequence[list[Item]], section: int) -> None:
        """Those of a formula that is said to hold for matrices."""
        letters = (item for side in sides for item in _letters(side) if is_capital(item))
        self.sections[section].matrices.update(filter(_may_be_matrix, map(family, letters)))

    def declare(self, name: Item, section: int, after: str) -> None:
        """As in "Let A and B be matrices". In the words `after` the name, each formula stands as `$`."""
        kind = _DECLARED.match(after) if is_letter(name) else None
        if kind and (kind["matrix"] or kind["array"]):
            self.random.update([name.text] if kind["array"] else ())
            self.sections[section].matrices.add(family(name))
        elif kind and kind["vector"]:
            self.sections[section].vectors.add(family(name))
        elif kind and kind["random"]:
            self.random.add(name.text)
        elif kind and not self.whole.bare[family(name)]:
            self.whole.called[family(name)] += 1

    def _observe_row(self, row: list[Item], usage: Usage, is_mention: bool) -> None:
        for at, item in enumerate(row):
            following = row[at + 1] if at + 1 < len(row) else None
            self._observe_scripts(item)
            if item.text == "1" and len(item.below) == 1:
                is_in_product = any(spell(part.above) == r"\top" for part in row[max(at - 1, 0) : at + 1])
                self.ones.update([spell(item.below)] * (is_in_product or spell(item.above) == "T"))
            self.has_circle |= item.text in (r"\sin", r"\cos") or _opens_with_circle(item)
            if not is_letter(item):
                continue
            self.values.add(item.text)
            if item.text in ("p", "P", "q") and item.is_plain and following and following.is_bracket("("):
                self.chances.update([item.text] * _holds_events(following.parts[0]))
            if item.text == r"\Gamma" and item.is_plain and following and following.is_bracket("("):
                self._has_gamma_of_sum |= any(
                    part.is_sign("+", "/") or part.text == r"\frac" for part in following.parts[0]
                )
            if not following or following.kind not in ("name", "bracket"):
                self.standing.add(item.text)
            if undotted(item.text)[1]:
                usage.dotted.add(identity(item))
            if following and following.kind == "bracket" and (item.text in MEANS | {"E"} or moment(item.text)):
                for operand in split(split(following.parts[0], "|", r"\mid")[0], ","):
                    if not any(part.primes or "t" in spell(part.below) for part in _letters(operand)):
                        self._averaged.append({part.text for part in _letters(operand)})
            if following and following.is_bracket("(") and following.above:
                continue
            if following and following.is_bracket("("):
                self._observe_call(item, following.parts[0], usage)
            elif not (is_mention or item.primes or (at and row[at - 1].text in ("d", r"\partial"))):
                for counts in (usage, self.whole):
                    counts.bare[family(item)] += 1

    def _observe_call(self, item: Item, inside: list[Item], usage: Usage) -> None:
        if item.primes:
            self.differentiated.add(family(item))
        if not is_argument_list(inside):
            return
        for counts in (usage, self.whole):
            counts.called[family(item)] += 1
        arguments = split(inside, ",", ";")
        if all(argument and is_letter(argument[0]) and is_argument_list(argument) for argument in arguments):
            self.argument_lists[spell(inside)] = inside
            for counts in (usage, self.whole):
                counts.usual[identity(item)][spell(inside)] += 1
            stems = [argument[0].text for argument in arguments]
            if not item.below and stems not in self.parameters[item.text]:
                self.parameters[item.text].append(stems)

    def _observe_scripts(self, item: Item) -> None:
        if item.text in (r"\sum", r"\prod"):
            ends = [*item.below[:1], *item.above[:1]]
            self.indices.update(end.text for end in ends if is_letter(end))
        elif is_letter(item):
            if len(item.above) == 1 and item.above[0].is_bracket("(") and len(item.above[0].parts[0]) == 1:
                self.numbered.add(item.text)
            for piece in split(item.below, ","):
                if len(piece) > 2 and piece[-2].is_sign("+", "-"):
                    self.indices.update(part.text for part in (piece[-3], piece[-1]) if is_letter(part))
        if any(part.is_sign("+", "-", "/") or part.kind == "command" for part in item.above):
            self.values.update(part.text for part in _letters(item.above))

    def _observe_matrices(self, sides: Sequence[list[Item]], usage: Usage, before: str, after: str) -> None:
        letters = [item for side in sides for item in _letters(side)]
        marked = {family(item) for item in letters if re.search(r"\\(mathbf|boldsymbol|vec)", item.text)}
        said = re.search(r"matrix\s*$", before) or re.match(r"\s*(is|be) (an?|the)\s+(\w+ )?matrix", after)
        if letters and (said or any("matrix" in item.text for side in sides for item in side)):
            marked.update(family(side[0]) for side in sides if len(side) == 1 and is_letter(side[0]))
        for row in (row for side in sides for row in rows_in(side, scripts=False)):
            for previous, item, following in zip([None, *row], row, [*row[1:], None], strict=False):
                usage.scalars.update(map(family, _surely_numbers(item)))
                if previous and following and item.is_sign(r"\cdot"):
                    pair = {family(previous), family(following)}
                    marked |= pair if pair <= usage.vectors else set()
                if spell(item.above) == "2" or (previous and moment(previous.text)):
                    usage.squared.update(map(family, _letters([item])))
                usage.primed.update([family(item)] * (item.primes == 1 and is_capital(item)))
                if self.speaks_of_matrices and _is_resolvent(item):
                    marked.update(family(part) for part in letters if is_capital(part))
                if item.text in TRACES and following:
                    marked.update(family(part) for part in _letters([following]) if is_capital(part))
                if self._is_transposed(item, following, usage):
                    is_call = item.is_bracket("(") and is_argument_list(item.parts[0])
                    own = previous if previous and is_letter(previous) and is_call else item
                    marked.update(family(p) for p in _letters([own]) if own.kind == "name" or p.text not in GREEK)
                    marked.update(family(part) for part in letters if is_capital(part))
                    is_paired = following and is_letter(following) and spell(item.above) != "-1" and not following.above
                    marked.update(
                        [family(following)] if following and is_paired and following.text not in "ijt" else ()
                    )
        marked = set(filter(_may_be_matrix, marked))
        rows = (row for side in sides for row in rows_in(side, scripts=False))
        pairs = (pair for row in rows for pair in pairwise(item for item in row if not _holds_one_argument(item)))
        factors = (item for pair in pairs if all(map(is_letter, pair)) for item in pair if is_capital(item))
        capitals = set(filter(_may_be_matrix, map(family, factors)))
        usage.factors.append((capitals, {family(item) for side in sides for item in _multiplied(side, capitals)}))
        beside = {family(item) for side in sides for item in _multiplied(side, marked | usage.matrices)}
        usage.matrices |= marked | (beside - set("ijtT"))

    def _is_transposed(self, item: Item, following: Item | None, usage: Usage) -> bool:
        if not (item.above or item.primes):
            return False
        above = spell(item.above)
        if above.endswith(r"\top"):
            return True
        if not self.speaks_of_matrices:
            return False
        multiplies = following is not None and is_letter(following)
        is_large = is_letter(item) and (is_capital(item) or "mathbf" in item.text or "boldsymbol" in item.text)
        if item.primes == 1 and multiplies and following and (is_large or _follows_row(item, following)):
            usage.primes_transpose |= not self.whole.called[family(item)]
            return usage.primes_transpose
        if item.primes and (item.kind == "bracket" or family(item) in usage.matrices):
            usage.primes_transpose = True
            return True
        return multiplies and is_large and above in ("T", "-1") and following is not None and not following.above

    def conclude(self) -> None:
        """Whatever is averaged holds something random: its likeliest letters, unless one is known to be."""
        self.chances -= {"q"} if self.chances.isdisjoint("pP") else set()
        self.has_gamma |= self._has_gamma_of_sum and not self.whole.bare[r"\Gamma"]
        self._carry_matrices()
        for letters in sorted(self._averaged, key=len):
            if self.random.isdisjoint(letters):
                latin = {letter for letter in letters if letter not in GREEK and letter not in self.indices}
                variables = {letter for letter in latin if not self.whole.called[letter]}
                self.random |= (variables - set("abc")) or variables or latin or letters
        # Of X and Y in one mean, neither is a constant because the other was also averaged alone.
        matrices = set[str]().union(*(usage.matrices for usage in self.sections.values()))
        self.random.update(*(letters & set("XYZ") - matrices for letters in self._averaged))

    def _carry_matrices(self) -> None:
        """A matrix is one in every section that does not treat it as a number."""
        usages = self.sections.values()
        for usage in usages:
            # Where nothing is transposed, vectors are mostly added and scaled, as numbers are.
            usage.matrices |= usage.vectors - usage.scalars if usage.matrices else set()
            # A capital that multiplies anything, in a formula with a matrix, is taken for one too.
            for capitals, beside in (*usage.factors, *reversed(usage.factors)):
                if not capitals.isdisjoint(usage.matrices):
                    usage.matrices |= (capitals | beside) - usage.scalars - set("ijtT")
        known = set[str]().union(*(usage.matrices - usage.scalars for usage in usages))
        self.has_matrices = bool(known)
        primes_transpose = any(usage.primes_transpose for usage in usages)
        for usage in usages:
            if usage.matrices or known.isdisjoint(usage.scalars | usage.squared):
                usage.matrices |= known - usage.scalars
                usage.primes_transpose |= primes_transpose and not usage.primed.isdisjoint(usage.matrices)

    def usual_arguments(self, item: Item, section: int) -> list[Item] | None:
        counts = self.sections[section].usual.get(identity(item)) or self.whole.usual.get(identity(item))
        return self.argument_lists[counts.most_common(1)[0][0]] if counts else None


def _is_derivative(item: Item) -> bool:
    """As in d/dx, whose lone d is no variable."""
    halves = item.parts if item.text == r"\frac" else ()
    return [len(half) > 1 for half in halves if half and half[0].text == "d"] == [False, True]


def _multiplied(side: list[Item], matrices: set[str]) -> Iterator[Item]:
    """A scalar is written before a matrix, so a letter that follows one, or is added to one, is none."""
    for row in rows_in(side, scripts=False) if matrices else ():
        terms = split(row, "+", "-")
        if any(is_capital(item) and family(item) in matrices for term in terms for item in term[:1]):
            added = (term[0] for term in terms if len(term) == 1 and is_letter(term[0]) and not term[0].above)
            # Where vectors are set in bold, a plain small letter is a number that is added to every entry.
            has_bold = any(re.fullmatch(r"\\mathbf\{[a-z]\}", term[-1].text) for term in terms if term[1:])
            yield from (item for item in added if not (has_bold and item.text.isalpha() and item.text.islower()))
            yield from (
                term[1] for term in terms if len(term) == 2 and term[0].text in GREEK and spell(term[1:]) == "I"
            )
        for term in terms:
            if len(term) > 1 and is_capital(term[-2]) and family(term[-2]) in matrices:
                yield from (item for item in term[-1:] if is_letter(item) and not item.above)


def _opens_with_circle(item: Item) -> bool:
    if item.text == r"\sqrt":
        return r"2\pi" in spell([item])
    return item.is_bracket("(") and spell(item.parts[0][:2]) == r"2\pi" and len(split(item.parts[0], "+", "-")) == 1


def _holds_events(row: list[Item]) -> bool:
    return is_event(row) or any(item.is_sign(*BARS, r"\cap", r"\cup") for item in row)


def _holds_one_argument(item: Item) -> bool:
    return item.is_bracket("(") and len(item.parts[0]) == 1 and not is_capital(item.parts[0][0])


def _follows_row(primed: Item, following: Item) -> bool:
    return following.text.isupper() or bool(primed.below) or following.text == primed.text


def _may_be_matrix(key: str) -> bool:
    return key.rstrip("_") not in MEANS | {"E", "T", "N", r"\Delta"}


def _is_resolvent(item: Item) -> bool:
    """As (I - A)^{-1} is."""
    terms = split(item.parts[0], "+", "-") if item.kind == "bracket" and spell(item.above) == "-1" else []
    return len(terms) > 1 and any(spell(term) == "I" for term in terms)


def _surely_numbers(item: Item) -> Iterator[Item]:
    """The letters that are divided by, stand under a root, or have a Greek letter in their power."""
    inside = item.parts[-1] if item.text == r"\frac" else item.parts[0] if item.text == r"\sqrt" else []
    is_derivative = any(part.text in ("d", r"\partial") for part in inside)
    if not is_derivative and all(spell(part.above) in ("", "2") and not part.primes for part in inside):
        yield from filter(is_letter, inside)
    if is_letter(item) and any(part.text in GREEK for part in item.above):
        yield item


def _letters(row: list[Item]) -> Iterator[Item]:
    return (item for inner in rows_in(row, scripts=False) for item in inner if is_letter(item))
