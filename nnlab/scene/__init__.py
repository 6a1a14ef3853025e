"""The scene, its stored forms, and what is computed from it, through one cache."""
