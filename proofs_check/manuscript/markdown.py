"""Markdown and MyST as the LaTeX that says the same, line for line, so that places stay the user's own."""

from __future__ import annotations

import re

_FENCE = re.compile(r"\s*(?:[-*] +)?(`{3,}|~{3,}|:{3,})\s*(\{[^}]*\}|[\w+-]*)([^`]*)$")
_PROSE_DIRECTIVE = re.compile(r"\{(?!code|raw|literalinclude|eval-rst|mermaid|tikz|r\b|python|julia)[^}]*\}")
_OPTION = re.compile(r"\s*:?(label|name|nowrap|class|enumerated):\s*(\S*)\s*$")
_HEADING = re.compile(r"(#{1,6})\s")
_QUOTE = re.compile(r"^\s*(?:> ?)+")
_PROSE_SIGN = re.compile(
    r"\{(?:eq|numref)\}`(?P<cited>[^`]*)`|\[[^\[\]]{0,80}\]\(#(?P<linked>[^()\s]*)\)|@(?P<at>eq-[\w-]+)"
    r"|\{math\}`(?P<role>[^`]*)`|\$`(?P<ticked>[^`]*)`\$|`[^`]*`|(?P<kept>\\.)|(?P<display>\$\$)"
    r"|(?P<inline>\$(?:\\.|[^$\\`])+\$(?!\d))|(?P<price>\$(?=\d[\d,.]*(?:\s+[a-z]{2}|[\s)]*$)))|[%{}]"
)
_DISPLAY_END = re.compile(r"\$\$(?:\s*\(([^()\s]+)\)|\s*\{#([^{}\s]+)\})?")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(?:equation|align|alignat|gather|multline|eqnarray|flalign)\*?\}|\\([\[\]])")
_MACRO_SETTING = re.compile(r"""\s+["']?(\\[A-Za-z]+)["']?\s*:\s*(["'])(.*)\2\s*$""")


def as_latex(text: str) -> str:
    lines = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda match: "\n" * match[0].count("\n"), text).split("\n")
    front = lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:] else 0
    converter = _Converter()
    return "\n".join([*map(_macro, lines[:front]), *map(converter.line, lines[front:])])


def _macro(setting: str) -> str:
    """MyST front matter may define macros."""
    match = _MACRO_SETTING.match(setting)
    if not match:
        return ""
    name, body = match[1], match[3].replace("\\\\", "\\") if match[2] == '"' else match[3]
    return rf"\renewcommand{{{name}}}[{max(re.findall(r'#([1-9])', body), default=0)}]{{{body}}}"


class _Converter:
    def __init__(self) -> None:
        self.fence = ""
        self.is_math_fence = False
        self.in_dollars = False
        self.in_environment = False
        self.quoted = False
        self.directives: list[str] = []

    def line(self, line: str) -> str:
        if self.fence:
            return self._fenced(line)
        if not self.in_dollars:
            self.quoted = bool(_QUOTE.match(line))
        line = _QUOTE.sub("", line) if self.quoted else line
        if fence := _FENCE.match(line):
            return self._open(*fence.groups())
        if heading := _HEADING.match(line):
            self.in_dollars = self.in_environment = False
            return r"\section{}" if len(heading[1]) <= 2 else r"\subsection{}"
        edges = [] if self.in_dollars or "$" in line or "`" in line else _ENVIRONMENT.findall(line)
        if edges or self.in_environment:
            self.in_environment = (edges[-1][0] == "begin" or edges[-1][1] == "[") if edges else True
            return line
        return self._running(line)

    def _open(self, marker: str, kind: str, rest: str) -> str:
        self.is_math_fence = kind in ("{math}", "math")
        if self.is_math_fence:
            self.fence = marker
            return rf"\[ {rest}"
        if not (_PROSE_DIRECTIVE.match(kind) or (marker[0] == ":" and not kind.startswith("{code"))):
            # A bare fence either opens code or closes a directive that holds prose.
            if kind or marker not in self.directives:
                self.fence = marker
            else:
                self.directives.remove(marker)
        elif marker[0] != ":":
            self.directives.append(marker)
        return ""

    def _fenced(self, line: str) -> str:
        if line.strip().startswith(self.fence) and not line.strip().strip(self.fence[0]):
            self.fence = ""
            return r"\]" if self.is_math_fence else ""
        if not self.is_math_fence or line.strip() == "---":
            return ""
        option = _OPTION.match(line)
        return line if not option else rf"\label{{{option[2]}}}" if option[1] in ("label", "name") else ""

    def _running(self, line: str) -> str:
        pieces, at = [], 0
        while match := (_DISPLAY_END if self.in_dollars else _PROSE_SIGN).search(line, at):
            pieces += [line[at : match.start()], self._close(match) if self.in_dollars else self._prose(match)]
            at = match.end()
        return "".join([*pieces, line[at:]])

    def _close(self, match: re.Match[str]) -> str:
        self.in_dollars = False
        label = match[1] or match[2]
        return rf" \label{{{label}}}\]" if label else r" \]"

    def _prose(self, match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind == "display":
            self.in_dollars = True
            return r"\[ "
        if kind in ("cited", "linked", "at"):
            return rf"\eqref{{{match[kind]}}}"
        if kind in ("role", "ticked"):
            return f"${match[kind]}$"
        if kind in ("kept", "inline") or (match[0] in "{}" and "\\" in match.string):
            return match[0]
        return " "
