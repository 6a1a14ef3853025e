"""A lesson as students meet it: its slides, its marks, its card, and its offline file."""
