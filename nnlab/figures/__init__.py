"""What to draw, as plain layers (``model``), and two ways to draw them: a browser's canvas, and Matplotlib."""
