"""Rows between tall brackets: a matrix, a list of cases, or a binomial coefficient."""

from __future__ import annotations

from bisect import bisect_right

from proofs_check.manuscript.pdf.atoms import BUILT, FRACTION_SHIFTS, RELATION, SIGN, SMALLER, Atom, doubt, joined
from proofs_check.manuscript.pdf.spelling import Type, is_word, spell
from proofs_check.manuscript.pdf.stacking import line_of

_MATRICES = {("(", ")"): "pmatrix", ("[", "]"): "bmatrix", (r"\{", r"\}"): "Bmatrix", ("|", "|"): "vmatrix"}
_MATRICES |= {(r"\|", r"\|"): "Vmatrix", (r"\{", "."): "cases"}
# The space at the edge of an `array`, which the matrix environments take away, in points.
_ARRAY_MARGIN = 4
_SLACK = 0.16
# The least gap between the entries of a matrix, in ems.
_COLUMN_GAP = 0.78


def table(opener: Atom, lines: list[list[Atom]], closer: Atom | None, setting: Type) -> Atom:
    atoms = [atom for line in lines for atom in line]
    size = max(atom.size for atom in atoms) or setting.size
    is_small = size < SMALLER * setting.size and opener.height < 0.95 * len(lines) * setting.size
    edges = _column_edges(atoms, (0.36 * size if is_small else 0.62 * max(size, setting.size)))
    cells = [
        [[atom for atom in line if bisect_right(edges, atom.middle) == n] for n in range(len(edges) + 1)]
        for line in lines
    ]
    texts = [[spell(cell, setting) if cell else "" for cell in line] for line in cells]
    body = r" \\ ".join(" & ".join(line).rstrip(" &") if not line[-1] else " & ".join(line) for line in texts)
    fences = opener.tex, closer.tex if closer else "."
    is_array = min(atom.left for atom in atoms) - opener.right > _ARRAY_MARGIN
    if is_array or fences not in _MATRICES:
        tex = rf"\left{fences[0]} \begin{{array}}{{{'c' * len(cells[0])}}} {body} \end{{array}} \right{fences[1]}"
    else:
        tex = rf"\begin{{{_MATRICES[fences]}}} {body} \end{{{_MATRICES[fences]}}}"
    if fences == ("(", ")") and len(lines) == 2 and not edges and not is_array:
        is_binomial = is_small or _is_binomial(lines, (opener.top + opener.bottom) / 2, setting)
        if is_binomial is None:
            tex = doubt("a column of two may be a vector or a binomial coefficient")
        elif is_binomial:
            tex = rf"\binom{{{texts[0][0]}}}{{{texts[1][0]}}}"
    whole = joined(tex, BUILT, [opener, *atoms, *filter(None, [closer])], opener)
    whole.y, whole.loose, whole.size = opener.axis, True, size
    return whole


def with_row_vectors(row: list[Atom], setting: Type) -> list[Atom]:
    """Brackets around terms that only wide gaps part are a matrix of one row, and no product."""
    result: list[Atom] = []
    opened: list[int] = []
    for atom in row:
        result.append(atom)
        if atom.tex in ("(", "["):
            opened.append(len(result) - 1)
        elif atom.tex in (")", "]") and opened:
            start = opened.pop()
            inside = result[start + 1 : -1]
            pairs = list(zip(inside, inside[1:], strict=False))
            wide = [a for a, b in pairs if b.left - a.right > _COLUMN_GAP * max(a.size, b.size, setting.size)]
            is_list = any(part.kind == RELATION or is_word(part, setting) for part in inside)
            if wide and not is_list and not any(a.kind == SIGN or a.tex in ",;" for a in wide):
                whole = table(result[start], [inside], atom, setting)
                whole.below, whole.above = atom.below, atom.above
                result[start:] = [whole]
    return result


def _column_edges(atoms: list[Atom], least_gap: float) -> list[float]:
    """Where a gap runs through all the rows."""
    edges: list[float] = []
    ordered = sorted(atoms, key=lambda atom: atom.left)
    reach = ordered[0].right
    for atom in ordered:
        if atom.left - reach > least_gap:
            edges.append(atom.left)
        reach = max(reach, atom.right)
    return edges


def _is_binomial(lines: list[list[Atom]], axis: float, setting: Type) -> bool | None:
    """The two look alike. A binomial places its rows as a fraction does. A matrix stacks them on struts, as prose."""
    upper, lower = (line_of(line) for line in lines)
    if upper.loose or lower.loose:
        return False
    size, up, down = max(upper.size, lower.size), upper.y - axis, axis - lower.y
    shifts = [FRACTION_SHIFTS, *(pair for pair, _ in setting.fraction_shifts.most_common(1))]
    as_fraction = any(max(abs(up - a * size), abs(down - b * size)) < _SLACK for a, b in shifts)
    inks = [
        (max(a.top for a in line) - y, y - min(a.bottom for a in line))
        for line, y in zip(lines, (upper.y, lower.y), strict=True)
    ]

    def misfit(leading: float) -> float:
        (height, depth), (next_height, next_depth) = ((max(h, 0.7 * leading), max(d, 0.3 * leading)) for h, d in inks)
        step = depth + next_height
        return max(abs(up + down - step), abs(up - (step + next_depth - height) / 2))

    usual = min(misfit(leading) for leading in (setting.leading, 1.2 * size, 1.208 * size, 1.247 * size))
    if as_fraction:
        return True if usual > _SLACK else None
    is_plain = all(height < 0.8 * size and depth < 0.3 * size for height, depth in inks)
    if usual < _SLACK or not is_plain:
        return False if usual < 0.25 * size or up + down > 1.6 * size else None
    return (
        True
        if misfit(up + down) > 3 * _SLACK and up + down > 1.27 * size
        else False
        if up + down > 1.6 * size
        else None
    )
