"""Sets the verdicts on generated claims against an interpreter that evaluates each claim as it is written."""

import argparse
import json
import os
import signal
import sys
import time
from collections import Counter
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.second_opinion_faults import FAULTS  # noqa: E402
from proofs_check.records.verdict import Verdict  # noqa: E402
from tests.second_opinion.comparison import Comparison, examine  # noqa: E402

# Seconds of CPU after which a claim is set aside, and shown.
PATIENCE = 5


class TooSlow(BaseException):
    """No `Exception`, which the ladder would take for a broken prover."""


def _give_up(*_: object) -> None:
    raise TooSlow


def examined(seed: int) -> Comparison:
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        return examine(seed)
    except TooSlow:
        print(f"% seed {seed} was set aside after {PATIENCE} s", flush=True)
        return Comparison(Verdict.UNCHECKED)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def campaign(seeds: range, record: Path | None) -> int:
    """Each seed's result is a line of the record, so a run that is stopped goes on where it was."""
    lines = record.read_text().splitlines() if record and record.exists() else []
    done = {row["seed"]: row for row in map(json.loads, lines)}
    with open(record or os.devnull, "a", buffering=1) as output:
        for seed in seeds:
            if seed not in done:
                done[seed] = {"seed": seed, **vars(examined(seed))}
                print(json.dumps(done[seed]), file=output)
            if done[seed]["disagreement"]:
                print(f"section seed {seed}\n{done[seed]['disagreement']}\n", flush=True)
    rows = [done[seed] for seed in seeds]
    print(f"% {'verdict':12}{'claims':>8}{'checked':>9}")
    for verdict, count in Counter(row["verdict"] for row in rows).most_common():
        print(f"% {verdict:12}{count:8}{sum(row['checked'] for row in rows if row['verdict'] == verdict):9}")
    rewritings = Counter(row["rewriting"] for row in rows if row["rewriting"])
    print("% judged again:", ", ".join(f"{count} {name}" for name, count in rewritings.most_common()))
    wrong = sum(bool(row["disagreement"]) for row in rows)
    print(f"% {len(rows)} claims, {wrong} disagreements, {time.process_time():.0f} s of CPU")
    return 1 if wrong else 0


def planted(seeds: range) -> int:
    """A fault is found by a claim on which there is a disagreement with it, and none without it."""
    missed = 0
    for name, plant in FAULTS.items():
        for count, seed in enumerate(seeds, 1):
            with plant():
                found = examined(seed).disagreement
            if found and not examined(seed).disagreement:
                print(f"section {name}: found after {count} claims\n{found}\n", flush=True)
                break
        else:
            missed += 1
            print(f"% {name}: not found in {len(seeds)} claims\n", flush=True)
    return 1 if missed else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--record", type=Path, help="a file of results to add to; its seeds are not run again")
    parser.add_argument("--planted", action="store_true", help="put old faults back, and count the claims to find each")
    options = parser.parse_args()
    seeds = range(options.start, options.start + options.claims)
    return planted(seeds) if options.planted else campaign(seeds, options.record)


if __name__ == "__main__":
    sys.exit(main())
