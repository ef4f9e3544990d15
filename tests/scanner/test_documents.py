"""Files, macros and layout."""

import os
from pathlib import Path

import pytest

RIGHT, WRONG = r"(a+b)^2 = a^2 + 2ab + b^2", r"(a+b)^2 = a^2 - 2ab + b^2"


def statuses(result):
    return [step.status for step in result]


@pytest.mark.parametrize(
    "text",
    [
        rf"\[ {RIGHT} \]",
        rf"$${RIGHT}.$$",
        r"\begin{eqnarray*} (a+b)^2 &=& a^2 + 2ab \\ && + b^2 \end{eqnarray*}",
        r"\begin{multline} (a+b)^2 = a^2 + \\[2pt] 2ab + b^2 \label{x} \end{multline}",
        r"\begin{alignat}{2} (a+b)^2 &= a^2 + 2ab + b^2 &\quad& \text{for all } a > 0 \end{alignat}",
        r"\begin{align} (a+b)^2 &= \left( a^2 + 2ab \right. \\ & \left. + b^2 \right) \end{align}",
        r"\newcommand{\pow}[2][2]{#2^{#1}} \[ \pow{(a+b)} = \pow{a} + 2\pow[1]{a}b + \pow b \]",
        r"\def\sq#1{#1^2}\def\be{\begin{equation}}\def\ee{\end{equation}} \be \sq{(a+b)} = a^2+2ab+\sq b \ee",
        r"\NewDocumentCommand{\p}{o m}{\IfNoValueTF{#1}{#2^2}{#1 #2}} \[ \p{(a+b)} = \p{a} + \p[2]{ab} + \p b \]",
        r"\let\old\ln \RenewDocumentCommand{\ln}{g}{\IfValueTF{#1}{\old(#1)}{\old}} \[ \ln{a b} = \ln a + \ln b \]",
        rf"\newenvironment{{eq}}{{\begin{{equation}}}}{{\end{{equation}}}} \begin{{eq}} {RIGHT} \end{{eq}}",
        r"\begin{frame}{Title} \[ (a+b)^2 \pause = a^2 + \alert<2>{2ab} + b^2 \] \end{frame}",
        r"\[ (a+b)^2 = \underbrace{a^2 + b^2}_{\text{squares}} + {4 \over 2} ab \]",
        rf"\iffalse \[ {WRONG} \] \else \[ {RIGHT} \] \fi % \[ {WRONG} \]",
        rf"\begin{{verbatim}} \[ {WRONG} \] \end{{verbatim}} \[ {RIGHT} \] \end{{document}} \[ {WRONG} \]",
    ],
)
def test_each_layout_gives_one_confirmed_link(text, scan):
    assert statuses(scan(text)) == ["confirmed"]


def test_both_branches_of_an_unknown_conditional_are_scanned(scan):
    assert statuses(scan(rf"\ifdraft \[ {RIGHT} \] \else So \[ {WRONG} \] \fi")) == ["confirmed", "suspect"]


def test_a_chain_runs_across_intertext_and_splits_at_arrows(scan):
    result = scan(
        "\\begin{align}\ny &= 2(x+1) \\\\\n\\intertext{and with $x = z - 1$,}\n"
        "&= 2z \\quad \\Rightarrow \\quad z = y/2\n\\end{align}"
    )
    assert [(s.line, s.end_line, s.status) for s in result][1:] == [(2, 4, "confirmed"), (4, 4, "confirmed")]


def test_markdown_has_labels_and_skips_code(scan):
    text = (
        "It costs $5 or 10%.\n```python\n$$ 1 = 2 $$\n```\n```{math}\n:label: one\ny = 2x + 2\n```\n"
        "```{note}\nBy {eq}`one`,\n$$\nx = y/2 - 1\n$$ (two)\n```\n> $$ y - 2 = 2x $$\n"
    )
    first, second, third = scan(text, "paper.md")
    assert (first.line, second.line, second.uses) == (7, 12, ("paper.md:7 (one)",))
    assert third.status == "confirmed"


