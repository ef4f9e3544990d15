import os
from pathlib import Path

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
