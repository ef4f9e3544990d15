"""Helpers for the tests of the monopoly, search and growth models."""

import json
from dataclasses import replace
from fractions import Fraction

from proofs_check import registry
from proofs_check.papers.solutions import REFERENCE
from proofs_check.records.verdict import Verdict
from proofs_check.solution import formula, solve
from symbolic.models.derivation import Derivation


def reference(model):
    return json.loads((REFERENCE / f"{model}.json").read_text())


def assert_matches(model, case):
    solution = solve(model, case["params"], 40)
    assert solution.verdict is Verdict.SUPPORTED
    for name, text in case["values"].items():
        assert abs(Fraction(solution.values[name]) - Fraction(text)) <= abs(Fraction(text)) / 10**38, name


def assert_all_digits(model, params, digits):
    solution = solve(model, params, digits)
    assert solution.verdict is Verdict.SUPPORTED
    assert not solution.errors
    assert not any(name.endswith("at_least") for name in solution.values)
    return solution


def value_of(name, digits=30, **params):
    [text] = formula(name).at(params, digits).values.values()
    return Fraction(text)


def plant(monkeypatch, module, name, change, step=-1):
    """Makes a derivation end in a wrong formula."""
    right = getattr(module, name)

    def wrong(*args):
        steps = list(right(*args).steps)
        steps[step] = replace(steps[step], right=change(steps[step].right))
        return Derivation(steps, right(*args).meanings)

    monkeypatch.setattr(module, name, wrong)


def entry_verdict(id):
    return registry.paper("esponda-pouzo").entries[id].run(0).verdict


def drawn_points(model, **params):
    """The equilibria that the model's figure marks."""
    from matplotlib.figure import Figure

    from proofs_check.inputs.parameters import read_parameters

    figure, canvas = registry.model(model).figures[model], Figure()
    figure.draw(canvas, read_parameters(figure.parameters, params))
    return [tuple(line.get_xydata()[0]) for line in canvas.axes[0].lines if line.get_label().startswith("equilibrium")]
