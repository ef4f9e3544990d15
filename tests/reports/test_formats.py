from xml.etree import ElementTree

import pytest

import proofs_check
from proofs_check.report.tex_text import escape, verbatim
from proofs_check.report.typeset import mathml
from tests.reports.viewers import compile_latex, open_in_browser

HOSTILE = r"<script>alert(1)</script> \input{secret} 100% ^^5c $ # & _ ~ `x` [a](b) θ̂ é ≤ 中"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "<b>&50%.claims"
    path.write_text(
        f"section {HOSTILE}\nplace {HOSTILE}\nnote {HOSTILE}\nassume 0 < a < 1, 0 < b < 1\n"
        f"claim slip: a + b < 1\nclaim fine: a b < 1\nclaim unread: x < {HOSTILE}\n"
    )
    return proofs_check.check(path)


def test_html_keeps_text_as_text_and_leads_with_findings(report):
    page = report.render("html")
    assert "<script" not in page and "<b>&" not in page
    assert "&lt;script&gt;" in page and "<math" in page and "data:image/svg+xml" in page
    assert page.index("<b>slip") < page.index("could not be read") < page.index("<b>unread") < page.index("<b>fine")
    assert 'src="http' not in page and "href=" not in page


def test_a_browser_shows_the_page_and_runs_nothing(report, tmp_path):
    report.save(tmp_path / "report.html")
    shown = open_in_browser(tmp_path / "report.html")
    assert "<script" not in shown and "<math" in shown


def test_latex_compiles_and_reads_no_other_file(report, tmp_path):
    (tmp_path / "secret.tex").write_text(r"\errmessage{read}")
    report.save(tmp_path / "report.tex")
    assert (tmp_path / "report-figures/region-1.pdf").exists()
    assert "secret.tex" not in compile_latex(tmp_path / "report.tex")


def test_any_text_compiles(tmp_path):
    text = "".join(map(chr, [*range(0x20, 0x500), *range(0x1D00, 0x2300)]))
    chunks = [f"{escape(text[n : n + 40])} {verbatim(text[n : n + 40])}\\par" for n in range(0, len(text), 40)]
    start = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "text.tex").write_text("\n".join([start, *chunks, r"\end{document}"]))
    assert "Output written" in compile_latex(tmp_path / "text.tex")


def test_markdown_keeps_text_as_text(report):
    from markdown_it import MarkdownIt

    page = MarkdownIt().render(report.render("markdown"))
    assert "<script" not in page and "<a " not in page and "&lt;script&gt;" in page


def test_junit_counts_as_the_exit_status_does(report):
    suite = ElementTree.fromstring(report.render("junit")).find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert suite.find("properties/property[@name='seed']").get("value") == "0"


@pytest.mark.parametrize("latex", [r"\input{x}", r"x^^5c", r"x$ y", r"x % y", r"x}{", r"\write18{x}"])
def test_only_plain_mathematics_is_typeset(latex):
    assert mathml(latex) is None


def test_results_render_in_jupyter(report):
    assert "<math" in report._repr_html_() and "<math" in report["slip"]._repr_html_()
    assert (
        "0.333"
        in proofs_check.formula("growth.saving_rate").evaluate(delta=0.5, beta=0.5, q=0.5, L=2, H=4, z=2)._repr_html_()
    )
