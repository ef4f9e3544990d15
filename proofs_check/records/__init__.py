"""The plain data that every layer passes around."""
