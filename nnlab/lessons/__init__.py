"""Lessons: sequences of scenes, each with a few words, a question, and its answer. They are TOML files."""
