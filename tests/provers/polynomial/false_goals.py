"""Goals that are false by construction, and only just: the facts hold at a chosen point, where the target fails."""

import random
from fractions import Fraction

from numeric.kernel import Undefined, Unknown, evaluate
from symbolic import tree
from symbolic.tree import TRUE, Cases, Div, Or, Pow, Root, Var, apply, as_expr, compare

VALUES = [Fraction(text) for text in ("0", "0", "1", "1", "1", "1/4", "4", "2", "1/2", "-1", "9/4")]


class Maker:
    """Everything is built from expressions whose exact value at the point is known."""

    def __init__(self, seed, atoms):
        self.rng, self.atoms = random.Random(seed), atoms
        self.point = {}
        for name in "xyzw"[: self.rng.randint(1, 4)]:
            value = self.rng.choice(VALUES)
            self.point[Var(name, "integer" if value.denominator == 1 and self.rng.random() < 0.15 else "real")] = value
        self.slacks = []

    def value(self, expr):
        try:
            value = evaluate(expr, self.point)
        except (Undefined, Unknown):
            return None
        return value if isinstance(value, Fraction) else None

    def leaf(self):
        var, other = (self.rng.choice(list(self.point)) for _ in range(2))
        if not self.atoms or self.rng.random() < 0.6:
            return var
        arg = self.rng.choice([var, var - other, var * other, Div(var, other), var + 3 * other, 1 - var])
        roots = [Root(arg), Root(arg), Root(arg, 3), Pow(arg, as_expr(Fraction(3, 2)))]
        others = [
            *(apply(name, arg) for name in ("abs", "floor", "ceil", "exp", "ln", "sin", "factorial")),
            *(apply(name, arg, other) for name in ("max", "min")),
            Pow(arg, other),
            Cases(((compare(other, "="), var), (TRUE, Div(var, other)))),
        ]
        atom = self.rng.choice(roots if self.atoms == "roots" else roots + others)
        return var if self.value(atom) is None else atom

    def polynomial(self, degree):
        rng = self.rng
        terms = (
            tree.multiply(rng.choice([1, 1, -1, -1, 2]), *(self.leaf() for _ in range(rng.randint(1, degree))))
            for _ in range(rng.randint(1, 3))
        )
        return tree.add(*terms)

    def vanishing(self, degree):
        expr = self.polynomial(degree)
        return expr - self.value(expr)

    def fact(self, expr):
        """A true comparison, as often tight as not."""
        gap = self.rng.choice([0, 0, 1, Fraction(1, 2)])
        bound = self.rng.choice([self.value(expr) - gap, self.value(expr) + gap, 0])
        slack, direction = expr - bound, self.value(expr) - bound
        op = self.rng.choice(
            [">", ">", ">=", "!="] if direction > 0 else ["<", "<", "<=", "!="] if direction < 0 else [">=", "<=", "="]
        )
        if op != "!=":
            self.slacks.append(-slack if "<" in op else slack)
        return compare(expr, op, bound)

    def facts(self):
        rng = self.rng
        found = [self.fact(var) for var in self.point for _ in range(rng.choice([0, 1, 1, 2]))]
        found += [compare(var, ">=") for var, value in self.point.items() if value >= 0 and rng.random() < 0.5]
        found += [self.fact(self.polynomial(rng.choice([1, 1, 2]))) for _ in range(rng.randint(0, 3))]
        ratio = Div(self.polynomial(1), self.polynomial(1))
        return found + ([self.fact(ratio)] if self.value(ratio) is not None and rng.random() < 0.3 else [])

    def nonnegative(self):
        """A sum of products of the facts' slacks and of squares that vanish at the point."""
        rng, terms = self.rng, []
        tight = [slack for slack in self.slacks if not self.value(slack)]
        for _ in range(rng.randint(1, 3)):
            first = rng.choice(tight) if tight and rng.random() < 0.5 else self.vanishing(rng.choice([1, 1, 2])) ** 2
            terms.append(first * (rng.choice(self.slacks) if self.slacks and rng.random() < 0.5 else 1))
        return tree.add(*terms)

    def target(self):
        rng = self.rng
        expr = self.nonnegative() if rng.random() < 0.75 else self.vanishing(2)
        divisor = self.polynomial(1)
        if rng.random() < 0.2 and self.value(divisor):
            expr = Div(expr, divisor * self.value(divisor))
        small = Fraction(1, rng.choice([10, 10**4, 10**12]))
        return rng.choice(
            [
                compare(expr, ">"),
                compare(-expr, "<"),
                compare(expr, "!="),
                compare(expr, ">=", small),
                compare(expr, ">=", small),
                compare(expr, "=", small),
                Or((compare(expr, ">"), compare(self.vanishing(1), "<"))),
                tree.FALSE,
            ]
        )


def false_goal(seed, atoms=None):
    """Facts, target and the point. `atoms` is None, "roots" or "all"."""
    maker = Maker(seed, atoms)
    return maker.facts(), maker.target(), maker.point


def cyclic_goal(seed):
    """A cyclic sum against its own value at (1, 1, 1), which is often its extreme: too strict, or off by a little."""
    rng = random.Random(seed)
    a, b, c = variables = list(map(Var, "abc"))
    k = rng.randint(1, 3)
    forms = [
        a**2 / (b + k * c),
        a / (b + c),
        1 / (a + k),
        a ** (k + 1),
        a * b,
        Root(a * k + 4 - k),
        Root(a * (3 * b + c)),
    ]
    term = rng.choice([*forms, a / Root(a**2 + 8 * b * c)])
    turns = (dict(zip(variables, variables[i:] + variables[:i], strict=True)) for i in range(3))
    total = tree.add(*(tree.substitute(term, turn) for turn in turns))
    level = rng.choice([a + b + c, a + b + c, 3 * a * b * c, a * b + b * c + c * a, a**2 + b**2 + c**2])
    facts = [*(compare(var, ">") for var in variables), compare(level, rng.choice(["=", "=", ">=", "<="]), 3)]
    point = dict.fromkeys(variables, Fraction(1))
    op, shift = rng.choice([(">", 0), ("<", 0), (">=", 1), ("<=", -1)])
    return facts, compare(total, op, evaluate(total, point) + Fraction(shift, 10**13)), point
