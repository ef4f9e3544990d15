"""Random claims texts in which a few names do every job: free, bound, parameter, index, subscript and date.

Each text is written around a point, which meets its assumptions. Words are kept apart by spaces, so that the
invariance properties can rename and inline by replacing words.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from random import Random

from numeric.literal import Point, Undefined, Unsure, evaluate, real, settle
from proofs_check.claims_file import read_claims, read_expression
from proofs_check.records.claim import Claim
from symbolic import tree as t
from symbolic.expand import ExpansionError, expand_expression
from symbolic.latex.printer import latex
from symbolic.scope import Definition

FAMILIES = (
    ("x", "x'", "x''", "y"),
    ("x", "x'", "k", "k'"),
    ("x", "y", "a", "k"),
    ("t", "c_t", "a", "k"),
    ("x_1", "x_2", "i", "a"),
    ("p", "q", "a", "q'"),
    ("x", "i", "j", "x_i"),
)
VALUES = [Fraction(x) for x in ("1", "2", "3", "1/2", "3/2", "-1", "-2", "0", "2", "1", "5/2", "-1/2")]
# Instances of an unknown function, with what may be assumed of each.
INSTANCES = {
    r"1 - \exp(-z/4)": ("u'( @ ) > 0", "u''( @ ) < 0", "u( @ ) < 1"),
    "z^3 + 2 z + 1": ("u'( @ ) > 0", "u'''( @ ) > 0"),
    "z^2 + z + 1": ("u''( @ ) > 0", "u( @ ) > 0"),
    "3 - 2 z": ("u'( @ ) < 0", r"u''( @ ) \le 0"),
}
RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne")
SHAPES = ("increasing", "decreasing", "convex", "concave")


@dataclass(frozen=True)
class Text:
    """`definitions` pair a head with a body."""

    declarations: tuple[str, ...] = ()
    definitions: tuple[tuple[str, str], ...] = ()
    assumptions: tuple[str, ...] = ()
    premise: str = ""
    conclusion: str = ""

    @property
    def statement(self):
        return rf"( {self.premise} ) \implies ( {self.conclusion} )" if self.premise else self.conclusion

    def __str__(self):
        lines = [*self.declarations, *(f"let {head} = {body}" for head, body in self.definitions)]
        return "\n".join([*lines, *(f"assume {s}" for s in self.assumptions), f"claim {self.statement}"])

    def read(self):
        """The claim, or None if it is refused."""
        *_, last = read_claims(str(self))
        return last if isinstance(last, Claim) else None


@cache
def instance(formula):
    return Definition((t.Var("z"),), read_expression(formula, ["z"]))


def drawing(rng):
    return lambda var: real(rng.choice([1, 2, 2, 3, 4] if var.kind == "integer" else VALUES))


def number(x):
    x = Fraction(x)
    body = str(abs(x)) if x.denominator == 1 else rf"\frac{{{abs(x.numerator)}}}{{{x.denominator}}}"
    return f"( -{body} )" if x < 0 else body


def fraction(x):
    """The simple fraction that the number is, if any."""
    near = Fraction(str(x)).limit_denominator(10**5) if 10**-30 < abs(x) < 10**7 else Fraction(0)
    return near if abs(real(near) - x) < 10**-15 else None


class Author:
    """Writes one text. Each has its own few features, so that they meet each other often."""

    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.names = rng.sample(rng.choice(FAMILIES), rng.choice([2, 3, 3, 4]))
        self.letters = [name for name in self.names if name != "c_t" and name != "x_i"] or ["t"]
        self.random = ["X", "Y"][: rng.choice([1, 2])] if rng.random() < 0.22 else []
        self.instance = rng.choice(list(INSTANCES)) if rng.random() < 0.12 else None
        self.integer = rng.random() < 0.15
        self.binders = rng.sample([self.derivative, self.integral, self.sum, self.bar] * 2 + [self.limit], 3)
        self.values, self.calls, self.text = [], [], Text()
        functions = {"u": instance(self.instance)} if self.instance else {}
        chances = rng.choice([("1/2", "1/2"), ("1/4", "3/4"), ("1/4", "1/4", "1/2")])
        self.point = Point({}, [real(Fraction(p)) for p in chances], {}, functions, drawing(Random(rng.random())))

    def chance(self, probability):
        return self.rng.random() < probability

    def add(self, field, line):
        self.text = replace(self.text, **{field: (*getattr(self.text, field), line)})

    # Expressions. `near` holds the names that were bound last, which are the likeliest to be used.

    def leaf(self, near):
        pools = [near, near, self.names, self.names, self.values, self.values, self.random, ["1", "2", "3"]]
        return self.rng.choice(self.rng.choice([pool for pool in [*pools, ["n"] * self.integer] if pool]))

    def expression(self, depth, near=()):
        if depth <= 0:
            return self.call(0, near) if self.calls and self.chance(0.25) else self.leaf(near)
        makers = [self.arithmetic] * 4 + self.binders + [self.call] * 3 * bool(self.calls)
        makers += [self.moment] * 3 * bool(self.random) + [self.special] * self.chance(0.6)
        return self.rng.choice(makers)(depth - 1, near)

    def holding(self, name, depth, near):
        """An expression in which the name is likely to matter."""
        inner = self.expression(depth, (*near[-1:], name))
        return self.rng.choice([inner, rf"{name} \cdot {inner}", rf"{name} \cdot {inner}", f"( {name} + {inner} )^2"])

    def arithmetic(self, depth, near):
        a, b = self.expression(depth, near), self.expression(self.rng.randint(0, depth), near)
        return self.rng.choice([f"( {a} + {b} )", f"( {a} - {b} )", rf"( {a} \cdot {b} )", rf"( {b} \cdot {a} )"])

    def special(self, depth, near):
        a, b, c = self.expression(depth, near), self.leaf(near), self.leaf(near)
        return self.rng.choice(
            [
                rf"\frac{{ {a} }}{{ {b} }}",
                rf"\frac{{ {a} }}{{ 1 + ( {b} )^2 }}",
                rf"\max( {a} , {b} )",
                rf"\left| {a} \right|",
                rf"\exp( {b} )",
                rf"\operatorname{{sign}}( {a} )",
                rf"\ln( {b} )",
                rf"\sqrt{{ {b} }}",
                rf"( {b} )^{{ {c} }}",
                rf"\lfloor {b} \rfloor",
                rf"\begin{{cases}} {a} & {b} > 1 \\ {c} & \text{{otherwise}} \end{{cases}}",
                rf"\det \begin{{pmatrix}} {a} & {b} \\ 1 & {c} \end{{pmatrix}}",
            ]
        ).join(("( ", " )"))

    def derivative(self, depth, near):
        name, d = self.rng.choice([*self.letters, *near[-1:]]), self.rng.choice(["d", r"\partial"])
        return rf"( \frac{{{d}}}{{{d} {name} }}( {self.holding(name, depth, near)} ) )"

    def integral(self, depth, near):
        name = self.rng.choice(self.letters)
        lower, upper = self.rng.choice(["0", "0", "1", self.leaf(near)]), self.expression(self.chance(0.2), near)
        body = self.holding(name, depth, near)
        if self.chance(0.08):
            return rf"( \int_{{0}}^{{\infty}} \frac{{ {self.leaf(near)} }}{{ ( {name} + 1 )^2 }} \, d {name} )"
        return rf"( \int_{{ {lower} }}^{{ {upper} }} ( {body} ) \, d {name} )"

    def limit(self, depth, near):
        name = self.rng.choice(self.letters)
        body = self.holding(name, depth, near)
        if self.chance(0.15):
            return rf"( \lim_{{ {name} \to \infty }} \frac{{ {body} }}{{ 1 + ( {name} )^2 }} )"
        return rf"( \lim_{{ {name} \to {self.rng.choice(['0', '1', '2', self.leaf(near)])} }} ( {body} ) )"

    def bar(self, depth, near):
        names = self.rng.sample(self.letters, min(len(self.letters), self.rng.choice([1, 1, 2])))
        values = " , ".join(f"{name} = {self.expression(self.chance(0.2), near)}" for name in names)
        return rf"( \left. {self.holding(names[0], depth, (*near, names[-1]))} \right|_{{ {values} }} )"

    def sum(self, depth, near):
        index = self.rng.choice([name for name in self.letters if len(name) == 1] + ["i"])
        upper = "n" if self.integer and self.chance(0.7) else self.rng.choice(["2", "2", "3"])
        body = self.holding(index, depth, near)
        if self.chance(0.3):
            other = self.rng.choice([index, index, f"{index}+1", f"{index}1", f"1{index}"])
            body = rf"{self.rng.choice('xc')}_{{{other}}} \cdot {self.expression(depth, near)}"
        operator = r"\prod" if self.chance(0.15) else r"\sum"
        return rf"( {operator}_{{ {index} = {self.rng.choice('011')} }}^{{ {upper} }} ( {body} ) )"

    def call(self, depth, near):
        name, parameters = self.rng.choice(self.calls)
        args = [self.expression(depth if n == 0 else -1, near) if depth else self.leaf(near) for n in range(parameters)]
        prime = "'" * self.rng.choice([0, 0, 1, 1, 2]) if parameters == 1 and self.chance(0.6) else ""
        return f"{name}{prime}( {' , '.join(args)} )"

    def moment(self, depth, near):
        a, b = self.holding(self.rng.choice(self.random), depth, near), self.rng.choice(self.random)
        return self.rng.choice([f"E[ {a} ]", f"E[ {a} ]", f"E[ {b} ]", f"Var( {a} )", f"Cov( {a} , {b} )"])

    # The scope.

    def declare(self):
        if declared := [name for name in self.names if self.chance(0.3 if "_" in name else 0.9)]:
            self.add("declarations", "real " + " , ".join(declared))
        if self.random:
            self.add("declarations", "random " + " , ".join(self.random))
        if self.integer:
            self.add("declarations", "integer n")
            self.add("assumptions", r"n \ge 1")
        if self.instance:
            name = self.rng.choice(self.letters)
            self.add("declarations", f"function u( {name} )")
            self.calls.append(("u", 1))
            for fact in INSTANCES[self.instance]:
                if self.chance(0.5):
                    name = self.rng.choice(self.letters)
                    where = self.rng.choice(["> 0", r"\in \mathbb{R}", f"> {self.rng.choice(self.letters)}"])
                    self.add("assumptions", f"{fact.replace('@', name)} for all {name} {where}")
        if len(self.letters) > 1 and self.chance(0.1):
            w, a = self.rng.sample(self.letters, 2)
            equation = self.rng.choice(["( @ )^3 + @ = 2 \\cdot #", "@ \\cdot # = 1", "( @ )^2 + ( # )^2 = 5"])
            equation += f" + {self.rng.choice(self.letters)}" * self.chance(0.3)
            self.add("declarations", f"implicit {w} ( {a} ): " + equation.replace("@", w).replace("#", a))

    def define(self):
        for value, function in zip("UVW", "fgh", strict=True):
            if self.chance(0.35):
                self.add("definitions", (value, self.holding(self.leaf(()), self.rng.choice([0, 0, 1]), ())))
                self.values.append(value)
            elif self.chance(0.4):
                names = [*self.letters, *self.random * 2]
                parameters = list(dict.fromkeys(self.rng.choices(names, k=self.rng.choice([1, 1, 2]))))
                body = self.holding(parameters[0], self.rng.choice([0, 1, 1]), tuple(parameters))
                self.add("definitions", (f"{function}( {' , '.join(parameters)} )", body))
                self.calls.append((function, len(parameters)))

    def at_point(self, expression):
        """The expression's tree, scope and value; the value is None if there is none."""
        claim = replace(self.text, premise="", conclusion=f"{expression} = 0").read()
        if claim is None:
            return None, None, None
        with suppress(Undefined, Unsure):
            settle(claim.scope, self.point)
            return claim.statement.left, claim.scope, evaluate(claim.statement.left, claim.scope, self.point)
        return claim.statement.left, claim.scope, None

    def coordinate(self, name):
        if name not in self.point.values:
            self.point.values[name] = self.point.draw(t.Var(name))
        return fraction(self.point.values[name])

    def bound(self, name):
        """A condition on the name that the point meets."""
        if name in self.random:
            column = self.point.columns.setdefault(
                name, [real(self.rng.choice(VALUES)) for _ in self.point.probabilities]
            )
            mean = fraction(sum(x * p for x, p in zip(column, self.point.probabilities, strict=True)))
            low, other = fraction(min(column)), self.rng.choice(self.letters)
            below = other if (self.coordinate(other) or 0) < low else number(low - 1)
            return self.rng.choice([f"E[ {name} ] = {number(mean)}", f"{name} > {below}"])
        here, other = self.coordinate(name) or 0, self.rng.choice(self.names)
        if other != name and self.chance(0.3):
            return f"{name} {'<' if here < (self.coordinate(other) or 0) else chr(92) + 'ge'} {other}"
        low, high = (number(here + side * self.rng.choice([Fraction(1, 2), 1, 2])) for side in (-1, 1))
        return self.rng.choice([f"{name} > {'0' if here > 0 else low}", f"{low} < {name} < {high}", f"{name} < {high}"])

    def restrict(self):
        if len(self.names) > 1 and self.chance(0.15):
            tied, other = self.rng.sample(self.names, 2)
            shift = self.rng.choice([1, 2, 3])
            self.point.values[tied] = real(shift - self.coordinate(other))
            self.add("assumptions", f"{tied} = {shift} - {other}")
        if self.values and self.chance(0.1):
            name = self.rng.choice(self.values)
            if (value := self.at_point(name)[2]) is not None and (exact := fraction(value)) is not None:
                self.add("assumptions", f"{name} = {number(exact)}")
        share = self.rng.choice([0.1, 0.3, 0.9])
        for name in (*self.names, *self.random):
            if self.chance(share):
                self.add("assumptions", self.bound(name))

    def pin(self, names):
        """By assumptions, or by a premise."""
        pins = [f"{name} = {number(x)}" for name in names if (x := self.coordinate(name)) is not None]
        if self.chance(0.3):
            self.text = replace(self.text, premise=" and ".join(pins))
        else:
            self.text = replace(self.text, assumptions=(*self.text.assumptions, *pins))

    # Conclusions.

    def against_its_value(self):
        """An expression and its value at the point, with one name perhaps left free."""
        expression = self.expression(self.rng.choice([1, 2, 2, 3]))
        tree, scope, value = self.at_point(expression)
        if value is None:
            return self.against_a_reading(expression)
        if abs(value) > 1e300:
            return self.against_a_reading(expression)
        names = list(self.point.values)
        exact = fraction(value)
        right = None if exact is None else number(exact)
        if names and self.chance(0.5):
            free = self.rng.choice(names)
            if curve := self.interpolated(tree, scope, free):
                right = curve
                names.remove(free)
        self.pin([name for name in names if self.chance(0.95)])
        if right is None:
            return f"{expression} {self.rng.choice('<>')} {number(Fraction(round(value * 10) + 1, 10))}"
        slip = self.rng.choice(["", "", "", " + 1", f" - {self.leaf(())}"])
        return f"{expression} {self.rng.choice(['=', '=', '=', *RELATIONS])} {right}{slip}"

    def interpolated(self, tree, scope, name):
        """The parabola in one name through three of the expression's values."""
        ys = []
        with suppress(Undefined, Unsure):
            for x in (1, 2, 3):
                ys.append(
                    fraction(evaluate(tree, scope, replace(self.point, values={**self.point.values, name: real(x)})))
                )
        if len(ys) < 3 or None in ys:
            return None
        a = (ys[0] - 2 * ys[1] + ys[2]) / 2
        b = ys[1] - ys[0] - 3 * a
        return rf"{number(a)} \cdot ( {name} )^2 + {number(b)} \cdot {name} + {number(ys[0] - a - b)}"

    def against_a_reading(self, expression=None):
        """An expression and what the engine makes of it, which the engine will prove whether or not it is right."""
        expression = expression or self.expression(self.rng.choice([1, 2, 2, 3]))
        claim = replace(self.text, conclusion=f"{expression} = 0").read()
        with suppress(ExpansionError):
            if claim and len(reading := latex(expand_expression(claim.statement.left, claim.scope))) < 400:
                # Marked, since its words are not kept apart.
                return rf"{expression} = \displaystyle {reading}"
        return self.against_a_misreading(expression)

    def against_a_misreading(self, expression=None):
        """An expression and a copy with one name mistaken for another, everywhere or in one place."""
        expression = expression or self.expression(self.rng.choice([1, 2]))
        words = expression.split()
        if places := [n for n, word in enumerate(words) if word in (*self.names, *self.random)]:
            place = self.rng.choice(places)
            old = words[place]
            new, everywhere = self.rng.choice(self.random if old in self.random else self.letters), self.chance(0.6)
            words = [new if word == old and (everywhere or n == place) else word for n, word in enumerate(words)]
        return f"{expression} {self.rng.choice(['=', '=', *RELATIONS])} {' '.join(words)}"

    def comparison(self, near=()):
        left = self.rng.choice(near) if near and self.chance(0.5) else self.expression(self.rng.choice([0, 0, 1]), near)
        right = self.rng.choice(["0", self.leaf(near), *(name for name in near if name != left)])
        return f"{left} {self.rng.choice(RELATIONS)} {right}"

    def quantified(self, depth=1, near=()):
        names = self.rng.sample(self.letters, min(len(self.letters), self.rng.choice([1, 2])))
        ranges = [
            f"{name} {self.rng.choice('>>><')} {self.rng.choice(['0', '0', '1', self.leaf(near)])}" for name in names
        ]
        body = self.logic(depth - 1, tuple(names))
        if self.chance(0.25):
            return f"exists {'unique ' * self.chance(0.3)}{ranges[0]} : ( {body} )"
        if self.chance(0.15):
            name = names[0]
            order = rf"{self.holding(name, 1, near)} = {self.leaf(near)} + {self.rng.choice('oO')}( {name} )"
            phrase = self.rng.choice([f"small {name} > 0", f"large {name}"])
            return self.rng.choice([f"( {body} ) for all sufficiently {phrase}", rf"{order} as {name} \to 0"])
        return f"( {body} ) for all {' , '.join(names)} with {' and '.join(ranges)}"

    def shape(self, depth=1, near=()):
        name = self.rng.choice([*self.letters, *near])
        if self.chance(0.1):
            self.pin([name])
        strictly = "strictly " * self.chance(0.4)
        return (
            f"{self.holding(name, self.rng.choice([0, 0, 1]), near)} is {strictly}{self.rng.choice(SHAPES)} in {name}"
        )

    def inference(self, depth=1, near=()):
        """From how one name compares with another, to where the second lies."""
        first, second = self.rng.choice([*self.names, *self.random * 8]), self.rng.choice([*self.letters, *near])
        relation = self.rng.choice(RELATIONS[1:5])
        self.add("assumptions", self.bound(first))
        conclusion = f"{second} {self.rng.choice(RELATIONS[1:5])} {self.rng.choice(['0', '1', '2', self.leaf(near)])}"
        return rf"( {first} {relation} {second} ) \implies ( {conclusion} )"

    def logic(self, depth=2, near=()):
        if depth <= 0 or self.chance(0.15):
            return self.comparison(near)
        if self.chance(0.4):
            return self.rng.choice([self.quantified, self.quantified, self.shape, self.inference])(depth, near)
        first = self.bound(self.rng.choice([*self.names, *self.random * 3])) if self.chance(0.5) else None
        connective = self.rng.choice([r"\implies", r"\implies", r"\implies", "and", "or", r"\iff"])
        return f"( {first or self.logic(depth - 1, near)} ) {connective} ( {self.logic(depth - 1, near)} )"

    def write(self):
        self.declare()
        self.define()
        self.restrict()
        kinds = [self.against_its_value] * 4 + [self.against_a_reading] * 3 + [self.against_a_misreading]
        kinds += [self.inference] * 4 * bool(self.random)
        conclusion = self.rng.choice([*kinds, self.logic, self.logic, self.quantified, self.quantified, self.shape])()
        if not self.text.premise and self.chance(0.15):
            self.text = replace(self.text, premise=self.bound(self.rng.choice([*self.names, *self.random * 3])))
        return replace(self.text, conclusion=conclusion)


def sample(seed):
    """A text, and a point that is meant to meet its assumptions."""
    author = Author(seed)
    return author.write(), author.point
