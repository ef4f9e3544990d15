"""What each level rule is: a fraction bar, the bar of a root, or a line over or under a formula.

Braces are taken alike. Narrow rules go first, so a rule finds those inside its formula already built.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import chain, pairwise, takewhile

from proofs_check.manuscript.pdf.atoms import (
    ACCENT,
    BRACE,
    BUILT,
    FENCE,
    FRACTION_SHIFTS,
    JITTER,
    NAME,
    OPERATOR,
    ROOT,
    RULE,
    SMALLER,
    Atom,
    joined,
)  # fmt: skip
from proofs_check.manuscript.pdf.rows import rows
from proofs_check.manuscript.pdf.spelling import Type, spell
from proofs_check.manuscript.pdf.stacking import line_of

# The space that TeX leaves on each side of a fraction, in points.
PADDING = 1.2
LONGEST_PART = 400


def with_rules(atoms: list[Atom], setting: Type) -> list[Atom]:
    ranked = [(_rank(atoms, at), at, atom) for at, atom in enumerate(atoms) if atom.kind in (RULE, BRACE)]
    atoms = list(atoms)
    for _, _, rule in sorted(ranked):
        at = bisect_left(atoms, rule.order, key=lambda atom: atom.order)
        if at < len(atoms) and atoms[at] is rule and (built := _build(atoms, at, setting)):
            start, end, whole = built
            atoms[start:end] = [whole]
    return atoms


def _rank(atoms: list[Atom], at: int) -> float:
    """Of rules that are equally wide, as in `\\frac{a}{\\overline{x}}`, the one most like an overline is innermost."""
    rule = atoms[at]
    if rule.kind == BRACE or _root_sign(atoms, at):
        return rule.right - rule.left + (0.3 if rule.kind == BRACE else 1.5)
    upper, lower = _run(atoms, at, 1), _run(atoms, at, -1)
    if _is_on_axis(rule, _beside(atoms, at - len(upper), at + 1 + len(lower), rule), 0):
        return rule.right - rule.left + 1.4
    gaps = [_gap(rule, run, side) for side, run in ((1, upper), (-1, lower)) if run]
    misfit = min((abs(gap - 3 * rule.height) for gap in gaps), default=1)
    return rule.right - rule.left + min(misfit, 0.7) + 0.7 * (len(gaps) == 2 and max(gaps) < 14 * rule.height)


def _beside(atoms: list[Atom], start: int, end: int, default: Atom) -> tuple[Atom, Atom]:
    return atoms[start - 1] if start else default, atoms[end] if end < len(atoms) else default


def _shows_axis(atoms: list[Atom], start: int, rule: Atom, size: float) -> bool:
    """Whether the last large atom, before any scripts and limits, stands on the axis; or a root's bar lies over it."""
    before = next((a for a in atoms[max(start - 20, 0) : start][::-1] if a.loose or a.size > SMALLER * size), rule)
    return _is_on_axis(rule, (before, rule), size) or (before.kind == RULE and before.left < rule.left - JITTER)


def _shows_axis_after(atoms: list[Atom], end: int, rule: Atom, size: float) -> bool:
    """Whether a letter under its accent stands on the axis, or the bar of the next fraction does."""
    after = list(takewhile(lambda atom: atom.left > rule.right, atoms[end : end + LONGEST_PART]))
    letter = next((atom for atom in after if atom.kind != ACCENT), rule)
    bar = next((at for at, atom in enumerate(after) if atom.kind == RULE), 0)
    is_level = bar > 0 and abs(after[bar].y - rule.y) < 0.1 and after[bar - 1].bottom > rule.y
    return is_level or _is_on_axis(rule, (rule, letter), size)


def _has_usual_shifts(rule: Atom, upper: list[Atom], lower: list[Atom], setting: Type) -> bool:
    """Whether both rows stand just where TeX puts the parts of a displayed fraction."""
    one, other = line_of(upper), line_of(lower)
    shifts = [FRACTION_SHIFTS, *(pair for pair, count in setting.fraction_shifts.items() if count > 1)]
    return not (one.loose or other.loose) and any(
        max(abs(one.y - rule.y - up * one.size), abs(rule.y - other.y - down * one.size)) < 0.012 * one.size
        for up, down in shifts
    )


def _is_on_axis(rule: Atom, beside: tuple[Atom, Atom], size: float) -> bool:
    """Whether a neighbour stands as it would next to a fraction."""
    before, after = beside
    return any(
        gap > PADDING - JITTER and abs(atom.axis - rule.y) < 0.04 * max(atom.size, size)
        for atom, gap in ((before, rule.left - before.right), (after, after.left - rule.right))
    )


