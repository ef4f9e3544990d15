"""Notation with a standard meaning: the beta function, the normal distribution, named densities and entropies.

Such a call keeps its written form, so that a repair can be shown in it. Its name ends in `MEANS` and a kind, and
`spelled` puts the definition in its place.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from proofs_check.scanner.algebra import atoms, chance
from proofs_check.scanner.algebra.atoms import ARGUMENT, INDEX, MEANS, UNSTATED
from proofs_check.scanner.algebra.derivatives import slope
from proofs_check.scanner.algebra.display import shown
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ONE, ZERO, Call, Expr, Var

if TYPE_CHECKING:
    from symbolic.scope import Law

BETA, NORMAL_CDF, NORMAL_PDF, ENTROPY, INFORMATION, STATED = "B", "Phi", "phi", "H", "I", "="
# Each law's parameters, as an assumption names them.
LAWS = {
    "N": ("mean", "variance"),
    "Gamma": ("shape", "rate"),
    "scaled Gamma": ("shape", "scale"),
    "Exp": ("rate",),
    "scaled Exp": ("mean",),
    "Beta": ("first shape", "second shape"),
    "U": ("lower end", "upper end"),
    "Binomial": ("count", "chance"),
    "Poisson": ("mean",),
    "Bernoulli": ("chance",),
}
DISCRETE = ("Binomial", "Poisson", "Bernoulli")
_SAID = {
    BETA: "the beta function",
    NORMAL_CDF: "the standard normal distribution function",
    NORMAL_PDF: "the standard normal density",
    ENTROPY: "entropy",
    INFORMATION: "mutual information",
}


def marked(call: Call, kind: str, settings: Sequence[Expr] = ()) -> Call:
    """`settings` complete the arguments: a law's parameters, or how an entropy is summed."""
    roles = (INDEX,) * len(settings)
    return Call(
        call.name + MEANS + kind, (*settings, *call.args), (0,) * len(roles) + call.orders, roles + call.parameters
    )


def meaning(written: Expr, value: Expr) -> Expr:
    """Shown as `written`, and never edited."""
    text = shown(written)
    text = rf"\left({text}\right)" if isinstance(written, t.Add | t.Neg) else text
    return atoms.symbol(atoms.OPAQUE + text + MEANS + STATED, [value])


def kind_of(node: t.Node) -> str:
    return atoms.name_of(node).partition(MEANS)[2]


def _gamma(arg: Expr) -> Expr:
    return t.apply("Gamma", arg)


def _law(family: str, parameters: Sequence[Expr]) -> Law:
    from symbolic.scope import Law

    if family.startswith("scaled"):
        return _law(family.split()[1], [*parameters[:-1], 1 / parameters[-1]])
    return Law("Binomial", (ONE, *parameters)) if family == "Bernoulli" else Law(family, tuple(parameters))


def support(family: str, parameters: Sequence[Expr]) -> tuple[Expr, Expr]:
    from symbolic.laws import families

    return (ZERO, INFINITY) if family.endswith("Gamma") else families.ends(_law(family, parameters))


def density(family: str, x: Expr, parameters: Sequence[Expr]) -> Expr:
    """Inside the support."""
    from symbolic.laws import families

    law = _law(family, parameters)
    if law.family == "N":
        mean, variance = law.parameters
        return t.apply("exp", -((x - mean) ** 2) / (2 * variance)) / t.Root(2 * t.PI * variance)
    if law.family == "Gamma":
        shape, rate = law.parameters
        return rate**shape / _gamma(shape) * x ** (shape - 1) * t.apply("exp", -rate * x)
    if family == "Bernoulli":
        return parameters[0] ** x * (1 - parameters[0]) ** (1 - x)
    return families.density(law, x)


def _entropy(outcomes: Sequence[Expr], settings: Sequence[Any]) -> Expr:
    """The settings are a sum or an integral of the probability's name, and the logarithm's base."""
    model, base = settings
    chances = atoms.symbol(model.body.name, (), outcomes)
    total: Expr = -chances * t.apply("ln", chances) / (ONE if base == t.E else t.apply("ln", base))
    for outcome in outcomes:
        total = type(model)(outcome, total, UNSTATED, UNSTATED)
    return total if outcomes else ZERO


