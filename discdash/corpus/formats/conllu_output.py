"""A document as CoNLL-U or `.tok`, with its connectives in DISRPT's 2025 dialect."""

from collections.abc import Iterator, Mapping

from discdash.corpus.model import Document


def _one_line(text: str) -> str:
    return " ".join(text.split())


def as_field(text: str) -> str:
    """Make text one field of a tab-separated line; `_` if it is empty."""
    return _one_line(text) or "_"


def conllu_lines(
    document: Document,
    predicted_by: str = "",
    comments: Mapping[int, str] | None = None,
    misc: Mapping[int, str] | None = None,
) -> Iterator[str]:
    """The lines of a document. `comments` and `misc` add to them, by token position."""
    comments, misc, name = comments or {}, misc or {}, _one_line(document.id)
    labels = _labels(document)
    opening = {each.start for each in document.paragraphs}
    yield f"# newdoc id = {name}"
    if document.genre:
        yield f"# meta::genre = {_one_line(document.genre)}"
    if predicted_by:
        yield f"# predicted_by = {_one_line(predicted_by)}"
    for index, sentence in enumerate(document.sentences):
        first = document.sentence_starts[index]
        if index in opening:
            yield "# newpar"
        yield f"# sent_id = {name.replace(' ', '_')}-{index + 1}"
        yield f"# text = {_one_line(sentence.text)}"
        if first in comments:
            yield f"# {_one_line(comments[first])}"
        for at, form in enumerate(sentence.forms):
            lemma, upos, xpos, relation = (
                layer[at] if layer else ""
                for layer in (sentence.lemmas, sentence.upos, sentence.xpos, sentence.deprels)
            )
            head = str(sentence.heads[at] + 1) if sentence.heads else ""
            items = [misc[first + at]] if first + at in misc else []
            if at in sentence.glued:
                items.append("SpaceAfter=No")
            if document.offsets:
                items.append("TokenRange={}:{}".format(*document.offsets[first + at]))
            items.append(labels[first + at])  # last, as in DISRPT's own files
            columns = (str(at + 1), form, lemma, upos, xpos, "", head, relation, "")
            yield "\t".join(map(as_field, (*columns, "|".join(items))))
        yield ""


def tok_lines(document: Document) -> Iterator[str]:
    """DISRPT's `.tok`: the words and their labels, with no sentences or syntax."""
    yield f"# newdoc id = {_one_line(document.id)}"
    for number, (form, label) in enumerate(zip(document.forms, _labels(document), strict=True), 1):
        yield "\t".join([str(number), as_field(form), *"_" * 7, label])
    yield ""


def _labels(document: Document) -> list[str]:
    """Each token's Conn label. Of overlapping connectives the earlier wins, so each I has a B."""
    labels, taken = ["Conn=O"] * len(document.forms), 0
    for start, end in sorted(document.connectives, key=lambda span: (span[0], -span[1])):
        if start >= taken:
            labels[start:end] = ["Conn=B-conn", *["Conn=I-conn"] * (end - start - 1)]
            taken = end
    return labels
