"""A LyX document as LaTeX, without its notes, unselected branches and tracked deletions."""

from __future__ import annotations

import re
from dataclasses import dataclass

from proofs_check.inputs.files import decode
from proofs_check.manuscript.outline import HEADINGS, kind_of
from proofs_check.manuscript.places import Converted, Place, as_prose, joined
from proofs_check.records.errors import InputError

_UNSELECTED = re.compile(r"^\\branch (.*)\n\\selected 0", re.MULTILINE)
_SETTING = re.compile(r'(LatexCommand|reference|filename) "?([^"]*)')
_HIDDEN = ("Note Note", "Note Comment", "listings", "Index", "Flex Code", "Flex Chunk", "Flex URL")


@dataclass
class _Inset:
    """The body counts as one. `closer` ends the open paragraph, and `environment` is the open theorem or proof."""

    kind: str
    hidden: bool = False
    deleted: bool = False
    closer: str | None = None
    environment: str = ""
    depth: int = 0
    environment_depth: int = 0
    command: str = ""
    lines: int = 0
    inverted: bool = False


def convert(data: bytes) -> Converted:
    text = decode(data)
    if "\n\\begin_body" not in text:
        raise InputError("this is not a LyX document; open it in LyX and save it again")
    reader = _Reader(set(_UNSELECTED.findall(text)))
    return joined((reader.line(line), Place(line=number)) for number, line in enumerate(text.split("\n"), 1))


class _Reader:
    def __init__(self, unselected: set[str]) -> None:
        self.unselected = unselected
        self.insets = [_Inset("body")]
        self.in_preamble = False

    def line(self, line: str) -> str:
        inset = self.insets[-1]
        word, _, rest = line.partition(" ")
        if word in (r"\begin_preamble", r"\end_preamble"):
            self.in_preamble = word == r"\begin_preamble"
        elif self.in_preamble:
            return f"{line}\n"
        elif word == r"\begin_inset":
            kind = rest.partition(" ")[0] if rest.startswith("Formula") else rest
            self.insets.append(_Inset(kind, inset.hidden or inset.deleted or kind.startswith(_HIDDEN)))
            if kind.startswith("Branch "):
                self.insets[-1].kind, self.insets[-1].command = "Branch", rest.removeprefix("Branch ")
            return self._shown(rest.removeprefix(kind) if kind == "Formula" else " ")
        elif word == r"\end_inset" and len(self.insets) > 1:
            closing = self._shown(self._enter(inset, "") + " ")
            self.insets.pop()
            return closing
        else:
            return self._shown(self._within(inset, line, word, rest))
        return ""

    def _shown(self, latex: str) -> str:
        inset = self.insets[-1]
        is_idle = inset.kind == "Branch" and (inset.command in self.unselected) != inset.inverted
        inset.hidden |= is_idle and inset.closer is not None
        return "" if inset.hidden or inset.deleted else latex

    def _within(self, inset: _Inset, line: str, word: str, rest: str) -> str:
        if inset.kind == "Formula":
            return f"\n{line}" if line else ""
        if inset.kind == "FormulaMacro":
            # A second line says only how LyX shows the macro.
            inset.lines += 1
            return line.replace(r"\newcommand", r"\renewcommand", 1) * (inset.lines == 1)
        if inset.kind.startswith("CommandInset"):
            return self._setting(inset, line)
        if word == r"\begin_layout":
            return self._paragraph(inset, rest.rstrip("*"))
        if word == r"\end_layout":
            closer, inset.closer, inset.deleted = inset.closer or "", None, False
            return closer
        if word.startswith(r"\change_"):
            inset.deleted = word == r"\change_deleted"
        inset.depth += (word == r"\begin_deeper") - (word == r"\end_deeper")
        inset.inverted |= line == "inverted 1"
        if inset.closer is None or (line.startswith("\\") and word != r"\backslash"):
            return ""
        if inset.kind == "ERT":
            return "\\" if word == r"\backslash" else line
        return as_prose(line)

    def _setting(self, inset: _Inset, line: str) -> str:
        match = _SETTING.match(line)
        if not match:
            return ""
        if match[1] == "LatexCommand":
            inset.command = match[2]
        if match[1] == "filename" and inset.command in ("input", "include"):
            return rf"\input{{{match[2]}}}"
        return rf"\eqref{{{match[2]}}}" if match[1] == "reference" else ""

    def _paragraph(self, inset: _Inset, layout: str) -> str:
        heading = f"\\{layout.lower()}"
        opener, inset.closer = "\\item " * (layout in ("Itemize", "Enumerate", "Description")), "\n\n"
        if heading in HEADINGS:
            opener, inset.closer = heading + "{", "}\n\n"
        elif inset.kind != "body":
            inset.closer = "\n"
        is_nested = inset.environment and inset.depth > inset.environment_depth
        return opener if is_nested else self._enter(inset, kind_of(layout)) + opener

    def _enter(self, inset: _Inset, kind: str) -> str:
        """Paragraphs of one style in a row are one environment."""
        earlier, inset.environment, inset.environment_depth = inset.environment, kind, inset.depth
        return (rf"\end{{{earlier}}}" * bool(earlier) + rf"\begin{{{kind}}}{{}}" * bool(kind)) * (kind != earlier)
