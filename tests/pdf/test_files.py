"""The commands, on the example and on files made from it. None of this needs TeX."""

import io
import json
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject

import proofs_check
from proofs_check.cli import main
from proofs_check.manuscript import pdf

EXAMPLE = Path(__file__).parents[2] / "examples" / "manuscript.pdf"
# The slip's two fractions on page 1, as `pdftotext -bbox` places them.
SLIP = (274, 641, 354, 664)


def changed(change):
    writer = PdfWriter(clone_from=EXAMPLE)
    change(writer)
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()


def scanned_image():
    figure, output = Figure(), io.BytesIO()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow([[0, 1], [1, 0]], aspect="auto")
    axes.set_axis_off()
    figure.savefig(output, format="pdf")
    return output.getvalue()


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, data=None):
        Path("paper.pdf").write_bytes(EXAMPLE.read_bytes() if data is None else data)
        return main(command.split()), *capfd.readouterr()

    return run


def test_a_pdf_gives_the_steps_of_its_source():
    printed, source = (proofs_check.scan(path) for path in (EXAMPLE, EXAMPLE.with_suffix(".tex")))
    assert [(s.status, s.read_as, s.repairs) for s in printed] == [(s.status, s.read_as, s.repairs) for s in source]
    (slip,) = printed.suspects
    assert (slip.page, slip.line) == (1, 0)
    assert slip.box == pytest.approx(SLIP, abs=3)


def test_latex_lists_the_displays(run):
    status, out, _ = run("latex paper.pdf")
    assert status == 0
    assert "% page 1, (4)\n\\begin{equation*}\nq = \\frac{a - c - \\tau}{2 b}. \\tag{4}\n\\end{equation*}\n" in out
    listed = json.loads(run("latex paper.pdf --format json")[1])["displays"]
    assert [display["numbers"] for display in listed[:7]] == [[str(n)] for n in range(1, 8)]


def test_the_marked_copy_holds_the_original_and_the_repair(run):
    assert run("scan paper.pdf -o marked.pdf")[0] == 1
    assert Path("marked.pdf").read_bytes().startswith(EXAMPLE.read_bytes())
    page = PdfReader("marked.pdf").pages[0]
    (note,) = (annotation.get_object() for annotation in page["/Annots"])
    left, bottom, right, top = note["/Rect"]
    assert (left, page.mediabox.top - top, right, page.mediabox.top - bottom) == pytest.approx(SLIP, abs=4)
    assert note["/Subtype"] == "/Highlight"
    assert r"holds as: \frac{b q^2}{2} = \frac{(a - c - \tau)^2}{8 b}" in note["/Contents"]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_read_and_marked_as_it_is_shown(angle):
    def turn(writer):
        writer.pages[0].rotate(-angle).transfer_rotation_to_content()
        writer.pages[0].rotate(angle)

    data = changed(turn)
    upright, turned = (pdf.listed(one)[0][0] for one in (EXAMPLE.read_bytes(), data))
    assert turned.latex == upright.latex
    assert turned.box == pytest.approx(upright.box, abs=0.1)
    writer = PdfWriter(clone_from=io.BytesIO(pdf.marked(data, [pdf.Remark(1, SLIP, "note", True)])))
    page = writer.pages[0]
    (left, bottom, right, top), (width, height) = page["/Annots"][0]["/Rect"], page.mediabox[2:]
    shown = {90: (bottom, left), 180: (width - right, bottom), 270: (height - top, width - right)}[angle]
    assert shown == pytest.approx(SLIP[:2], abs=2)


def test_the_original_is_never_the_output(run):
    status, _, err = run("scan paper.pdf -o paper.pdf")
    assert status == 2
    assert "is an input" in err
    assert Path("paper.pdf").read_bytes() == EXAMPLE.read_bytes()


def test_claims_quote_a_display_by_its_number(run):
    Path("my.claims").write_text(
        "paper paper.pdf\nassume b > 0\nclaim output: 2 b q = a - c - \\tau \\iff \\eqref{4}\n"
    )
    status, out, _ = run("check my.claims --format json --timeout 60 --jobs 1")
    assert (status, json.loads(out)["claims"][0]["verdict"]) == (0, "proved")


def test_a_file_locked_with_no_password_is_read_and_marked(run):
    locked = changed(lambda writer: writer.encrypt("", "owner", algorithm="AES-128"))
    assert run("scan paper.pdf -o marked.pdf", locked)[0] == 1
    assert len(PdfReader("marked.pdf").pages[0]["/Annots"]) == 1


def blank_pages(writer):
    for _ in range(pdf.MAX_PAGES):
        writer.add_blank_page()


REFUSED = {
    "is empty": lambda: b"",
    "not a PDF": lambda: b"<html>Please sign in</html>",
    "damaged or cut short": lambda: EXAMPLE.read_bytes()[:3000],
    "encrypted": lambda: changed(lambda writer: writer.encrypt("secret", algorithm="AES-128")),
    "scanned image": scanned_image,
    "the limit is 1,000": lambda: changed(blank_pages),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(run, cause):
    data = REFUSED[cause]()
    for command in ("latex paper.pdf", "scan paper.pdf -o marked.pdf"):
        status, _, err = run(command, data)
        assert status == 2
        assert cause in err
        assert "paper.pdf" in err
    assert not Path("marked.pdf").exists()


def test_a_damaged_page_costs_only_itself(run):
    def spoil(writer):
        stream = DecodedStreamObject()
        stream.set_data(b"BT /Missing 10 Tf (x) Tj ET")
        writer.pages[1].replace_contents(stream)

    status, out, err = run("latex paper.pdf", changed(spoil))
    assert status == 0
    assert r"\tag{7}" in out
    assert "paper.pdf, page 2: warning: the page is not read: it is damaged" in err


def test_a_file_that_takes_too_long_is_given_up(run, monkeypatch):
    def crowd(writer):
        stream = DecodedStreamObject()
        stream.set_data(b"0 0 m 9 9 l S\n" * 600_000)
        writer.pages[0].replace_contents(stream.flate_encode())
        for _ in range(200):
            writer.add_page(writer.pages[0])

    monkeypatch.setattr(pdf, "MAX_SECONDS", 0.01)
    status, _, err = run("latex paper.pdf", changed(crowd))
    assert status == 2
    assert "time limit" in err
