"""The manuscript as one HTML page: its displays in order, typeset and coloured by status."""

from __future__ import annotations

import re
from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from proofs_check.report.document import Document, one_line
from proofs_check.report.typeset import mathml

if TYPE_CHECKING:
    from collections.abc import Sequence

    from proofs_check.scanner.steps import Line, Step

_OPENER, _CLOSER = re.compile(r"(?<!\\left)(?<!\\sqrt)[(\[]"), re.compile(r"(?<!\\right)[)\]]")


def _typeset(latex: str) -> Markup:
    """What cannot be typeset safely is shown as source text."""
    coloured = latex.replace(r"\mark{", r"\textcolor{red}{")
    tall = _CLOSER.sub(r"\\right\g<0>", _OPENER.sub(r"\\left\g<0>", coloured))
    made = (mathml(tall) or mathml(coloured)) if latex else ""
    if made is None:
        return Markup("<code>{}</code>").format(one_line(latex))
    return Markup(made.replace('<mrow style="color:#FF0000;">', '<mrow class="mark">'))


_PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True)
_PAGES.filters.update(typeset=_typeset, plain=one_line)


def page(document: Document, lines: Sequence[Line], hunches: Sequence[Step]) -> str:
    parts = [
        (title, [list(display) for _, display in groupby(own, lambda line: line.display)])
        for title, own in groupby(lines, lambda line: line.title)
    ]
    suspects = [line for line in lines if line.step and line.step.status == "suspect"]
    tally = Counter(line.step.status.value for line in lines if line.step)
    template = _PAGES.get_template("manuscript.html")
    return template.render(document=document, parts=parts, suspects=suspects, hunches=hunches, tally=tally) + "\n"
