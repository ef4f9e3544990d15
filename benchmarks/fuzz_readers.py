"""Mutates claims files and papers, and reads them. A crash, or a claim that does not read back, is a finding."""

import argparse
import random
import re
import sys
import tempfile
import time
import traceback
from dataclasses import replace
from pathlib import Path

import proofs_check
from proofs_check.claims_file import read_claims, standalone
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from symbolic.latex import signs, vocabulary

ROOT = Path(__file__).resolve().parent.parent
PIECE = re.compile(r"\\[A-Za-z]+|\\.|[A-Za-z]{2,}|.", re.DOTALL)
INSERTIONS = [
    *sorted({*signs.SIGNS, *vocabulary.KEYWORDS, *vocabulary.FUNCTIONS, *vocabulary.ARGUMENT_COUNTS}),
    *"{}{}^_^_'$%#&\n\t0123deExt²₁−√β𝛽\u0304\u200b\0",
    *sorted(vocabulary.commands("partial Delta left right def sqrt eqref end{cases} int_0^1 sum_{i=1}^n")),
    *("**", "_i", "dx", r"\lim_{x\to0}"),
]


def sections() -> list[str]:
    files = [path for folder in ("tests", "examples", "proofs_check") for path in (ROOT / folder).rglob("*.claims")]
    parts = (part for path in sorted(files) for part in re.split(r"\n(?=section )", path.read_text(encoding="utf-8")))
    return [part for part in parts if "claim" in part and len(part) < 800]


def passages() -> list[tuple[str, str]]:
    """Sections of the scanner's test papers, each with its file's suffix."""
    papers = sorted((ROOT / "tests" / "scanner" / "papers").iterdir())
    split = re.compile(r"\n(?=## |\\section)").split
    return [(part, path.suffix) for path in papers for part in split(path.read_text(encoding="utf-8"))]


def mutated(text: str, chance: random.Random) -> str:
    pieces = PIECE.findall(re.sub(r"%.*", "", text))
    for _ in range(chance.randint(1, 3)):
        at, source = chance.randrange(len(pieces) + 1), chance.randrange(len(pieces) + 1)
        new = chance.choice([[], [chance.choice(INSERTIONS)], pieces[source : source + chance.randint(1, 8)]])
        pieces[at : at + chance.randint(0, 2)] = new
    return "".join(pieces)


def is_same(claim: Claim, again: Claim) -> bool:
    """A standalone text may add definitions of its own."""
    kept = {name: again.scope.definitions.get(name) for name in claim.scope.definitions}
    return (again.statement, replace(again.scope, definitions=kept)) == (claim.statement, claim.scope)


def finding(text: str) -> str | None:
    try:
        for claim in read_claims(text):
            if isinstance(claim, Claim):
                (again,) = read_claims(standalone(claim))[-1:]
                if not isinstance(again, Claim) or not is_same(claim, again):
                    return f"{standalone(claim)}does not read back: {getattr(again, 'message', 'another tree')}"
    except InputError:
        return None
    except Exception:
        return traceback.format_exc(limit=-2)
    return None


def scan_finding(text: str, suffix: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "paper" + suffix)
        path.write_text(text, encoding="utf-8")
        try:
            proofs_check.scan(path, draft=Path(folder, "draft.claims")).render("html")
        except InputError:
            return None
        except Exception:
            return traceback.format_exc(limit=-2)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, texts, end = random.Random(options.seed), sections(), time.monotonic() + options.seconds
    papers, trials, seen = passages(), 0, set()
    while time.monotonic() < end:
        # A scan takes many times as long as a claims file, so this gives each about half of the time.
        text, suffix = chance.choice(papers) if trials % 20 == 0 else (chance.choice(texts), "")
        text, trials = mutated(text, chance), trials + 1
        found = scan_finding(text, suffix) if suffix else finding(text)
        if found and (kind := re.sub(r"`.*?`|\d", "", found.splitlines()[-1])) not in seen:
            seen.add(kind)
            print(f"{text!r}\n{found}\n", flush=True)
    print(f"{trials} texts, {len(seen)} kinds of finding")
    return 1 if seen else 0


if __name__ == "__main__":
    sys.exit(main())
