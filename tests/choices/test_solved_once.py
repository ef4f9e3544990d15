"""A `solve` line is settled once in a run, however many claims rest on it and whoever asks for them."""

import os
import subprocess
import sys

import pytest

# Each process of the run, workers too, notes every line that it sets out to settle.
COUNTER = """
import os, sys
from importlib.machinery import PathFinder

class Counting:
    def find_spec(self, name, path, target=None):
        if name != "proofs_check.choices.settling":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def exec_module(module):
            load(module)
            settle = module.settle

            def counted(node, region):
                with open(os.environ["SETTLED"], "a") as log:
                    print(*node.names, file=log)
                return settle(node, region)

            module.settle = counted

        spec.loader.exec_module = exec_module
        return spec

sys.meta_path.insert(0, Counting())
"""
LINES = r"""
assume 0 < c < a
solve q_2 as R(q_1): q_2 maximises (a - q_1 - q_2 - c) q_2 subject to q_2 \ge 0
solve q_1 as q_1^*: q_1 maximises (a - q_1 - R(q_1) - c) q_1 subject to q_1 \ge 0
solve x as J: x maximises \lfloor x \rfloor - x^2
"""
FORMS = [
    "claim q_1^* < a + #",
    r"claim \frac{\partial q_1^*}{\partial c} < #",
    r"claim R(# a) \ge 0",
    r"claim R(z) \ge -# for all z",
    "derive # q_1^*",
    "claim J < #",
]
COMMAND = "import sys; from proofs_check.cli import main; main(sys.argv[1:])"
WAYS = {
    "one job": ["-c", COMMAND, "check", "--timeout", "60", "--jobs", "1"],
    "three jobs": ["-c", COMMAND, "check", "--timeout", "60", "--jobs", "3"],
    "Python": ["-c", "import sys, proofs_check; print(proofs_check.check(sys.argv[1], timeout=60).render('text'))"],
    "pytest": ["-m", "pytest", "-p", "no:cacheprovider", "--claims-timeout", "60"],
}


@pytest.mark.parametrize("way", WAYS)
def test_each_line_is_settled_once(way, tmp_path):
    claims = [f"section s\n{form.replace('#', str(n))}" for n in (1, 2, 3) for form in FORMS]
    (tmp_path / "model.claims").write_text(LINES + "\n".join(claims))
    (tmp_path / "sitecustomize.py").write_text(COUNTER)
    paths = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    settings = {**os.environ, "PYTHONPATH": paths, "SETTLED": str(tmp_path / "settled")}
    done = subprocess.run(
        [sys.executable, *WAYS[way], "model.claims"], cwd=tmp_path, env=settings, capture_output=True, text=True
    )
    assert ("15 passed" if way == "pytest" else "15 proved") in done.stdout, done.stdout + done.stderr
    assert sorted((tmp_path / "settled").read_text().split()) == ["J", "R", "q_1^*"]
