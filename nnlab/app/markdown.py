"""Keeps a visitor's text from being read as Markdown."""

import re

_JOINER = "\u2060"  # Invisible.
# Streamlit finds addresses, emoji codes and arrows even in escaped text, so they are broken up at these places.
_INSIDE_SHORTCUT = re.compile(r"(?i)(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def literal(text: object) -> str:
    """Markdown that shows exactly this text, on one line."""
    broken_up = _INSIDE_SHORTCUT.sub(_JOINER, " ".join(str(text).split()))
    return _PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", broken_up)
