"""Indices that do not add up: one that a sum never uses, one that escapes its sum, and sides with different ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from proofs_check.manuscript.chains import EQUALITIES, INEQUALITIES
from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.items import BIG, Item, rows_in, spell, split, unknown_commands
from proofs_check.scanner.reading.notation import MEANS, Notation, is_letter, is_word, moment
from proofs_check.scanner.reading.statements import Statement

NEIGHBOURS = 4
_SUMS = (r"\sum", r"\prod")
_COUNTERS = frozenset("ijkl")


@dataclass
class _Letters:
    """The letters of one side. `free` maps each that nothing binds to its first use; `indexing` are subscripts."""

    free: dict[str, Item] = field(default_factory=dict)
    indexing: set[str] = field(default_factory=set)
    summed: set[str] = field(default_factory=set)
    sums: list[tuple[Item, str, list[Item]]] = field(default_factory=list)
    others: list[tuple[Item, str, list[Item]]] = field(default_factory=list)

    def read(self, row: Sequence[Item], bound: frozenset[str] = frozenset(), in_script: bool = False) -> _Letters:
        if not row:
            return self
        outer = bound | {b.text for a, b in zip(row, row[1:], strict=False) if a.text == "d" and _integrates(row)}
        bound = outer
        for at, item in enumerate(row):
            # Authors let a sum run over several terms, but not over one that has a sum of its own.
            bound = outer if item.is_sign("+", "-") and _term_has_sum(row[at + 1 :]) else bound
            if item.text in _SUMS and (index := _index_of(item)):
                self.summed.add(index)
                self.sums.append((item, index, _reach(row[at + 1 :])))
                self.read(item.above, bound, True)
                self.read(item.below, bound | {index}, True)
                bound |= {index}
                continue
            if variable := _variable_of(row, at):
                self.others.append((item, variable, list(row[at + 1 : _end_of_integral(row, at)])))
            binds = _may_bind(item)
            named = {part.text for part in _all(item.below)} if binds or item.kind == "bracket" else set()
            is_loose = in_script and not item.upright or not (item.below or item.upright or _is_in_word(row, at))
            if is_letter(item) and item.text not in bound and is_loose:
                self.free.setdefault(item.text, item)
                self.indexing.update([item.text] * in_script)
            if item.is_bracket(r"\{") and any(part.is_sign(":", "|", r"\mid") for part in item.parts[0]):
                named |= {part.text for part in split(item.parts[0], ":", "|", r"\mid")[0][:1]}
            for part in item.parts:
                self.read(part, bound | named, in_script)
            self.read([] if _is_word(item.below) else item.below, bound | named, True)
            self.read(item.above, bound | named, in_script)
            bound |= named if binds else set()
        return self


def _may_bind(item: Item) -> bool:
    """Whatever is not a known letter may be an operator over the index below it."""
    if item.kind == "sign":
        return item.text.startswith((r"\big", r"\cup", r"\cap", r"\iint", r"\oint"))
    is_unknown = item.kind == "name" and bool(unknown_commands([replace(item, below=[], above=[])]))
    return item.text in BIG | MEANS | {"E"} or is_unknown or (is_word(item) and item.text[8].islower())


def _all(row: Sequence[Item]) -> list[Item]:
    return [item for inner in rows_in(list(row)) for item in inner]


def _integrates(row: Sequence[Item]) -> bool:
    return any(item.text == r"\int" for item in row)


def _is_word(script: Sequence[Item]) -> bool:
    letters = [item.text for item in script]
    return len(letters) > 2 and all(map(str.isalpha, letters)) and len(set(letters) - set("ijklmnst")) > 0


def _is_in_word(row: Sequence[Item], at: int) -> bool:
    """As the i of `pension` is."""
    runs = (row[start : start + 3] for start in range(max(at - 2, 0), min(at + 1, len(row) - 2)))
    return any(
        a.text.isalpha() and b.text.isalpha() and c.text.isalpha() and c.span.start == a.span.start + 2
        for a, b, c in runs
    )


def _index_of(total: Item) -> str:
    """Unless it has several, or it is unclear which letter runs."""
    head, *rest = split(total.below, "=", r"\in", r"\ge", r"\ne")
    is_plain = len(head) == 1 and is_letter(head[0]) and head[0].is_plain and len(rest) <= 1
    return head[0].text if is_plain and not any(item.is_sign(",", r"\ne") for item in total.below) else ""


def _end_of_integral(row: Sequence[Item], start: int) -> int | None:
    marks = [at for at in range(start, len(row) - 1) if row[at].text == "d" and row[at].is_plain]
    return marks[0] if marks and row[start].text == r"\int" else None


def _variable_of(row: Sequence[Item], at: int) -> str:
    """Of a single integral, a limit or a maximum."""
    if row[at].text == r"\int":
        end = _end_of_integral(row, at)
        is_single = end and sum(item.text == r"\int" for item in row) == 1 == sum(item.text == "d" for item in row)
        is_plain = end and row[end + 1].is_plain and not (row[end + 2 :] and row[end + 2].kind == "bracket")
        return row[end + 1].text if end and is_single and is_plain and is_letter(row[end + 1]) else ""
    head = split(row[at].below, r"\to", r"\in")[0] if row[at].text in (r"\lim", r"\max", r"\min") else []
    return head[0].text if len(head) == 1 and is_letter(head[0]) and head[0].is_plain else ""


def _term_has_sum(rest: Sequence[Item]) -> bool:
    return any(item.text in _SUMS for item in split(rest, "+", "-")[0])


def _reach(rest: Sequence[Item]) -> list[Item]:
    ends = (at for at, item in enumerate(rest) if at and item.is_sign("+", "-") and _term_has_sum(rest[at + 1 :]))
    return list(rest[: next(ends, len(rest))])


def remarks(statements: Sequence[Statement], _: Notation) -> Iterator[Remark]:
    for at, each in enumerate(statements):
        relations = [sign.text for sign in each.chain.relations]
        if not relations or each.faults or not set(relations) <= EQUALITIES | INEQUALITIES:
            continue
        if not any(item.below or item.text == r"\int" for side in each.sides for item in _all(side)):
            continue
        sides = [_Letters().read(side) for side in each.sides]
        others = [s for s in statements[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1] if s.display != each.display]
        for n, letters in enumerate(sides):
            rest = [*sides[:n], *sides[n + 1 :]]
            yield from _unused(each.sides[n], letters, rest)
            yield from _reused(letters)
            yield from _wrong_variable(letters, rest, each.qualifier)
            yield from _escaped(each, n, sides) if n else ()
        if relations[0] in EQUALITIES and not each.aside:
            yield from _mismatched(each, sides, others)
            yield from _wrong_case(each, sides, others)


def _unused(side: list[Item], letters: _Letters, others: list[_Letters]) -> Iterator[Remark]:
    for total, index, body in letters.sums:
        inside = _all(body)
        if not inside or any(item.text == index or "dots" in item.text for item in inside):
            continue
        running = letters.summed.union(*(other.summed for other in others))
        loose = [
            name
            for name in _Letters().read(body).free
            if name in running and name in letters.free and not any(name in other.free for other in others[:1])
        ]
        members = {item.text for item in _all(side) if is_letter(item) and index in spell(item.below)}
        bare = [item for row in rows_in(body, False) for item in row if item.text in members and not item.below]
        if loose:
            said = f"this sum runs over {index}, which its terms do not hold; they hold {loose[0]}, which nothing binds"
            yield Remark(total.span.start, said, spell([total]))
        elif bare:
            said = f"this sum runs over {index}, which its terms do not hold; `{bare[0].text}` seems to have lost it"
            yield Remark(bare[0].span.start, said, spell(bare[:1]))
        elif (strays := _strays(body, letters, others)) and not (index.isupper() or _is_counted(total, others)):
            said = f"this sum runs over {index}, which its terms do not hold; they hold {strays[0]}"
            yield Remark(total.span.start, said, spell([total]))


def _strays(body: list[Item], letters: _Letters, others: list[_Letters]) -> list[str]:
    """The free subscripts that a sum could have been meant to run over, the likeliest first."""
    term = split(body, "+", "-")[0]
    below = (part.text for item in _all(term) if is_letter(item) and not _is_word(item.below) for part in item.below)
    names = [name for name in below if name in letters.free and name.islower() and len(name) == 1]
    return sorted(names, key=lambda name: any(name in other.free for other in others))


def _is_counted(total: Item, others: list[_Letters]) -> bool:
    """Whether the chain may go on to multiply a constant term by the number of terms."""
    ends = {item.text for item in _all(total.above) if is_letter(item)}
    return any(other.sums or not ends.isdisjoint(other.free.keys() - other.indexing) for other in others)


def _reused(letters: _Letters) -> Iterator[Remark]:
    for total, index, body in letters.sums:
        if body and body[0].text in _SUMS and _index_of(body[0]) == index:
            yield Remark(body[0].span.start, f"two sums in a row run over the same index {index}", spell(body[:1]))
        elif spell(total.above) == index:
            yield Remark(total.span.start, f"the index {index} of this sum is also its last value", spell([total]))


def _wrong_variable(letters: _Letters, others: list[_Letters], qualifier: str) -> Iterator[Remark]:
    """An integral, limit or maximum in a variable that it does not hold, while it holds one that the rest lacks."""
    for operator, variable, body in letters.others:
        if not body or any(variable in item.text for item in _all(body) if is_letter(item)):
            continue
        inner = _Letters().read(body)
        pairs = (pair for row in rows_in(body) for pair in zip(row, row[1:], strict=False))
        arguments = {spell(b.parts[0]) for a, b in pairs if is_letter(a) and b.is_bracket("(")}
        held = inner.indexing if operator.text == r"\lim" else arguments & inner.free.keys()
        loose = [name for name in sorted(held) if not any(name in o.free for o in others) and name not in qualifier]
        if len(loose) == 1 and loose[0] not in spell([operator]):
            said = f"`{operator.text}` runs over {variable}, but what it acts on holds {loose[0]} instead"
            # A term may move with a variable that it does not show, and a domain may tie two variables together.
            is_ranged = bool(operator.above) or operator.text != r"\int" or not operator.below
            is_sure = is_ranged and not any(variable in other.free for other in others)
            yield Remark(operator.span.start, said, spell([operator]), is_sure and "{" not in variable)


def _escaped(each: Statement, n: int, sides: list[_Letters]) -> Iterator[Remark]:
    """An index that is summed over before `=` cannot be left over after it."""
    signs = {item.text for item in _all(each.sides[n])}
    if signs & {r"\ne", r"\dots", r"\setminus", r"\langle", "E", *MEANS} or each.chain.relations[n - 1].text != "=":
        return
    # The variance of X_i may be that of each.
    if any(map(moment, signs)):
        return
    # In H(x) or H[f(x)], the x is a dummy.
    known = {item.text for item in _all(each.sides[n - 1])}
    pairs = (pair for row in rows_in(each.sides[n]) for pair in zip(row, row[1:], strict=False))
    applied = [b for a, b in pairs if is_letter(a) and a.text not in known and b.kind == "bracket"]
    inside = set(map(id, _all(applied)))
    dummies = {name for name, first in sides[n].free.items() if id(first) in inside}
    # A table's rows may add up to the same as its columns.
    if sides[n].summed & sides[n - 1].free.keys():
        return
    for name in sorted(sides[n - 1].summed & sides[n].free.keys() - dummies):
        if not any(name in side.free for side in sides[:n]):
            said = f"the index {name} is summed over on the left, yet stands free on the right"
            yield Remark(sides[n].free[name].span.start, said, name)


def _mismatched(each: Statement, sides: list[_Letters], others: Sequence[Statement]) -> Iterator[Remark]:
    """One side has an index that the other lacks, and the other has one of its own in its place."""
    left, right = sides[:2]
    lost = sorted(name for name in left.free.keys() - right.free.keys() if name in _COUNTERS or name in right.summed)
    new = sorted((right.indexing - left.free.keys() - left.summed) & _COUNTERS)
    if len(lost) != 1 or len(new) != 1 or new[0] in each.qualifier or len(_all(each.sides[1])) < 4:
        return
    if lost[0] in right.summed:
        said = f"the right side sums over {lost[0]}, which is fixed on the left, and leaves {new[0]} free"
        yield Remark(right.free[new[0]].span.start, said, new[0])
    elif lost[0] in left.indexing and len(each.sides[0]) == 1:
        is_told = any(item.text == new[0] for other in others if other.aside for s in other.sides for item in _all(s))
        is_shared = bool(left.indexing & right.indexing & _COUNTERS)
        said = f"the left side has the index {lost[0]}, and the right side has {new[0]} in its place"
        yield Remark(right.free[new[0]].span.start, said, new[0], is_shared and not is_told)


def _wrong_case(each: Statement, sides: list[_Letters], others: Sequence[Statement]) -> Iterator[Remark]:
    """A lone `x_{t-1}` among several of the form `x_{T-1}`."""
    members = [item for side in each.sides for item in _all(side) if is_letter(item) and item.below]
    counts = Counter(item.text for side in each.sides for item in _all(side))
    for member in members:
        for letter in (part for part in member.below if counts[part.text] == 1 and part.text.isalpha()):
            twin = letter.text.swapcase()
            alike = [m for m in members if m.text == member.text and twin in (part.text for part in m.below)]
            meant = spell(member.below).replace(letter.text, twin)
            is_used = any(item.text == letter.text for s in others if not s.aside for i in s.sides for item in _all(i))
            if len(alike) >= 3 and meant in (spell(m.below) for m in alike) and letter.text not in each.qualifier:
                said = f"the index {letter.text} stands only here, among several with {twin}"
                yield Remark(letter.span.start, said, spell([member]), not is_used or len(alike) >= 5)
