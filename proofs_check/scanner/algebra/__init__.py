"""Exact algebra on what was read, and the floating-point screen that decides where to spend it."""
