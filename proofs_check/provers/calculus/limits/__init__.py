"""Limits, by expansion in a scale of powers, logarithms and exponentials."""
