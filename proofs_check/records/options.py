"""The settings of a run."""

from __future__ import annotations

from dataclasses import dataclass

from proofs_check.records.errors import InputError

MAX_TIMEOUT, MAX_JOBS = 86_400, 256
DEFAULT_DIGITS, MAX_DIGITS = 30, 10_000


@dataclass(frozen=True)
class Options:
    """`timeout` is in seconds for each claim. `only` is a glob on ids. `unneeded` asks which assumptions could go."""

    timeout: float = 10
    jobs: int | None = None
    seed: int = 0
    only: str = "*"
    errata_only: bool = False
    require_proof: bool = False
    repair: bool = True
    unneeded: bool = False
    list_all: bool = False
    explain: bool = False
    digits: int = DEFAULT_DIGITS

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= MAX_TIMEOUT:
            raise InputError(f"the timeout must be above 0 and at most {MAX_TIMEOUT} seconds")
        if not (isinstance(self.digits, int) and 1 <= self.digits <= MAX_DIGITS):
            raise InputError(f"the number of digits must be a whole number between 1 and {MAX_DIGITS:,}")
        if self.jobs is not None and not 0 < self.jobs <= MAX_JOBS:
            raise InputError(f"the number of jobs must be between 1 and {MAX_JOBS}")
