"""Puts generated claims of known truth to each prover alone, and to the search. A wrong answer is a fault."""

import argparse
import os
import sys
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PROOFS_CHECK_STRICT"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.soundness.examiner import PROVERS, Tally, examine  # noqa: E402
from tests.soundness.generators import LABELS, sample  # noqa: E402

# Every so many claims, each prover gets so many steps. The first row lifts every limit but the prover's own.
BUDGETS = ((1000, 10**9), (50, 80), (1, 4))


def summary(tally: Tally) -> str:
    families = sorted({family for family, _ in tally.claims})
    lines = [f"{'family':32}" + "".join(f"{label:>10}" for label in LABELS)]
    lines += [f"{name:32}" + "".join(f"{tally.claims[name, label]:10}" for label in LABELS) for name in families]
    lines += ["", f"{'prover, subgoals included':32}{'ran':>10}{'proved':>10}"]
    lines += [f"{name:32}{tally.ran[name]:10}{tally.proved[name]:10}" for name in PROVERS]
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options, tally = parser.parse_args(), Tally()
    for number in range(1, options.claims + 1):
        steps = next(steps for period, steps in BUDGETS if number % period == 0)
        if fault := examine(sample(f"{options.seed}.{number}"), tally, steps):
            print(f"% {options.seed}.{number}\n{fault}\n", flush=True)
    print(
        f"{summary(tally)}\n\n{options.claims} claims, {len(tally.faults)} faults, {time.process_time():.0f} s of CPU"
    )
    return 1 if tally.faults else 0


if __name__ == "__main__":
    sys.exit(main())
