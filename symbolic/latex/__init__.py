"""LaTeX in and out: macros, tokens, syntax, name resolution and the printer."""
