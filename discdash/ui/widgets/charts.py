"""Altair charts on a page: fixed colours, clicks, and downloads as SVG and PNG."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib.util import find_spec
from typing import Any

import altair as alt
import streamlit as st

from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.ui.widgets.colours import TEXT
from discdash.ui.widgets.tables import NO_ABOUT, About, about_lines, file_stem, show_downloads

PICK = "pick"
HIGHLIGHT = "highlight"  # the parameter that holds the id of the mark whose examples are listed
EXPORT_WIDTH = 640

Spec = dict[str, Any]

# Checking each object against the Vega-Lite schema as it is built takes most of a redraw.
alt.utils.schemapi.disable_debug_mode()
alt.data_transformers.disable_max_rows()


def colour_scale(colours: Mapping[str, str]) -> alt.Scale:
    return alt.Scale(domain=list(colours), range=list(colours.values()))


def in_order(values: Iterable[str], **scale: Any) -> alt.Scale:
    """Orders an axis. `sort=[...]` would make an expression, which Vega misreads at "if"."""
    return alt.Scale(domain=list(values), **scale)


def panel_header(**more: Any) -> alt.Header:
    return alt.Header(title=None, labelFontWeight=600, labelFontSize=13, labelColor=TEXT, **more)


def pick(*fields: str) -> alt.Parameter:
    """The click that `show_chart` reports. Add it to one layer, with `add_params`."""
    return alt.selection_point(name=PICK, fields=list(fields), toggle=False)


def dimmed_unless(picked: alt.Parameter) -> Any:
    """An opacity that fades all marks but the clicked one."""
    return alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.35))


def to_spec(chart: alt.TopLevelMixin) -> Spec:
    """The chart as plain data, which can be cached and handed to `show_chart`."""
    spec = chart.to_dict(validate=False)
    spec.get("config", {}).pop("view", None)  # Altair's default size
    return spec


def export_obstacle() -> str | None:
    if find_spec("vl_convert"):
        return None
    return 'Figures need an optional extra. In the discdash folder, run: pip install ".[figures]"'


def export_chart(spec: Spec, extension: str, about: About = NO_ABOUT) -> str | bytes:
    if reason := export_obstacle():
        raise DiscdashError(reason)
    import vl_convert

    sized = spec | {"config": {"view": {"continuousWidth": EXPORT_WIDTH}} | spec.get("config", {})}
    if sized.get("width") == "container":
        sized["width"] = EXPORT_WIDTH
    if lines := about_lines(about):
        style = {"anchor": "start", "fontSize": 12, "fontWeight": "normal", "offset": 14}
        sized["title"] = {"text": lines, **style}
    if extension == "svg":
        return vl_convert.vegalite_to_svg(sized, allowed_base_urls=[])
    return vl_convert.vegalite_to_png(sized, scale=2, allowed_base_urls=[])


def show_chart_downloads(spec: Spec, name: str, about: About = NO_ABOUT) -> None:
    if reason := export_obstacle():
        with (
            st.container(horizontal=True, horizontal_alignment="right"),
            st.popover("SVG, PNG", type="tertiary", icon=":material/download:", key=f"{name}.how"),
        ):
            st.text(f"For a quick PNG, point at the chart and use its toolbar.\n{reason}")
        return
    makers = {each: partial(export_chart, spec, each, about) for each in ("svg", "png")}
    show_downloads(name, makers, file_stem(name, about, spec))


def show_chart(
    chart: alt.TopLevelMixin | Spec,
    name: str,
    on_pick: Callable[[dict[str, Any] | None], None] | None = None,
    about: About = NO_ABOUT,
    **options: Any,
) -> dict[str, Any] | None:
    """Draw a chart with its downloads. If it has a `pick`, return the clicked mark's fields.

    `name` starts the file's name, and is unique on the page. `on_pick` gets the same fields before
    the rerun. Other arguments go to `st.vega_lite_chart`.
    """
    spec = chart if isinstance(chart, dict) else to_spec(chart)
    text = json.dumps(spec)
    # A selection outlives a change of data unless the key changes too.
    key = f"{name}-{digest_of(text)}"

    def picked() -> dict[str, Any] | None:
        return next(iter(st.session_state[key]["selection"].get(PICK) or ()), None)

    clickable = any(param.get("name") == PICK for param in spec.get("params", ()))
    if clickable:
        options |= {"key": key, "selection_mode": PICK}
        options.setdefault("on_select", (lambda: on_pick(picked())) if on_pick else "rerun")
    with st.container(gap="xxsmall", key=f"chart-{name}"):
        st.vega_lite_chart(spec=json.loads(text), **options)
        show_chart_downloads(spec, name, about)
    return picked() if clickable else None


def show_panels(panels: Iterable[Spec], whole: Spec, name: str, about: About) -> None:
    """A figure's panels, wrapped to the page's width. Its downloads hold the `whole`."""
    with st.container(gap="xxsmall", key=f"chart-{name}"):
        with st.container(horizontal=True):
            for panel in panels:
                st.vega_lite_chart(spec=panel, width=panel["width"])
        show_chart_downloads(whole, name, about)


def dimmed_unless_highlighted(field: str) -> Any:
    stands_out = f"!{HIGHLIGHT} || datum.{field} == {HIGHLIGHT}"
    return alt.when(stands_out).then(alt.value(1)).otherwise(alt.value(0.45))


def highlighting(spec: Spec, mark: str) -> Spec:
    params = [x | {"value": mark} if x["name"] == HIGHLIGHT else x for x in spec["params"]]
    return spec | {"params": params}
