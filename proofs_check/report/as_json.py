"""Results as JSON."""

from __future__ import annotations

import json

from proofs_check.report.document import Reportable


def render(subject: Reportable) -> str:
    return json.dumps(subject.data(), indent=2) + "\n"
