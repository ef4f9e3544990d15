"""A font of the file: for each code, what the glyph means, how far it advances, and where its ink lies.

The glyph's own name comes first. The file's map to Unicode is for fonts without names: TeX's large signs are missing
from it, or wrong in it. FreeType reads the font programs, unhinted, so that none of their instructions is run.
"""

from __future__ import annotations

import io
import re
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import freetype
from fontTools.agl import toUnicode
from fontTools.encodings.StandardEncoding import StandardEncoding

from proofs_check.manuscript.pdf import atoms, symbols
from proofs_check.manuscript.pdf.faces import face_of, is_misnamed

SPACE = "space"
_CODECS = {"/WinAnsiEncoding": "cp1252", "/MacRomanEncoding": "mac_roman"}
_BUILT_IN = (freetype.FT_ENCODING_ADOBE_CUSTOM, freetype.FT_ENCODING_ADOBE_STANDARD)
_UNSCALED = freetype.FT_LOAD_NO_SCALE
_LIGATURES = {27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl"}
_MASK = re.compile(rb"/W (\d+)\s+/H (\d+)\s+/IM true\s+/BPC 1\s+/D ?\[1 0\]\s+ID\s(.*)", re.DOTALL)
# No bracket of the ordinary size is this tall, in ems.
_TALL = 1.12


class Glyph(NamedTuple):
    """In ems. `left` and `right` span the advance, or the ink of an accent. The rest is as in `Atom`."""

    tex: str
    kind: str
    left: float
    right: float
    y: float
    top: float
    bottom: float
    loose: bool


def _entry(dictionary: Any, key: str, default: Any = None) -> Any:
    """Unlike `get`, indexing follows references."""
    return dictionary[key] if key in dictionary else default  # noqa: SIM401


class Font:
    def __init__(self, dictionary: Any) -> None:
        self._outer = dictionary
        self.is_wide = _entry(dictionary, "/Subtype") == "/Type0"
        self.is_bitmap = _entry(dictionary, "/Subtype") == "/Type3"
        self._font = dictionary["/DescendantFonts"][0].get_object() if self.is_wide else dictionary
        self._descriptor = _entry(self._font, "/FontDescriptor", {})
        name = "bitmaps" if self.is_bitmap else str(_entry(self._font, "/BaseFont", "/"))[1:]
        self.face = face_of(name, abs(_entry(self._descriptor, "/ItalicAngle", 0)) > 5)
        self._glyphs: dict[int, tuple[Glyph, float]] = {}

    def glyph(self, code: int) -> tuple[Glyph, float]:
        """With its advance."""
        if code not in self._glyphs:
            self._glyphs[code] = self._load(code)
        return self._glyphs[code]

    def _load(self, code: int) -> tuple[Glyph, float]:
        index, name = self._find(code)
        ink, own_advance = self._ink(index)
        advance = self._advances.get(code, own_advance)
        tex, kind = self._meaning(code, name)
        if ink is None and kind in (atoms.OPERATOR, atoms.PIECE, atoms.ROOT, atoms.ACCENT):
            ink = (0.05, advance - 0.05, 0.7, 0.55) if kind == atoms.ACCENT else (0, advance, 0.8, -0.2)
        left, right, top, bottom = ink or (0, advance, *_usual_height(tex, kind))
        if ink and tex == r"\varsigma" and bottom > -0.05:
            tex = atoms.doubt("a final sigma has no tail")
        if ink and left == right:
            kind = SPACE
        if kind not in (atoms.ACCENT, atoms.BRACE):
            left, right = 0, advance
        is_tall = top - bottom > _TALL or (kind == atoms.FENCE and top < 0.4)
        loose = kind in (atoms.OPERATOR, atoms.PIECE) or (
            is_tall and (kind == atoms.FENCE or tex in ("/", r"\setminus"))
        )
        return Glyph(tex, kind, left, right, (top + bottom) / 2 if loose else 0, top, bottom, loose), advance

    def _meaning(self, code: int, name: str) -> tuple[str, str]:
        text = "" if name else self._characters.get(code, "")
        if self.is_bitmap and re.fullmatch("[1A-Z]", chr(code)) and self._is_double_struck:
            return rf"\mathbb{{{chr(code)}}}", atoms.NAME
        if self.is_bitmap:
            name, text = "", _LIGATURES.get(code, chr(code) if code < 127 else "")
        elif not name and not text and not self.is_wide:
            text = bytes([code]).decode(self._codec, "ignore") if self._codec else ""
        if name in ("space", "nbspace") or text.isspace():
            return "", SPACE
        found = symbols.by_name(name, self.face) if name else symbols.by_character(text, self.face)
        if not found and re.fullmatch(r"(g|glyph|c|cid|index)\d+", name, re.IGNORECASE):
            found = symbols.by_character(self._characters.get(code, ""), self.face)
        if len(text) == 1 and text.isascii() and is_misnamed(text, self.face):
            found = None
        said = re.sub(r"[^A-Za-z0-9. -]", "", f"the glyph {name or code} of the font {self.face.name} is not known")
        return found or (atoms.doubt(said), atoms.UNKNOWN)

    def _find(self, code: int) -> tuple[int, str]:
        """The glyph's index in the font program, and its name."""
        program = self._program
        if self.is_wide:
            table = self._indices
            return (int.from_bytes(table[2 * code : 2 * code + 2]) if table else code), ""
        name = self._differences.get(code, "")
        if not program:
            return 0, name or self._standard_name(code)
        if name and (index := program.get_name_index(name.encode("latin-1", "replace"))):
            return index, name
        if name or self._codec:
            character = toUnicode(name) if name else bytes([code]).decode(self._codec, "ignore")
            index = self._index(ord(character[:1] or "\0"), freetype.FT_ENCODING_UNICODE)
        else:
            index = self._index(code, *_BUILT_IN) or self._index(code, *(m.encoding for m in program.charmaps))
        has_name = index and program.has_glyph_names and not program.is_sfnt
        return index, name or (program.get_glyph_name(index).decode("latin-1") if has_name else "")

    def _index(self, code: int, *encodings: int) -> int:
        program = self._program
        for encoding in encodings:
            for charmap in program.charmaps:
                if charmap.encoding == encoding:
                    program.set_charmap(charmap)
                    return int(program.get_char_index(code))
        return 0

    def _standard_name(self, code: int) -> str:
        """Of a font that the file leaves to the viewer."""
        if self._codec or not self.face.known or self.face.alphabet is not None:
            return ""
        return str(StandardEncoding[code])

    def _ink(self, index: int) -> tuple[tuple[float, float, float, float] | None, float]:
        """Left, right, top and bottom; and the advance."""
        if self._program and index:
            with suppress(freetype.FT_Exception):
                self._program.load_glyph(index, _UNSCALED)
                metrics, em = self._program.glyph.metrics, self._program.units_per_EM
                left, top = metrics.horiBearingX / em, metrics.horiBearingY / em
                return (left, left + metrics.width / em, top, top - metrics.height / em), metrics.horiAdvance / em
        return None, 0.5

    @cached_property
    def _program(self) -> Any:
        for key in ("/FontFile", "/FontFile3", "/FontFile2"):
            if key in self._descriptor:
                with suppress(freetype.FT_Exception):
                    return freetype.Face(io.BytesIO(self._descriptor[key].get_data()))
        return None

    @cached_property
    def _is_double_struck(self) -> bool:
        """Whether the bitmap of the font's `1` has a hollow stem, as the indicator of `bbm` has."""
        drawing = _entry(self._font["/CharProcs"], "/" + self._differences.get(ord("1"), ""))
        if not (mask := _MASK.search(drawing.get_data()) if drawing else None):
            return False
        height, step = int(mask[2]), (int(mask[1]) + 7) // 8
        rows = (mask[3][n * step : (n + 1) * step] for n in range(height // 2, 3 * height // 4))
        return {len(re.findall("1+", f"{int.from_bytes(row):b}")) for row in rows} == {2}

    @cached_property
    def _indices(self) -> bytes:
        table = _entry(self._font, "/CIDToGIDMap")
        return table.get_data() if hasattr(table, "get_data") else b""

    @cached_property
    def _codec(self) -> str:
        encoding = _entry(self._font, "/Encoding", "")
        return _CODECS.get(encoding if isinstance(encoding, str) else _entry(encoding, "/BaseEncoding"), "")

    @cached_property
    def _differences(self) -> dict[int, str]:
        encoding = _entry(self._font, "/Encoding", "")
        names, code = {}, 0
        for item in () if isinstance(encoding, str) else _entry(encoding, "/Differences", ()):
            if isinstance(item, str):
                names[code], code = item[1:], code + 1
            else:
                code = int(item)
        return names

    @cached_property
    def _advances(self) -> dict[int, float]:
        if not self.is_wide:
            unit = abs(float(self._font["/FontMatrix"][0])) if self.is_bitmap else 0.001
            widths = enumerate(_entry(self._font, "/Widths", ()), int(_entry(self._font, "/FirstChar", 0)))
            return {code: float(width.get_object()) * unit for code, width in widths}
        advances: dict[int, float] = {}
        items = (item.get_object() for item in _entry(self._font, "/W", ()))
        for first in items:
            second = next(items)
            widths = enumerate(
                second if isinstance(second, list) else [next(items)] * (min(second, 0xFFFF) - first + 1), first
            )
            advances.update((code, float(width) / 1000) for code, width in widths)
        return advances

    @cached_property
    def _characters(self) -> dict[int, str]:
        stream = _entry(self._outer, "/ToUnicode")
        if not hasattr(stream, "get_data") or (self.is_wide and self._outer["/Encoding"] != "/Identity-H"):
            return {}
        table: dict[int, str] = {}
        for kind, body in re.findall(r"beginbf(char|range)(.*?)endbf", stream.get_data().decode("latin-1"), re.DOTALL):
            entry = r"<(\w+)>\s*()(<[\w ]*>)" if kind == "char" else r"<(\w+)>\s*<(\w+)>\s*(<[\w ]*>|\[[^]]*\])"
            for first, last, target in re.findall(entry, body):
                texts = [bytes.fromhex(text).decode("utf-16-be", "ignore") for text in re.findall("<(.*?)>", target)]
                if last and target[0] == "<" and texts[0]:
                    steps = range(min(int(last, 16) - int(first, 16), 0xFFFF) + 1)
                    texts = [texts[0][:-1] + chr(ord(texts[0][-1]) + step) for step in steps]
                table.update(enumerate(texts, int(first, 16)))
        return table


def _usual_height(tex: str, kind: str) -> tuple[float, float]:
    """Top and bottom, where the file holds no outline."""
    if kind == atoms.FENCE:
        return 0.7, -0.2
    return (0.45 if tex in "acegmnopqrsuvwxyz.," else 0.68), (-0.21 if tex in "gjpqy" else 0)
