"""Fair comparisons: one engine for the library, the pages and the command line."""
