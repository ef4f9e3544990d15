import json

import pytest

import proofs_check
from proofs_check.claims_file import read_claims
from proofs_check.records.options import Options
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import Finding, Verdict
from proofs_check.report.results import Report, Result
from tests.reports.viewers import compile_latex


def judged(text, **options):
    """A report in which each claim has the verdict that its id starts with."""
    items = read_claims(text.replace("; ", "\n"), "mine.claims")
    rulings = [Ruling(item.source, Finding(Verdict(item.source.id.rstrip("0123456789")))) for item in items]
    return Report(tuple(map(Result.of, rulings)), Options(**options))


@pytest.mark.parametrize(
    ("lines", "standing"),
    [
        ("claim proved: 1 = 1", "proved"),
        ("claim proved: 1 = 1; covers instances; claim supported: 1 = 1", "proved"),
        ("claim proved: 1 = 1; gravity proof; erratum refuted: 1 = 2", "proved"),
        ("claim proved: 1 = 1; covers step; claim refuted: 1 = 2", "proved"),
        ("gravity result; erratum refuted: 1 = 2; claim proved: 1 = 1", "amended"),
        ("claim proved: 1 = 1; gravity typo; erratum refuted: 1 = 2", "amended"),
        ("claim proved: 1 = 1; gravity result; erratum refuted: 1 = 2", "false"),
        ("erratum refuted: 1 = 2; claim supported: 1 = 1", "false"),
        ("erratum refuted: 1 = 2; covers step; claim proved: 1 = 1", "false"),
        ("claim refuted: 1 = 2; claim proved: 1 = 1", "false"),
        ("claim proved: 1 = 1; covers instances; claim refuted: 1 = 2", "false"),
        ("covers step; claim proved: 1 = 1", "evidence"),
        ("covers instances; claim proved: 1 = 1", "evidence"),
        ("claim conditional: 1 = 1", "evidence"),
        ("claim proved: 1 = 1; claim undecided: 1 = 1", "evidence"),
        ("claim proved: 1 = 1; claim vacuous: 1 = 1", "evidence"),
        ("claim proved: 1 = 1; claim error: 1 <", "evidence"),
        ("claim proved: 1 = 1; covers instances; claim mismatch: 1 = 1", "evidence"),
        ("erratum proved: 1 = 1", "unchecked"),
        ("claim undecided: 1 = 1", "unchecked"),
    ],
)
def test_a_standing_never_overstates(lines, standing):
    assert [result["standing"] for result in judged(f"result Lemma 1; {lines}").data()["results"]] == [standing]


def test_one_claim_shown_alone_gives_no_standing():
    assert judged("result Lemma 1; claim proved: 1 = 1; claim refuted: 1 = 2")[0].data()["results"] == []


def test_a_result_runs_to_the_next_result_or_section_and_may_be_taken_up_again():
    text = "result A; claim proved1: 1 = 1; result B; claim proved2: 1 = 1; section S; claim proved3: 1 = 1"
    assert judged(f"{text}; result A; claim proved4: 1 = 1").data()["results"] == [
        {"paper": "mine.claims", "title": "A", "standing": "proved", "claims": ["proved1", "proved4"]},
        {"paper": "mine.claims", "title": "B", "standing": "proved", "claims": ["proved2"]},
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gravity grave\nerratum 1 = 2", "write result, proof, typo or edge"),
        ("erratum 1 = 2\ngravity typo\nclaim 1 = 1", "put it above the `erratum` line"),
        ("result\nclaim 1 = 1", "has no title"),
        ("note A remark\n  result Lemma 2\nclaim 1 = 1", "remove the indent"),
    ],
)
def test_a_misplaced_or_unclear_line_is_refused(text, cause):
    assert any(cause in getattr(item, "message", "") for item in read_claims(text))


def test_a_note_may_run_on_with_the_word_result():
    assert read_claims("note The main\n  result (2001)\nclaim 1 = 1")[0].source.note == "The main result (2001)"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "mine.claims"
    path.write_text(
        "assume x \\ge 0\nclaim unread: x <\n"
        "result Lemma <1> | 50%\ngravity edge\nerratum boundary: x > 0\nclaim weak: x \\ge 0\n"
        "result Theorem 2\nclaim half: x + 1 > 0\ngravity result\nerratum grave: x < 1\n"
    )
    return path


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html", "junit"])
def test_every_format_leads_with_the_table_and_then_the_gravest_finding(path, format):
    page = proofs_check.check(path, repair=False, timeout=60, jobs=1).render(format)
    after_table = page[page.index("Theorem 2") :].partition("grave")[2]
    assert page.index("amended") < page.index("Theorem 2")
    assert after_table.index("grave") < after_table.index("boundary") < after_table.index("unread")


def test_the_table_compiles_and_a_partial_run_gives_no_standing(path, tmp_path):
    report = proofs_check.check(path, only="[bwh]*", repair=False, timeout=60, jobs=1)
    assert [result["standing"] for result in json.loads(report.render("json"))["results"]] == ["amended"]
    report.save(tmp_path / "report.tex")
    assert "Overfull" not in compile_latex(tmp_path / "report.tex")


def test_long_text_is_abridged_but_keeps_what_is_not_proved():
    text = "; ".join(f"claim proved{n}: 1 = 1" for n in range(200)) + "; claim supported7: 1 = 1; claim refuted8: 1 = 2"
    short, whole = judged(text).render(), judged(text, list_all=True).render()
    assert "supported7" in short and "refuted8" in short and "--all" in short and "proved9" not in short
    assert "proved199" in whole and "--all" not in whole
