"""The command, its formats, and the draft."""

import json
import re
from pathlib import Path

import pytest

import proofs_check
from proofs_check.cli import main
from proofs_check.report import FORMATS
from proofs_check.scanner import dispatch, tasks
from proofs_check.workers import Done

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "manuscript.tex")


def test_text_points_at_the_slip_and_says_how_much_was_confirmed(capsys):
    assert main(["scan", EXAMPLE]) == 1
    text = capsys.readouterr().out
    assert "manuscript.tex:44: suspect:" in text
    assert r"\frac{(a - c - \tau)^2}{8 b}" in text
    assert "1 suspect; 10 of 11 steps confirmed" in text


def test_json_has_the_agreed_fields(capsys):
    main(["scan", EXAMPLE, "--format", "json"])
    report = json.loads(capsys.readouterr().out)
    assert report["schema"] == 1
    assert {"file", "line", "end_line", "status", "read_as", "uses", "repairs"} <= report["steps"][0].keys()


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_shows_the_suspect(format):
    assert "suspect" in proofs_check.scan(EXAMPLE).render(format).lower()


def test_a_paper_without_displays_is_not_approved(scan):
    assert "nothing was checked" in str(scan("Only prose."))
    assert scan("Only prose.").status == scan(r"\[ x + = \]").status == 2


def test_a_transcript_is_the_step_as_typed_with_macros_expanded(scan):
    text = r"\def\half{\frac12} \[ \left(\half\right) \alpha x = \begin{pmatrix} a & b \end{pmatrix} = y \]"
    assert [step.transcript for step in scan(text)] == [
        r"(\frac 12)\alpha x = \begin{pmatrix}a & b\end{pmatrix}",
        r"\begin{pmatrix}a & b\end{pmatrix} = y",
    ]


def test_the_draft_proves_the_confirmed_steps_and_refutes_the_slip(tmp_path):
    draft = tmp_path / "draft.claims"
    proofs_check.scan(EXAMPLE, draft=draft)
    verdicts = [result.verdict for result in proofs_check.check(draft, jobs=1, repair=False)]
    assert verdicts.count("refuted") == 1
    assert len(verdicts) >= 8
    assert set(verdicts) <= {"proved", "conditional", "refuted"}


def test_the_draft_never_replaces_a_file(tmp_path, capsys):
    mine = tmp_path / "mine.claims"
    mine.write_text("claim 1 < 2")
    assert main(["scan", EXAMPLE, "--draft", str(mine)]) == 2
    assert "exists already" in capsys.readouterr().err
    assert mine.read_text() == "claim 1 < 2"


def test_a_missing_paper_is_a_wrong_call(tmp_path):
    assert main(["scan", str(tmp_path / "absent.tex")]) == 2


def test_an_empty_file_is_refused(scan):
    with pytest.raises(proofs_check.InputError, match="empty"):
        scan("\n", "empty.tex")


def test_a_claims_file_is_sent_to_check(scan):
    with pytest.raises(proofs_check.InputError, match="proofs-check check"):
        scan("claim 1 < 2", "mine.claims")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_paper_that_is_not_utf_8_is_refused(tmp_path, encoding):
    paper, text = tmp_path / "old.tex", r"As in Dréze, \[ 2x = x + x \]"
    paper.write_bytes(text.encode(encoding))
    with pytest.raises(proofs_check.InputError, match="UTF-8"):
        proofs_check.scan(paper)


def test_a_step_with_an_unread_side_is_left_out_of_the_draft(tmp_path):
    (
        tmp_path / "paper.tex"
    ).write_text(r"""Write $\bar{x} = \frac{1}{n}\sumi x_i$ and $\bar{y} = \frac1n \sumi y_i$. Observe that
\begin{align*}
\sumi (x_i - \bar{x})(y_i - \bar{y})
 &= \sumi x_i y_i - \bar{y}\sumi x_i - \bar{x} \sumi y_i + n\bar{x}\bar{y} \\
 &= \sumi x_\implies y_i - n\bar{x}\bar{y}.
\end{align*}
""")
    proofs_check.scan(tmp_path / "paper.tex", draft=tmp_path / "draft.claims")
    assert "beyond the notation" in (tmp_path / "draft.claims").read_text()


