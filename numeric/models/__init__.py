"""Solvers that work from a model's primitives and never see its closed form."""
