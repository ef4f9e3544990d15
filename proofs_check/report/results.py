"""Rulings as users get them: able to show themselves in every format."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

from proofs_check.records.result import Ruling, Run
from proofs_check.report import claims
from proofs_check.report.document import Document
from proofs_check.report.reportable import Reportable


class Result(Reportable, Ruling):
    @classmethod
    def of(cls, ruling: Ruling) -> Result:
        return cls(**{field.name: getattr(ruling, field.name) for field in fields(ruling)})

    @property
    def _alone(self) -> Run:
        """One claim says nothing of how its result stands."""
        return Run((self,), left_out=(self.source,))

    def document(self) -> Document:
        return claims.document(self._alone)

    def data(self) -> dict[str, Any]:
        return claims.data(self._alone)


class Report(Reportable, Run[Result]):
    def document(self) -> Document:
        return claims.document(self)

    def data(self) -> dict[str, Any]:
        return claims.data(self)
