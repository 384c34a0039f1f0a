"""One colour per sense and per framework, from Okabe and Ito's colour-blind-safe palette."""

from collections.abc import Iterable
from itertools import cycle

from discdash.corpus.senses import SENSE_COLOURS

ACCENT = "#5f7fc7"
GREY = "#8a909c"  # readable on both themes and in exported charts
TEXT = "currentColor"  # the theme's text colour on a page, black in an exported chart
HEAT_RANGE = ["#e6ecf8", "#27468c"]
INK = "#1f2430"  # text on the pale end of a heat map, in either theme

FRAMEWORK_COLOURS = {"PTB": "#0072b2", "UD": "#d55e00", "PTB + UD": "#8e6bbf", "no syntax": GREY}

# For whatever is neither a PDTB sense nor a framework.
OTHER_COLOURS = ("#5f7fc7", "#ddaa33", "#44aa99", "#cc6677", "#999933", "#aa4499", "#88ccee")


def sense_colours(labels: Iterable[str]) -> dict[str, str]:
    """A finer sense takes its top level's colour. Pass a whole label set, so colours stay put."""
    labels = list(dict.fromkeys(labels))
    tops = {label: label.split(".")[0] for label in labels}
    others = sorted(set(tops.values()) - set(SENSE_COLOURS))
    known = SENSE_COLOURS | dict(zip(others, cycle(OTHER_COLOURS)))
    return {label: known[tops[label]] for label in labels}


def sense_colour(label: str) -> str:
    return sense_colours([label])[label]