def test_several_files_are_scanned_and_a_refused_one_costs_no_other(tmp_path, capsys):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\two}{2}")
    (tmp_path / "right.tex").write_text(r"\[ 2x = x + x \]")
    macros, right, absent = (str(tmp_path / name) for name in ("macros.tex", "right.tex", "absent.tex"))
    assert main(["scan", macros, right]) == 2
    assert main(["scan", "--allow-empty", macros, right]) == 0
    assert main(["scan", "--allow-empty", absent, right]) == 2
    capsys.readouterr()
    assert main(["scan", absent, "--jobs", "2", EXAMPLE]) == 1
    assert "manuscript.tex:44: suspect" in capsys.readouterr().out


def test_a_step_that_would_fill_the_memory_is_left_open(scan):
    huge = r"\frac{(x^{500}-1)(y^{500}-1)(z^{500}-1)}{(x-1)(y-1)(z-1)}"
    result = scan(rf"Hence \[ {huge} = {huge} + 0 \] and \[ 2x = x + x \]")
    assert [step.status for step in result] == ["needs-context", "confirmed"]


def test_a_step_whose_worker_dies_is_left_open(scan, monkeypatch):
    def dying_at_the_first_link(jobs, _):
        for position, job in enumerate(jobs):
            answers = list(tasks.judge_part(*job.args))
            is_first = not job.args[0].skipped
            yield Done(position, answers[0] if is_first else answers[-1], "its worker crashed" * is_first, 0.0)

    monkeypatch.setattr(dispatch, "run_tasks", dying_at_the_first_link)
    first, second = scan(r"\[ 3y = 2y + y \] \[ 2x = x + x \]")
    assert (first.status, first.message, second.status) == ("needs-context", "its worker crashed", "confirmed")


def test_a_long_paper_keeps_its_definitions_and_its_results_for_any_number_of_workers(scan):
    filler = "".join(rf"\[ {n} z = z + {n - 1} z \]" + "\n" for n in range(2, 500))
    text = rf"Let \[ y = a + b \] {filler} Thus \[ y^2 = a^2 + 2ab + b^2 \]"
    alone, shared = scan(text, jobs=1), scan(text, jobs=2)
    assert alone.steps == shared.steps
    assert (alone.steps[-1].status, alone.steps[-1].uses) == ("confirmed", ("paper.tex:1",))


def test_the_page_marks_the_slip_and_links_each_premise(scan):
    page = scan(r"Let $y = a + b$. Thus \[ y^2 = a^2 + 3ab + b^2 \] \[ x = \text{<script>} \]").render("html")
    assert re.search(r'class="mark"><mn>3</mn>.*class="mark"><mn>2</mn>', page, re.DOTALL)
    targets = re.findall(r'href="#([^"]+)"', page)
    assert len(set(targets)) == 2
    assert all(f'id="{target}"' in page for target in targets)
    assert "<script" not in page


def test_the_draft_groups_steps_under_their_proposition_with_its_hypotheses(scan):
    text = r"""\begin{proposition}[Gains] Let $a > 1$. Then \[ a^2 > a \] \end{proposition}
    \section{More} \[ 2x = x + x \] \begin{proof} We have \[ a^2 - a = a (a - 1) \] \end{proof}"""
    scan(text, draft="out.claims")
    own, rest = Path("out.claims").read_text().split("section step-2")
    assert own.count("result Proposition Gains") == own.count("assume a > 1") == 2
    assert "Proposition" not in rest
    assert {result.verdict for result in proofs_check.check("out.claims", jobs=1)} == {"proved"}
