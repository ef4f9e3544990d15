"""Moments under stated laws, reduced to formulas, sums and integrals. No assumption of a claim is used here."""
