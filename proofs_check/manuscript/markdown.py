"""Markdown, MyST, Quarto and R Markdown as the LaTeX that says the same, line for line."""

from __future__ import annotations

import re

from proofs_check.manuscript.outline import kind_of
from proofs_check.manuscript.places import UNREADABLE, as_prose

_FENCE = re.compile(r"\s*(?:[-*] +)?(`{3,}|~{3,}|:{3,})\s*(\{[^}]*\}|[\w+-]*)([^`]*)$")
_PROSE_DIRECTIVE = re.compile(
    r"\{\.?(?!code|raw|literalinclude|eval-rst|mermaid|tikz|=html|\.|"
    r"(?:[rR]|i?python3?|julia|stata|matlab|octave|bash|sh|sql|ojs|js|css|dot|stan|Rcpp)\b)[^}]*\}"
)
_THEOREM = re.compile(r"\{?\s*(?:#([a-z]+)-|(?:#\S+\s+)?\.|prf:)?([a-z]*)")
# What bookdown and Quarto add: labels, references, included files, and values that code computes.
_EXTENSIONS = {
    re.compile(r"\(\\#([\w:/.-]+)\)"): r"\\label{\1}",
    re.compile(r"\\@ref\(([\w:/.-]+)\)"): r"\\eqref{\1}",
    re.compile(r"\{\{< *include +([^\s<>]+) *>\}\}"): r"\\input{\1}",
    re.compile(r"(?<!`)`(?:r|\{(?:r|python|julia)\}) [^`\n]+`"): rf"\{UNREADABLE} ",
}
_HEADER_MACRO = re.compile(r"\s*(?:- +)?(\\(?:(?:re)?newcommand|def|DeclareMathOperator|usepackage|input)\b.*)")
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


def as_latex(text: str, has_front_matter: bool = True) -> str:
    for pattern, latex in _EXTENSIONS.items():
        text = pattern.sub(latex, text)
    lines = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda match: "\n" * match[0].count("\n"), text).split("\n")
    rules = [at for at, line in enumerate(lines) if line.rstrip() == "---"]
    front = rules[1] + 1 if has_front_matter and len(rules) > 1 and rules[0] == 0 else 0
    converter = _Converter()
    return "\n".join([*map(_macro, lines[:front]), *map(converter.line, lines[front:])])


def _macro(setting: str) -> str:
    """Front matter may define macros, as MyST's settings or as LaTeX for the header."""
    if header := _HEADER_MACRO.match(setting):
        return header[1]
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
        # The open directives: the fence of each, and its kind if it is a theorem or a proof.
        self.directives: list[tuple[str, str]] = []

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
            title = as_prose(re.sub(r"\{[#.-][^{}]*\}", "", line[heading.end() :]))
            return rf"\{'sub' * (len(heading[1]) > 2)}section{{{title}}}"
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
        if not kind and self.directives and self.directives[-1][0][0] == marker[0] and self._closes(marker):
            theorem = self.directives.pop()[1]
            return rf"\end{{{theorem}}}" * bool(theorem)
        if marker[0] == ":" and not kind:
            return ""
        if not (_PROSE_DIRECTIVE.match(kind) or (marker[0] == ":" and not kind.startswith("{code"))):
            self.fence = marker
            return ""
        name = _THEOREM.match(kind)
        theorem = kind_of(name[1] or name[2]) if name and not kind.endswith(("-start}", "-end}")) else ""
        self.directives.append((marker, theorem))
        return rf"\begin{{{theorem}}}[{as_prose(re.sub(r'[][]', '', rest))}]" * bool(theorem)

    def _closes(self, marker: str) -> bool:
        """A bare fence opens code, unless it is as long as that of the open directive."""
        return marker[0] == ":" or len(marker) >= len(self.directives[-1][0])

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
