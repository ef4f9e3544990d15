"""Replay accepts a report's witnesses only as they stand."""

import json

import pytest

import proofs_check
from proofs_check.records.errors import InputError
from proofs_check.replay import replay

SQUARE = "assume 0 < x < 1\nclaim x^2 > x/2"
ROOT = "assume x^3 = x + 1\nclaim x > 2"
BOX = "assume x = \\exp(-x)\nclaim x > 1"
COIN = "random X\nclaim E[X^2] = (E[X])^2"
UTILITY = "function u(c)\nassume u'(c) > 0 for all c > 0\nassume c > 0\nclaim u''(c) < 0"
SEQUENCE = "integer n, i\nassume n \\ge 2\nassume x_i > 0 for all i\nclaim \\sum_{i=1}^n x_i > 3"


@pytest.mark.parametrize(
    ("script", "witness", "status"),
    [
        (SQUARE, {"x": "1/3"}, "holds"),
        (SQUARE, {"x": "2/3"}, "fails"),
        (SQUARE, {"x": "0"}, "fails"),
        (SQUARE, {}, "fails"),
        (SQUARE, None, "fails"),
        (SQUARE, {"x": 0.25}, "fails"),
        (SQUARE, {"x": "1/0"}, "fails"),
        (SQUARE, {"x": "x"}, "fails"),
        (SQUARE, {"x": r"\frac{1}{"}, "fails"),
        (SQUARE, {"x": "9^{9^{9^9}}"}, "fails"),
        (SQUARE, {"x": "1/3", "y": "1"}, "fails"),
        ("claim 0 < x^2 + 1 < 2", {"x": "1"}, "holds"),
        ("claim 0 < x^2 + 1 < 2", {"x": "0"}, "fails"),
        ("claim \\frac{1}{x} > 0", {"x": "0"}, "fails"),
        ("integer n\nclaim n^2 \\ge n", {"n": "1/2"}, "fails"),
        ("claim x^2 is increasing in x", {"x^{(1)}": "-1", "x^{(2)}": "0"}, "holds"),
        ("claim x^2 is increasing in x", {"x^{(1)}": "1", "x^{(2)}": "0"}, "fails"),
        (ROOT, {"x": r"\text{the root of } x^3 - x - 1 \text{ in } [1.32, 1.33]"}, "holds"),
        (ROOT, {"x": r"\text{the root of } x^3 - x - 1 \text{ in } [1.42, 1.43]"}, "fails"),
        (ROOT, {"x": "1.324717957244746"}, "fails"),
        (BOX, {"x": r"\text{the solution in } [0.567143, 0.567144]"}, "holds"),
        (BOX, {"x": r"\text{the solution in } [0.567144, 0.567145]"}, "fails"),
        (COIN, {"X": "(0, 1)", r"\Pr": "(1/2, 1/2)"}, "holds"),
        (COIN, {"X": "(1, 1)", r"\Pr": "(1/2, 1/3)"}, "fails"),
        (COIN, {"X": "(0, 1, 2)", r"\Pr": "(1/2, 1/2)"}, "fails"),
        (UTILITY, {"u(c)": "c^2", "c": "1"}, "skipped"),
        (UTILITY, {"u(c)": "c^2 - c", "c": "1"}, "fails"),
        (UTILITY, {"u(c)": r"\ln c", "c": "1"}, "fails"),
        (SEQUENCE, {"n": "2", "x_1": "1", "x_2": "1"}, "holds"),
        (SEQUENCE, {"n": "2", "x_1": "1", "x_2": "-1"}, "fails"),
        (SEQUENCE, {"n": "3", "x_1": "1", "x_2": "1"}, "fails"),
        ("", {"x": "1"}, "fails"),
        ("claim x^23 > 0", {"x": "-1"}, "fails"),
    ],
)
def test_a_witness_is_checked_as_it_stands(script, witness, status):
    (found,) = replay({"claims": [{"id": "a", "verdict": "refuted", "script": script, "witness": witness}]})
    assert (found.id, found.status) == ("a", status), found.reason
    assert bool(found.reason) == (status != "holds")


def test_only_refuted_entries_are_replayed():
    assert replay({"claims": [{"id": "a", "verdict": "proved"}]}) == []


@pytest.mark.parametrize("report", [[], {}, {"claims": [1]}])
def test_what_is_not_a_report_is_refused(report):
    with pytest.raises(InputError):
        replay(report)


@pytest.mark.parametrize(
    ("shown", "status"),
    [
        ({"statement": "x^2 > x/2", "read_as": r"x^2 > \frac{x}{2}", "assumptions": ["0 < x < 1"]}, "holds"),
        ({"statement": r"\square > x/2"}, "holds"),
        ({"statement": "x^2 < x"}, "fails"),
        ({"read_as": "x^2 < x"}, "fails"),
        ({"assumptions": ["0 < x < 1", "x > 0.9"]}, "fails"),
    ],
)
def test_the_entry_must_show_the_claim_that_is_replayed(shown, status):
    (found,) = replay({"claims": [{"verdict": "refuted", "script": SQUARE, "witness": {"x": "1/3"}, **shown}]})
    assert found.status == status


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "r.claims"
    path.write_text("let D = x - 1\nassume x > 0\nclaim pos: D > 0\n")
    (entry,) = json.loads(proofs_check.check(path, timeout=60, jobs=1).render("json"))["claims"]
    return entry


def _repair(text, kind="edit"):
    listed = {"repairs": [text] * (kind == "edit"), "missing_assumptions": [text] * (kind != "edit")}
    return {**listed, "repair_details": [{"latex": text, "kind": kind, "verdict": "proved"}]}


@pytest.mark.parametrize(
    "change",
    [
        {"definitions": ["D = x + 1"]},
        {"definitions": []},
        {"assumptions": []},
        {"script": ""},
        {"script": "", "paper": "search"},
        {"statement": r"y^2 \ge 0"},
        {"sides": [{"latex": "D", "value": "-999"}, {"latex": "0", "value": "0"}]},
        {"sides": [{"latex": "x", "value": "0"}, {"latex": "0", "value": "0"}], "witness": {"x": "1"}},
        {"sides": "D"},
        {"repairs": ["D > 7"]},
        {"missing_assumptions": ["x > 7"]},
        {"links": [{"read_as": "D < 0"}]},
        _repair("D < 7"),
        _repair("x > 1/2", "assumption"),
        _repair("x < 0", "assumption"),
    ],
)
def test_an_altered_entry_fails(honest, change):
    found = replay({"claims": [honest, honest | _repair("D > -1"), honest | change]})
    assert [one.status for one in found] == ["holds", "holds", "fails"]


def test_an_earlier_spelling_of_an_accent_is_read():
    entry = {"script": "claim a: \\widehat{x} > 0", "read_as": r"\widehat{x} > 0", "witness": {r"\widehat{x}": "0"}}
    assert replay({"claims": [{"verdict": "refuted", **entry}]})[0].status == "holds"


def test_a_finding_of_a_program_is_skipped():
    entry = {"verdict": "refuted", "paper": "search", "script": "", "read_as": "", "witness": {"x": "1"}}
    assert replay({"claims": [entry]})[0].status == "skipped"


def test_a_statement_about_being_defined_is_that_of_its_script():
    statement = r"\arg\max_{z} (a z - a z^2) is defined"
    entry = {"verdict": "refuted", "statement": statement, "script": f"claim {statement}", "witness": {"a": "0"}}
    assert [result.status for result in replay({"claims": [entry]})] == ["holds"]
