"""Floating point, regions and samplers. They only suggest points."""
