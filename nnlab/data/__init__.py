"""Data sets: generated, built in or read from a table, and how they are prepared and viewed."""
