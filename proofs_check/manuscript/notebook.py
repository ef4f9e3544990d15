"""The text cells of a Jupyter notebook as LaTeX. A place is a cell, counted from 1 with the code cells, and a line."""

from __future__ import annotations

import json

from proofs_check.inputs.files import decode
from proofs_check.manuscript import markdown
from proofs_check.manuscript.places import Converted, Place, joined
from proofs_check.records.errors import InputError


def convert(data: bytes) -> Converted:
    text = decode(data)
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except json.JSONDecodeError as error:
        raise InputError(f"the notebook is damaged at line {error.lineno}: {error.msg}") from None
    except (KeyError, TypeError, RecursionError):
        raise InputError("this is not a notebook of format 4; open it in Jupyter and save it again") from None
    pieces = []
    for number, (kind, source) in enumerate(cells, 1):
        if kind not in ("markdown", "raw", "code"):
            raise InputError(f"the notebook is damaged: cell {number} is of no known type")
        source = source.replace("\r\n", "\n")
        if kind == "markdown" or (kind == "raw" and source.startswith("---")):
            latex = markdown.as_latex(source, has_front_matter=number == 1)
        elif kind == "raw" or source.startswith("%%latex"):
            latex = source
        else:
            continue
        for line, words in enumerate(f"{latex}\n".split("\n"), 1):
            pieces.append((f"{words}\n", Place(line=line, part=f"cell {number}")))
    return joined(pieces)
