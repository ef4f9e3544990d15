"""Sets the verdicts on generated claims against an interpreter that evaluates each claim as it is written."""

import argparse
import json
import os
import sys
import time
from collections import Counter
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from tests.second_opinion.comparison import examine  # noqa: E402


def campaign(seeds: range, record: Path | None) -> int:
    """Each seed's result is a line of the record, so a run that is stopped goes on where it was."""
    lines = record.read_text().splitlines() if record and record.exists() else []
    done = {row["seed"]: row for row in map(json.loads, lines)}
    with open(record or os.devnull, "a", buffering=1) as output:
        for seed in seeds:
            if seed not in done:
                done[seed] = {"seed": seed, **vars(examine(seed))}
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--record", type=Path, help="a file of results to add to; its seeds are not run again")
    options = parser.parse_args()
    return campaign(range(options.start, options.start + options.claims), options.record)


if __name__ == "__main__":
    sys.exit(main())
