"""Users' files and parameters."""
