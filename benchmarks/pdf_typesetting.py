"""TeX as the oracle: typesets a body under a combination of engine and fonts."""

import shutil
import tempfile
from pathlib import Path
from subprocess import run
from typing import NamedTuple


class Setup(NamedTuple):
    """`needs` are the files that TeX must find."""

    engine: str
    preamble: str
    needs: str = "amssymb.sty"
    options: str = "11pt"

    @property
    def commands(self) -> list[list[str]]:
        first = [self.engine, "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
        return [first, *[["dvips", "-q", "paper.dvi"], ["ps2pdf", "paper.ps"]] * (self.engine == "latex")]

    def is_installed(self) -> bool:
        if not all(shutil.which(command[0]) for command in self.commands):
            return False
        return run(["kpsewhich", *self.needs.split()], capture_output=True, check=False).returncode == 0


def _packages(engine: str, names: str, needs: str = "", options: str = "11pt") -> Setup:
    files = " ".join(f"{name}.sty" for name in names.split(","))
    return Setup(engine, rf"\usepackage{{{names}}}", f"{files} {needs}", options)


def _opentype(engine: str, font: str) -> Setup:
    needs = f"unicode-math.sty {font}" + " luaotfload.sty lualatex-math.sty" * (engine == "lualatex")
    return Setup(engine, rf"\usepackage{{unicode-math}}\setmathfont{{{font}}}", needs)


SETUPS = {
    "pdfTeX, Computer Modern": _packages("pdflatex", "amssymb", options="10pt"),
    "pdfTeX, Latin Modern": _packages("pdflatex", "amssymb,lmodern", options="12pt"),
    "pdfTeX, Times (mathptmx)": _packages("pdflatex", "amssymb,mathptmx", "ptmr7t.tfm rsfs10.tfm"),
    "pdfTeX, Times (txfonts)": _packages("pdflatex", "txfonts", options="12pt"),
    "pdfTeX, Times (newtx)": _packages("pdflatex", "newtxtext,newtxmath"),
    "pdfTeX, Palatino (mathpazo)": _packages("pdflatex", "amssymb,mathpazo", "pplr7t.tfm"),
    "pdfTeX, MnSymbol": _packages("pdflatex", "amsfonts,MnSymbol"),
    "dvips, Computer Modern": _packages("latex", "amssymb", options="12pt"),
    "dvips, Times (mathptmx)": _packages("latex", "amssymb,mathptmx", "ptmr7t.tfm rsfs10.tfm"),
    "XeTeX, Computer Modern": _packages("xelatex", "amssymb", "lmroman10-regular.otf"),
    "XeTeX, Latin Modern Math": _opentype("xelatex", "latinmodern-math.otf"),
    "LuaTeX, Computer Modern": _packages("lualatex", "amssymb", "luaotfload.sty"),
    "LuaTeX, Latin Modern Math": _opentype("lualatex", "latinmodern-math.otf"),
    "LuaTeX, Pagella Math": _opentype("lualatex", "texgyrepagella-math.otf"),
}


def typeset(body: str, setup: Setup, kind: str = "article") -> bytes:
    head = rf"\documentclass[{setup.options}]{{{kind}}}\usepackage{{amsmath}}{setup.preamble}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "paper.tex").write_text(f"{head}\n\\begin{{document}}\n{body}\n\\end{{document}}\n", "utf-8")
        for command in setup.commands:
            if run(command, cwd=folder, capture_output=True, check=False).returncode:
                raise RuntimeError(Path(folder, "paper.log").read_text("latin-1")[-1500:])
        return Path(folder, "paper.pdf").read_bytes()
