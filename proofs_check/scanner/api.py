"""`proofs_check.scan`. It needs little of what the rest of the Python interface loads."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numeric.precision import ONE_THREAD
from proofs_check.workers import warm_up

if TYPE_CHECKING:
    from proofs_check.scanner.result import Scan


def scan(
    path: str | Path | Iterable[str | Path], draft: str | Path | None = None, *, hunches: bool = False, **options: Any
) -> Scan:
    """Looks for slips in a manuscript, or in several. `draft` names a claims file to write."""
    paths = [Path(each) for each in ([path] if isinstance(path, str | Path) else path)]
    has_pdf = any(each.suffix.lower() == ".pdf" for each in paths)
    # Workers load the algebra, and the PDF libraries, while this process loads the readers.
    warm_up(*["proofs_check.manuscript.pdf.reading"] * has_pdf, "proofs_check.scanner.tasks")
    from proofs_check.records.options import Options
    from proofs_check.scanner.scanning import scan_files

    with ONE_THREAD:
        return scan_files(paths, Options(**options), draft=Path(draft) if draft else None, hunches=hunches)
