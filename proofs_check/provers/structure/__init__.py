"""Provers that take a goal apart, or turn what is known of functions and moments into algebra."""
