"""nnlab in a notebook: results as pictures, and the live stage as a widget."""
