"""Nearest Neighbor Lab. Start it with ``nnlab`` or ``streamlit run app.py``."""

import streamlit as st

from nnlab.app import failures, server


def main() -> None:
    from nnlab.app.navigation import navigation  # Slow, so it loads while the browser opens.

    navigation().run()


app = st.App(
    main,
    routes=server.routes(),
    middleware=server.middleware(),
    lifespan=server.lifespan,
    on_script_error=failures.show_script_error,
)

if __name__ == "__main__":  # Run as a plain script, as by Streamlit's AppTest.
    main()
