"""Laws, families, matrices, wording, `derive`, `evaluate` and `--explain`, from Python, warm, small and large."""

import statistics
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import proofs_check
from benchmarks import feature_claims as claims
from benchmarks import feature_peers as peers
from benchmarks.timing import Row, shown, side_by_side

MODELS = Path(__file__).parents[1] / "tests" / "choices" / "models.claims"
SCRIPT = "a SymPy script"
# The work, with # for its size; the claims; a small and a large size; and the peer, if there is a fair one.
FEATURES: list[tuple[str, claims.Maker, int, int, str]] = [
    ("Posterior variance from # normal signals", claims.signals, 2, 6, "SymPy matrices"),
    ("Posterior from # binary signals", claims.coins, 2, 12, ""),
    ("Mean of the highest of # values", claims.bids, 2, 6, ""),
    ("Variance of a sum of # returns", claims.portfolio, 2, 4, "sympy.stats"),
    ("Logit shares of # goods", claims.logit, 3, 8, SCRIPT),
    ("# sums over any number of varieties", claims.varieties, 2, 16, ""),
    ("Cournot with # unequal firms", claims.cournot, 2, 16, SCRIPT),
    ("A chain of # sellers", claims.stages, 2, 16, ""),
    ("Demand for # goods", claims.basket, 2, 8, ""),
    ("A determinant of size #", claims.determinant, 2, 8, "SymPy matrices"),
    ("Stability of # markets", claims.stability, 2, 8, ""),
    ("A product of # projections of any size", claims.least_squares, 2, 16, ""),
    ("`O(…)` after # terms", claims.remainder, 2, 6, "sympy.series"),
    ("`sufficiently large`, with # powers", claims.eventually, 2, 32, ""),
    ("`exists unique`, with # powers", claims.unique, 2, 32, ""),
    ("`derive` # prices", claims.system, 2, 8, "sympy.solve"),
    ("`evaluate` an integral to # digits", claims.integral, 30, 200, "mpmath.quad"),
    ("`--explain` on # fractions", claims.fractions, 2, 4, ""),
]
_numbers = count(2)


def _times(maker: claims.Maker, size: int, has_peer: bool, path: Path) -> list[float]:
    options = {"digits": size} if maker is claims.integral else {"explain": maker is claims.fractions}

    def ours() -> None:
        path.write_text(maker(size, next(_numbers)))
        [result] = proofs_check.check(path, jobs=1, timeout=60, **options)
        assert result.verdict == "proved" and (result.argument or not options.get("explain")), result

    def theirs() -> None:
        getattr(peers, maker.__name__)(size, next(_numbers))

    return side_by_side(ours, *[theirs][:has_peer], rounds=3)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for work, maker, few, many, peer in FEATURES:
            small, large = (_times(maker, size, bool(peer), Path(folder, "work.claims")) for size in (few, many))
            ratio = f", {small[1] / small[0]:.2f}×" if peer else ""
            yield Row(f"{work.replace('#', str(many))} ({few}: {shown(small[0])}{ratio})", large[0], peer, *large[1:])
    seconds = [result.seconds for result in proofs_check.check(MODELS, jobs=1, repair=False)]
    yield Row(f"The median of {len(seconds)} claims on models", statistics.median(seconds), "the limit", 0.5, 1)
