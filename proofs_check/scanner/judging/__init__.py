"""Which earlier equations a link may rest on, whether it follows, and whether it is a slip."""
