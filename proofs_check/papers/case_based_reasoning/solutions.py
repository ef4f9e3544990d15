"""What `solve` reports."""

from proofs_check.papers.solutions import as_in_reference

ENTRIES = [as_in_reference("case-based", "Proposition 5-2", (0, 3, 5, 6))]
