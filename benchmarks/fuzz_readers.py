"""Mutates claims files at random and reads them. A crash, or a claim that does not read back, is a finding."""

import argparse
import random
import re
import sys
import time
import traceback
from pathlib import Path

from proofs_check.claim import Claim
from proofs_check.claims_file import read_claims, standalone
from proofs_check.errors import InputError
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


def mutated(text: str, chance: random.Random) -> str:
    pieces = PIECE.findall(re.sub(r"%.*", "", text))
    for _ in range(chance.randint(1, 3)):
        at, source = chance.randrange(len(pieces) + 1), chance.randrange(len(pieces) + 1)
        new = chance.choice([[], [chance.choice(INSERTIONS)], pieces[source : source + chance.randint(1, 8)]])
        pieces[at : at + chance.randint(0, 2)] = new
    return "".join(pieces)


def finding(text: str) -> str | None:
    try:
        for claim in read_claims(text):
            if isinstance(claim, Claim):
                (again,) = read_claims(standalone(claim))[-1:]
                if not isinstance(again, Claim) or (again.statement, again.scope) != (claim.statement, claim.scope):
                    return f"{standalone(claim)}does not read back: {getattr(again, 'message', 'another tree')}"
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
    trials, seen = 0, set()
    while time.monotonic() < end:
        text, trials = mutated(chance.choice(texts), chance), trials + 1
        if (found := finding(text)) and (kind := re.sub(r"`.*?`|\d", "", found.splitlines()[-1])) not in seen:
            seen.add(kind)
            print(f"{text!r}\n{found}\n", flush=True)
    print(f"{trials} texts, {len(seen)} kinds of finding")
    return 1 if seen else 0


if __name__ == "__main__":
    sys.exit(main())