def _information(call: Call, kind: str) -> Expr:
    settings, values = atoms.in_role(call, INDEX), [value_of(arg) for arg in atoms.in_role(call, ARGUMENT)]
    bar = int(call.name.partition(MEANS)[0].partition(atoms.GIVEN)[2] or len(values))
    given = values[bar:]
    total = _entropy(list(dict.fromkeys(values)), settings) - _entropy(given, settings)
    if kind == ENTROPY:
        return total
    return t.add(*(_entropy([own, *given], settings) - _entropy(given, settings) for own in values[:bar])) - total


def value_of(variable: Expr) -> Var:
    """x for X."""
    return Var(atoms.name_of(variable).lstrip(atoms.MARKS).lower())


_FUNCTIONS: dict[str, Callable[..., Expr]] = {
    BETA: lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b),
    NORMAL_CDF: lambda x: t.apply("Phi", x),
    NORMAL_PDF: lambda x: density("N", x, (ZERO, ONE)),
    STATED: lambda value: value,
}


def _defined(call: Call) -> Expr:
    kind = kind_of(call)
    if kind in (ENTROPY, INFORMATION):
        return _information(call, kind)
    if any(call.orders):
        x, (times,) = t.fresh(Var("x"), call), call.orders
        found = _FUNCTIONS[NORMAL_PDF](x)
        for _ in range(times - (kind == NORMAL_CDF)):
            found = slope(found, x)
        return t.substitute(found, {x: call.args[0]})
    if kind in LAWS:
        return density(kind, *_outcome_and_parameters(call))
    return _FUNCTIONS[kind](*call.args)


def _outcome_and_parameters(call: t.Node) -> tuple[Expr, list[Expr]]:
    x, *parameters = atoms.in_role(call, ARGUMENT) + atoms.in_role(call, INDEX)
    return x, parameters


def _is_below(low: Expr, high: Expr) -> bool:
    if t.INFINITY in t.walk(low, high):
        return low == -INFINITY or high == INFINITY
    gap = rational.normal(high - low)
    return isinstance(gap, t.Num) and gap.value > 0


def _within_support(total: Any) -> Any:
    """A density is 0 beyond its support, and its formula is not."""
    factors = total.body.factors if isinstance(total.body, t.Mul) else (total.body,)
    for law in (factor for factor in factors if kind_of(factor) in LAWS):
        x, parameters = _outcome_and_parameters(law)
        if x == total.var and (kind_of(law) in DISCRETE) == isinstance(total, t.Sum):
            lower, upper = support(kind_of(law), parameters)
            if chance.is_everything(x, total.lower, total.upper):  # type: ignore[arg-type]
                return replace(total, lower=lower, upper=upper)
            ends = (
                lower if _is_below(total.lower, lower) else total.lower,
                upper if _is_below(upper, total.upper) else total.upper,
            )
            return replace(total, lower=ends[0], upper=ends[1])
    return total


@lru_cache(maxsize=1 << 15)
def spelled(node: Any) -> Any:
    if not node.children:
        return node
    inner = (_within_support(node) if isinstance(node, t.Sum | t.Integral) else node).map(spelled)
    return _defined(inner) if kind_of(inner) else inner


def in_words(*sides: Expr) -> Iterator[str]:
    """What the standard notation in them is taken to mean."""
    for node in t.walk(*sides):
        kind, name = kind_of(node), shown(Var(atoms.name_of(node).partition(MEANS)[0].partition(atoms.GIVEN)[0]))
        if isinstance(node, t.Sum) and any(atoms.name_of(part) in chance.INDICATORS for part in atoms.parts_of(node)):
            yield r"\text{a value that an indicator picks lies in the range of its sum}"
        elif kind in _SAID:
            yield rf"{name} \text{{ is {_SAID[kind]}}}"
        elif kind in LAWS:
            x, parameters = _outcome_and_parameters(node)
            named = ", ".join(rf"\text{{{role} }} {shown(p)}" for role, p in zip(LAWS[kind], parameters, strict=True))
            yield rf"{shown(x)} \text{{ lies in the support of the {kind.split()[-1]} law with }} {named}"
