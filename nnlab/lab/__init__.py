"""From a scene to numbers: its rows (``world``), their view (``projection``), fitted rules (``bench``) and maps."""
