"""Lines above the first section are read once, and every section reads as if it had read them itself."""

from pathlib import Path
from random import Random

import pytest

from proofs_check.claims_file import read_claims
from proofs_check.claims_file.scopes import ScopeReader

SHARED = [
    *("let a = x (y + 1)", "let b = e^{x}", "let c = p^h", "let w = MC", "let s = x_i + x_1", r"let u = \Delta p"),
    *("let g = k^2", "let m = g'", "let v = z^1", "let l = E z", r"let o = \epsilon", "let r = y_{t-1}", "let n = I"),
    *("function f(x)", "assume f(x) < f(j) for all x < j", "real h", "real M, C", "integer i", "random X"),
    *("index i = 1, \\dots, N", "let S_i = q_i", "assume 0 < x < 1", "solve q as q^*: q maximises q - q^2", "let ("),
]
OWN = [
    *("claim x(y) = 1", "claim e > 0", "real e", "real h", "real p^h", "real MC", "integer i", "claim i > 0"),
    *(r"claim \sum_{i=1}^{n} x_i > 0", r"claim \sum_{i=1}^{3} s > 0", r"real \Delta", "claim k' > 0", "claim j > 0"),
    *("claim z^0 < z^1", "random Z", "random z", "claim ε > 0", "let y_t = 1", "let x = 2", "assume I > 0", "real a"),
    *("claim a + b + c > 0", "claim m + w + s > u", "claim v + l + o + r > n", "let B = a + 1", "claim B > 0"),
    *(
        "function x(y)",
        "function G(e)",
        "claim q^* > S_1",
        "index t = 1, \\dots, T",
        r"random W \sim N(0, 1)",
        "real (",
    ),
    *(r"claim \text{MC} > 0", "solve y as Y: y = a", "matrix A: 2 \\times 2", "claim E[X] > 0", "derive x from x = a"),
]


def generated(seed):
    rng = Random(seed)
    shared = sorted(rng.sample(SHARED, rng.randint(1, 5)), key=SHARED.index)
    sections = (["section s", *rng.sample(OWN, rng.randint(1, 3)), "claim a > 0"] for _ in range(6))
    return "\n".join([*shared, *(line for section in sections for line in section)])


def assert_read_alike(text, monkeypatch):
    once = read_claims(text)
    with monkeypatch.context() as patch:
        patch.setattr(ScopeReader, "with_lines", lambda *_: None)
        again = read_claims(text)
    assert once == again, text
    scopes = [[item.scope for item in items if hasattr(item, "scope")] for items in (once, again)]
    assert [scope.labels for scope in scopes[0]] == [scope.labels for scope in scopes[1]]


def test_generated_sections_read_as_if_alone(monkeypatch):
    for seed in range(150):
        assert_read_alike(generated(seed), monkeypatch)


def test_the_bundled_papers_read_as_if_alone(monkeypatch):
    files = sorted((Path(__file__).parents[2] / "proofs_check" / "papers" / "bandit_games").glob("*.claims"))
    assert files
    for file in files:
        assert_read_alike(file.read_text(encoding="utf-8"), monkeypatch)


@pytest.mark.parametrize(
    "own", ["", "assume x > 0", "integer x", "let b = x^2 + y", "function f(z)", r"claim \sum_{i=1}^n y_i = 0"]
)
def test_shared_lines_are_read_once(own, monkeypatch):
    shared = "".join(f"let a_{{{n}}} = x + {n}\n" for n in range(30))
    sections = "".join(f"section s\n{own}\nclaim a_{{{n}}} \\ge x\n" for n in range(30))
    taken, take = [], ScopeReader.take
    monkeypatch.setattr(ScopeReader, "take", lambda scope, entry: taken.append(entry) or take(scope, entry))
    assert all(hasattr(item, "scope") for item in read_claims(shared + sections))
    assert len(taken) <= 3 * 30
