"""Printing a tree and reading it back gives the same tree."""

from fractions import Fraction

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from proofs_check.claims_file import read_single
from symbolic import tree as t
from symbolic.latex.printer import latex

REALS = ["x", "y", "d", "E", "M", "w", "w^M", "MC", "q_{0L}", r"\bar{\gamma}", "p_1^*", "s'", r"\Delta p", r"\beta"]
DECLARATIONS = [
    "real " + ", ".join(REALS),
    "integer n",
    "random X",
    r"constant e, \pi, \Phi, \phi, \Gamma",
    "function u(c), F(K, L)",
]
N, X, INDEX, DUMMY = t.Var("n", "integer"), t.Var("X", "random"), t.Var("i", "integer"), t.Var("z")
MEMBER = t.Indexed("a", (INDEX, "L"), "^*")
UNARY = sorted(t.FUNCTIONS - {"log", "max", "min", "binom", "det"})

variables = st.sampled_from([t.Var(name) for name in REALS])
numbers = st.fractions(-20, 20, max_denominator=6).map(t.Num) | st.just(t.Num(Fraction(1, 4), places=2))
leaves = variables | numbers | st.sampled_from([N, X, t.PI, t.E])
ops = st.sampled_from(sorted(t.NEGATED))


def several(parts):
    return st.lists(parts, min_size=2, max_size=3).map(tuple)


def holding(var, parts):
    return parts.map(lambda part: t.Add((var, part)))


def larger(parts):
    # The reader folds a sign or a fraction of numerals into one number, and a power of e into exp.
    symbolic = parts.filter(lambda part: not isinstance(part, t.Num))
    comparisons = st.builds(t.Compare, parts, ops, parts)
    indexed = st.builds(lambda part: t.Mul((part, MEMBER)), parts)
    matrices = st.builds(lambda a, b: t.Matrix(((a, b), (b, a))), parts, parts)
    return st.one_of(
        st.builds(t.Add, several(parts)),
        st.builds(t.Mul, several(parts)),
        st.builds(t.Mul, several(parts | leaves)),
        st.builds(t.Neg, symbolic),
        st.builds(t.Div, parts, symbolic),
        st.builds(t.Pow, parts.filter(lambda part: part != t.E), parts),
        st.builds(t.Root, parts, st.integers(2, 3)),
        st.builds(t.apply, st.sampled_from(UNARY), parts),
        st.builds(t.apply, st.sampled_from(["log", "max", "min", "binom"]), parts, parts),
        st.builds(t.apply, st.just("det"), matrices),
        st.builds(lambda a, order: t.Call("u", (a,), (order,), ("c",)), parts, st.integers(0, 5)),
        st.builds(lambda a, b, k: t.Call("F", (a, b), (k, 1), ("K", "L")), parts, parts, st.integers(0, 2)),
        st.builds(lambda c, a, b: t.Cases(((c, a), (t.TRUE, b))), comparisons, parts, parts),
        st.builds(t.Sum, st.just(INDEX), indexed, leaves, st.sampled_from([N, t.INFINITY])),
        st.builds(t.Product, st.just(INDEX), indexed, leaves, st.just(N)),
        st.builds(t.Integral, st.just(DUMMY), parts, parts, leaves),
        st.builds(t.Limit, st.just(DUMMY), parts, leaves, st.sampled_from(["", "+", "-"])),
        st.builds(
            lambda var, part, order, partial: t.Derivative(t.Add((var, part)), (var,) * order, partial),
            variables, parts, st.integers(1, 2), st.booleans(),
        ),
        st.builds(lambda var, partial: t.Derivative(var, (var,), partial), variables, st.booleans()),
        st.builds(t.Moment, st.sampled_from(["E", "Var"]), st.tuples(holding(X, parts))),
        st.builds(t.Moment, st.just("Cov"), st.tuples(holding(X, parts), st.just(X))),
    )  # fmt: skip


expressions = st.recursive(leaves, larger, max_leaves=6)
inequalities = st.sampled_from(["<", "<=", ">", ">=", "!="])
relations = st.one_of(
    st.builds(t.Compare, expressions, inequalities, expressions),
    st.builds(t.Chain, st.tuples(leaves, expressions, leaves), st.tuples(inequalities, inequalities)),
    st.builds(t.Approx, expressions, st.sampled_from([Fraction(-300), Fraction(1200)]), st.integers(-2, 2)),
    st.builds(t.IsInteger, expressions),
    st.builds(t.Defined, expressions),
    st.builds(t.Truth, st.booleans()),
    st.builds(
        t.Shape, st.just(DUMMY), holding(DUMMY, expressions), st.sampled_from(["increasing", "concave"]), st.booleans(),
        st.just(t.TRUE),
    ),
)  # fmt: skip


def compound(parts):
    domains = st.just(t.TRUE) | st.builds(t.Compare, st.just(DUMMY), inequalities, leaves)
    bound = st.sampled_from([(DUMMY,), (DUMMY, N)])
    return st.one_of(
        st.builds(t.Not, parts),
        *(st.builds(kind, several(parts)) for kind in (t.And, t.Or)),
        *(st.builds(kind, parts, parts) for kind in (t.Implies, t.Iff)),
        *(st.builds(kind, bound, domains, parts) for kind in (t.ForAll, t.Exists)),
    )


def assert_reads_back(statement):
    text = latex(statement)
    item = read_single(text, DECLARATIONS)
    assert getattr(item, "statement", None) == statement, (text, getattr(item, "message", ""))


examples = settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    database=None,
    suppress_health_check=list(HealthCheck),
)


@examples
@given(expressions)
def test_expressions_read_back(expression):
    assert_reads_back(t.Compare(expression, "<", t.ONE))


@examples
@given(st.recursive(relations, compound, max_leaves=3))
def test_statements_read_back(statement):
    assert_reads_back(statement)


def test_internal_nodes_and_clashing_names_are_printed_plainly():
    x, e = t.Var("x"), t.Var("e")
    assert latex(t.Guarded(x, t.compare(x, ">"))) == r"\begin{cases} x & \text{if } x > 0 \end{cases}"
    assert latex(t.Defined(t.Sum(INDEX, x, t.ONE, t.INFINITY))) == r"\sum_{i=1}^{\infty} x \text{ converges}"
    assert latex(t.E * e + t.apply("exp", x)) == r"\mathrm{e} e + \exp(x)"
    assert latex(t.Num(Fraction(10**5000))) == "1" + "0" * 5000
