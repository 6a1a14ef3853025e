"""What a page shows in place of a traceback."""

import streamlit as st

from nnlab.errors import InputError
from nnlab.stage.failures import OUR_FAILURE


def show_script_error(error: Exception) -> bool:
    """For an error that no page caught. Streamlit has logged it; True keeps it from showing its own message."""
    if isinstance(error, InputError):
        st.text(str(error))
    else:
        st.error(OUR_FAILURE)
    return True
