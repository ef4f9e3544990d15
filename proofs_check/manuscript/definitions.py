"""Which definition of a macro holds at each point of a paper, as groups end and conditionals choose."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from symbolic.latex.errors import ReadError
from symbolic.latex.lexemes import Lexeme, Stream, spelled
from symbolic.latex.macros import DEFINERS, Macro, Macros
from symbolic.latex.vocabulary import FUNCTIONS, LETTERS, commands

_LIKE = {
    **dict.fromkeys(commands("newcommand newrobustcmd renewrobustcmd"), r"\renewcommand"),
    **dict.fromkeys(commands("LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy"), r"\let"),
    **dict.fromkeys(commands("edef xdef"), r"\def"),
}
_ENVIRONMENT_DEFINERS = commands("newenvironment renewenvironment")
ALL_DEFINERS = DEFINERS | frozenset(_LIKE) | _ENVIRONMENT_DEFINERS

_PRIMITIVE_TESTS = commands("if ifx ifnum ifdim ifodd ifcase ifcat ifdefined ifcsname ifmmode iftrue iffalse")
# An `\end` or `}` without a partner among so many open groups has none.
_NEAR = 8


@dataclass
class _Group:
    """`earlier` is what each name defined in it meant before. The braces of an argument may not be `local`."""

    opener: str
    local: bool = False
    earlier: dict[str, Macro | None] = field(default_factory=dict)


class Definitions:
    """`pinned` macros keep their meaning, whatever the paper says."""

    def __init__(self, pinned: Mapping[str, Macro]) -> None:
        self._pinned = pinned
        self._macros = Macros(dict(pinned))
        self.table = self._macros.table
        self._groups: list[_Group] = []
        # One for each open conditional. Its opener is "taken" if the test's outcome is known.
        self.branches: list[_Group] = []
        self._flags: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False}
        self._never_closed = False

    def define(self, definer: Lexeme, stream: Stream, is_global: bool, in_math: bool) -> None:
        if definer.text in _ENVIRONMENT_DEFINERS:
            name = spelled(stream.argument(definer))
            for edge in ("begin", "end"):
                stream.put_back([definer._replace(text=rf"\{edge}:{name}")])
                self.define(definer._replace(text=r"\renewcommand"), stream, is_global, in_math)
            return
        start = int(stream.peek() == "*")
        name = stream.peek(start + (stream.peek(start) == "{"))
        earlier = self.table.get(name)
        for group in [*self._groups[-1:], *(branch for branch in self.branches[-1:] if branch.opener != "taken")]:
            if not (group.local and (is_global or definer.text in (r"\gdef", r"\xdef"))):
                group.earlier.setdefault(name, earlier)
        stream.put_back([definer._replace(text=_LIKE.get(definer.text, definer.text))])
        try:
            self._macros.define(stream)
        finally:
            # LaTeX refuses a second `\newcommand` and ends a formula's definitions with it. MathJax does neither.
            if in_math or definer.text == r"\newcommand":
                self._doubt(name, earlier)
            if definer.text in (r"\edef", r"\xdef") and name in self.table:
                self.table[name] = replace(self.table[name], doubtful=True)
            if name in self._pinned:
                self.table[name] = self._pinned[name]

    def _doubt(self, name: str, earlier: Macro | None) -> None:
        macro = self.table.get(name)
        if not macro or name in self._pinned:
            return
        if (earlier.doubtful or not macro.means(earlier)) if earlier else name in LETTERS:
            self.table[name] = replace(macro, doubtful=True)

    def open(self, opener: str, local: bool = True) -> None:
        self._groups.append(_Group(opener, local))

    def close(self, opener: str) -> None:
        if any(group.opener == opener for group in self._groups[-1 if opener == "{" else -_NEAR :]):
            while self._end(self._groups.pop()) != opener:
                continue

    def _end(self, group: _Group) -> str:
        for name, earlier in group.earlier.items():
            if not group.local:
                self._doubt(name, earlier)
            elif earlier:
                self.table[name] = earlier
            elif name in LETTERS or name in FUNCTIONS:
                self.table.pop(name, None)
        return group.opener

    def conditional(self, text: str, stream: Stream, in_math: bool) -> bool:
        """Whether the command is done with. Where a test's outcome is unknown, both branches are read."""
        flag = r"\if" + text[1:].removesuffix("true" if text.endswith("true") else "false")
        if text == r"\newif" and stream:
            if (name := stream.take().text) not in _PRIMITIVE_TESTS:
                self._flags[name] = False
        elif text.endswith(("true", "false")) and flag in self._flags:
            is_sure = all(branch.opener == "taken" for branch in self.branches) and not self._groups
            value = text.endswith("true")
            self._flags[flag] = value if is_sure or self._flags[flag] == value else None
        elif self._is_test(text, stream.peek()):
            return self._test(in_math if text == r"\ifmmode" else self._flags.get(text), stream)
        elif text in (r"\else", r"\fi") and self.branches:
            is_known = self._end(self.branches.pop()) == "taken"
            if text == r"\else" and not (is_known and self._skip(stream)):
                self.branches.append(_Group("unknown"))
            return is_known
        else:
            return False
        return True

    def _is_test(self, text: str, following: str) -> bool:
        # Those that take arguments, as `\ifthenelse` does, have no `\fi`.
        is_like_one = text.startswith(r"\if") and text != r"\iff" and following != "{"
        return is_like_one or text in self._flags or text in _PRIMITIVE_TESTS

    def _test(self, outcome: bool | None, stream: Stream) -> bool:
        reached = r"\else" if outcome else "" if outcome is None else self._skip(stream)
        if reached != r"\fi":
            self.branches.append(_Group("taken" if reached else "unknown"))
        return bool(reached)

    def _skip(self, stream: Stream) -> str:
        """Takes a branch, and gives the `\\else` or `\\fi` that ends it. Takes nothing if none does."""
        depth = 0
        for ahead in range(0 if self._never_closed else len(stream)):
            text = stream.peek(ahead)
            if not depth and text in (r"\else", r"\fi"):
                stream.drop(ahead + 1)
                return text
            if text == r"\fi":
                depth -= 1
            elif text.startswith(r"\if") and not (ahead and stream.peek(ahead - 1) == r"\newif"):
                depth += self._is_test(text, stream.peek(ahead + 1))
        self._never_closed = True
        return ""


def doubt_about(name: str) -> ReadError:
    cause = f"the paper defines `{name}` in several ways, and it is unclear which holds"
    return ReadError(None, cause, r"define it by `\renewcommand` below the `paper` line")
