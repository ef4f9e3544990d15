"""Timings beside peers, and long runs that do not belong in the tests."""
