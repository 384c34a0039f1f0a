"""What surrounds every page: styles, the corpus menu, and users' mistakes shown as messages."""

from pathlib import Path

import streamlit as st

from discdash.errors import DiscdashError
from discdash.ui import context, url
from discdash.ui.text import literal

_HERE = Path(__file__).parent


def configure() -> None:
    # Set before the menu is, or the tab takes a page's Material icon, fetched from Google.
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")


def run_page(page: st.Page, name: str) -> None:
    st.set_page_config(page_title=f"{page.title} · discdash")
    st.logo(_HERE / "logo.svg", size="large")
    st.html(_HERE / "style.css")
    url.enter_page(name)
    try:
        context.choose_corpus()
        page.run()
    except DiscdashError as error:
        st.error(literal(str(error)), icon=":material/error:")
    url.flush()
