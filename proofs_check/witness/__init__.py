"""Trusted: checks what the search proposes against the problem as it was given. It imports nothing of the search."""
