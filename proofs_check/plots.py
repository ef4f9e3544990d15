"""The figures that users ask for by name: a model's own, or one drawn from a claims file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure as Canvas

from proofs_check.figures import model_figure, model_figures
from proofs_check.figures.region import region_of
from proofs_check.inputs.parameters import Parameter, read_parameters, unknown
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.running.run import run
from proofs_check.running.targets import collect

PARAMETERS = (
    Parameter("file", "a claims file or a bundled paper", str),
    Parameter("claim", "the id of a refuted claim; default: the first", str, "*"),
    Parameter("x", "the variable across", str, None),
    Parameter("y", "the variable up", str, None),
)


def figure(name: str, /, **params: Any) -> Canvas:
    """A model's figure, or `region`, which shows where a claim in a file fails."""
    if name == "region":
        return region_in_file(params)
    known = ["region"]
    for other, about in model_figures():
        if other == name:
            return model_figure(about, params)
        known.append(other)
    raise unknown("figure", name, known)


def region_in_file(given: Mapping[str, Any]) -> Canvas:
    params = read_parameters(PARAMETERS, given)
    report = run(collect([params["file"]]), Options(only=params["claim"], repair=False))
    refuted = [result for result in report if result.script]
    if not refuted:
        raise InputError(
            f"no formula is refuted there, so there is no region to draw ({report[0].id}: {report[0].verdict})"
        )
    canvas = region_of(refuted[0], [name for name in (params["x"], params["y"]) if name])
    if canvas is None:
        raise InputError(f"{refuted[0].id} has no real variable that can move while its counterexample's others stay")
    return canvas
