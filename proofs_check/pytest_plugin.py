"""Runs the claims of a `.claims` file as tests."""
