"""Where in a paper's structure a formula stands: in which section, theorem or proof, and under which heading."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.latex.lexemes import Lexeme, Stream, braced, spelled
from symbolic.latex.vocabulary import commands, words

SECTIONS = commands("part chapter section")
HEADINGS = SECTIONS | commands("subsection subsubsection paragraph subparagraph frametitle")

_SHORT = {
    "thm": "theorem", "prop": "proposition", "prp": "proposition", "lem": "lemma", "cor": "corollary",
    "def": "definition", "defn": "definition", "cnj": "conjecture", "exm": "example", "exr": "exercise",
    "rem": "remark", "sol": "solution", "pf": "proof", "IEEEproof": "proof",
}  # fmt: skip
_KINDS = frozenset(_SHORT.values()) | words("claim fact result assumption axiom observation property problem case")


def kind_of(name: str) -> str:
    """The kind of theorem or proof that an environment's name stands for, if any."""
    return _SHORT.get(name) or (name.lower() if name.lower() in _KINDS else "")


class Outline:
    """`block` rises at each heading, each item, and each edge of one of the `environments`."""

    def __init__(self) -> None:
        self.section = self.block = 0
        self.heading = ""
        self.environments: tuple[str, ...] = ()
        self._declared: dict[str, str] = {}
        self._outer_headings: list[str] = []

    def declare(self, command: Lexeme, stream: Stream) -> None:
        """Takes the rest of a `\\newtheorem`."""
        stream.skip("*")
        name = spelled(stream.argument(command))
        stream.optional()
        self._declared[name] = _words(stream.argument(command)).lower() or name
        stream.optional()

    def head(self, command: Lexeme, stream: Stream) -> None:
        """The title stays in the stream, as prose."""
        self.section += command.text in SECTIONS
        self.block += 1
        stream.skip("*")
        stream.optional()
        title = stream.argument(command)
        self.heading = _words(title)
        stream.put_back(braced(title, command.span))

    def edge(self, edge: Lexeme, name: str, stream: Stream) -> None:
        kind = self._declared.get(name) or kind_of(name)
        if not kind:
            return
        self.block += 1
        if edge.text == r"\begin":
            title = stream.optional() or []
            stream.put_back([edge._replace(text="["), *title, edge._replace(text="]")] if title else [])
            self._outer_headings.append(self.heading)
            self.environments += (kind,)
            said = _words(title)
            self.heading = said if said.lower().startswith(kind) else f"{kind.title()} {said}".strip()
        elif self.environments:
            self.environments, self.heading = self.environments[:-1], self._outer_headings.pop()


def _words(lexemes: Sequence[Lexeme]) -> str:
    said = (" " if part.text[0] in "\\{}~$" else " " * part.spaced + part.text for part in lexemes)
    return " ".join("".join(said).split())
