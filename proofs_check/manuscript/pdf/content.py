"""Follows a page's drawing operators, and notes where each glyph and rule lands. Nothing else in the file is read."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from proofs_check.manuscript.pdf.atoms import ACCENT, CURVE, DRAWING, RULE, WORD, Atom
from proofs_check.manuscript.pdf.fonts import SPACE, Font, Glyph

Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
MAX_FORM_DEPTH = 8
# No rule of a formula is thicker, in points.
THICKEST = 1.6

_LITERAL = rb"\((?:[^\\()]++|\\.|\((?:[^\\()]++|\\.)*+\))*+\)"
_OPERATION = re.compile(
    rb"((?:[-+.\d\s\[\]]++|%b|/[^\s/\[\]()<>%%]*+|<<|>>|<[\da-fA-F\s]*+>|%%[^\r\n]*+)*+)" % _LITERAL
    + rb"(BI\s.*?\sID\s.*?\sEI(?=\s|$)|[a-zA-Z'\"][a-zA-Z*]*+|.|$)",
    re.DOTALL,
)
_SHOWN = re.compile(rb"%b|<[\da-fA-F\s]*>|[-+.\d]+" % _LITERAL, re.DOTALL)
_WORD_SPACE = re.compile(rb"(?<=[)>]) ?(-(?:1[4-9]\d|[2-9]\d\d|\d{4,})(?:\.\d*)?) ?(?=[(<])")
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b"", b"\r": b"", b"\r\n": b""}
_ONE_PIXEL = re.compile(rb"BI(?=.{0,80}/W 1\s)(?=.{0,80}/H 1\s)", re.DOTALL)


def times(m: Matrix, n: Matrix) -> Matrix:
    a, b, c, d, e, f = m
    p, q, r, s, t, u = n
    return a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, e * p + f * r + t, e * q + f * s + u


def _codes(string: bytes, is_wide: bool) -> list[int]:
    if string[0] == ord("<"):
        digits = "".join(string[1:-1].decode().split())
        data = bytes.fromhex(digits + "0" * (len(digits) % 2))
    else:
        data = _ESCAPE.sub(_unescape, string[1:-1])
    return [256 * high + low for high, low in zip(data[::2], data[1::2], strict=False)] if is_wide else list(data)


def _unescape(match: re.Match[bytes]) -> bytes:
    return bytes([int(match[1], 8) % 256]) if match[1][0] in b"01234567" else _ESCAPES.get(match[1], match[1])


def _set(word: bytes, font: Font, letter_space: float, word_space: float) -> tuple[list[Glyph], float]:
    """The glyphs of a stretch without wide spaces, from its start, and its width. Letters are joined, to save time."""
    glyphs: list[Glyph] = []
    x = 0.0
    for item in _SHOWN.findall(word):
        if item[0] not in b"(<":
            x -= float(item) / 1000
            continue
        for code in _codes(item, font.is_wide):
            (tex, kind, left, right, y, top, bottom, loose), advance = font.glyph(code)
            if kind != SPACE:
                glyphs.append(Glyph(tex, kind, x + left, x + right, y, top, bottom, loose))
            x += advance + letter_space + (word_space if code == 32 and not font.is_wide else 0)
    # Slanted letters may be variables, of which an accent or a rule covers only some.
    shortest = 5 if font.face.italic or font.face.bold else 2
    result: list[Glyph] = []
    start = 0
    for end in range(1, len(glyphs) + 1):
        last = glyphs[end - 1]
        if end < len(glyphs) and last.kind == glyphs[end].kind == WORD and abs(glyphs[end].left - last.right) < 0.14:
            continue
        run = glyphs[start:end]
        if len(run) >= shortest and not (start and glyphs[start - 1].kind == ACCENT):
            texts, _, _, _, _, tops, bottoms, _ = zip(*run, strict=True)
            run = [Glyph("".join(texts), WORD, run[0].left, last.right, 0, max(tops), min(bottoms), False)]
        result += run
        start = end
    return result, x


@dataclass(slots=True)
class _State:
    matrix: Matrix
    font: Font | None = None
    size: float = 1
    pen: float = 1
    letter_space: float = 0
    word_space: float = 0
    stretch: float = 100
    leading: float = 0
    rise: float = 0
    mode: float = 0


_SETTINGS = {b"w": "pen", b"Tc": "letter_space", b"Tw": "word_space", b"Tz": "stretch", b"TL": "leading", b"Ts": "rise"}
_SETTINGS[b"Tr"] = "mode"
_FILLS, _STROKES = {b"f", b"F", b"f*"}, {b"S", b"s", b"B", b"B*", b"b", b"b*"}


class Painter:
    """Paints the pages of one file, and keeps its fonts. `drawings` is the ink that is no glyph and no level rule."""

    def __init__(self) -> None:
        self._fonts: dict[int, Font] = {}
        self._words: dict[tuple[Font, float, float], dict[bytes, tuple[list[Glyph], float]]] = {}
        self.atoms: list[Atom] = []
        self.drawings: list[Atom] = []
        self.images: list[Atom] = []

    def paint(self, data: bytes, resources: Any, matrix: Matrix, enters: Callable[[Atom], bool]) -> None:
        """An embedded form is a figure, unless `enters` takes it for a page."""
        self.atoms, self.drawings, self.images, self._enters = [], [], [], enters
        self._run(data, resources, _State(matrix), 0)

    def _run(self, data: bytes, resources: Any, state: _State, depth: int) -> None:
        saved: list[_State] = []
        fonts: dict[bytes, Font] = {}
        path: list[list[float]] = []
        line, advance, is_curved = IDENTITY, 0.0, False
        for operands, operator in _OPERATION.findall(data):
            if operator in (b"TJ", b"Tj"):
                advance = self._show(operands, state, line, advance)
            elif operator in (b"Td", b"TD"):
                x, y = map(float, operands.split()[-2:])
                a, b, c, d, e, f = line
                line, advance = (a, b, c, d, e + x * a + y * c, f + x * b + y * d), 0
                state.leading = -y if operator == b"TD" else state.leading
            elif operator == b"Tf":
                name, size = operands.split()[-2:]
                if name not in fonts:
                    fonts[name] = self._font(_resource(resources, "/Font", name))
                state.font, state.size = fonts[name], float(size)
            elif operator == b"Tm":
                line, advance = _matrix(operands.split()), 0
            elif operator == b"BT":
                line, advance = IDENTITY, 0
            elif operator == b"q":
                saved.append(replace(state))
            elif operator == b"Q":
                state = saved.pop() if saved else state
            elif operator == b"cm":
                state.matrix = times(_matrix(operands.split()), state.matrix)
            elif operator in _SETTINGS:
                setattr(state, _SETTINGS[operator], float(operands.split()[-1]))
            elif operator in (b"m", b"l", b"c", b"v", b"y"):
                path.append([float(number) for number in operands.split()[-2:]])
                is_curved |= operator not in (b"m", b"l")
            elif operator == b"re":
                x, y, width, height = map(float, operands.split()[-4:])
                path += [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
            elif operator in _FILLS or operator in _STROKES or operator == b"n":
                if path and operator != b"n":
                    self._ink(path, state.matrix, state.pen * (operator in _STROKES), not is_curved)
                path, is_curved = [], False
            elif operator in (b"T*", b"'", b'"'):
                if operator == b'"':
                    *spaces, operands = operands.split(None, 2)
                    state.word_space, state.letter_space = map(float, spaces)
                line = times((1, 0, 0, 1, 0, -state.leading), line)
                advance = self._show(operands, state, line, 0)
            elif operator == b"Do":
                self._object(_resource(resources, "/XObject", operands.split()[-1]), resources, state, depth)
            elif operator[:2] == b"BI":
                self._ink([[0, 0], [1, 1]], state.matrix, 0, bool(_ONE_PIXEL.match(operator)))

    def _font(self, dictionary: Any) -> Font:
        if id(dictionary) not in self._fonts:
            self._fonts[id(dictionary)] = Font(dictionary)
        return self._fonts[id(dictionary)]

    def _show(self, shown: bytes, state: _State, line: Matrix, advance: float) -> float:
        font, size, atoms = state.font, state.size, self.atoms
        if not font or not size:
            return advance
        a, b, c, d, e, f = times(line, state.matrix)
        key = (font, state.letter_space / size, state.word_space / size)
        known = self._words.get(key) or self._words.setdefault(key, {})
        step = size * state.stretch / 100
        wide, high, face = a * step, d * size, font.face
        start, base = e + a * advance + c * state.rise, f + b * advance + d * state.rise
        # Text that is invisible lies over a scan, and text that is turned or mirrored is a picture.
        is_level = wide > 0 and high > 0 and abs(b) < 1e-3 * a
        is_read = is_level and state.mode not in (3, 7)
        x = 0.0
        parts = _WORD_SPACE.split(shown)
        for word, space in zip(parts[::2], [*parts[1::2], 0], strict=True):
            glyphs, width = known.get(word) or known.setdefault(word, _set(word, *key))
            origin = start + wide * x
            for tex, kind, left, right, y, top, bottom, loose in glyphs if is_read else ():
                atoms.append(
                    Atom(tex, kind, origin + wide * left, origin + wide * right, base + high * y, base + high * top,
                         base + high * bottom, 0 if loose else high, len(atoms), face, loose)
                )  # fmt: skip
            x += width - float(space) / 1000
        if not is_level:
            self._ink([[advance, 0], [advance + x * step, size / 2]], (a, b, c, d, e, f), 0, False)
        return advance + x * step

    def _ink(self, path: list[list[float]], matrix: Matrix, pen: float, is_straight: bool) -> None:
        atom = _bounds(path, matrix, len(self.atoms))
        pen *= abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) ** 0.5
        is_level = is_straight and atom.height + pen <= THICKEST and atom.right - atom.left > atom.height + pen
        if is_level and len(path) <= 5:
            atom.kind, atom.top, atom.bottom = RULE, atom.top + pen / 2, atom.bottom - pen / 2
        elif pen and len(path) > 1 and path[0] != path[-1] and not _is_square(path):
            atom.kind = CURVE
        # A short brace has rules of next to no length.
        if atom.kind == RULE or not is_straight or max(atom.height, atom.right - atom.left) > THICKEST:
            (self.atoms if atom.kind == RULE else self.drawings).append(atom)

    def _object(self, embedded: Any, resources: Any, state: _State, depth: int) -> None:
        if embedded.get("/Subtype") != "/Form":
            self.images.append(_bounds([[0, 0], [1, 1]], state.matrix, 0))
            return self._ink([[0, 0], [1, 1]], state.matrix, 0, False)
        matrix = times(_matrix(embedded["/Matrix"]), state.matrix) if "/Matrix" in embedded else state.matrix
        left, bottom, right, top = map(float, embedded["/BBox"])
        frame = _bounds([[left, bottom], [right, top]], matrix, len(self.atoms))
        if depth >= MAX_FORM_DEPTH or not self._enters(frame):
            return self.drawings.append(frame)
        own = embedded["/Resources"] if "/Resources" in embedded else resources  # noqa: SIM401
        return self._run(embedded.get_data(), own, replace(state, matrix=matrix), depth + 1)


def _is_square(path: list[list[float]]) -> bool:
    return all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(path))


def _matrix(numbers: Any) -> Matrix:
    a, b, c, d, e, f = map(float, numbers[-6:])
    return a, b, c, d, e, f


def _resource(resources: Any, kind: str, name: bytes) -> Any:
    return resources[kind][re.sub(r"#(\w\w)", lambda code: chr(int(code[1], 16)), name.decode("latin-1"))]


def _bounds(points: list[list[float]], matrix: Matrix, order: int) -> Atom:
    a, b, c, d, e, f = matrix
    xs, ys = [a * x + c * y + e for x, y in points], [b * x + d * y + f for x, y in points]
    return Atom("", DRAWING, min(xs), max(xs), (min(ys) + max(ys)) / 2, max(ys), min(ys), 0, order, loose=True)
