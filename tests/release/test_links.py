"""A link made with the release still opens its page, with its selections."""

from urllib.parse import parse_qs

import pytest
import streamlit as st
from release.support import (
    ADJACENT,
    CONNECTIVES,
    IMPLICIT,
    IMPORTED_CONNECTIVES,
    IMPORTED_IMPLICIT,
)
from toy_store import idle_queue  # noqa: F401
from ui_support import open_page, page_text

pytestmark = pytest.mark.usefixtures("released_home", "idle_queue")

PAGES = {"demo", "implicit", "connectives", "errors", "neighbourhoods", "findings", "data", "runs"}
_WIDGETS = ("selectbox", "multiselect", "button_group", "radio", "toggle", "checkbox", "text_input")
_IMPLICIT_RUN = "implicit?representation=cnw-25&composition=concat&penalty=l2"
_CONNECTIVE_RUN = f"connectives?features=lin&imported={IMPORTED_CONNECTIVES}"
_IMPLICIT_ERRORS = f"errors?task=implicit&run={IMPLICIT}"

# Each key has, in some link, a value that its page would not choose by itself; the demo's
# `encoder` only where the encoder is at hand.
LINKS = [
    f"demo?encoder=0&example=own&connective_run={CONNECTIVES}&implicit_run={ADJACENT}",
    "demo?encoder=0&mode=pair",
    "implicit?corpus=excerpt&on=sample&split=dev&representation=brown-320&composition=product"
    "&normalization=none&words=heads&syntax=ud&classifier=nb&penalty=l1&cutoff=5&threshold=f1"
    "&parse=predicted&extra=modality&extras=each&fuse=brown-100&scope=across&preset=best",
    "implicit?arguments=arg1&arguments=arg2&normalization=segment&normalization=segment-l2"
    "&scope=adjacent&extra=all&extras=without&extras=together&preset=rutherford-xue",
    f"{_IMPLICIT_RUN}&imported={IMPORTED_IMPLICIT}&metric=recall&baseline={IMPORTED_IMPLICIT}",
    f"{_IMPLICIT_RUN}&split=cv&metric=precision",
    "connectives?syntax=ud&parse=predicted&protocol=paper&features=string&features=pitler"
    "&features=lin&features=li&features=li-self&features=structure&features=rich&features=combined",
    f"{_CONNECTIVE_RUN}&syntax=ptb&metric=weighted_f1&kind=misses&baseline={IMPORTED_CONNECTIVES}"
    f"&run={IMPORTED_CONNECTIVES}&versus={CONNECTIVES}",
    f"{_CONNECTIVE_RUN}&metric=span_recall&kind=false-positives&versus={IMPORTED_CONNECTIVES}",
    f"{_IMPLICIT_ERRORS}&view=confusion&pick=A:Temporal:Expansion",
    f"{_IMPLICIT_ERRORS}&view=genre&measure=count&sense=Temporal&on=excerpt&split=dev",
    f"{_IMPLICIT_ERRORS}&view=connective&measure=rate",
    f"{_IMPLICIT_ERRORS}&view=position&split=cv",
    f"{_IMPLICIT_ERRORS}&view=agreement&versus={IMPORTED_IMPLICIT}",
    f"errors?run={CONNECTIVES}&view=length",
    "errors?task=connectives",
    "neighbourhoods?view=words&word=fell&representation=cnw-25&representation=brown-100&top=5"
    "&map=hpca-50&projection=tsne&colour=sense",
    "neighbourhoods?view=tree&word=fell&clusters=brown-100",
    "neighbourhoods?view=pairs&first=ran&second=fell&vectors=onehot&composition=concat&words=all",
    "findings?corpus=excerpt&paper=han&results=stored",
    "findings?corpus=excerpt&paper=braud-denis&results=own&curves=test",
    "data?view=overview&type=explicit&level=2&by=genre",
    "data?view=documents&doc=news_clock&relation=3",
    "search?q=the&connective=because&sense=Contingency&genre=news&type=explicit",
    "data?view=connectives",
    "data?view=corpora",
    "data?view=vectors&vectors=cnw-25",
    f"runs?corpus=excerpt&all=1&run={IMPLICIT}&split=dev",
]


def follow(link):
    page, _, query = link.partition("?")
    asked = {"corpus": ["sample"]} | parse_qs(query)
    return open_page(page, **asked), asked


def selections(app):
    """What each widget shows, as a URL would write it."""

    def written(value):
        values = value if isinstance(value, list) else [value]
        return [str(int(each) if isinstance(each, bool) else each) for each in values]

    return {each.key: written(each.value) for kind in _WIDGETS for each in app.get(kind)}


def assert_honoured(link):
    app, asked = follow(link)
    shown = selections(app)
    assert not app.error
    assert {key: shown.get(key) for key in asked} == asked


def test_every_page_keeps_its_path(monkeypatch):
    paths, navigation = set(), st.navigation

    def watched(menu, **options):
        sections = menu.values() if isinstance(menu, dict) else [menu]
        paths.update(page.url_path for pages in sections for page in pages)
        return navigation(menu, **options)

    monkeypatch.setattr(st, "navigation", watched)
    open_page("data", view="corpora")
    assert paths >= PAGES | {""}


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link[:60])
def test_a_link_sets_its_widgets(link):
    assert_honoured(link)


@pytest.mark.parametrize("link", ["connectives?features=lin&encode=1", "implicit?words=all"])
def test_a_link_names_an_encoder(link):
    pytest.importorskip("transformers", reason="needs the encoders extra")
    app, _ = follow(f"{link}&encoder=my-model")
    # Only a visitor on the server's own machine may name one; any other is told so.
    assert selections(app)["encoder"] == ["my-model"] or "“my-model”" in page_text(app)


def test_a_link_chooses_a_bar_of_errors():
    assert "on “and”" not in page_text(follow(_CONNECTIVE_RUN)[0])
    assert "on “and”" in page_text(follow(f"{_CONNECTIVE_RUN}&bar=A:and")[0])


def test_a_link_chooses_a_level_and_filters_a_long_list_of_documents(cli, tmp_path):
    senses = ("Contingency.Cause", "Comparison.Contrast")
    rows = "".join(f"doc{at},a,b,{senses[at % 2]}\n" for at in range(2001))
    (tmp_path / "many.csv").write_text(f"document,arg1,arg2,sense\n{rows}")
    assert cli("corpus", "add", "many", "many.csv", "--language", "xx")[0] == 0
    assert_honoured("implicit?corpus=many&level=2")
    app, _ = follow("data?corpus=many&view=documents")
    app.query_params.update(name="doc77", doc="doc771")
    assert selections(app.run())["doc"] == ["doc771"]
    assert len(app.selectbox(key="doc").options) == 11  # doc77, and doc770 to doc779
