"""Pictures in print: PNG, SVG and PDF, with every boundary as a vector path. ``page`` is the way in."""
