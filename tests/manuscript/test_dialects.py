"""Claims and manuscripts read the commands of other packages as the plain LaTeX that they print."""

import pytest

import proofs_check
from proofs_check.claims_file import read_statement
from proofs_check.records.errors import InputError

PAIRS = [
    (r"\qty(a + b)^2 = \qty[a] + \qty{b} + \pqty{c}", "(a + b)^2 = a + b + c"),
    (r"\dv{x} \qty(x^3) = \dv[2]{(x^4)}{x}", r"\frac{d}{dx}(x^3) = \frac{d^2 (x^4)}{dx^2}"),
    (
        r"\pdv{(x y)}{x}{y} = \pdv*{x}(x y)",
        r"\frac{\partial^2 (x y)}{\partial x \partial y} = \frac{\partial}{\partial x}(x y)",
    ),
    (r"\int_0^1 x \dd{x} = \int_0^1 y \dd y", r"\int_0^1 x \,dx = \int_0^1 y \,dy"),
    (r"\abs{x}^2 = \abs*{y}", "|x|^2 = |y|"),
    (r"\mdet{a & b \\ c & d} = 1", r"\begin{vmatrix} a & b \\ c & d \end{vmatrix} = 1"),
    (r"\symup{e}^{\mitalpha} = \symbf{x} + \symit{y}", r"e^{\alpha} = \mathbf{x} + y"),
    (r"\dsum\limits_{i=1}^{n} i = \func{ln}\left( x \right)", r"\sum_{i=1}^{n} i = \ln(x)"),
    (r"{\displaystyle\sum\limits_{i=1}^{n}} i = x", r"\sum_{i=1}^{n} i = x"),
    (r"\begin{dmath*}[compact] \sum_{t \hiderel{=} 0}^{n} t = x \end{dmath*}", r"\sum_{t=0}^{n} t = x"),
    (r"\begin{dmath} [a + b] c = x \end{dmath}", "(a + b) c = x"),
    (r"\begin{IEEEeqnarray}{rCl} a & = & b \IEEEyesnumber* \end{IEEEeqnarray}", "a = b"),
]


@pytest.mark.parametrize(("written", "plain"), PAIRS)
def test_a_claim_reads_as_its_plain_form(written, plain):
    assert read_statement(written) == read_statement(plain)


@pytest.mark.parametrize(
    "written", [r"\qty{3}{m} = 3 m", r"\pdv{f}{x,y} = 0", r"\pdv[order=2]{f}{x} = 0", r"\dv x = 1"]
)
def test_another_shape_stays_unknown(written):
    with pytest.raises(InputError):
        read_statement(written)


@pytest.mark.parametrize(
    "text",
    [
        r"\usepackage{physics} \[ \dv{q} \qty(a q - b q^2) = a - 2 b q \]",
        r"\newcommand{\dd}{2} \[ \dd x = x + x \]",
        r"\input{tcilatex} \[ \func{ln}\left( xy\right) =\func{ln}x+\func{ln}y \]",
        r"\[ \frac{\symup{d}}{\symup{d}x} (x^2 + a x) = 2 x + a \]",
        r"\begin{dgroup*} \begin{dmath*} 2x = x + x \condition{for all $x$} \end{dmath*} \end{dgroup*}",
        r"\begin{IEEEeqnarray*}{rCl} \IEEEeqnarraymulticol{3}{l}{2(x+1)} \\ \quad & = & 2x + 2 \end{IEEEeqnarray*}",
    ],
)
def test_the_scan_reads_them_too(text, write):
    result = proofs_check.scan(write("p.tex", text))
    assert ([step.status for step in result], result.notices) == (["confirmed"], ())


def test_only_under_physics_is_a_bracket_after_a_function_its_power(write, displays):
    assert displays(write("a.tex", r"\usepackage{physics} \[ \ln[2](x) \]"))[0][0] == r"\ln^{2}(x)"
    assert displays(write("b.tex", r"\[ \ln[2](x) \]"))[0][0] == r"\ln[2](x)"