def _run(atoms: list[Atom], at: int, side: int) -> list[Atom]:
    """The atoms drawn just before the rule and over it, if `side` is 1, or just after it and under it, if -1."""
    rule, n = atoms[at], at - side
    while 0 <= n < len(atoms) and abs(n - at) < LONGEST_PART:
        atom = atoms[n]
        slack = 0.55 * atom.size if atom.kind == ACCENT else min(0.2 * (atom.size or 10), (atom.right - atom.left) / 2)
        is_beside = atom.bottom > rule.bottom - JITTER if side > 0 else atom.top < rule.top + JITTER
        if (
            not is_beside
            or atom.left < rule.left - slack
            or atom.right > rule.right + slack
            or atom.kind in (RULE, BRACE)
        ):
            break
        n -= side
    # The accent of the next letter may reach back under the rule.
    while side < 0 and n > at + 1 and atoms[n - 1].kind == ACCENT and atoms[n - 1].right > rule.right:
        n -= 1
    return atoms[n + 1 : at] if side > 0 else atoms[at + 1 : n]


def _gap(rule: Atom, part: list[Atom], side: int) -> float:
    return min(atom.bottom for atom in part) - rule.top if side > 0 else rule.bottom - max(atom.top for atom in part)


def _root_sign(atoms: list[Atom], at: int) -> Atom | None:
    sign, rule = atoms[at - 1], atoms[at]
    return (
        sign
        if at and sign.kind == ROOT and abs(sign.right - rule.left) < 1.5 and abs(sign.top - rule.top) < 1
        else None
    )


def _nearest(atoms: list[Atom], at: int, run: list[Atom], side: int, setting: Type) -> tuple[list[Atom], int]:
    """The row next to the rule, if it is centred on it, and the place where that row starts or ends."""
    rule = atoms[at]
    if not run:
        return [], at
    found = rows(run, setting)
    row = found[-1 if side > 0 else 0]
    size = line_of(row).size or setting.size
    before, after = row[0].left - rule.left, rule.right - max(atom.right for atom in row)
    if min(before, after) < -0.2 * size or abs(before - after) > 0.3 * size + PADDING or row[-1].kind == ACCENT:
        return [], at
    if side < 0 and len(found) == 1:
        return row, at + 1 + len(run)
    order = (row if side > 0 else found[1])[0].order
    return row, bisect_left(atoms, order, key=lambda atom: atom.order)


def _build(atoms: list[Atom], at: int, setting: Type) -> tuple[int, int, Atom] | None:
    rule = atoms[at]
    lower, end = _nearest(atoms, at, _run(atoms, at, -1), -1, setting)
    if _root_sign(atoms, at):
        return _root(atoms, at, lower, end, setting) if lower else None
    run = _run(atoms, at, 1)
    upper, start = _nearest(atoms, at, run, 1, setting)
    if rule.kind == BRACE:
        is_over, is_under = rule.tex == r"\overbrace" and bool(lower), rule.tex == r"\underbrace" and bool(upper)
    else:
        is_over, is_under = _is_lined(rule, lower, -1, setting), _is_lined(rule, upper, 1, setting)
        # In a subscript, the numerator comes after the superscript, and may pass for a part of it.
        drops = [n for n in range(1, len(run)) if _is_drop(run[n - 1], run[n])][:4] if lower else []
        others = (_nearest(atoms, at, run[n:], 1, setting) for n in drops)
        for row, first in chain([(upper, start)], others):
            beside = _beside(atoms, first, end, rule)
            if row and lower and _is_fraction(rule, row, lower, beside, is_over or is_under, setting):
                # With no neighbour to show the axis, it might as well be an overline under the row above.
                size = line_of(lower).size
                if (
                    is_over
                    and size > SMALLER * setting.size
                    and not (_is_on_axis(rule, beside, size) or _shows_axis(atoms, first, rule, size))
                    and not (_shows_axis_after(atoms, end, rule, size) or _has_usual_shifts(rule, row, lower, setting))
                ):
                    return None
                return first, end, _fraction(rule, row, lower, setting)
        # Under an integral sign, the line belongs to the lower limit.
        if is_under and run[0].kind == OPERATOR and len(upper) == 1 and len(run) > 1 and _is_drop(run[0], run[1]):
            upper, start = _nearest(atoms, at, run[1:], 1, setting)
            is_under = bool(upper)
        if is_over and is_under:
            is_over = abs(_gap(rule, lower, -1) - 3 * rule.height) < abs(_gap(rule, upper, 1) - 3 * rule.height)
    if not (is_over or is_under):
        return None
    part = lower if is_over else upper
    command, kind = (rule.tex, OPERATOR) if rule.kind == BRACE else (r"\overline" if is_over else r"\underline", NAME)
    whole = joined(f"{command}{{{spell(part, setting)}}}", kind, [rule, *part], line_of(part))
    return (at, end, whole) if is_over else (start, at + 1, whole)


