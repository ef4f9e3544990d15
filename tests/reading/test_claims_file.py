"""Lines, scopes, papers, and which claims a broken line costs."""

from fractions import Fraction

import pytest

from proofs_check.claims_file import read_claims, read_claims_file, read_expression, read_single, read_statement
from proofs_check.records.claim import Claim, Unreadable
from proofs_check.records.errors import InputError
from symbolic import tree as t

X, Y = t.Var("x"), t.Var("y")


def readable(text):
    return {item.source.id: not isinstance(item, Unreadable) for item in read_claims(text)}


def test_assumptions_hold_for_later_claims_and_declarations_for_the_whole_scope():
    text = "assume x > 0\nsection A\nclaim y > 0\nassume y > 1, y < 2\nclaim y > 0\ninteger y\nsection B\nclaim y > 0"
    first, second, third = read_claims(text)
    assert [len(claim.scope.assumptions) for claim in (first, second, third)] == [1, 3, 1]
    assert [claim.statement.left.kind for claim in (first, second, third)] == ["integer", "integer", "real"]
    assert (first.source.id, third.source.section) == ("line-3", "B")


def test_a_shared_line_may_rely_on_a_section():
    assert readable("assume u(c) > 0\nsection A\nfunction u(c)\nclaim a: c > 0") == {"a": True}


def test_remarks_reach_as_far_as_they_should():
    first, second = read_claims("place p. 3\ncovers step\nnote 5% of\n  it\nerratum a: x > 0\nclaim b: x > 0")
    assert (first.source.covers, first.source.note, first.source.erratum) == ("step", "5% of it", True)
    assert (second.source.place, second.source.covers, second.source.note) == ("p. 3", "statement", "")


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        ("assume x >", {"a": True, "b": False, "c": False}),
        ("asume x > 0", {"a": True, "line-2": False, "b": False, "c": False}),
        ("define z = 1", {"a": True, "line-2": False, "b": False, "c": False}),
        ("cliam x > 0", {"a": True, "line-2": False, "b": True, "c": True}),
        ("integer n m", {"a": False, "b": False, "c": False}),
        (r"let z = \frac{1}{", {"a": True, "b": False, "c": True}),
        ("let w = 1 +", {"a": True, "line-2": False, "b": True, "c": True}),
        ("let z = 1\nlet z = 2", {"a": True, "b": False, "c": True}),
        ("let z = z + 1", {"a": True, "b": False, "c": True}),
        ("let x = 1", {"a": False, "b": True, "c": True}),
        ("  assume x > 0", {"a": False, "b": False, "c": False}),
        ("+ 1", {"a": False, "b": False, "c": False}),
    ],
)
def test_a_broken_line_costs_the_claims_that_depend_on_it(middle, expected):
    assert readable(f"claim a: x > 0\n{middle}\nclaim b: z > 0\nclaim c: y > 0") == expected


def test_a_broken_section_spares_the_next():
    assert readable("section A\nassume >\nclaim a: x > 0\nsection B\nclaim b: x > 0") == {"a": False, "b": True}


def test_an_error_gives_its_place_cause_and_remedy():
    (item,) = read_claims("% note\nclaim a: x >\n    a/bc", "m.claims")
    assert item.message == "m.claims:3:8: `a/bc` can be taken in two ways; write `a/(bc)` or `(a/b)c`"


def test_an_id_is_used_once():
    assert "already used on line 1" in read_claims("claim a: x > 0\nclaim a: y > 0")[1].message


def test_files_as_people_save_them(tmp_path):
    path = tmp_path / "m.claims"
    path.write_bytes("\ufeffASSUME\tx\u00a0>\u200b 0 % why\r\nClaim a: $x$\r\n\t$> y$.\r\n".encode())
    (claim,) = read_claims_file(path)
    assert (claim.statement, claim.scope.assumptions) == (t.compare(X, ">", Y), (t.compare(X, ">"),))


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"real x", "no `claim`"), (b"claim \xe9 > 0", "UTF-8")])
def test_unusable_files(tmp_path, data, cause):
    (tmp_path / "m.claims").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_claims_file(tmp_path / "m.claims")


def test_a_paper_gives_its_macros_and_formulas(tmp_path):
    (tmp_path / "own.sty").write_text(r"\newcommand{\xx}{x}")
    (tmp_path / "p.tex").write_text(
        "\\usepackage{amsmath,own}\n% \\def\\xx{z}\n\\begin{equation}\\label{eq:a} y = 2\\xx. \\end{equation}\n"
        r"\begin{align} x &> 0, \label{b}\\ y &> x \\ &> 0 \label{c} \end{align}"
    )
    (tmp_path / "m.claims").write_text(
        "paper p.tex\nlet \\eqref{eq:a}\nassume \\eqref{b}\nclaim \\eqref{c}\nclaim \\eqref{d}"
    )
    claim, missing = read_claims_file(tmp_path / "m.claims")
    assert claim.statement == t.Chain((Y, X, t.ZERO), (">", ">"))
    assert (claim.scope.definitions["y"].body, claim.scope.assumptions) == (2 * X, (t.compare(X, ">"),))
    assert "no displayed formula" in missing.message


def test_derive_lines():
    closed, solved = read_claims("derive a: x + y\nderive b: x, y from x + y = 1, x = y")
    assert (closed.expression, solved.unknowns, len(solved.equations)) == (X + Y, (X, Y), 2)


def test_every_member_of_an_indexed_family_is_indexed():
    statement = read_statement(r"\sum_{t=0}^{T} x_t = x_{T+1} + x_0 + c_{T+1}")
    assert statement.left.body == t.Indexed("x", (t.Var("t", "integer"),))
    assert statement.right.terms == (t.Indexed("x", (t.Var("T") + 1,)), t.Var("x_0"), t.Var("c_{T+1}"))


def test_a_quantifier_takes_only_its_own_part_of_a_list():
    (claim,) = read_claims("function F(K,L)\nassume a, b > 0, F(K,L) > 0 for all K > 0, L > 0, c > 0\nclaim c > 0")
    both, every, last = claim.scope.assumptions
    assert (type(both), every.variables, last.left) == (t.And, (t.Var("K"), t.Var("L")), t.Var("c"))


def test_only_fractions_in_lowest_terms_are_numbers():
    assert read_expression(r"-\frac{1}{2}") == t.Num(Fraction(-1, 2))
    assert [type(read_expression(text)) for text in ("0/0", "2/4", "1/0")] == [t.Div] * 3


def test_a_single_claim_neither_drops_nor_smuggles_input():
    claim = read_single("n \\ge\ny", ["integer n", "let y = 1", "n > 0"])
    assert isinstance(claim, Claim) and claim.statement == t.compare(t.Var("n", "integer"), ">=", Y)
    for statement, assumptions in [("x > 0 % or not", []), ("x > 0\nassume x > 1", []), ("x > 0", ["let y ="])]:
        assert isinstance(read_single(statement, assumptions), Unreadable)
