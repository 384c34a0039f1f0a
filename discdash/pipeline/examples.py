"""The texts that the live demo offers. All are invented, and no model was trained on them."""

from collections.abc import Mapping
from typing import NamedTuple

from discdash.pipeline.result import Analysis


class Example(NamedTuple):
    title: str
    text: str
    # What the title promises: by the words that start there, a class of senses, or "" for none.
    promises: Mapping[str, str]

    def missed_in(self, analysis: Analysis) -> str:
        """The first promise that the analysis does not keep, in words."""
        found = {(x.connective or x.arg2)[0][0]: x for x in analysis.relations}
        for words, sense in self.promises.items():
            relation = found.get(self.text.index(words))
            answer = relation.sense.split(".")[0] if relation else ""
            if answer != sense or (relation and relation.alternative):
                return f"the {sense or 'other use'} at “{words}”"
        return ""


EXAMPLES = {
    "news": Example(
        "A short news paragraph",
        "Thousands of commuters were late for work on Monday. The harbour bridge was closed. "
        "Engineers shut it after they found cracks in two of its supports. Some people waited an "
        "hour for a ferry, while others gave up. The city says that repairs will take six weeks "
        "if the weather holds. However, local shops fear a longer wait, because the last project "
        "ran a year over schedule.",
        {"The harbour": "Contingency", "after they": "Temporal", "However": "Comparison"},
    ),
    "implicit": Example(
        "Four senses, and no connective",
        "Max fell. John pushed him.\n\n"
        "She folded the map. She put it in her bag and started the engine.\n\n"
        "The village was quiet. The city was deafening.\n\n"
        "Some birds cannot fly. Penguins are one example.",
        {"John": "Contingency", "She put": "Temporal", "The city": "Comparison"}
        | {"Penguins": "Expansion"},
    ),
    "when": Example(
        "“When” as a connective, and not",
        "The lights went out when the storm reached the coast. The power will return, but the "
        "engineers could not say when. The question is when to call for help. When the phones "
        "work again, we will know more.",
        {"when the storm": "Temporal", "when.": "", "when to": "", "When the": "Temporal"},
    ),
    "contrast": Example(
        "A contrast with no connective",
        "The old phones were cheap and simple. The new ones are not.",
        {"The new": "Comparison"},
    ),
    "ambiguous": Example(
        "“Since”, “as” and “and” in two uses",
        "Maria has worked as a nurse since 2015. Since the clinic is short of staff, she covers "
        "nights and weekends. She was leaving as the phone rang, and she turned back to answer it.",
        {"as a nurse": "", "since 2015": "", "Since the": "Contingency", "and weekends": ""}
        | {"as the phone": "Temporal"},
    ),
}

ARGUMENTS = ("She opened the door.", "She walked into the kitchen and sat down.")
