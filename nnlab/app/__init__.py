"""The stage and the controls that pages share. Only this package and the pages import Streamlit."""
