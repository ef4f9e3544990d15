"""Algebra on expanded trees: normal forms, derivatives, solving and edits."""
