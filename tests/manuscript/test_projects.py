"""A project's folder or zip: its main file, and its bounds."""

import os
import zipfile
from pathlib import Path

import pytest

from proofs_check.manuscript import project
from proofs_check.manuscript.document import Manuscript
from proofs_check.records.errors import InputError

ARTICLE = r"\documentclass{article} \begin{document} %s \end{document}"


@pytest.fixture(params=["folder", "zip"])
def packed(request, write):
    def packed(files):
        if request.param == "folder":
            for name, text in files.items():
                write(f"p/{name}", text)
            return Path("p")
        with zipfile.ZipFile("p.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return Path("p.zip")

    return packed


def test_the_main_file_is_found_and_the_others_are_named(packed, displays):
    path = packed(
        {
            "v2/a_talk.tex": r"\documentclass{beamer} \[ talk \]",
            "v2/a_response.tex": ARTICLE % (r"\[ reply \]" + " words" * 5000),
            "v2/draft.tex": "% \\documentclass{beamer}\n" + ARTICLE % r"\usepackage{own} \subfile{ch/one}",
            "v2/own.sty": r"\def\two{2}",
            "v2/ch/one.tex": "\\documentclass[../draft]{subfiles}\n\\[ y = \\two x \\]",
            "__MACOSX/main.tex": ARTICLE % "",
        }
    )
    assert displays(path) == [("y=2x", f"{path}/v2/ch/one.tex:2")]
    assert "a_response.tex" in Manuscript(path).notices[0].message


def test_a_book_in_markdown_is_read_whole(packed, displays):
    files = {"02.qmd": "$$c$$", "01.qmd": "{{< include _b.qmd >}}", "_b.qmd": "$$b$$", "index.qmd": "$$a$$"}
    assert [latex for latex, _ in displays(packed(files))] == ["a", "b", "c"]


def test_nothing_outside_is_read(packed, write):
    secret = write("secret.tex", r"\[ secret \]").resolve()
    paper = Manuscript(packed({"main.tex": ARTICLE % rf"\input{{../secret}} \input{{{secret.as_posix()}}}"}))
    assert not paper.formulas
    assert ["outside" in notice.message for notice in paper.notices] == [True, True]


@pytest.mark.skipif(os.name != "posix", reason="makes a symbolic link")
def test_a_link_out_of_the_folder_is_not_its_main_file(write):
    write("p/notes.txt", "")
    os.symlink(write("secret.tex", ARTICLE % r"\[ secret \]").resolve(), "p/main.tex")
    with pytest.raises(InputError, match="holds no manuscript"):
        Manuscript(Path("p"))


def test_too_many_files_are_refused(packed, monkeypatch):
    monkeypatch.setattr(project, "MAX_FILES", 5)
    with pytest.raises(InputError, match="more than 5 files"):
        Manuscript(packed({f"{n}.tex": "" for n in range(6)}))


def test_an_archive_is_never_unpacked_past_the_limit_or_onto_the_disk(write):
    with zipfile.ZipFile("p.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("main.tex", " " * 20_000_000)
        archive.writestr("../escaped.tex", ARTICLE % "")
    with pytest.raises(InputError, match="unpacks past the limit"):
        Manuscript(Path("p.zip"))
    assert os.listdir() == ["p.zip"]
