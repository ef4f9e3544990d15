"""The labels of a graph that is drawn on the page itself. They would be taken for displays, or for parts of one."""

from __future__ import annotations

from proofs_check.manuscript.pdf.atoms import CURVE, DRAWING, RULE, Atom, joined

# In ems: the shortest axis, and how far outside the axes a label may start.
_SHORTEST_AXIS, _REACH = 3, 2.5
_MOST_AXES = 50


def without_labels(atoms: list[Atom], drawings: list[Atom], em: float) -> list[Atom]:
    """A label is drawn with its graph, and near it. What is drawn before the graph or after its labels is text."""
    dropped: set[int] = set()
    for frame in _frames(atoms, drawings, em):
        last = None
        for atom in (atom for atom in atoms if atom.order >= frame.order):
            is_level = frame.bottom - _REACH * em < atom.y < frame.top + _REACH * em
            is_near = atom.right > frame.left - 2 * _REACH * em and atom.left < frame.right + _REACH * em
            if not (is_level and (is_near or (last and -em < atom.left - last.right < em))):
                break
            # Under the axes, only what more of the graph's ink follows, or what hugs them, is surely a label.
            if atom.y < frame.bottom - 1.5 * em and atom.order >= frame.span:
                break
            dropped.add(atom.order)
            last = atom
    return [atom for atom in atoms if atom.order not in dropped] if dropped else atoms


def _frames(atoms: list[Atom], drawings: list[Atom], em: float) -> list[Atom]:
    """Two axes that meet, around a curve. `order` and `span` are when the first and the last of them were drawn."""
    posts = [ink for ink in drawings if ink.right - ink.left < 1.6 and ink.height > _SHORTEST_AXIS * em]
    rules = [a for a in atoms if a.kind == RULE and a.right - a.left > _SHORTEST_AXIS * em] if posts else []
    frames = []
    for post in posts[:_MOST_AXES]:
        for rule in rules[:_MOST_AXES]:
            if rule.left - 1 < post.left < rule.right + 1 and post.bottom - 1 < rule.y < post.top - em:
                axes = joined("", DRAWING, [post, rule], rule)
                if curves := [ink for ink in drawings if _is_curve_in(axes, ink, em)]:
                    frames.append(joined("", DRAWING, [axes, *curves], rule))
                    frames[-1].span = max(ink.order for ink in (post, rule, *curves))
                    break
    return frames


def _is_curve_in(axes: Atom, ink: Atom, em: float) -> bool:
    """A panel's background fills its frame, and a curve does not."""
    gaps = ink.left - axes.left, axes.right - ink.right, ink.bottom - axes.bottom, axes.top - ink.top
    return ink.kind == CURVE and min(ink.right - ink.left, ink.height) > em and min(gaps) > -em and max(gaps) > em / 2
