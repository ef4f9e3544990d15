import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The tests already run in parallel, so BLAS threads would only compete.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PROOFS_CHECK_STRICT"] = "1"
# Subprocesses run the checkout too, and not an installed copy.
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# These hold false claims on purpose, so the plugin must not run them as tests.
collect_ignore_glob = ["*.claims"]

# `pytest -m quick`: reading, expansion, the kernel, witnesses and verdicts, in under 30 seconds on one core.
QUICK = (
    "symbolic/",
    "kernel/test_evaluation.py",
    "kernel/test_long_sums.py",
    "reading/test_claims_file.py",
    "reading/test_notation.py",
    "referee/test_evidence.py",
    "search/test_premises.py",
    "search/test_replay.py",
    "search/test_trust.py",
    "soundness/test_expansion.py",
)


def pytest_configure(config):
    config.addinivalue_line("markers", "quick: the tier that takes under 30 seconds")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    here = Path(__file__).parent
    for item in items:
        if item.path.is_relative_to(here) and item.path.relative_to(here).as_posix().startswith(QUICK):
            item.add_marker("quick")
