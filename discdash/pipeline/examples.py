"""The texts that the live demo offers. All are invented."""

from typing import NamedTuple


class Example(NamedTuple):
    title: str
    text: str


EXAMPLES = {
    "news": Example(
        "A short news paragraph",
        "Engineers closed the harbour bridge on Monday after they found cracks in two of its "
        "supports. Thousands of commuters were late for work. Some waited more than an hour for "
        "a ferry, while others gave up and went home. The city says that repairs will take six "
        "weeks if the weather holds. However, local shops and restaurants fear a longer wait, "
        "because the last project ran a year over schedule. Their owners are worried. Most of "
        "their customers live on the other side of the water.",
    ),
    "when": Example(
        "“When” as a connective, and not",
        "The lights went out when the storm reached the coast. The power will return, but the "
        "engineers could not say when. The question is when to call for help. When the phones "
        "work again, we will know more.",
    ),
    "contrast": Example(
        "A contrast with no connective",
        "The old phones were cheap and simple. The new ones are not.",
    ),
    "ambiguous": Example(
        "“Since”, “as” and “and” in two uses",
        "Maria has worked as a nurse since 2015. Since the clinic is short of staff, she covers "
        "nights and weekends. She was leaving as the phone rang, and she turned back to answer it.",
    ),
}

ARGUMENTS = ("She opened the door.", "She walked into the kitchen and sat down.")
