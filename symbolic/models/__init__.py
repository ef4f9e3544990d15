"""Closed forms, each derived from its model's primitives."""
