"""The long-run laws, as they are printed."""

from proofs_check.papers.derivations import as_printed

ENTRIES = [
    as_printed(f"case-based.{game}_cooperation", "Proposition 5-2", {"epsilon": "0.1"})
    for game in ("dilemma", "stag_hunt", "chicken")
]