def _is_drop(last: Atom, atom: Atom) -> bool:
    return atom.top < last.bottom + JITTER and last.kind != ACCENT


def _fraction(rule: Atom, upper: list[Atom], lower: list[Atom], setting: Type) -> Atom:
    whole = joined(rf"\frac{{{spell(upper, setting)}}}{{{spell(lower, setting)}}}", BUILT, [*upper, rule, *lower], rule)
    whole.left, whole.right = rule.left - PADDING, rule.right + PADDING
    one, other = line_of(upper), line_of(lower)
    whole.size = min(one.size, other.size)
    if whole.size > SMALLER * setting.size and not (one.loose or other.loose):
        setting.fraction_shifts[round((one.y - rule.y) / whole.size, 2), round((rule.y - other.y) / whole.size, 2)] += 1
    return whole


def _is_lined(rule: Atom, part: list[Atom], side: int, setting: Type) -> bool:
    """Whether the rule is as wide as this row, and as near to it, as its overline or underline would be."""
    if not part:
        return False
    size = line_of(part).size or setting.size
    # The rule under a running head spans both its ends.
    if rule.right - rule.left > 20 * size and any(b.left - a.right > 2 * size for a, b in pairwise(part)):
        return False
    return part[0].left - rule.left < 0.2 * size and _gap(rule, part, side) < 3 * rule.height + 0.14 * size


def _is_fraction(
    rule: Atom, upper: list[Atom], lower: list[Atom], beside: tuple[Atom, Atom], is_lined: bool, setting: Type
) -> bool:
    one, other = line_of(upper), line_of(lower)
    size = max(one.size, other.size) or setting.size
    if min(upper[0].left, lower[0].left) - rule.left > 0.45 * size:
        return False
    if max(_gap(rule, upper, 1), _gap(rule, lower, -1)) > 1.0 * size:
        return False
    # The rule of a table has columns on both sides.
    if all(any(b.left - a.right > 0.95 * size for a, b in zip(row, row[1:], strict=False)) for row in (upper, lower)):
        return False
    if not is_lined:
        return True
    # An overline may happen to lie under something: a superscript, an operator, or the row above.
    if any(len(row) == 1 and row[0].kind == OPERATOR and row[0].is_bare for row in (upper, lower)):
        return False
    if not (one.loose or other.loose) and min(one.size, other.size) < SMALLER * size:
        return False
    before = beside[0]
    is_base = before.kind == OPERATOR or (before.kind != ACCENT and before.size * SMALLER > size)
    if is_base and -(before.right - before.left) / 2 < rule.left - before.right < PADDING / 2:
        return False
    # A matrix touches its brackets, and a fraction does not.
    if before.kind == FENCE and before.loose and abs(min(upper[0].left, lower[0].left) - before.right) < JITTER:
        return False
    if _is_on_axis(rule, beside, size):
        return True
    if size > SMALLER * setting.size:
        return (
            all(atom.loose or abs(atom.y - rule.y) > least * size for atom, least in ((one, 0.3), (other, 0.85)))
            and _gap(rule, upper, 1) < 0.62 * size
        )
    return _gap(rule, upper, 1) < 0.75 * size


def _root(atoms: list[Atom], at: int, body: list[Atom], end: int, setting: Type) -> tuple[int, int, Atom]:
    sign, start = atoms[at - 1], at - 1
    size = line_of(body).size or setting.size
    last = atoms[start - 1]
    # An index reaches over the sign's hook.
    if start and sign.left + 0.15 * size < last.right < sign.right and sign.bottom < last.bottom < sign.top:
        start -= 1
        while (
            start
            and abs(atoms[start - 1].size - last.size) + abs(atoms[start - 1].y - last.y) < 0.1
            and -1 < atoms[start].left - atoms[start - 1].right < 1
        ):
            start -= 1
    index = rows(atoms[start : at - 1], setting) if start < at - 1 else []
    degree = "".join(f"[{spell(row, setting)}]" for row in index)
    whole = joined(rf"\sqrt{degree}{{{spell(body, setting)}}}", BUILT, [*atoms[start : at + 1], *body], line_of(body))
    return start, end, whole
