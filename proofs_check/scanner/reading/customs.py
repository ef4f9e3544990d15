"""What a paper's words say of its probability, as far as it is in force at one link."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from proofs_check.scanner.algebra import atoms
from symbolic.tree import Expr, Var


class StatedLaw(NamedTuple):
    variable: Var
    family: str
    parameters: tuple[Expr, ...]
    written: str


class Lottery(NamedTuple):
    """`chances` pairs each value with its probability."""

    variable: Expr
    chances: tuple[tuple[Expr, Expr], ...]


class Outcomes(NamedTuple):
    """The values of a variable, as the range of an index. Its ends are spelled without spaces."""

    variable: Expr
    letter: str
    lower: str
    upper: str


class Domain(NamedTuple):
    """It `is_fresh` if it was stated for the link itself."""

    name: str
    lower: float
    upper: float
    is_fresh: bool = True


@dataclass(frozen=True)
class Customs:
    """Those in force at one link. `supports` spells the ends of each distribution's range.

    `independent` lists groups of letters, and `varying` what a proportion is in. The letters in `reserved` were
    given another meaning than their customary one.
    """

    has_entropy: bool = False
    has_densities: bool = False
    is_continuous: bool = False
    densities: frozenset[str] = frozenset()
    supports: tuple[tuple[str, str], ...] = ()
    laws: tuple[StatedLaw, ...] = ()
    lotteries: tuple[Lottery, ...] = ()
    outcomes: tuple[Outcomes, ...] = ()
    independent: tuple[frozenset[str], ...] = ()
    varying: tuple[Expr, ...] = ()
    domains: tuple[Domain, ...] = ()
    reserved: frozenset[str] = frozenset()
    has_dot_product: bool = False

    def domain_of(self, name: str) -> Domain | None:
        """The one that was stated for the link itself."""
        return next((domain for domain in self.domains if domain.name == name and domain.is_fresh), None)

    def is_density(self, call: Expr) -> bool:
        name = atoms.name_of(call).lstrip(atoms.RANDOM).partition(atoms.GIVEN)[0]
        is_usual = re.fullmatch(r"[fp]_\{[A-Z]\}", name) or (self.has_entropy and name in ("p", "q"))
        return bool(is_usual) or name in self.densities