def test_inputs_resolve_from_either_folder_and_keep_their_places(scan):
    Path("parts").mkdir()
    Path("own.sty").write_text(r"\newcommand{\two}{2}")
    Path("parts/a.tex").write_text(r"\input b " + "\n" + r"\include{parts/c}")
    Path("parts/b.tex").write_text("\n" + r"\[ \two x = x + x \]")
    Path("parts/c.tex").write_text(rf"\[ {RIGHT} \]")
    result = scan(r"\usepackage{amsmath,own} \input{parts/a} \input{absent}" + "\n" + rf"\[ {RIGHT} \]")
    assert [(s.file, s.line) for s in result] == [("parts/b.tex", 2), ("parts/c.tex", 1), ("paper.tex", 2)]
    assert statuses(result) == ["confirmed"] * 3
    assert [message for _, message in result.notices] == ["input not read: `absent` was not found"]


@pytest.mark.parametrize("command", [r"\input{../secret}", r"\input{%s}", r"\input{link}", r"\input{door/secret}"])
def test_nothing_outside_the_project_is_read(command, scan, tmp_path):
    secret = tmp_path / "secret.tex"
    secret.write_text(rf"\[ {RIGHT} \]")
    try:
        os.symlink(secret, "link.tex")
        os.symlink(tmp_path, "door")
    except OSError:
        pytest.skip("this system has no symbolic links")
    result = scan(command.replace("%s", secret.as_posix()))
    assert not result.steps
    assert "outside" in result.notices[0].message


def test_a_package_outside_the_project_is_not_read(scan, tmp_path):
    (tmp_path / "far.sty").write_text(r"\newcommand{\two}{2}")
    assert statuses(scan(r"\usepackage{../far} \[ \two x = x + x \]")) != ["confirmed"]


def test_a_paper_elsewhere_has_its_own_folder(scan, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "part.tex").write_text(rf"\[ {RIGHT} \]")
    Path("mine.tex").write_text(rf"\[ {RIGHT} \]")
    result = scan(r"\input{part} \input{../project/mine}", "../other/paper.tex")
    assert len(result.steps) == len(result.notices) == 1


def test_a_cycle_of_inputs_is_reported(scan):
    Path("a.tex").write_text(rf"\input{{paper}} \[ {RIGHT} \]")
    result = scan(r"\input{a}")
    assert statuses(result) == ["confirmed"]
    assert "includes itself" in result.notices[0].message


@pytest.mark.parametrize(
    "hostile",
    [
        r"\def\a{\a} \a",
        r"\def\a{\a\a} \[ \a = 1 \]",
        r"\def\a#1{\a{#1#1}} \[ \a x = 1 \]",
        r"\def\a#1{#1#1} \a\a",
        "".join(f"\\def\\{a}{{" + f"\\{b}" * 9 + "}" for a, b in zip("ABCDEFGHI", "BCDEFGHIJ", strict=True)) + r"\A",
        r"\newcommand{\a}[1]{#1} \a{ never closed",
        r"\write18{touch made} \immediate\openout1=made",
        r"\[ 9^{9^{9^{9}}} = ((9^{999})^{999})^{999} \]",
        r"\[ (a+b+c+d+f+g)^{900} = (a+b+c+d+f+g)^{899} (a+b+c+d+f+g) \]",
        r"\[ \frac{1}{0} = \frac{0}{x - x} \]",
        "\\[" + "(" * 500 + "x" + ")" * 500 + "= 1 \\]",
        "\\[" + r"\frac" * 500 + "= 1 \\]",
        "\\[" + r"\ln" * 900 + " x = 1 \\]",
        "\\[ x" + "/x" * 900 + " = 1 \\]",
        "$ never closed\n\n",
    ],
)
def test_the_scan_goes_on_after_hostile_text(hostile, scan):
    assert statuses(scan(hostile + "\n" + rf"\[ {RIGHT} \]"))[-1] == "confirmed"
    assert os.listdir() == ["paper.tex"]


def test_unbalanced_brackets_cost_only_their_own_side(scan):
    result = scan(r"\[ f(x = 2(y + 1) = 2y + 2 \]")
    assert statuses(result) == ["suspect", "confirmed"]
    assert "paper.tex:1: suspect: unbalanced brackets: `(` is never closed" in str(result)
