"""Nearest Neighbor Lab. Start it with ``nnlab`` or ``streamlit run app.py``."""

from nnlab.ui.page import navigation

navigation().run()
