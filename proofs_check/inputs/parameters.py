"""Reading a model's parameters, exactly, from the command line, JSON or Python."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path
from typing import Any

from proofs_check.inputs.files import MAX_FILE_BYTES, read_text
from proofs_check.records.errors import InputError

MAX_NUMBER_LENGTH = 4000
REQUIRED: Any = object()
_DECIMAL = r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?"

_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))
# A tab or a line break may be meant, so those count only where they begin a command.
_LOST_BACKSLASH = re.compile(
    r"[\a\x08\f\v][a-z]*|\r[a-z]+|\t(heta|au|imes|ext|ilde|an|frac|o\b|op\b)[a-z]*|\n(u|eq?|eg|ot|otin|abla)(?![a-z])"
)


def rational(raw: Any) -> Fraction:
    """A decimal or a fraction. A float means the decimal that it prints as."""
    if isinstance(raw, Fraction):
        return raw
    text = unicodedata.normalize("NFKC", str(raw)).replace("−", "-").replace("⁄", "/").strip()
    if len(text) > MAX_NUMBER_LENGTH:
        raise InputError(f"a number may have at most {MAX_NUMBER_LENGTH} characters")
    if re.fullmatch(r"[-+]?\d+,\d+", text):
        raise InputError(f"{text} has a decimal comma; write {text.replace(',', '.')}")
    if re.fullmatch(rf"[-+]?{_DECIMAL}\s*%", text):
        raise InputError(f"{text} is a percentage; write {Decimal(text[:-1]).scaleb(-2):f}")
    if not re.fullmatch(rf"[-+]?{_DECIMAL}(\s*/\s*{_DECIMAL})?", text):
        raise InputError(f"{text!r} is not a number; write a decimal such as 0.25 or a fraction such as 1/4")
    numerator, _, denominator = text.partition("/")
    if denominator and not Fraction(denominator):
        raise InputError(f"{text} divides by zero")
    return Fraction(numerator) / Fraction(denominator or 1)


def latex_text(raw: Any) -> str:
    r"""In a Python or JSON string `\frac` starts with a form feed, and the rest would read as r·a·c."""
    text = str(raw)
    if lost := _LOST_BACKSLASH.search(text):
        command = f"\\{_ESCAPES[lost[0][0]]}{lost[0][1:]}"
        raise InputError(f'{command} has become a control character; double each backslash, or in Python write r"…"')
    return text


def integer(raw: Any) -> int:
    value = rational(raw)
    if value.denominator != 1:
        raise InputError(f"{raw} is not a whole number")
    return value.numerator


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"{key} is given twice")
        table[key] = value
    return table


def parse_json(text: str) -> Any:
    """JSON with its decimals kept as typed, and no key given twice."""
    try:
        return json.loads(text, parse_float=str, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        advice = "JSON needs double quotes and doubled backslashes, and allows no comment or closing comma"
        raise InputError(
            f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}; {advice}"
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> Any:
    text = read_text(path, limit)
    try:
        return parse_json(text)
    except InputError as error:
        raise InputError(f"{path}: {error if text.strip() else 'the file is empty'}") from None


def list_of(read: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    """A reader of lists, which the command line gives as JSON text."""

    def read_list(raw: Any) -> list[Any]:
        items = parse_json(raw) if isinstance(raw, str) and raw.lstrip().startswith("[") else raw
        if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
            raise InputError(f"{raw!r} is not a list; write one such as [0.25, 0.75]")
        return [read(item) for item in items]

    return read_list


@dataclass(frozen=True)
class Parameter:
    """`default` is read like a given value, unless it is None."""

    name: str
    meaning: str
    read: Callable[[Any], Any] = rational
    default: Any = REQUIRED


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    names = list(known)
    close = [n for n in names if n.lower() == name.lower()] or get_close_matches(name, names, 1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"there is no {kind} {name!r}.{hint} Choose from: {', '.join(names)}")


def _spelt_out(name: str) -> str:
    r"""`δ` and `\delta` as `delta`, and `λ₀` as `lambda0`."""

    def letter(greek: re.Match[str]) -> str:
        word = unicodedata.name(greek[0], greek[0]).split()[-1].replace("LAMDA", "LAMBDA")
        return word.title() if greek[0].isupper() else word.lower()

    return re.sub("[Α-Ωα-ω]", letter, unicodedata.normalize("NFKC", name)).strip().removeprefix("\\")


def by_spelt_name(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return _unique([(_spelt_out(name), value) for name, value in pairs])


def read_parameters(parameters: Iterable[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    by_name = {parameter.name: parameter for parameter in parameters}
    given = by_spelt_name(given.items())
    for name in given:
        if name not in by_name:
            raise unknown("parameter", name, by_name)
    if missing := [p for p in by_name.values() if p.default is REQUIRED and given.get(p.name) is None]:
        raise InputError("give a value for " + ", ".join(f"{p.name} ({p.meaning})" for p in missing))
    values = {}
    for name, parameter in by_name.items():
        raw = parameter.default if given.get(name) is None else given[name]
        try:
            values[name] = None if raw is None else parameter.read(raw)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return values
