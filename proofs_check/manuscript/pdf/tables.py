"""Rows between tall brackets: a matrix, a list of cases, or a binomial coefficient."""

from __future__ import annotations

from bisect import bisect_right

from proofs_check.manuscript.pdf.atoms import BUILT, SMALLER, Atom, doubt, joined
from proofs_check.manuscript.pdf.spelling import Type, spell
from proofs_check.manuscript.pdf.stacking import line_of

_MATRICES = {("(", ")"): "pmatrix", ("[", "]"): "bmatrix", (r"\{", r"\}"): "Bmatrix", ("|", "|"): "vmatrix"}
_MATRICES |= {(r"\|", r"\|"): "Vmatrix", (r"\{", "."): "cases"}
# The space at the edge of an `array`, which the matrix environments take away, in points.
_ARRAY_MARGIN = 4
# From one baseline of a displayed binomial to the other, in ems, in most fonts.
_BINOMIAL_STEP = 1.363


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
        is_binomial = _is_binomial(lines, is_small, setting)
        if is_binomial is None:
            tex = doubt("a column of two may be a vector or a binomial coefficient")
        elif is_binomial:
            tex = rf"\binom{{{texts[0][0]}}}{{{texts[1][0]}}}"
    whole = joined(tex, BUILT, [opener, *atoms, *filter(None, [closer])], opener)
    whole.y, whole.loose, whole.size = (opener.top + opener.bottom) / 2, True, size
    return whole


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


def _is_binomial(lines: list[list[Atom]], is_small: bool, setting: Type) -> bool | None:
    """The two look alike. A matrix spaces its rows as prose is spaced, and a binomial as a fraction is."""
    upper, lower = (line_of(line) for line in lines)
    if is_small:
        return True
    if upper.loose or lower.loose:
        return False
    step, size = upper.y - lower.y, max(upper.size, lower.size)
    depth, height = upper.y - min(atom.bottom for atom in lines[0]), max(atom.top for atom in lines[1]) - lower.y
    # Each row of a matrix has a strut, which a tall entry may exceed.
    steps = [max(depth, 0.3 * leading) + max(height, 0.7 * leading) for leading in (setting.leading, 1.2 * size)]
    as_prose = any(abs(step - other) < 0.2 + 0.05 * size * (other > setting.leading + 0.1) for other in steps)
    as_fraction = abs(step / size - _BINOMIAL_STEP) < 0.02 or (step < setting.leading and not as_prose)
    if as_fraction and (depth > 0.3 * setting.leading or height > 0.7 * setting.leading - 0.08 * size):
        return None
    if as_prose != as_fraction:
        return as_fraction
    return False if not as_prose and step > 1.6 * size and step - depth - height > 0.4 * size else None
