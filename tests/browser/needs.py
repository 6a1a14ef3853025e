"""What to do about a program that a test needs and the machine lacks."""

import os

import pytest


def lacking(reason):
    """CI installs everything, so there a skip would hide a broken check."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
