"""The dashboard's navigation and shared sidebar. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from discdash.ui.access import TokenToCookie, is_owner
from discdash.ui.shell import lifespan, prepare_page, run_page

PAGE_FOLDER = Path(__file__).resolve().parent / "pages"

# Section, then script and URL path, title and icon.
PAGES = {
    "": [("demo", "Live demo", "edit_note")],
    "Experiments": [
        ("implicit", "Implicit relations", "compare_arrows"),
        ("connectives", "Connectives", "link"),
        ("explicit", "Explicit relations", "account_tree"),
        ("across", "Across corpora", "swap_horiz"),
        ("errors", "Errors", "troubleshoot"),
        ("neighbourhoods", "Neighbourhoods", "scatter_plot"),
        ("findings", "Findings", "fact_check"),
    ],
    "Your texts": [
        ("texts", "Add texts", "note_add"),
        ("rates", "Rates", "bar_chart"),
        ("search", "Search", "manage_search"),
        ("correct", "Correct", "rule"),
    ],
    "Library": [("data", "Data", "database"), ("runs", "Runs", "history")],
}


def main(landing: str = "demo") -> None:
    """Draw the page that the URL names, or `landing` if it names none."""
    prepare_page()
    menu = {
        section: [
            st.Page(
                PAGE_FOLDER / f"{name}.py",
                title=title,
                icon=f":material/{icon}:",
                url_path=name if name != landing else "landing",
                default=name == landing,
            )
            for name, title, icon in pages
        ]
        for section, pages in PAGES.items()
    }
    # The default page answers only at the root, so a hidden twin answers at its name.
    [title] = (page.title for pages in menu.values() for page in pages if not page.url_path)
    twin = st.Page(
        PAGE_FOLDER / f"{landing}.py", title=title, url_path=landing, visibility="hidden"
    )
    menu[""].append(twin)
    page = st.navigation(menu, position="sidebar" if is_owner() else "hidden", expanded=True)
    run_page(page, page.url_path or landing)


# Without st.App, a deep link on a fresh server runs the script in pages/ and skips this one.
app = st.App(main, lifespan=lifespan, middleware=[Middleware(TokenToCookie)])
