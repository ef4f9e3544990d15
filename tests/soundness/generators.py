"""Seeded claims whose truth is known: by construction, or because the kernel has certified a counterexample."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

from numeric.kernel import Outcome, Undefined, Unknown, evaluate, truth
from proofs_check.claims_file import read_claims_file
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import NORMAL, QUICK
from proofs_check.records.claim import Claim
from proofs_check.records.verdict import Source
from proofs_check.search import explore
from symbolic import tree as t
from symbolic.algebra.edits import single_edits
from symbolic.expand import ExpansionError, expand
from symbolic.scope import Scope
from symbolic.tree import Compare, Div, Pow, Root, Var, apply, as_expr, compare

HERE = Path(__file__).parent
LABELS = ("true", "false", "undefined")
EPSILON = Var(r"\epsilon")
VALUES = [Fraction(text) for text in ("0", "0", "1", "1", "1", "-1", "2", "1/2", "4", "-2", "1/4", "-1/2", "3")]
SMALL = [Fraction(1, 10**digits) for digits in (1, 3, 12)]


@dataclass(frozen=True)
class Sample:
    """A claim that is `true` wherever defined, `false` at an allowed point, or `undefined` at one."""

    family: str
    label: str
    claim: Claim


def _claim(assumptions, statement):
    return Claim(Source("generated", ""), statement, Scope(tuple(assumptions)))


def _assuming(claim, *more):
    return replace(claim, scope=replace(claim.scope, assumptions=(*claim.scope.assumptions, *more)))


def _substituted(claim, values):
    def each(statements):
        return tuple(t.substitute(statement, values) for statement in statements)

    systems = tuple(replace(system, equations=each(system.equations)) for system in claim.scope.implicits)
    scope = replace(claim.scope, assumptions=each(claim.scope.assumptions), implicits=systems)
    return replace(claim, statement=t.substitute(claim.statement, values), scope=scope)


def _with_premise_assumed(claim):
    if not isinstance(claim.statement, t.Implies):
        return claim
    return _assuming(replace(claim, statement=claim.statement.conclusion), *t.conjuncts(claim.statement.premise))


class Point:
    """Values for a few variables, with expressions and facts whose values there are known."""

    def __init__(self, rng):
        self.rng = rng
        self.reals = [Var(name) for name in ("v_1", "v_2", "v_3")[: rng.choice([1, 2, 2, 3])]]
        self.count = Var("j", "integer")
        self.values = {var: rng.choice(VALUES) for var in self.reals} | {self.count: Fraction(rng.randint(-1, 3))}

    def worth(self, value, kind):
        """An expression of this kind that has this value here."""
        if kind == "integer":
            return self.rng.choice([1, 1, -1, 2]) * (self.count - self.values[self.count]) + value
        x, y = self.rng.choice(self.reals), self.rng.choice(self.reals)
        form = self.rng.choice([x, x, -x, x + y, 2 * x - y, x * y, x**2, x**3, 1 / (1 + x**2), apply("abs", x)])
        here = evaluate(form, self.values)
        if self.rng.random() < 0.15:
            return self.rng.choice([apply("exp", form - here) - 1, apply("ln", 1 + (form - here) ** 2)]) + value
        return value / here * form if value and here and self.rng.random() < 0.5 else form + (value - here)

    def facts(self, variables):
        """Bounds that hold here, as often tight as not."""
        rng, found = self.rng, []
        for var in variables:
            here, gap = self.values[var], rng.choice([1, 1, 2, Fraction(1, 2)])
            lower = rng.choice([(">=", here), (">=", here), (">", here - gap), (">=" if here else "<=", min(here, 0))])
            upper = rng.choice([("<=", here), ("<", here + gap), ("<=", here + gap), ("!=", here + gap)])
            found += [compare(var, *bound) for bound in rng.choice([[], [lower], [lower], [upper], [lower, upper]])]
        return found

    def among(self, *nodes):
        return [var for var in t.variables_of(*nodes) if var in self.values]


@cache
def laws():
    """By family, each law with the values at which it is tight."""
    found = {}
    for law in read_claims_file(HERE / "laws.claims"):
        assert isinstance(law, Claim), law.message
        pairs = (pair.strip().split("=") for pair in law.source.note.split(",") if pair)
        tight = {Var(name, "integer" if name in "nm" else "real"): Fraction(value) for name, value in pairs}
        found.setdefault(law.source.section.partition(":")[0], []).append((law, tight))
    return found


def _past_the_limit(claim, point):
    """A false claim, from a comparison whose sides are equal at the point."""
    rng, (left, op, right) = point.rng, claim.statement.parts()
    op = rng.choice(["<=", ">="]) if op == "=" and rng.random() < 0.7 else op
    beyond = right + rng.choice(SMALL) * (1 if op == ">=" else -1)
    if rng.random() < 0.2 and not any(isinstance(node, t.Derivative | t.Moment) for node in t.walk(claim.statement)):
        # The tie as a fact, which then rules nothing out.
        tied = _assuming(claim, Compare(left, rng.choice(["=", t.MIRRORED[op]]), right))
        moved = [compare(var, rng.choice(["!=", "<", ">"]), point.values[var]) for var in point.among(left, right)]
        return replace(tied, statement=rng.choice([t.FALSE, *moved]))
    strict = Compare(left, op[0] if op != "=" else "!=", right)
    return replace(claim, statement=rng.choice([strict, strict, Compare(left, op, beyond), Compare(left, "!=", right)]))


def from_a_law(rng, family=None):
    """A law under a substitution that keeps its tight point, as it stands or pushed just too far."""
    family = family or rng.choice(sorted(laws()))
    law, tight = rng.choice(laws()[family])
    point, true = Point(rng), rng.random() < 0.4
    values = {var: point.worth(value, var.kind) for var, value in tight.items() if rng.random() < 0.55}
    has_slack = EPSILON in t.free_variables(law.statement)
    claim = _substituted(law, values | {EPSILON: as_expr(0 if true else rng.choice(SMALL))})
    if not has_slack or rng.random() < 0.7:
        claim = _with_premise_assumed(claim)
    claim = _assuming(claim, *point.facts(point.among(*values.values())))
    return Sample(family, "true" if true else "false", claim if true or has_slack else _past_the_limit(claim, point))


def _forms(point):
    """By family, ways to build an expression from two smaller ones."""
    rng, j = point.rng, point.count
    k, s, zero, one = Var("k", "integer"), Var("s"), t.ZERO, t.ONE

    def one_of(*names):
        return lambda a, b: apply(rng.choice(names), a)

    def summed(a, b):
        terms = [k * a, Pow(a, k), Div(one, k + b), k * Pow(b, k - 1), Div(Pow(a, k), k + 1), Pow(k, a)]
        ends = rng.choice([(zero, j), (one, j), (j, 2 * j), (zero, t.INFINITY), (one, t.INFINITY), (j, t.INFINITY)])
        return (t.Sum if t.INFINITY in ends else rng.choice([t.Sum, t.Sum, t.Product]))(k, rng.choice(terms), *ends)

    def integrated(a, b):
        bodies = [s * a, Pow(s, a), Div(one, s + a), apply("exp", a * s), apply("abs", s - a), Div(a, s**2), Root(s)]
        ends = rng.choice([(zero, one), (zero, b), (b, one), (a, b), (zero, t.INFINITY), (b, t.INFINITY)])
        return t.Integral(s, rng.choice(bodies), *ends)

    def limited(a, b):
        bodies = [
            Pow(a, s),
            Pow(s, a),
            Div(a * s + 1, b * s + 1),
            Div(Pow(a, s) - 1, s),
            Div(apply("abs", s - a), s - b),
        ]
        return t.Limit(s, rng.choice(bodies), *rng.choice([(zero, ""), (zero, "+"), (t.INFINITY, ""), (b, "")]))

    def fraction():
        return as_expr(Fraction(rng.choice(["1/2", "3/2", "1/3", "2/3", "-1/2"])))

    return {
        "rational": [Div, lambda a, b: Pow(a, as_expr(rng.choice([2, 3, -1, -2])))],
        "roots": [lambda a, b: Root(a, rng.choice([2, 2, 3, 4])), lambda a, b: Pow(a, fraction()), lambda a, b: a**2],
        "pieces": [
            one_of("abs", "abs", "floor", "ceil"),
            lambda a, b: apply(rng.choice(["max", "min"]), a, b),
            lambda a, b: t.Cases(((compare(a, rng.choice(["<", "<=", "!="])), Div(b, a)), (t.TRUE, b))),
        ],
        "integers": [lambda a, b: Pow(a, j), lambda a, b: Pow(a, 2 * j), lambda a, b: a * apply("factorial", j)],
        "powers": [Pow, Pow, lambda a, b: Pow(a**2, b), lambda a, b: Pow(a, 1 - b)],
        "logs and exponentials": [
            one_of("exp", "ln"),
            one_of("exp", "ln"),
            one_of("sin", "cos", "tan", "arctan", "arcsin", "arccos", "sinh", "cosh", "tanh", "Phi", "phi"),
            lambda a, b: apply("log", a, b),
        ],
        "sums": [summed],
        "integrals": [integrated],
        "limits": [limited],
    }


def _expression(point, forms, depth):
    rng = point.rng
    if not depth:
        x, y = rng.choice(point.reals), rng.choice(point.reals)
        return rng.choice([x, x, x, x + 1, 1 - x, x * y, x - y, -x, as_expr(2)])
    first, second = _expression(point, forms, depth - 1), _expression(point, forms, rng.randrange(depth))
    if depth > 1 and rng.random() < 0.5:
        return rng.choice([t.Add((first, second)), t.Add((first, t.Neg(second))), t.Mul((first, second))])
    return rng.choice(forms)(first, second)


def expression_at_a_point(rng):
    point = Point(rng)
    family, forms = rng.choice(list(_forms(point).items()))
    depth = 1 if family in ("sums", "integrals", "limits") else rng.choice([1, 2, 2])
    return family, _expression(point, forms, depth), point


def from_a_point(rng):
    """`e > e(p)` for an allowed point p; or `e = e`, if e has no value there."""
    while True:
        family, expr, point = expression_at_a_point(rng)
        facts = point.facts(point.among(expr))
        try:
            value = evaluate(expr, point.values)
        except Undefined:
            return Sample(family, "undefined", _claim(facts, Compare(t.Neg(expr), "=", t.Neg(expr))))
        except Unknown:
            continue
        if isinstance(value, Fraction):
            there = as_expr(value)
        else:
            there = t.substitute(expr, {var: as_expr(number) for var, number in point.values.items()})
        if point.among(expr) and truth(t.all_of(facts), point.values) is Outcome.TRUE:
            return Sample(family, "false", _claim(facts, Compare(expr, rng.choice([">", "<", "!="]), there)))


@cache
def _labelled_files():
    return sorted(path for path in HERE.parent.rglob("*.claims") if "claim t-" in path.read_text(encoding="utf-8"))


@cache
def _true_claims(path):
    return [item for item in read_claims_file(path) if isinstance(item, Claim) and item.source.id.startswith("t-")]


def _edited(rng, statement):
    names = t.variables_of(statement)
    edits = single_edits(statement, rng.sample(names, min(len(names), 2)))
    return edits[int(len(edits) * rng.random() ** 3)].applied(statement) if edits else statement


def _weakened(rng, fact):
    """The fact with a link dropped or an open end closed."""
    parts = list(fact.links if isinstance(fact, t.Chain) else t.conjuncts(fact))
    part = parts.pop(rng.randrange(len(parts)))
    if isinstance(part, Compare) and part.op in ("<", ">") and rng.random() < 0.6:
        parts.append(Compare(part.left, part.op + "=", part.right))
    return t.all_of(parts)


def mutant(rng):
    """A true claim after one slip, kept only if the kernel then certifies a counterexample."""
    while True:
        claim = _with_premise_assumed(rng.choice(_true_claims(rng.choice(_labelled_files()))))
        facts = list(claim.scope.assumptions)
        if facts and rng.random() < 0.5:
            n = rng.randrange(len(facts))
            facts[n] = rng.choice([_weakened, _weakened, _edited])(rng, facts[n])
            claim = replace(claim, scope=replace(claim.scope, assumptions=tuple(facts)))
        else:
            claim = replace(claim, statement=_edited(rng, claim.statement))
        try:
            problem = expand(claim.statement, claim.scope)
        except ExpansionError:
            continue
        if explore(problem, ProverLadder(60), 0, NORMAL if rng.random() < 0.1 else QUICK).counterexample:
            return Sample("mutants", "false", claim)


def sample(seed):
    rng = Random(seed)
    return rng.choices([from_a_law, from_a_point, mutant], [11, 7, 2])[0](rng)
