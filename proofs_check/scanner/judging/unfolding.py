"""The derivative of a function whose definition shows the variable only through other defined symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.normal import normalised
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact, Facts, key_of
from proofs_check.scanner.judging.instances import instances
from symbolic import tree as t
from symbolic.tree import Call, Expr, Var


def derivatives(target: Fact, facts: Facts, admits: Callable[[Fact], bool]) -> Iterator[Fact]:
    """For each derivative of a function in the link, the latest definition, written out and differentiated."""

    def definitions(symbol: Expr) -> list[Fact]:
        found = (fact for fact in dict.fromkeys(facts.about([symbol])) if fact.subject is not None and admits(fact))
        return sorted(found, key=lambda fact: -fact.link.number)

    for wanted in (q for q in atoms.ordered(target.quantities) if isinstance(q, Call) and any(q.orders)):
        own = next((f for f in definitions(wanted) if atoms.name_of(f.left) == wanted.name), None)
        arguments = set(atoms.in_role(own.left, atoms.ARGUMENT)) if own else set()
        values: dict[Expr, Expr] = {}
        for symbol in atoms.ordered(atoms.quantities(own.right) - arguments) if own else ():
            value = _value(symbol, definitions(symbol), target)
            if value is not None and not arguments.isdisjoint(atoms.quantities(value)):
                values[symbol] = value
        if own and values:
            with suppress(*BEYOND_REACH):
                how = "with " + ", ".join(f"{shown(symbol)} = {shown(value)}" for symbol, value in values.items())
                whole = replace(own, right=normalised(t.substitute(own.right, values)), how=how)
                forms = instances(whole, {key_of(wanted): [wanted]}, {}, lambda _: frozenset())
                yield from (replace(form, implied=True) for form in forms if form.left == wanted)


def _value(symbol: Expr, definitions: Sequence[Fact], target: Fact) -> Expr | None:
    """Its own, or else that of its bare letter, for one observation: whatever the link indexes alike gets the index."""
    if exact := next((fact for fact in definitions if fact.subject == symbol), None):
        return exact.right
    if not isinstance(symbol, Call) or symbol.parameters != (atoms.INDEX,) or not isinstance(symbol.args[0], Var):
        return None
    stem = atoms.stem_of(symbol.name)
    script = symbol.name.partition(stem)[2]
    bare = next((f for f in definitions if isinstance(f.left, Var) and f.left.name.lstrip(atoms.MARKS) == stem), None)
    members = {q.name.lstrip(atoms.MARKS): q for q in target.quantities if isinstance(q, Call) and len(q.args) == 1}
    indexed: dict[Expr, Expr] = {
        letter: replace(members[name], args=symbol.args)
        for letter in (atoms.quantities(bare.right) if bare else ())
        if (name := atoms.name_of(letter).lstrip(atoms.MARKS) + script) in members and letter not in target.quantities
    }
    return t.substitute(bare.right, indexed) if bare and indexed else None
