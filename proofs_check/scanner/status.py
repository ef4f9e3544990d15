"""What a scan can say of a step."""

from enum import StrEnum


class Status(StrEnum):
    CONFIRMED = "confirmed"
    SUSPECT = "suspect"
    NEEDS_CONTEXT = "needs-context"
    NOT_A_CLAIM = "not-a-claim"
    NOT_READ = "not-read"
