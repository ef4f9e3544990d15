"""Rewritings that keep a claim's meaning. Each gives None where it does not apply."""

import re
from dataclasses import replace

from numeric.literal.names import free_names, is_random
from symbolic import tree as t
from tests.second_opinion.generator import Text

# Names that an engine might itself choose for a fresh variable.
NEW_NAMES = ("z", "x'", "x''", "k'", "q'", "y'", "x", "k")


def _replaced(text, old, new):
    def change(line):
        return " ".join(new if word == old else word for word in line.split())

    definitions = tuple((change(head), change(body)) for head, body in text.definitions)
    declarations, assumptions = (tuple(map(change, lines)) for lines in (text.declarations, text.assumptions))
    return Text(declarations, definitions, assumptions, change(text.premise), change(text.conclusion))


def _stands_alone(name, text):
    """Whether it is a word of its own wherever it occurs, and so no subscript and no member of a family."""
    pattern = re.compile(rf"(?<![a-ce-zA-Z\\]){re.escape(name)}(?![a-zA-Z']{{2}})")
    return "_" not in name and all(word == name or not pattern.search(word) for word in str(text).split())


def _plain_names(text, claim):
    names = {node.name for node in t.walk(claim.statement) if isinstance(node, t.Var) and node.kind != "random"}
    return [name for name in sorted(names - claim.scope.definitions.keys()) if _stands_alone(name, text)]


def renamed(text, claim, rng):
    unused = [name for name in NEW_NAMES if name not in str(text)]
    names = _plain_names(text, claim)
    return _replaced(text, rng.choice(names), rng.choice(unused)) if names and unused else None


def inlined(text, claim, rng):
    values = [(head, body) for head, body in text.definitions if "(" not in head and _stands_alone(head, text)]
    # A parameter does not reach into a moment of another definition.
    if not values or any(var.kind == "random" for d in claim.scope.definitions.values() for var in d.parameters):
        return None
    head, body = chosen = rng.choice(values)
    return _replaced(replace(text, definitions=tuple(d for d in text.definitions if d != chosen)), head, f"( {body} )")


def quantified(text, claim, rng):
    scope = claim.scope
    restrictions = [*scope.assumptions, *(equation for system in scope.implicits for equation in system.equations)]
    restricted = set().union(*(free_names(statement, scope) for statement in restrictions))
    if names := [name for name in _plain_names(text, claim) if name not in restricted]:
        return replace(text, premise="", conclusion=f"( {text.statement} ) for all {rng.choice(names)}")
    return None


def assumed(text, claim, rng):
    # A random premise of a random conclusion is about one outcome, and an assumption is about all.
    if not text.premise or all(is_random(part, claim.scope) for part in claim.statement.children):
        return None
    return replace(text, assumptions=(*text.assumptions, text.premise), premise="")


REWRITINGS = (renamed, inlined, quantified, assumed)
