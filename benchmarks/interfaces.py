"""Whole processes: each command cold, and how a run grows with its claims and shrinks with its jobs."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

from benchmarks import feature_claims
from benchmarks.features import FEATURES
from benchmarks.timing import Row, once, shown, side_by_side

EXAMPLES = Path(__file__).parents[1] / "examples"
COMMAND = str(Path(sys.executable).with_name("proofs-check"))
PYTEST = (sys.executable, "-m", "pytest", "-p", "no:cacheprovider")
FORMS = (
    r"\frac{A x}{x + B y} < A",
    r"A x + \frac{B}{x} \ge 2\sqrt{A \cdot B}",
    r"(A x + B y)^2 \le (A^2 + B^2)(x^2 + y^2)",
    r"\ln(A x) \le A x - 1",
    r"(x^{\delta} y)^{A} = x^{A \delta} y^{A}",
    r"\sum_{t=0}^\infty A \delta^t = \frac{A}{1 - \delta}",
    r"\frac{x}{x + A} is strictly concave in x",
)


def _run(*args: object, allowed: tuple[int, ...] = (0, 1)) -> None:
    done = subprocess.run(list(map(str, args)), capture_output=True, text=True, check=False)
    assert done.returncode in allowed, done.stdout + done.stderr


def _peak_megabytes(*args: str) -> float:
    """Asks a fresh process, since a child of this one starts with its parent's peak."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", script, *args]))
    return peak / (1 << (20 if sys.platform == "darwin" else 10))


def _claims(folder: str, count: int) -> Path:
    random, path = Random(count), Path(folder, f"{count}.claims")
    lines = [r"assume x > 0, y > 0, 0 < \delta < 1"]
    for n in range(count):
        numbers = str.maketrans({"A": str(random.randint(2, 60)), "B": str(random.randint(2, 999))})
        lines.append(f"claim {FORMS[n % len(FORMS)].translate(numbers)}")
    path.write_text("\n".join(lines))
    return path


def _three_ways(work: str, path: Path) -> Row:
    script = f"import proofs_check; assert not proofs_check.check({str(path)!r}, jobs=1).status"
    ways = ((COMMAND, "check", path, "--jobs", 1), (sys.executable, "-c", script), (*PYTEST, path))
    command, python, pytest = (once(partial(_run, *way, allowed=(0,))) for way in ways)
    return Row(f"`check`, {work}, one job (Python: {shown(python)}; pytest: {shown(pytest)})", command)


def _features(path: Path) -> Iterator[Row]:
    for size, column in (("small", 2), ("large", 3)):
        path.write_text("\n".join(f"section {one[1].__name__}\n{one[1](one[column], 3)}" for one in FEATURES))
        yield _three_ways(f"{len(FEATURES)} {size} claims, one on each feature", path)
    report = ("-o", path.with_suffix(".html"), "--no-repair")
    for work, maker, few, options in (
        ("claims on one model", feature_claims.one_model, 20, ()),
        ("shared lines and sections", feature_claims.shared_lines, 80, ()),
        ("results with errata, as HTML", feature_claims.results, 30, report),
    ):
        seconds = []
        for size in (few, 10 * few):
            path.write_text(maker(size, 3))
            seconds.append(once(partial(_run, COMMAND, "check", path, "--jobs", 1, *options, allowed=(0,))))
        yield Row(f"`check`, {10 * few} {work}", seconds[1], f"11 × {few}", 11 * seconds[0], 1)


def rows() -> Iterator[Row]:
    command = partial(_run, COMMAND)
    prove = partial(command, "prove", r"\frac{x}{1+x} < 1", "--assume", "x > 0")
    cold, sympy = side_by_side(prove, partial(_run, sys.executable, "-c", "import sympy"), rounds=11)
    yield Row("A cold `prove`, whole process", cold, "`import sympy`", sympy, 1)
    with tempfile.TemporaryDirectory() as folder:
        few, many = _claims(folder, 200), _claims(folder, 2000)
        small, shared = (once(partial(command, "check", path, "--jobs", n)) for path, n in ((few, 1), (many, 2)))
        peak: list[float] = []
        large = once(lambda: peak.append(_peak_megabytes(COMMAND, "check", str(many), "--jobs", "1")))
        yield Row(f"`check`, 2,000 claims (largest process {peak[0]:.0f} MB)", large, "11 × 200 claims", 11 * small, 1)
        yield Row("`check`, 2,000 claims, two jobs", shared, "one job", large, 1.7)
        yield _three_ways("200 claims", few)
        yield from _features(Path(folder, "features.claims"))
        growth = ("delta=0.5", "beta=0.5", "q=0.5", "L=2", "H=4", "z=2")
        for work, args in {
            "`check`, all five papers": ("check",),
            "`check`, an example with repairs, as HTML": ("check", EXAMPLES, "-o", Path(folder, "report.html")),
            "`eval`, 1,000 digits": ("eval", "growth.saving_rate", *growth, "--digits", 1000),
            "`solve smdp`": ("solve", "smdp", "--params", EXAMPLES / "monopoly-smdp.json"),
            "`latex --steps`": ("latex", "poisson-bandit.p_hat_equation", "--steps"),
            "`plot`": ("plot", "search", "-o", Path(folder, "figure.pdf")),
        }.items():
            yield Row(work, once(partial(command, *args)))
