"""Runs checks in killable workers."""
