"""What stands beside the text, and would be taken for part of its rows: line numbers, and the labels of a draft."""

from __future__ import annotations

from itertools import groupby

from proofs_check.manuscript.pdf.atoms import DIGIT, SMALLER, WORD, Atom
from proofs_check.manuscript.pdf.spelling import Type

# With fewer words than this, a page does not show where its text lies.
_ENOUGH_WORDS = 40


class TextBlock:
    """How far the prose reaches on even pages, and on odd ones."""

    def __init__(self) -> None:
        self._edges: dict[int, tuple[float, float]] = {}

    def inside(self, number: int, atoms: list[Atom], setting: Type) -> list[Atom]:
        words = [
            atom
            for atom in atoms
            if atom.kind == WORD and atom.face == setting.face and atom.size > SMALLER * setting.size
        ]
        if len(words) >= _ENOUGH_WORDS:
            self._edges[number % 2] = min([word.left for word in words]), max([word.right for word in words])
        left, right = self._edges.get(number % 2, (-1e9, 1e9))
        outside = [at for at, atom in enumerate(atoms) if atom.right < left - 3 or atom.left > right + 3]
        dropped: set[int] = set()
        for _, group in groupby(enumerate(outside), lambda pair: pair[1] - pair[0]):
            run = [at for _, at in group]
            if _is_aside(atoms, run[0], run[-1] + 1, setting):
                dropped.update(run)
        return [atom for at, atom in enumerate(atoms) if at not in dropped] if dropped else atoms


def _is_aside(atoms: list[Atom], start: int, end: int, setting: Type) -> bool:
    """A wide display also leaves the block, but it is in the size of the prose, or joined to what is."""
    run = atoms[start:end]
    for one, other in (atoms[at - 1 : at + 1] for at in (start, end) if 0 < at < len(atoms)):
        # A script or a limit follows its base, or the other script, at the same place or further right.
        is_level = abs(one.axis - other.axis) < 2 * setting.size
        if is_level and other.left - one.right < 0.5 * setting.size and other.right > one.left - 0.5 * setting.size:
            return False
    is_small = all(0 < atom.size < SMALLER * setting.size or atom.face.typewriter for atom in run)
    return is_small or (len(run) > 20 and all(atom.kind == DIGIT for atom in run))
