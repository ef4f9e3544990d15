"""Results as one HTML page that needs no network, or as a fragment for Jupyter."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from proofs_check.report.document import Code, Document, Math, Paste, Picture, Subject, one_line
from proofs_check.report.typeset import mathml


def _piece(piece: str) -> Markup:
    if isinstance(piece, Math) and (typeset := mathml(piece)):
        return Markup(typeset)
    style = "paste" if isinstance(piece, Paste) else ""
    frame = Markup('<code class="{1}">{0}</code>' if isinstance(piece, Code | Math) else "{0}")
    return frame.format(one_line(piece), style)


def _joined(pieces: Iterable[str]) -> Markup:
    return Markup().join(_piece(piece) for piece in pieces if piece)


def _image(picture: Picture) -> str:
    from proofs_check.figures import encoded

    canvas = picture.draw()
    return f"data:image/svg+xml;base64,{b64encode(encoded(canvas, 'svg')).decode()}" if canvas else ""


def _printable(value: object) -> object:
    return one_line(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_PAGES = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True, finalize=_printable
)
_PAGES.filters.update(pieces=_joined, image=_image)


def render(subject: Subject) -> str:
    document = subject.document()
    tally = Counter((card.status, card.tone) for card in (*document.findings, *document.others))
    return _PAGES.get_template("page.html").render(document=document, tally=tally) + "\n"


def fragment(document: Document) -> str:
    return _PAGES.get_template("fragment.html").render(document=document)
