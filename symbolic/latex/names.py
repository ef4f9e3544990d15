"""The table that settles how a formula is read: what each name is, and how the scope around it uses names."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symbolic import tree as t
from symbolic.latex.symbols import Symbol
from symbolic.tree import Kind, Span, Var

Role = Literal["variable", "constant", "function", "implicit", "defined value", "defined function"]
Family = tuple[str, str]

CONSTANTS = ("e", r"\pi")
DATES = frozenset({"t", "s", "i", "j", "k", "n", "T", r"\tau"})
STANDARD_FUNCTIONS = (r"\Phi", r"\phi", r"\Gamma")
# The tables of `Names` that fill as lines are read. The others are inferred beforehand.
SO_FAR = ("defined", "read_early", "has_matrices", "sized", "ranges", "defined_families")


@dataclass(frozen=True)
class Meaning:
    symbol: Symbol
    role: Role = "variable"
    kind: Kind = "real"
    parameters: tuple[str, ...] = ()

    @property
    def takes_arguments(self) -> bool:
        return bool(self.parameters) or (self.role == "constant" and self.symbol.name in STANDARD_FUNCTIONS)


class DefinedValue(NamedTuple):
    """What a `let` has turned out to be. `variables` are its free ones, seen through other definitions."""

    variables: frozenset[Var]
    is_matrix: bool
    is_random: bool
    may_jump: bool = False


@dataclass
class Names:
    """A name that is not in `meanings` is a real variable, wherever the sets below leave no doubt."""

    meanings: dict[str, Meaning] = field(default_factory=dict)
    # Runs of letters that are one name.
    words: set[str] = field(default_factory=set)
    # Whether `\Delta p` is a product.
    delta_is_factor: bool = False
    # Names that multiply a bracket after them.
    factors: set[str] = field(default_factory=set)
    # Names that may be factors in a run such as `MC`.
    letters: set[str] = field(default_factory=set)
    # Names that are powers when they are a whole superscript.
    exponents: set[str] = field(default_factory=set)
    # Names that occur outside superscripts such as the `eq` of `p^{eq}`.
    separate: set[str] = field(default_factory=set)
    # Names that never stand without a digit above, and somewhere have a 1, as in `p^0` and `p^1`.
    numbered: set[str] = field(default_factory=set)
    # Names that have a 0 above them only in a claim that says no more than `x^0 = 1`.
    zeroth_bases: set[str] = field(default_factory=set)
    # For each indexed family (stem, suffix), the indices that run over it.
    families: dict[Family, set[str]] = field(default_factory=dict)
    # The variables in the bounds of sums and products.
    counters: set[str] = field(default_factory=set)
    # Pasted letters whose other shape the scope writes as a command, as with the two epsilons.
    lookalikes: dict[str, str] = field(default_factory=dict)
    # The letters in each name's subscript, and with `^` the one above a declared name.
    labels: dict[str, frozenset[str]] = field(default_factory=dict)
    # Names that somewhere have no factor after them, which a differential or an operator always has.
    closing: set[str] = field(default_factory=set)
    # Names that somewhere have a prime, without it.
    primed: set[str] = field(default_factory=set)
    # The first and the last offset at which each name stands.
    extents: dict[str, Span] = field(default_factory=dict)
    # The definitions so far; and for each later one, the names made from it that have been read already.
    defined: dict[str, DefinedValue] = field(default_factory=dict)
    read_early: dict[str, list[tuple[Symbol, Span]]] = field(default_factory=dict)
    # Whether a matrix has been read or declared so far.
    has_matrices: bool = False
    # The names on `matrix` lines so far.
    sized: set[str] = field(default_factory=set)

    # The letters on `index` lines, and their bounds.
    indices: set[str] = field(default_factory=set)
    ranges: dict[str, tuple[t.Expr, t.Expr]] = field(default_factory=dict)
    # The indices of each family that a `let` or `solve` line defines.
    defined_families: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # For each definition, the indices of the sums and products that use it.
    summed_over: dict[str, set[str]] = field(default_factory=dict)
    # Each name with a subscript, as it was written.
    symbols: dict[str, Symbol] = field(default_factory=dict)

    def declare(self, meaning: Meaning) -> None:
        self.meanings[meaning.symbol.name] = meaning
        stem = meaning.symbol.stem.removeprefix(r"\Delta ")
        if len(stem) > 1 and stem[0] != "\\":
            self.words.add(stem)

    def role(self, name: str) -> Role | None:
        meaning = self.meanings.get(name)
        return meaning.role if meaning else None

    def is_matrix(self, node: t.Node) -> bool:
        """Whether it is one, perhaps of one row and column."""
        match node:
            case t.Var(name) | t.Call(name):
                return name in self.defined and self.defined[name].is_matrix
            case t.Add() | t.Neg() | t.Mul():
                return any(map(self.is_matrix, node.children))
            case t.Div(inner) | t.Pow(inner) | t.Derivative(inner) | t.At(body=inner) | t.Apply("transpose", (inner,)):
                return self.is_matrix(inner)
        return isinstance(node, t.Matrix | t.AnyMatrix | t.Identity)

    def settle(self, symbol: Symbol) -> Symbol:
        """The symbol with its superscript as part of its name, if it is declared so."""
        labelled = symbol.with_raised_label() if symbol.raised else symbol
        return labelled if labelled.name in self.meanings else symbol


def family(symbol: Symbol) -> Family:
    return symbol.stem, symbol.suffix
