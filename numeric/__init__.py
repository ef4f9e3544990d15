"""Numbers: the kernel, fast evaluation, and solvers."""
