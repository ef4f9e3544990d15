"""Proof methods: one a file, each with the signature `prove(goal, ladder) -> Proof | None`."""
