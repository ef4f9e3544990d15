"""Joint laws that meet all that was declared, to stand as witnesses where the declarations leave several.

In each, a variable is drawn afresh given its parents, except that two or three may be tied together. A variable with
no stated law gets a few values, whose sizes and probabilities are new real variables.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product

from symbolic import tree as t
from symbolic.chance import indicator
from symbolic.latex.printer import latex
from symbolic.laws import families
from symbolic.laws.families import Laws, laws_with
from symbolic.laws.independence import Parents, ancestors, by_name, holds_in
from symbolic.laws.regions import NoRule
from symbolic.scope import Independence, JointLaw, Law
from symbolic.tree import ONE, ZERO, Expr, Statement, Var, compare

_LEANINGS = {"alike": 1, "unlike": -1}
_TIES = {
    "comonotone": r"{}, {} \text{{ comonotone}}",
    "countermonotone": r"{}, {} \text{{ countermonotone}}",
    "mixed": r"{}, {} \text{{ comonotone or else countermonotone}}",
} | dict.fromkeys(_LEANINGS, r"{}, {} \text{{ with the product of their laws, times }} ")
_SHARE = Var(r"\Pr(\text{comonotone})")
_MAX_TABLE = 9


def joint_laws(
    variables: Sequence[Var], laws: Laws, parents: Parents, lines: Sequence[Independence]
) -> Iterator[JointLaw]:
    """The plainest first. `variables` are all those of a claim, with their ancestors."""
    unstated = sorted((var for var in variables if var not in laws), key=lambda v: all(v not in i.given for i in lines))
    first = _with_values(unstated, variables, laws, parents, lines, 2, 2)
    yield first
    if unstated:
        for sizes in ((3, 2), (3, 1), (3, 3), (1, 1)):
            yield _with_values(unstated, variables, laws, parents, lines, *sizes)
    rest = rf"\text{{; }} {first.description}" if unstated else ""
    drawn = {**parents, **{var: _random_in(law) for var, law in first.laws}}
    pairs = [pair for pair in combinations(by_name(set(variables) & set(laws)), 2) if _may_be_tied(pair, drawn, lines)]
    for (tie, words), pair in product(_TIES.items(), pairs):
        counts = [len(families.outcomes(laws[var]) or ()) for var in pair]
        if tie in _LEANINGS or max(counts) < 3 or (tie == "comonotone" and laws[pair[0]] == laws[pair[1]]):
            share = (compare(_SHARE, ">"), compare(_SHARE, "<", 1)) if tie == "mixed" else ()
            said = words.format(*map(latex, pair))
            if tie in _LEANINGS:
                said += latex(leaning(laws, pair, tie))
            yield JointLaw(said + rest, first.laws, (*first.assumptions, *share), tie, pair)
    # Three may be tied although each two are independent.
    related = {var for var, own in drawn.items() if own}.union(*drawn.values())
    for three in combinations(by_name(set(variables) - related), 3):
        if not any({*three} <= {*line.members, *line.given} for line in lines):
            weight = latex(leaning(laws | dict(first.laws), three, "alike"))
            said = _TIES["alike"].format(", ".join(map(latex, three[:2])), latex(three[2])) + weight
            yield JointLaw(said + rest, first.laws, first.assumptions, "alike", three)


def _random_in(law: Law) -> list[Var]:
    return [var for var in t.variables_of(*law.parameters) if var.kind == "random"]


def _may_be_tied(pair: tuple[Var, Var], parents: Parents, lines: Sequence[Independence]) -> bool:
    if any(one in ancestors([other], parents) for one, other in (pair, pair[::-1])):
        return False
    shared = {**parents, **{var: [*parents[var], _SHARE] for var in pair}}
    # The second may be written in terms of the first, and so of its parents.
    shared[pair[1]] = [*shared[pair[1]], *parents[pair[0]]]
    return all(holds_in(line, shared) for line in lines)


def _with_values(
    unstated: list[Var],
    variables: Sequence[Var],
    stated: Laws,
    parents: Parents,
    lines: Sequence[Independence],
    size: int,
    later_size: int,
) -> JointLaw:
    """Each depends on all that it may. With parents it has `later_size` values; with 1, it is a function of them."""
    laws, graph, needed = dict(stated), dict(parents), list[Statement]()
    for var in unstated:
        states: list[list[Statement]] = []
        graph[var] = []
        for other in (other for other in variables if other in laws and var not in ancestors([other], graph)):
            wider, own = {**graph, var: [*graph[var], other]}, _states(other, laws[other])
            if len(list(product(own, *states))) <= _MAX_TABLE and all(holds_in(line, wider) for line in lines):
                graph, states = wider, [*states, own]
        count, rows = later_size if states else size, list(product(*states))
        if count == 1:
            values = [Var(_given(latex(var), row, r"\left. {} \right|_{{{}}}", "{}^{{(1)}}")) for row in rows]
            laws[var] = Law("finite", (_by_row(rows, values), ONE))
            continue
        values = [Var(_value_name(var, n + 1)) for n in range(count)]
        names = [f"{latex(var)} = {value.name}" for value in values[1:]]
        table = [[Var(_given(name, row, r"\Pr({} \mid {})", r"\Pr({})")) for row in rows] for name in names]
        needed += [compare(a, "<", b) for a, b in pairwise(values)]
        needed += [compare(p, ">") for column in table for p in column]
        needed += [compare(t.add(*row), "<", 1) for row in zip(*table, strict=True)]
        chances = [_by_row(rows, column) for column in table]
        pairs = zip(values, (1 - t.add(*chances), *chances), strict=True)
        laws[var] = Law("finite", tuple(part for pair in pairs for part in pair))
    if unstated:
        said = rf"\text{{on a few values ({size}, {later_size})}}"
    else:
        said = r"\text{independent" + (" given what their laws name}" if any(map(parents.get, variables)) else "}")
    return JointLaw(said, tuple((var, laws[var]) for var in unstated), tuple(needed))


def _value_name(var: Var, number: int) -> str:
    name = latex(var)
    return f"{{{name}}}^{{({number})}}" if "^" in name or "'" in name else f"{name}^{{({number})}}"


def _given(name: str, row: Sequence[Statement], conditional: str, plain: str) -> str:
    return conditional.format(name, ", ".join(map(latex, row))) if row else plain.format(name)


def _states(var: Var, law: Law) -> list[Statement]:
    """Events that cover all outcomes, and are disjoint."""
    listed = families.outcomes(law)
    if listed and len(listed) > 1:
        return [compare(var, "=", value) for value, _ in listed]
    cut = Var(rf"{{{latex(var)}}}^{{\text{{cut}}}}")
    return [compare(var, "<=", cut), compare(var, ">", cut)]


def _by_row(rows: Sequence[Sequence[Statement]], values: Sequence[Expr]) -> Expr:
    tests = [*map(t.all_of, rows[:-1]), t.TRUE]
    return t.Cases(tuple(zip(tests, values, strict=True))) if rows[1:] else values[0]


def leaning(laws: Laws, group: Sequence[Var], tie: str) -> Expr:
    """A positive weight on the product of their laws that leaves each as it is (Sarmanov, 1966)."""
    if tie not in _LEANINGS:
        return ONE
    return 1 + _LEANINGS[tie] * t.multiply(*(_centred(var, laws[var]) for var in group)) / 2


def _centred(var: Var, law: Law) -> Expr:
    """A function of the variable with mean 0, between -1 and 1."""
    match law.family, law.parameters:
        case "Bernoulli", (p,):
            return var - p
        case "Binomial", (n, p):
            return (var - n * p) / (n + 1)
        case "Poisson", (mean,):
            return t.apply("exp", -mean) - indicator(compare(var, "=", 0))
        case "finite", (value, chance, *_):
            return chance - indicator(compare(var, "=", value))
        case "Beta", (a, b):
            return var - a / (a + b)
        case "N", (mean, _):
            return 2 * indicator(compare(var, ">", mean)) - 1
    return 2 * (families.below(law, var) or ONE / 2) - 1


def tied(laws: Laws, pair: Sequence[Var], tie: str) -> tuple[Laws, dict[Var, Expr]]:
    """Other laws, and the variables that are no longer among them in terms of those that are."""
    if tie in _LEANINGS:
        return laws, {}
    taken = [*laws, *(part for law in laws.values() for part in law.parameters)]
    coin, rank = t.fresh(Var("B", "integer"), *taken), t.fresh(Var("U"), *taken)
    first, second = sorted(pair, key=lambda var: (families.is_discrete(laws[var]), laws[var].family != "N"))
    if laws[first] == laws[second] and tie == "comonotone":
        return laws_with(laws, second, first), {second: first}
    values: dict[Var, Expr] = {}
    own: Expr | None = rank
    if not families.is_discrete(laws[first]):
        own = families.below(laws[first], first)
    elif (value := families.quantile(laws[first], rank)) is not None:
        laws, values = laws_with(laws, first, value) | {rank: Law("U", (ZERO, ONE))}, {first: value}
    else:
        raise NoRule
    if first in laws and laws[first].family == laws[second].family == "N":
        (mean, variance), (centre, spread) = laws[first].parameters, laws[second].parameters
        shift = (first - mean) * (ONE if spread == variance else families.root(spread) / families.root(variance))
        options: list[Expr | None] = [centre + shift, centre - shift]
    else:
        options = [own and families.quantile(laws[second], side) for side in (own or ZERO, 1 - (own or ZERO))]
    with_it, against_it = options
    if with_it is None or against_it is None:
        raise NoRule
    value = with_it if tie == "comonotone" else against_it
    if tie == "mixed":
        value = t.Cases(((compare(coin, "=", 1), with_it), (t.TRUE, against_it)))
        laws = {coin: Law("Bernoulli", (_SHARE,))} | laws
    return laws_with(laws, second, value), values | {second: value}
