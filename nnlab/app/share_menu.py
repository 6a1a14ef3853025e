"""Share: the link, its QR code for the room, and the file that holds what a link cannot."""

import io
import ipaddress
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from nnlab.app.downloads import download
from nnlab.app.visit import Visit
from nnlab.app.widgets import guarded
from nnlab.scene import storage

MENU_WIDTH = 380
LONGEST_QR_LINK = 1500  # Characters. The code of a longer one is too fine for a phone's camera.
ONLY_HERE = (
    "This address works on this machine only. To let the room in, start the app with `nnlab --host`, and open it "
    "under this machine's network address."
)
NO_ROOM_FOR_LESSON = (
    "This lesson is too long for a link, or holds a table. Under “Save”, download it for students as one HTML file, "
    "or as a lesson file that opens in the app."
)


def is_on_this_machine(address: str) -> bool:
    host = urlsplit(address).hostname or "localhost"
    try:
        number = ipaddress.ip_address(host)
    except ValueError:  # It is a name.
        return host == "localhost" or host.endswith(".localhost")
    return number.is_loopback or number.is_unspecified


def qr_code(link: str) -> bytes:
    png = io.BytesIO()
    segno.make_qr(link, error="L").save(png, kind="png", scale=10)
    return png.getvalue()


def _show_link(link: str, what: str) -> None:
    is_local = is_on_this_machine(link)
    st.caption(f"The address bar always holds this {what}. This link opens it{'' if is_local else ' for anyone'}:")
    st.code(link, None, width=MENU_WIDTH)
    if is_local:
        st.warning(ONLY_HERE, width=MENU_WIDTH)
    if len(link) <= LONGEST_QR_LINK:
        st.image(qr_code(link), "For the room. The button in its corner enlarges it.", width=220)
    else:
        st.caption("It is too long for a QR code.")


def share_menu(visit: Visit) -> None:
    def open_file() -> None:
        if file := st.session_state["scene file"]:
            visit.go(storage.from_file(file.getvalue()))
            st.session_state.go_to = visit.scene.page

    address = visit.address()
    if "work" not in address:
        _show_link(f"{st.context.url or ''}?{urlencode(address)}", "slide" if visit.place else "scene")
    elif visit.place and "partial" not in address:
        st.info(NO_ROOM_FOR_LESSON, width=MENU_WIDTH)
    elif visit.scene.data.table:
        st.info("An uploaded table never enters a link. The scene file holds everything.")
    else:
        st.info("These points are too many for a link. The scene file holds everything.")
    download("Save a scene file", lambda: storage.to_file(visit.scene), "scene.json", type="primary")
    st.file_uploader("Open a scene file", key="scene file", on_change=guarded(open_file))
