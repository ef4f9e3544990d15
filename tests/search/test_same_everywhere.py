"""Short of the time limit, a result depends on the claim and the seed alone."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from proofs_check.claims_file import read_claims_file
from proofs_check.engine.referee import judge
from tests.support import SECONDS

TEXTBOOK = Path(__file__).parents[1] / "referee" / "textbook.claims"
DELICATE = ["f-beveridge-convex", "f-weak-links"]
IDS = [*DELICATE, "f-little-insurance", "t-strong-links", "f-harmonic-mean-floor", "t-beveridge-falls"]
# The clocks run fifty times too fast, as on a slow machine, with the time limit to match.
SCRIPT = """
import json, sys, time
from pathlib import Path
import flint
from proofs_check.claims_file import read_claims_file
from proofs_check.engine.referee import judge
path, pace, bits, *ids = sys.argv[1:]
for name in ("monotonic", "process_time", "perf_counter"):
    setattr(time, name, lambda clock=getattr(time, name): int(pace) * clock())
flint.ctx.prec = int(bits)
claims = {claim.source.id: claim for claim in read_claims_file(Path(path))}
print(json.dumps({id: repr(judge(claims[id], 300 * int(pace)).finding) for id in ids}))
"""


def findings(ids, hash_seed, pace, bits):
    command = [sys.executable, "-c", SCRIPT, str(TEXTBOOK), str(pace), str(bits), *ids]
    done = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, capture_output=True, check=True)
    return json.loads(done.stdout)


def test_order_hashes_speed_and_precision_change_nothing():
    assert findings(IDS, "1", 1, 53) == findings(IDS[::-1], "2", 50, 20)


@pytest.mark.parametrize("id", DELICATE)
def test_a_delicate_witness_does_not_hang_on_one_seed(id):
    (claim,) = (claim for claim in read_claims_file(TEXTBOOK) if claim.source.id == id)
    assert judge(claim, SECONDS, seed=1).verdict == "refuted"
