"""What a visitor is told when something cannot be done."""

import logging

from nnlab.errors import InputError

OUR_FAILURE = "Something went wrong in the app. That is our fault, not yours; the server's log has the details."
DRAW_IT_YOURSELF = "Save a scene file under Share, and draw it on your own computer: nnlab map scene.json -o {}"
_log = logging.getLogger("nnlab")


def message_for(error: Exception) -> str:
    """A hint if the input is at fault. Any other error goes to the log, and its text is not shown."""
    if isinstance(error, InputError):
        return str(error)
    _log.error("The app failed.", exc_info=error)
    return OUR_FAILURE
