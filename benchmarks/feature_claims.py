"""Claims on each feature, at any size `n`. The number `k` makes each text new, so that no cache helps."""

from collections.abc import Callable, Iterable
from math import comb

Maker = Callable[[int, int], str]


def _each(form: str, n: int, between: str = ", ") -> str:
    return between.join(form.replace("#", f"{{{i}}}").replace("@", str(i)) for i in range(1, n + 1))


def _matrix(rows: Iterable[Iterable[object]]) -> str:
    return r"\begin{pmatrix} " + r" \\ ".join(" & ".join(map(str, row)) for row in rows) + r" \end{pmatrix}"


def signals(n: int, k: int) -> str:
    """The posterior variance after n normal signals with different precisions."""
    noises = _each(r"random u_# \sim N(0, 1/b_#)", n, "\n")
    return (
        f"assume {_each('b_#', n)} > 0\nrandom v \\sim N(m, 1/{k})\n{noises}\nindependent v, {_each('u_#', n)}\n"
        rf"claim Var(v \mid {_each('v + u_#', n)}) = \frac{{1}}{{{k} + {_each('b_#', n, ' + ')}}}"
    )


def coins(n: int, k: int) -> str:
    """The chance of a binary state after n good signals."""
    return (
        f"assume 0 < q < 1\nrandom w \\sim Bernoulli(1/{k + 1})\n"
        f"random {_each('s_#', n)} \\sim Bernoulli(q w + (1 - q)(1 - w))\nindependent {_each('s_#', n)} given w\n"
        rf"claim \Pr(w = 1 \mid {_each('s_# = 1', n, ' and ')}) = \frac{{q^{{{n}}}}}{{q^{{{n}}} + {k} (1 - q)^{{{n}}}}}"
    )


def bids(n: int, k: int) -> str:
    """The mean of the highest of n uniform values."""
    values = _each("v_#", n)
    return (
        f"assume h > 0\nrandom {values} \\sim U[0, {k} h]\nindependent {values}\n"
        rf"claim E[\max({values})] = \frac{{{n * k} h}}{{{n + 1}}}"
    )


def portfolio(n: int, k: int) -> str:
    """The variance of a weighted sum of n independent exponential returns."""
    returns = _each("R_#", n)
    return (
        f"random {returns} \\sim Exponential({k})\nindependent {returns}\n"
        rf"claim Var({_each('w_# R_#', n, ' + ')}) = \frac{{{_each('w_#^2', n, ' + ')}}}{{{k * k}}}"
    )


def logit(n: int, k: int) -> str:
    """A cross effect of logit shares, among n goods."""
    return (
        f"index i, j, l = 1, \\dots, {n}\n"
        rf"let s_i = \frac{{\exp(-{k} p_i)}}{{1 + \left(\sum_l \exp(-{k} p_l)\right)}}"
        f"\nclaim \\frac{{\\partial s_i}}{{\\partial p_j}} = {k} s_i s_j if i \\ne j"
    )


def cournot(n: int, k: int) -> str:
    """The equilibrium of n firms with different costs, each written out."""
    price = f"a - {k} ({_each('q_#', n, ' + ')})"
    choices = _each(f"q_# maximises ({price} - c_#) q_#", n, "; ")
    return (
        f"solve {_each('q_#', n)} as {_each('q_#^*', n)}: {choices}\n"
        rf"claim q_1^* = \frac{{a + {_each('c_#', n, ' + ')} - {n + 1} c_1}}{{{k * (n + 1)}}}"
    )


def stages(n: int, k: int) -> str:
    """A chain of n sellers, each of whom marks up the price of the one before."""
    lines = [f"let D_0 = a - {k} p_0"]
    for i in range(n):
        lines.append(f"solve p_{{{i}}} as P_{{{i}}}: p_{{{i}}} maximises (p_{{{i}}} - p_{{{i + 1}}}) D_{{{i}}}")
        lines.append(rf"let D_{{{i + 1}}} = \left. D_{{{i}}} \right|_{{p_{{{i}}} = P_{{{i}}}}}")
    return "\n".join([*lines, rf"claim D_{{{n}}} = \frac{{a - {k} p_{{{n}}}}}{{{2**n}}}"])


def basket(n: int, k: int) -> str:
    """A demand from logarithmic utility over n goods, on a budget."""
    goods, utility = _each("x_#", n), _each(r"@ \ln x_#", n, " + ")
    budget = f"{_each('p_# x_#', n, ' + ')} = {k} m, {goods} > 0"
    return (
        f"assume m, {_each('p_#', n)} > 0\n"
        f"solve {goods} as {_each('x_#^*', n)}: {goods} maximise {utility} subject to {budget}\n"
        rf"claim x_1^* = \frac{{{k} m}}{{{comb(n + 1, 2)} p_1}}"
    )


