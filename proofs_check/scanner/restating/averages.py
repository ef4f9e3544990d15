"""Sample means, averages under a density, entropies and divergences, as the sums or integrals that they stand for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms, chance, standard
from proofs_check.scanner.algebra.atoms import ARGUMENT, CHANCE, GIVEN, UNSTATED
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.ranges import is_unranged
from proofs_check.scanner.reading.customs import Customs
from proofs_check.scanner.reading.links import Reading
from proofs_check.scanner.restating.parts import defined, factors, parts, plain_name, replaced, totals
from symbolic import tree as t
from symbolic.tree import Call, Expr, Var

_COUNTS = (Var("n"), Var("N"))
_DIVERGENCES = ("KL", "D_{KL}", "D")
_SUBSET = re.compile(r"[<>]|\\(ne|in|notin|le|ge)")
_MARKS = re.compile(r"[\s{}■□]|\\left|\\right|\\mathrm|\\mathbf|\\boldsymbol")


def sample_means(reading: Reading, customs: Customs) -> Reading:
    sums = [total for total in totals(reading) if isinstance(total, t.Sum)]
    if len({(total.lower, total.upper) for total in sums}) != 1:
        return reading
    count, own = replace(sums[0], body=t.ONE), parts(reading)
    members: dict[str, tuple[Any, t.Sum]] = {
        plain_name(part): (part, total)
        for total in sums
        for part in t.walk(total.body)
        if part.children == (total.var,)
    }
    for mean in (part for part in own if isinstance(part, Var) and plain_name(part).startswith(r"\bar{")):
        stem = re.sub(r"^\\bar\{(.*?)\}(_\{[nN]\})?$", r"\1", plain_name(mean))
        found = members.get(f"{stem}_{{{atoms.SLOT}}}")
        if found and rf"\bar{{{stem}}}" not in customs.reserved:
            said = rf"{shown(mean)} \text{{ is the mean of the }} {shown(found[0])}"
            reading = defined(reading, {mean: replace(found[1], body=found[0]) / count}, said)
    sizes = [size for size in _COUNTS if size in own and not any(size in t.walk(total) for total in sums)]
    if is_unranged(count) and len(sizes) == 1 and not _SUBSET.search(atoms.name_of(count.lower)):
        reading = defined(reading, {sizes[0]: count}, rf"\text{{each sum has }} {shown(sizes[0])} \text{{ terms}}")
    return reading


def information(reading: Reading, customs: Customs) -> Reading:
    own, model = parts(reading), next(iter(totals(reading)), None)
    if not (customs.has_entropy or any("KL" in atoms.name_of(part) for part in own)):
        return reading
    names = [part.name.partition(GIVEN)[0] for part in own if isinstance(part, Call) and plain_name(part) in ("p", "P")]
    base = next((part.args[0] for part in own if isinstance(part, t.Apply) and part.function == "log"), t.E)
    kind: Any = type(model) if model else t.Sum
    settings = (kind(Var(atoms.BOUND), Var(names[0] if names else "p" + CHANCE), UNSTATED, UNSTATED), base)
    entropies = {}
    for call in (part for part in own if isinstance(part, Call) and all(map(_is_variable, part.args))):
        before_bar = int(call.name.partition(GIVEN)[2] or len(call.args))
        if plain_name(call) in ("H", "h") or (plain_name(call) == "I" and before_bar == 2):
            is_usable = CHANCE in settings[0].body.name or len(call.args) == 1
            if is_usable and set(call.parameters) == {ARGUMENT}:
                entropies[call] = standard.marked(call, plain_name(call).upper(), settings)
    reading = replaced(reading, entropies, r"\text{entropies have their standard definitions}")
    divergences = {}
    for call in (part for part in own if isinstance(part, Call) and plain_name(part) in _DIVERGENCES):
        if len(call.args) == 2 and (pair := _compared(call.args, own)) and (GIVEN in call.name or "KL" in call.name):
            ratio = t.apply("ln", pair[0] / pair[1]) / (t.ONE if base == t.E else t.apply("ln", base))
            divergences[call] = _total(pair[0], ratio, reading)
    return defined(reading, divergences, r"\text{a divergence is that of Kullback and Leibler}")


def _is_variable(node: Expr) -> bool:
    """Not an earlier letter such as P or Q, which may be a distribution."""
    return isinstance(node, Var) and bool(re.fullmatch("[R-Z]", plain_name(node)))


def _outcome(density: Any) -> Var | None:
    """The one variable that it is a density of."""
    arguments = atoms.in_role(density, ARGUMENT)
    count = int(atoms.name_of(density).partition(GIVEN)[2] or len(arguments))
    return arguments[0] if count == 1 and isinstance(arguments[0], Var) else None


def _compared(given: Sequence[Expr], own: Sequence[Any]) -> list[Expr] | None:
    """Two densities of one variable. A bare P stands for the only p(x) of the link."""
    pair: list[Expr] = []
    for each in given:
        calls = [part for part in own if _outcome(part) and plain_name(part) == plain_name(each).lower()]
        pair += [each] if _outcome(each) else calls if len(calls) == 1 and isinstance(each, Var) else []
    return pair if len(pair) == 2 and _outcome(pair[0]) == _outcome(pair[1]) else None


def _total(density: Expr, body: Expr, reading: Reading) -> Expr:
    """Over all outcomes, written as the link writes such totals."""
    var = _outcome(density) or UNSTATED
    alike = [total for total in totals(reading) if total.var == var]
    kind: Any = type(alike[0]) if alike else t.Integral
    return kind(var, t.Mul((density, body)), UNSTATED, UNSTATED)


def _bare(text: str) -> str:
    return _MARKS.sub("", text).replace(",(", "(").replace(r"\mid", "|").replace(r"\,", "")


def under_densities(reading: Reading, _: Customs) -> Reading:
    """E_q[f], E_{q(z)}[f] and E_{z ~ q}[f], where the link also sums, or takes the logarithm of q(z)."""
    own = parts(reading)
    means = [part for part in own if atoms.is_operator(part, atoms.EXPECTATION + "_") and len(part.args) == 1]
    for mean in reversed(means) if totals(reading) or reading.assumed else ():
        label = _bare(mean.name[len(atoms.EXPECTATION) + 1 :]).rpartition(r"\sim")[2]
        named = [part for part in own if _outcome(part) and label in (_bare(shown(part)), _bare(plain_name(part)))]
        if len(named) == 1:
            said = rf"\text{{the mean under }} {shown(named[0])} \text{{ is taken over all outcomes}}"
            reading = replaced(reading, {mean: _total(named[0], mean.args[0], reading)}, said)
    return reading


def normalised_densities(reading: Reading, customs: Customs) -> Reading:
    """A density that the link totals over all its outcomes is marked as a probability, which adds up to 1."""
    free = frozenset().union(*(t.free_variables(side) for side in (reading.left, reading.right) if side))
    names = set()
    for total in totals(reading):
        is_whole = total.var not in free and chance.is_everything(total.var, total.lower, total.upper)
        for factor in factors(total.body) if is_whole else ():
            if _outcome(factor) == total.var and CHANCE not in atoms.name_of(factor) and customs.is_density(factor):
                names.add(atoms.name_of(factor).partition(GIVEN)[0])

    def marked(node: Any) -> Any:
        stem, bar, place = atoms.name_of(node).partition(GIVEN)
        is_plain = isinstance(node, Call) and set(node.parameters) == {ARGUMENT} and not any(node.orders)
        return replace(node, name=stem + CHANCE + bar + place) if is_plain and stem in names else node

    if not names:
        return reading
    said = rf"{', '.join(shown(Var(name)) for name in sorted(names))} \text{{ adds up to 1}}"
    left, right = (t.rewrite(side, marked) for side in (reading.left, reading.right))  # type: ignore[type-var]
    return replace(reading, left=left, right=right, assumed=(*reading.assumed, said))
