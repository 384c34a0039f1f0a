"""Whether a corpus's labels are the PDTB's senses, a set of its own, or DISRPT's shared ones."""

from collections import defaultdict
from collections.abc import Sequence

from discdash.corpus.formats.drafts import Draft, DraftRelation
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.report import PLACES_SHOWN
from discdash.corpus.senses import CHINESE_SENSES, TYPES_WITHOUT_SENSE, pdtb_sense
from discdash.errors import DiscdashError


def settle_labels(drafts: Sequence[Draft], reading: Reading) -> None:
    entries = [
        entry
        for draft in drafts
        for entry in draft.entries
        if entry.senses
        and entry.senses[0].strip("_ ")
        and entry.type.lower() not in TYPES_WITHOUT_SENSE
    ]
    if reading.options.labels == "shared" and not reading.has_shared_labels:
        raise DiscdashError(
            "These files do not have DISRPT 2025's shared labels, which fill the last column of "
            "that year's .rels files. Use their own labels."
        )
    is_settled = any(draft.own_labels for draft in drafts)  # the table reader decides this itself
    if not is_settled and _are_own(entries, reading):
        for draft in drafts:
            draft.own_labels = True
    if any(draft.own_labels for draft in drafts):
        _warn_of_dots(entries, reading)


def _are_own(entries: Sequence[DraftRelation], reading: Reading) -> bool:
    labels = [entry.senses[0].strip().lower() for entry in entries]
    if reading.has_shared_labels:
        reading.note("The labels are DISRPT 2025's shared ones, not the corpus's own.")
    if reading.options.labels:
        return True
    if "causation" in labels and set(labels) <= {*CHINESE_SENSES, *TYPES_WITHOUT_SENSE}:
        for entry in entries:
            entry.senses = [CHINESE_SENSES.get(each.strip().lower(), each) for each in entry.senses]
        reading.note(
            "The Chinese Discourse Treebank's senses were mapped, unofficially, to the PDTB's."
        )
        return False
    if sum(pdtb_sense(label) is not None for label in labels) >= reading.pdtb_share * len(labels):
        return False
    reading.note("This corpus keeps its own senses, which are not the PDTB's.")
    return True


def _warn_of_dots(entries: Sequence[DraftRelation], reading: Reading) -> None:
    """A dot in one's own label need not have been meant as the start of a level."""
    under: dict[str, list[str]] = defaultdict(list)
    for label in sorted({entry.senses[0].strip() for entry in entries}):
        if not pdtb_sense(label):
            under[label.split(".")[0]].append(label)
    merged = [
        f"{', '.join(map(repr, labels[:PLACES_SHOWN]))}"
        f"{', ...' if len(labels) > PLACES_SHOWN else ''} as {top!r}"
        for top, labels in under.items()
        if labels != [top]
    ]
    if merged:
        reading.report.warn(
            f"A dot separates levels, so labels are merged or cut at the top level: "
            f"{'; '.join(merged[:20])}. If that is not meant, take the dots out."
        )
