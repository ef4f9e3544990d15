"""What `solve` reports."""

from proofs_check.papers.solutions import as_in_reference

ENTRIES = [as_in_reference("bayes", "Berk's theorem", range(0, 8, 2))]
