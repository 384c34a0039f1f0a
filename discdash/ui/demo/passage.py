"""An analysed text whose marks can be clicked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import streamlit as st

from discdash.pipeline.result import Analysis, Connective, ImplicitRelation
from discdash.tasks.implicit.examples import NO_RELATION
from discdash.ui.demo.details import sense_name
from discdash.ui.widgets.colours import ACCENT, GREY, sense_colour

_CSS = """
.demo-text { max-height: 30rem; overflow-y: auto; padding: 0.2rem; font-size: 1.08rem; line-height: 2.3; }
.demo-text [role=button] { cursor: pointer; }
.demo-text [role=button]:hover { filter: brightness(1.12) saturate(1.4); }
.demo-text [aria-pressed=true] { outline: 2px solid currentColor; outline-offset: -1px; }
.demo-text .dd-chip { margin-right: 0.4em; font-size: 0.74em; white-space: nowrap; user-select: none; }
.demo-text .dd-tag { margin-right: 0; white-space: nowrap; }
"""  # noqa: E501
# The user's text only ever becomes text nodes.
_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".demo-text");
  const element = (className, textContent) =>
    Object.assign(document.createElement("span"), { className, textContent });
  const focused = box.contains(document.activeElement);
  box.replaceChildren(...data.pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    const mark = element(piece.style, piece.text);
    if (piece.tag) mark.append(element("dd-tag", piece.tag));
    Object.assign(mark, { title: piece.title, role: "button", tabIndex: 0 });
    mark.ariaPressed = piece.id === data.selected;
    mark.style.setProperty("--colour", piece.colour);
    mark.onclick = () => setTriggerValue("picked", piece.id);
    mark.onkeydown = (event) => event.key === "Enter" && mark.click();
    return mark;
  }));
  if (focused) box.querySelector("[aria-pressed=true]")?.focus({ preventScroll: true });
}
"""


@dataclass(frozen=True)
class Item:
    """Something to select: a connective, a rejected candidate, or a pair of sentences."""

    kind: str
    start: int
    end: int
    found: Connective | ImplicitRelation

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.start}-{self.end}"

    @property
    def verdict(self) -> str:
        found = self.found
        if isinstance(found, ImplicitRelation):
            labels = dict.fromkeys((found.sense, found.likeliest_sense))
            return " · ".join(f"{sense_name(x)} {found.probabilities[x]:.0%}" for x in labels)
        if self.kind == "rejected":
            return f"rejected at {found.probability:.0%}"
        return f"{found.sense} {found.probability:.0%}".strip()


def items_of(analysis: Analysis) -> list[Item]:
    """In text order. A pair of sentences stands just before its second sentence."""
    items = [Item("implicit", each.arg2[0], each.arg2[0], each) for each in analysis.implicit]
    items += [Item("connective", each.start, each.end, each) for each in analysis.connectives]
    items += [Item("rejected", each.start, each.end, each) for each in analysis.rejected]
    return sorted(items, key=lambda item: (item.start, item.end))


def _pieces(analysis: Analysis, items: list[Item]) -> Iterator[str | dict[str, Any]]:
    """Plain text and marks in turn. A rejected candidate gives way to whatever it overlaps."""
    taken = {at for each in analysis.connectives for at in range(each.start, each.end)}
    done = 0
    for item in items:
        covered = item.kind == "rejected" and not taken.isdisjoint(range(item.start, item.end))
        if item.start < done or covered:
            continue
        yield analysis.text[done : item.start]
        yield {"id": item.id, **_look(item, analysis.text[item.start : item.end])}
        done = item.end
    yield analysis.text[done:]


def _look(item: Item, text: str) -> dict[str, str]:
    found = item.found
    if isinstance(found, ImplicitRelation):
        shares = (f"{sense_name(label)} {p:.0%}" for label, p in found.probabilities.items())
        colour = sense_colour(found.likeliest_sense)
        style = "dd-chip dd-muted" if found.sense == NO_RELATION else "dd-chip"
        return {"style": style, "text": item.verdict, "colour": colour, "title": "\n".join(shares)}
    title = f"Probability of being a connective: {found.probability:.0%}"
    if item.kind == "rejected":
        return {"style": "dd-mark dd-faint", "text": text, "colour": GREY, "title": title}
    colour = sense_colour(found.sense) if found.sense else ACCENT
    return {"style": "dd-mark", "text": text, "tag": item.verdict, "colour": colour, "title": title}


def show_passage(
    analysis: Analysis, items: list[Item], selected: str, on_pick: Callable[[str], None]
) -> None:
    # Registered on each run, because a registration lasts only as long as its Streamlit runtime.
    passage = st.components.v2.component(
        "discdash_passage",
        html='<div class="demo-text dd-passage" dir="auto"></div>',
        css=_CSS,
        js=_SCRIPT,
        isolate_styles=False,
    )
    passage(
        key="demo-passage",
        data={"pieces": list(_pieces(analysis, items)), "selected": selected},
        on_picked_change=lambda: on_pick(st.session_state["demo-passage"]["picked"]),
    )