def varieties(n: int, k: int) -> str:
    """The first n moments of spending on any number of varieties."""
    total = _each(r"\left(\sum_j p_j^# x_j\right)", n, " + ")
    moments = _each(rf"\left(\sum_j p_j^{{@ - {k}}}\right)", n, " + ")
    return (
        "integer n\nindex i, j = 1, \\dots, n\nassume n \\ge 1, m > 0, p_i > 0\n"
        f"let D = \\sum_j p_j^{{1 - {k}}}\nlet x_i = m p_i^{{-{k}}}/D\nclaim {total} = m \\cdot ({moments})/D"
    )


def determinant(n: int, k: int) -> str:
    """The determinant of a diagonal matrix plus a constant one."""
    rows = ([f"a_{i} + {k} b" if i == j else f"{k} b" for j in range(1, n + 1)] for i in range(1, n + 1))
    return (
        f"assume {_each('a_#', n)} > 0\nlet A = {_matrix(rows)}\n"
        rf"claim \det(A) = {_each('a_#', n, ' ')} \cdot (1 + {_each(f'{k} b/a_#', n, ' + ')})"
    )


def stability(n: int, k: int) -> str:
    """That adjustment is stable in a row of n markets, each tied to its neighbours."""
    rows = ([f"-{k} a - 2 b" if i == j else "b" if abs(i - j) == 1 else 0 for j in range(n)] for i in range(n))
    return f"assume a > 0, b > 0\nlet A = {_matrix(rows)}\nclaim A has {n} eigenvalues with negative real part"


def least_squares(n: int, k: int) -> str:
    """A product of n projections, for matrices of any size."""
    return (
        "integer n, m\nmatrix X: n \\times m\nlet P = X \\cdot (X^\\top X)^{-1} X^\\top\n"
        f"assume \\det(X^\\top X) \\ne 0\nclaim {k} {_each('P', n, ' ')} X = {k} X"
    )


def remainder(n: int, k: int) -> str:
    """A Taylor polynomial of degree n, with its order."""
    terms = " + ".join(rf"\frac{{(-1)^{{{i + 1}}} ({k} x)^{{{i}}}}}{{{i}}}" for i in range(1, n + 1))
    return rf"claim \ln(1 + {k} x) = {terms} + O(x^{{{n + 1}}}) as x \to 0"


def eventually(n: int, k: int) -> str:
    """That a power overtakes n lower ones."""
    return f"assume a > 0\nclaim a x^{{{n + 1}}} > {_each(f'{k} x^#', n, ' + ')} for all sufficiently large x"


def unique(n: int, k: int) -> str:
    """That a sum of n powers takes a value just once."""
    return "assume a > 0\n" + rf"claim exists unique x \in (0, \infty): {_each('x^#', n, ' + ')} = {k} a"


def system(n: int, k: int) -> str:
    """The prices of n markets, each tied to the next."""
    equations = ", ".join(f"{k} p_{{{i}}} - b p_{{{i % n + 1}}} = a_{{{i}}}" for i in range(1, n + 1))
    return f"assume 0 < b < 1\nderive {_each('p_#', n)} from {equations}"


def integral(n: int, k: int) -> str:
    """For n digits."""
    return rf"evaluate \int_0^a \frac{{\exp(-x^2)}}{{{k} + x}} dx at a = 1"


def fractions(n: int, k: int) -> str:
    """A sum of n fractions, each below 1, for its argument."""
    return f"assume {_each('x_#', n)} > 0\nclaim {_each(f'x_#/(x_# + {k})', n, ' + ')} < {n}"


def one_model(n: int, k: int) -> str:
    """So many claims on the same two stages, each with a corner."""
    forms = ("q_1^* < a + @", r"\frac{\partial q_1^*}{\partial c} < @", "R(q_1^*) + @ > 0", r"R(@ a) \ge 0")
    return (
        f"assume 0 < c < a\nsolve q_2 as R(q_1): q_2 maximises (a - {k} (q_1 + q_2) - c) q_2 subject to q_2 \\ge 0\n"
        f"solve q_1 as q_1^*: q_1 maximises (a - {k} (q_1 + R(q_1)) - c) q_1 subject to q_1 \\ge 0\n"
    ) + "\n".join("claim " + forms[i % len(forms)].replace("@", str(i + 1)) for i in range(n))


def shared_lines(n: int, k: int) -> str:
    """n definitions above n sections."""
    return _each(f"let a_# = x + {k} \\cdot @", n, "\n") + "\n" + _each("section Part @\nclaim a_# > x", n, "\n")


def results(n: int, k: int) -> str:
    """n numbered results, each with a misprint and its correction."""
    form = f"result Lemma @\ngravity typo\nerratum (x + @)^2 = x^2 + {k}\nclaim (x + @)^2 - @^2 = x^2 + 2 \\cdot @ x"
    return _each(form, n, "\n")
