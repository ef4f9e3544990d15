"""Identities, from LaTeX text to verdict, beside Math-Verify. Each is new, so that no cache on either side helps."""

from collections.abc import Iterator
from random import Random

import math_verify

import proofs_check
from benchmarks.timing import Row, once

SMALL = (
    (r"(x + A y)^2 - (x - A y)^2", r"4 \cdot A x y"),
    (r"\frac{A}{x^2 + 1} + \frac{B}{y^2 + 1}", r"\frac{A y^2 + B x^2 + A + B}{(x^2 + 1)(y^2 + 1)}"),
    (r"(A x - B)(A x + B)", r"(A x)^2 - B^2"),
    (r"\frac{x^4 - A^2}{x^2 + A}", r"x^2 - A"),
)
LARGE = (
    (r"(A x^2 + B y^2)(A z^2 + B w^2) - (A x z + B y w)^2", r"A \cdot B (x w - y z)^2"),
    (r"(x + A y + B z)^3 - x^3 - (A y)^3 - (B z)^3", r"3 (x + A y)(A y + B z)(x + B z)"),
    (
        r"\frac{x^2}{x^2 + A} \cdot \frac{y^2}{y^2 + B} + \frac{A}{x^2 + A} + \frac{B x^2}{(x^2 + A)(y^2 + B)} + z",
        r"\frac{(z + 1)(w^2 + A)}{w^2 + A}",
    ),
)


def _drawn(forms: tuple[tuple[str, str], ...], random: Random, count: int) -> list[list[str]]:
    table = [str.maketrans({"A": str(random.randint(2, 999)), "B": str(random.randint(2, 999))}) for _ in range(count)]
    return [[side.translate(numbers) for side in forms[n % len(forms)]] for n, numbers in enumerate(table)]


def _ours(pairs: list[list[str]]) -> None:
    for left, right in pairs:
        assert proofs_check.prove(f"{left} = {right}").verdict == "proved", left


def _theirs(pairs: list[list[str]]) -> None:
    for left, right in pairs:
        assert math_verify.verify(math_verify.parse(f"${left}$"), math_verify.parse(f"${right}$")), left


def rows() -> Iterator[Row]:
    random = Random(0)
    for size, forms in (("small", SMALL), ("larger", LARGE)):
        warm, pairs = _drawn(forms, random, 8), _drawn(forms, random, 60)
        _ours(warm)
        _theirs(warm)
        ours, theirs = (once(lambda work=work, pairs=pairs: work(pairs)) / len(pairs) for work in (_ours, _theirs))
        yield Row(f"A {size} identity, from Python", ours, "Math-Verify", theirs, 5)
