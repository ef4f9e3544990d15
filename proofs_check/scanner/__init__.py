"""Finds likely slips in a manuscript as it stands: it is read, checked for form, and judged by exact algebra."""
