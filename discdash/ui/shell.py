"""What surrounds every page: styles, the corpus menu, and users' mistakes shown as messages."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path

import streamlit as st

from discdash.errors import DiscdashError
from discdash.ui import access, context, url
from discdash.ui.widgets.text import show_error

PUBLIC_PAGE = "demo"
_HERE = Path(__file__).parent
_SCRIPTS = ("history.js", "menu.js")
_SLOW_IMPORTS = ("pandas", "altair", "discdash.runs.store")


def _import_slow_modules() -> None:
    for name in _SLOW_IMPORTS:
        import_module(name)


_preloading = threading.Thread(target=_import_slow_modules, daemon=True)


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """The server's lifespan: print its link, and import while the browser is still starting."""
    print(access.issue_token(), flush=True)
    _preloading.start()
    yield


def prepare_page() -> None:
    if _preloading.is_alive():
        _preloading.join()  # two threads importing one package can see it half made
    # Set before the menu is, or the tab takes a page's Material icon, fetched from Google.
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")


def run_page(page: st.Page, name: str) -> None:
    st.set_page_config(page_title=f"{page.title} · discdash")
    st.logo(_HERE / "logo.svg", size="large")
    st.html(_HERE / "style.css")
    script = "".join((_HERE / file).read_text(encoding="utf-8") for file in _SCRIPTS)
    st.html(f'<i class="dd-script"></i><script>{script}</script>', unsafe_allow_javascript=True)
    url.enter_page(name)
    try:
        if access.is_owner():
            context.choose_corpus()
            page.run()
        elif name == PUBLIC_PAGE:
            page.run()
        else:
            st.title(page.title, anchor=False)
            st.info(
                "This page shows what is stored on the server. To see it, open the link that "
                "discdash printed when it started.",
                icon=":material/lock:",
            )
            url.link(PUBLIC_PAGE, "Go to the live demo", ":material/edit_note:")
    except (DiscdashError, OSError) as error:
        show_error(error)
    url.flush()
