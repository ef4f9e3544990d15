import sys
from importlib.util import find_spec
from subprocess import run

import pytest

from proofs_check.scanner.paper import Paper
from proofs_check.scanner.parting import parts
from proofs_check.scanner.tasks import OFTEN_NEEDED

FILLER = "".join(rf"\[ {n} z (w + 1) = z w + z + {n - 1} z (w + 1) \]" + "\n" for n in range(2, 24))


def cut(tmp_path, text):
    (tmp_path / "cut.tex").write_text(text)
    links = Paper(tmp_path / "cut.tex").links
    found = list(parts(links))
    assert [link for part in found for link in part.own] == links
    return found


def test_a_short_paper_is_one_part(tmp_path):
    assert len(cut(tmp_path, r"\[ 2x = x + x \] \section{Two} \[ 3x = x + 2x \]")) == 1


def test_a_longer_paper_is_cut_only_at_a_section(tmp_path):
    assert len(cut(tmp_path, 2 * FILLER)) == 1
    first, second = cut(tmp_path, rf"{FILLER} \[ y = y \] \section{{Two}} {FILLER}")
    assert (len(first.own), len(second.own)) == (23, 22)


@pytest.mark.parametrize(("factor", "status"), [(2, "confirmed"), (3, "needs-context")])
def test_a_slip_in_an_earlier_part_is_blamed_once(scan, tmp_path, factor, status):
    text = rf"""{FILLER} Let \[ y = (a + b)^2 - b^2 + c \] Expanding gives \[ y = a^2 + 3 a b + c \label{{y}} \]
    \section{{Two}} From \eqref{{y}} we get \[ y - c - a^2 + a = a ({factor} b + 1) \] {FILLER}"""
    assert len(cut(tmp_path, text)) == 2
    result = scan(text)
    assert [step.read_as for step in result.suspects] == ["y = a^2 + 3 a b + c"]
    assert result.steps[24].status == status


def test_what_an_idle_worker_imports_exists():
    assert all(find_spec(name) for name in OFTEN_NEEDED)


@pytest.mark.parametrize(
    ("module", "spared"),
    [("tasks", {"proofs_check.manuscript.document", "proofs_check.engine"}), ("scanning", {"flint"})],
)
def test_each_process_starts_with_only_its_own_half(module, spared):
    program = f"import sys, proofs_check.scanner.{module}; print(*sys.modules)"
    loaded = run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {*spared, "numpy", "sympy", "z3", "lark"}.intersection(loaded)
