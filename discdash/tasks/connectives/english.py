"""The PDTB 2's hundred connectives, and the heads that modified forms are grouped under."""

import re

_HUNDRED = """
accordingly, additionally, after, afterward, also, alternatively, although, and, as, as a result,
as an alternative, as if, as long as, as soon as, as though, as well, because, before,
before and after, besides, but, by comparison, by contrast, by then, consequently, conversely,
earlier, either ... or, else, except, finally, for, for example, for instance, further,
furthermore, hence, however, if, if and when, if ... then, in addition, in contrast, in fact,
in other words, in particular, in short, in sum, in the end, in turn, indeed, insofar as, instead,
later, lest, likewise, meantime, meanwhile, moreover, much as, neither ... nor, nevertheless, next,
nonetheless, nor, now that, on the contrary, on the one hand ... on the other hand,
on the other hand, once, or, otherwise, overall, plus, previously, rather, regardless, separately,
similarly, simultaneously, since, so, so that, specifically, still, then, thereafter, thereby,
therefore, though, thus, till, ultimately, unless, until, when, when and if, whereas, while, yet
"""
PDTB_CONNECTIVES = tuple(name.strip() for name in _HUNDRED.split(","))
PDTB_FORMS = frozenset(piece for name in PDTB_CONNECTIVES for piece in name.split(" ... "))

_MODIFIER = re.compile(
    r"\w+ly|even|ever|just|long|much|right|well|almost|perhaps|least|part|little|while|"
    r"(?:second|minute|moment|hour|day|night|week|month|year|decade|time)s?|centur(?:y|ies)"
)


def head_form(form: str) -> str:
    """`shortly afterwards` gives `afterward`. Any other form is its own head."""
    words = form.replace("afterwards", "afterward").split(" ")
    for at in range(len(words)):
        rest = " ".join(words[at:])
        if rest in PDTB_FORMS and (at == 0 or _MODIFIER.fullmatch(words[at - 1])):
            return rest
    return "meantime" if form == "in the meantime" else form
