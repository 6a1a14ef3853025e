"""Parts into pixels: on a canvas in the browser (``web``), through Plotly, and through Matplotlib."""
