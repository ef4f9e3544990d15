"""From files to prose and chains of relations, with macros expanded and layout removed."""
