import json

import pytest

import proofs_check
from proofs_check import registry
from proofs_check.registry import PAPERS
from tests.papers.record import ERRATA, EXPECTED
from tests.reports.viewers import compile_latex, open_in_browser


# One test for each paper, since the run is dear and every check here needs it.
@pytest.mark.parametrize("paper", PAPERS)
def test_a_paper_gets_its_expected_verdicts_and_its_reports_open(paper, tmp_path, subtests):
    report = proofs_check.check(paper, timeout=60, jobs=1)
    with subtests.test("verdicts"):
        expected = json.loads((EXPECTED / f"{paper}.json").read_text(encoding="utf-8"))
        assert {result.id: result.verdict for result in report} == expected["claims"]
        standings = {one["title"]: one["standing"] for one in report.data()["results"]}
        assert standings == expected["results"] and tuple(standings) == registry.paper(paper).results
        assert len(report.render().splitlines()) <= 150
        assert report.status == 0
        assert len({result.id for result in report}) == len(report)
    with subtests.test("what each entry says"):
        assert all(result.source.place for result in report)
        unchecked = [result for result in report if result.verdict == "unchecked"]
        assert len(unchecked) <= 0.15 * len(report) and all(result.finding.message for result in unchecked)
    with subtests.test("errata"):
        page = ERRATA.read_text(encoding="utf-8")
        for result in (result for result in report if result.source.erratum):
            assert result.witness is not None and f"### {result.id}:" in page, result.id
            assert result.source.gravity and result.source.note and result.finding.trusts, result.id
    with subtests.test("replay"):
        from proofs_check.replay import replay

        assert "fails" not in {one.status for one in replay(json.loads(report.render("json")))}
    with subtests.test("LaTeX"):
        report.save(tmp_path / "report.tex")
        assert "Output written" in compile_latex(tmp_path / "report.tex")
    with subtests.test("HTML"):
        report.save(tmp_path / "report.html")
        assert open_in_browser(tmp_path / "report.html").count('<details class="card') == len(report)


def test_footnote_18_is_mended_by_its_subscript():
    (result,) = proofs_check.check("esponda-pouzo", only="fn-18-printed", timeout=60)
    assert (result.repairs[0].new, result.repairs[0].old) == ("q_{0H}", "q_{1H}")
