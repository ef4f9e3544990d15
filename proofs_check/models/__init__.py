"""Each model's parameters and formulas, with its closed form and its solver side by side."""
