"""`python -m benchmarks [GROUP…]` prints the rows of docs/speed.md. It needs the `benchmark` and `test` extras."""

import os
import sys
from importlib import import_module

from benchmarks.timing import print_table

GROUPS = ("verdicts", "identities", "choices", "features", "roots", "solvers", "interfaces", "scan", "pdf")

# One thread each, as in a worker, so that a row does not depend on the number of cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

print_table(row for group in sys.argv[1:] or GROUPS for row in import_module(f"benchmarks.{group}").rows())
