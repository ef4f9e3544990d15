"""`a \\propto b` as an equation between kernels, in the variables that the head of its chain names."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.kernels import depends, kernel
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.judgement import Judgement
from proofs_check.scanner.reading.links import Link, Reading
from proofs_check.scanner.status import Status


def as_equation(link: Link) -> Link | None:
    left, right = link.readings[0].left, link.readings[0].right
    if link.relation != r"\propto" or link.aside or left is None or right is None:
        return None
    own = link.customs.varying
    if not (own and depends(left, own) and depends(right, own)):
        return None
    said = rf"\text{{it is a proportion in }} {', '.join(map(shown, own))}"
    reading = Reading(kernel(left, own), kernel(right, own), assumed=(said,))
    return replace(link, relation="=", readings=(reading,), head=None)


def restored(found: Judgement, link: Link) -> Judgement:
    """A factor that is missing may be a flat prior, so only a plain edit raises an alarm."""
    slip = found.slip and replace(found.slip, fact=replace(found.slip.fact, link=link))
    if found.status == Status.CONFIRMED or (slip and slip.edit.kind in changes.PLAIN):
        return replace(found, link=link, slip=slip)
    return Judgement(link, Status.NEEDS_CONTEXT, link.readings[0])
