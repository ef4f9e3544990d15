"""The commands of physics, unicode-math, breqn, IEEEtrantools and Scientific Word, as plain LaTeX.

A command in any shape but those below stays as it is, and so stays unknown.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache
from string import ascii_letters

from symbolic.latex.lexemes import Lexeme, Stream, braced, scan, spelled
from symbolic.latex.macros import Macro, substitute
from symbolic.latex.vocabulary import FUNCTIONS, GREEK, commands, words

# These are read from the tables below, even where a paper comes with its own copy.
PACKAGES = words("physics unicode-math breqn IEEEtrantools tcilatex")

ENVIRONMENTS = {
    "dmath": "equation", "dseries": "gather", "darray": "align", "dgroup": "subequations",
    "IEEEeqnarray": "eqnarray", "IEEEeqnarraybox": "array", "xalignat": "alignat",
}  # fmt: skip

_LETTERS = {command[1:]: command for command in GREEK} | {letter: letter for letter in ascii_letters}
_ALPHABETS = {
    "mit": "", "mbf": r"\mathbf", "mbfit": r"\boldsymbol", "Bbb": r"\mathbb", "mscr": r"\mathcal",
    "mfrak": r"\mathfrak", "msans": r"\mathsf", "mup": r"\mathrm",
}  # fmt: skip
_MATRICES = {"mqty": "matrix", "pmqty": "pmatrix", "Pmqty": "pmatrix", "bmqty": "bmatrix"} | dict.fromkeys(
    ("vmqty", "mdet"), "vmatrix"
)


def _each(names: str, body: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), body)


# Each takes as many arguments as its body names.
_BODIES = {
    # physics
    **_each("abs absolutevalue vqty", r"\left|#1\right|"),
    **_each("pqty", r"\left(#1\right)"),
    **_each("bqty", r"\left[#1\right]"),
    **_each("Bqty", r"\left\{#1\right\}"),
    **_each("norm", r"\left\|#1\right\|"),
    **_each("eval evaluated", r"\left.#1\right|"),
    **_each("order", r"O\left(#1\right)"),
    **_each("flatfrac", "#1/#2"),
    **_each("vb vectorbold", r"\mathbf{#1}"),
    **_each("va vectorarrow", r"\vec{\mathbf{#1}}"),
    **_each("vu vectorunit", r"\hat{\mathbf{#1}}"),
    **_each("qq qqtext", r"\quad\text{#1}\quad"),
    **_each("qc qcomma", r",\quad"),
    **_each("qall", r"\quad\text{for all}\quad"),
    **_each("tr trace Tr Trace", r"\operatorname{tr}"),
    **{name: rf"\operatorname{{{name}}}" for name in ("rank", "erf")},
    **{
        f"q{word}": rf"\quad\text{{{word}}}\quad"
        for word in words("if then else otherwise unless given using assume since let for and or as in")
    },
    **{name: rf"\begin{{{kind}}}#1\end{{{kind}}}" for name, kind in _MATRICES.items()},
    # unicode-math
    **_each("symup mathup symrm", r"\mathrm"),
    **_each("symit symnormal mathnormal", "{#1}"),
    **_each("symbf symbfup mathbfup", r"\mathbf"),
    **_each("symbfit mathbfit", r"\boldsymbol"),
    **_each("symcal symscr", r"\mathcal"),
    **_each("symsf symsfup", r"\mathsf"),
    **{f"sym{font}": rf"\math{font}" for font in ("bb", "frak", "tt")},
    **{
        prefix + name: f"{font}{{{letter}}}" if font else letter
        for prefix, font in _ALPHABETS.items()
        for name, letter in _LETTERS.items()
    },
    **{f"mup{command[1:]}": command for command in GREEK if command[1].isupper()},
    "increment": r"\Delta", "minus": "-", "infin": r"\infty", "omicron": "o", "mathslash": "/", "divslash": "/",
    # breqn and IEEEtrantools
    "hiderel": "#1",
    "IEEEeqnarraymulticol": "#3",
    **_each("IEEEyesnumber IEEEyessubnumber IEEEnonumber IEEEnosubnumber IEEEeqnarraynumspace IEEEQEDhere", ""),
    # Scientific Word
    **{size + name: "\\" + name for size in "dt" for name in words("sum prod int iint iiint oint bigcup bigcap")},
    "TCItag": r"\tag", "NEG": r"\not", "TEXTsymbol": "#1", "QOVER": r"\frac", "QDOVER": r"\frac", "QTOVER": r"\frac",
}  # fmt: skip
_TEMPLATES = {"\\" + name: body for name, body in _BODIES.items()}
_OPERATORS = (FUNCTIONS - commands("abs floor ceil Var Cov")) | commands("lim sup inf arg liminf limsup Pr")
_LARGE = commands("sum prod int")
_OPENERS = {"(": ")", "[": "]"}

Rewriter = Callable[[Lexeme, Stream], list[Lexeme] | None]


def standardise(lexemes: Sequence[Lexeme], packages: Collection[str] = ()) -> list[Lexeme]:
    """Of a formula whose own macros are expanded. `packages` settle the few commands that LaTeX has too."""
    rewriters = _REWRITERS | _PHYSICS_ONLY if "physics" in packages else _REWRITERS
    if not any(lexeme.text in rewriters for lexeme in lexemes):
        return list(lexemes)
    stream, kept = Stream(lexemes), list[Lexeme]()
    while stream:
        lexeme = stream.take()
        if lexeme.text == r"\displaystyle" and kept and kept[-1].text == "{" and _frees_operator(lexeme, stream):
            kept.pop()
            continue
        rewriter = None if lexeme.typed else rewriters.get(lexeme.text)
        replacement = rewriter(lexeme, stream) if rewriter else None
        if replacement is None:
            kept.append(lexeme)
        else:
            stream.put_back(replacement)
    return kept


def environment_label(name: str, edge: Lexeme, stream: Stream) -> list[Lexeme]:
    """Takes what follows `\\begin{name}` and is no part of the formula. Gives any label in it as a `\\label`."""
    options = ""
    while name in ENVIRONMENTS and stream.peek() == "[":
        given = stream.enclosed("[", "]")
        if name[0] == "d" and not re.match(r"[a-z]+(=|,|$)", spelled(given)):
            stream.put_back([edge._replace(text="["), *given, edge._replace(text="]")])
            break
        options += spelled(given)
    if name == "IEEEeqnarray":
        stream.argument(edge)
    label = re.search(r"label=\{?([^{},]+)", options)
    return _filled(r"\label{#1}", edge, scan(label[1], typed_forms=False)) if label else []


@cache
def _macro(body: str) -> Macro:
    return Macro(scan(body), int(max(re.findall(r"#(\d)", body), default=0)))


def _filled(body: str, use: Lexeme, *arguments: Sequence[Lexeme]) -> list[Lexeme]:
    return substitute(_macro(body), use, Stream([part for each in arguments for part in braced(each, use.span)]))


def _template(use: Lexeme, stream: Stream) -> list[Lexeme] | None:
    body = _TEMPLATES[use.text]
    if body.startswith((r"\left", r"\begin")):
        if stream.peek(stream.peek() == "*") != "{":
            return _bracketed_matrix(use, stream) if use.text == r"\mqty" else None
        stream.skip("*")
    elif use.text.startswith(r"\IEEE") or (_macro(body).arity and use.text.startswith((r"\v", r"\q"))):
        stream.skip("*")
    return substitute(_macro(body), use, stream)


def _bracketed_matrix(use: Lexeme, stream: Stream) -> list[Lexeme] | None:
    opener = stream.peek()
    if opener not in _OPENERS:
        return None
    return _filled(_TEMPLATES[r"\pmqty"], use, stream.enclosed(opener, _OPENERS[opener]))


def _groups(stream: Stream, most: int) -> list[list[Lexeme]]:
    found: list[list[Lexeme]] = []
    while len(found) < most and stream.peek() == "{":
        found.append(stream.enclosed("{", "}"))
    return found


def _quantity(use: Lexeme, stream: Stream) -> list[Lexeme] | None:
    if stream.peek() in ("(", "[", "|"):
        return []
    groups = _groups(stream, 2)
    if len(groups) == 1:
        return _filled(_TEMPLATES[r"\Bqty"], use, *groups)
    # With two arguments it is siunitx's number and unit.
    stream.put_back([part for group in groups for part in braced(group, use.span)])
    return None


def _derivative(use: Lexeme, stream: Stream) -> list[Lexeme] | None:
    d = r"\partial " if use.text.startswith(r"\p") else r"\mathrm{d}"
    stream.skip("*")
    order = stream.optional()
    groups = _groups(stream, 2 + (d == r"\partial " and not order))
    # Lists and settings belong to the `derivative` package, whose commands have the same names.
    if not groups or any(part.text in ",=" for part in (*groups[-1], *(order or ()))):
        return [use._replace(typed=True), *(part for group in groups for part in braced(group, use.span))]
    if len(groups) == 3:
        return _filled(r"\frac{\partial^2 #1}{\partial #2 \partial #3}", use, *groups)
    power = "^{#3}" if order else ""
    above = groups[0] if len(groups) == 2 else []
    return _filled(rf"\frac{{{d}{power} #1}}{{{d} #2{power}}}", use, above, groups[-1], order or [])


def _differential(use: Lexeme, stream: Stream) -> list[Lexeme]:
    order = stream.optional()
    operand = next(iter(_groups(stream, 1)), [])
    return _filled(r"\,\mathrm{d}" + ("^{#2} #1" if order else "#1"), use, operand, order or [])


def _function(use: Lexeme, stream: Stream) -> list[Lexeme]:
    name = stream.argument(use)
    command = "\\" + spelled(name).lstrip("\\")
    return [use._replace(text=command)] if command in _OPERATORS else _filled(r"\operatorname{#1}", use, name)


def _condition(use: Lexeme, stream: Stream) -> list[Lexeme]:
    is_math = stream.skip("*")
    stream.optional()
    return _filled(r",\quad #1" if is_math else r"\quad\text{#1}", use, stream.argument(use))


def _font(use: Lexeme, stream: Stream) -> list[Lexeme]:
    return [use._replace(text=r"\math" + spelled(stream.argument(use)).removeprefix("math").replace("Bbb", "bb"))]


def _environment(edge: Lexeme, stream: Stream) -> list[Lexeme] | None:
    if stream.peek() != "{":
        return None
    written = stream.argument(edge)
    name = spelled(written).rstrip("*")
    if name not in ENVIRONMENTS:
        stream.put_back(braced(written, edge.span))
        return None
    label = environment_label(name, edge, stream) if edge.text == r"\begin" else []
    return [edge, *braced([edge._replace(text=ENVIRONMENTS[name])], edge.span), *label]


def _frees_operator(style: Lexeme, stream: Stream) -> bool:
    """Scientific Word saves a sum as `{\\displaystyle\\sum\\limits_a^b}`, whose braces do not end it."""
    if stream.peek() not in _LARGE:
        return False
    operator = [stream.take()]
    while stream.peek() in (r"\limits", r"\nolimits", "_", "^"):
        operator.append(stream.take())
        operator += braced(stream.argument(style), style.span) if operator[-1].text in "_^" else []
    is_alone = stream.skip("}")
    stream.put_back(operator)
    return is_alone


def _power_of_function(use: Lexeme, stream: Stream) -> list[Lexeme] | None:
    """Under physics, `\\sin[2](x)` is a square."""
    if stream.peek() != "[":
        return None
    return [use, *_filled("^{#1}", use, stream.enclosed("[", "]"))]


_REWRITERS: dict[str, Rewriter] = {
    **dict.fromkeys(_TEMPLATES, _template),
    **dict.fromkeys(commands("qty quantity"), _quantity),
    **dict.fromkeys(commands("dv derivative odv pdv pderivative partialderivative"), _derivative),
    **dict.fromkeys(commands("dd differential"), _differential),
    **dict.fromkeys(commands("func limfunc"), _function),
    **dict.fromkeys(commands("begin end"), _environment),
    r"\condition": _condition,
    r"\QTR": _font,
    r"\displaystyle": lambda use, stream: None,
}
_PHYSICS_ONLY: dict[str, Rewriter] = {
    **dict.fromkeys(FUNCTIONS - commands("exp max min det abs floor ceil Var Cov"), _power_of_function),
    r"\div": lambda use, stream: [use._replace(text=r"\divergence")],
}
