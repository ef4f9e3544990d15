"""`python -m benchmarks [GROUP…]` prints the table of docs/figures.md. It needs the `benchmark` and `test` extras."""

import os
import sys
from importlib import import_module

from benchmarks.timing import shown

GROUPS = ("verdicts", "identities", "choices", "features", "roots", "solvers", "interfaces", "scan", "pdf")

# One thread each, as in a worker, so that a row does not depend on the number of cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

print("| work | ours | peer | its time | ratio | target |\n|---|--:|---|--:|--:|---|")
for group in sys.argv[1:] or GROUPS:
    for work, ours, peer, theirs, target in import_module(f"benchmarks.{group}").rows():
        beside = f"{peer} | {shown(theirs)} | {theirs / ours:.2f}×" if peer else " | | "
        met = f"{target:.3g}×, {'met' if theirs / ours >= target else 'missed'}" if target else ""
        print(f"| {work} | {shown(ours)} | {beside} | {met} |", flush=True)
