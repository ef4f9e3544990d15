"""Results as JSON."""

from __future__ import annotations

import json

from proofs_check.report.document import Subject


def render(subject: Subject) -> str:
    return json.dumps(subject.data(), indent=2) + "\n"
