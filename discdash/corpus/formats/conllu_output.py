"""A document as CoNLL-U, with its connectives in DISRPT's 2025 dialect."""

from collections.abc import Iterator, Mapping

from discdash.corpus.model import Document


def _one_line(text: str) -> str:
    return " ".join(text.split())


def conllu_lines(
    document: Document,
    predicted_by: str = "",
    comments: Mapping[int, str] | None = None,
    misc: Mapping[int, str] | None = None,
) -> Iterator[str]:
    """By token position: a comment on the sentence that starts there, and more for MISC."""
    comments, misc, name = comments or {}, misc or {}, _one_line(document.id)
    labels = {
        at: "B-conn" if at == start else "I-conn"
        for start, end in document.connectives
        for at in range(start, end)
    }
    opening = {each.start for each in document.paragraphs}
    yield f"# newdoc id = {name}"
    for key, value in (("meta::genre", document.genre), ("predicted_by", predicted_by)):
        yield from [f"# {key} = {_one_line(value)}"] * bool(value)
    for index, sentence in enumerate(document.sentences):
        first = document.sentence_starts[index]
        yield from ["# newpar"] * (index in opening)
        yield f"# sent_id = {name.replace(' ', '_')}-{index + 1}"
        yield f"# text = {_one_line(sentence.text)}"
        yield from [f"# {_one_line(comments[first])}"] if first in comments else []
        for at, form in enumerate(sentence.forms):
            lemma, upos, xpos, relation = (
                (layer[at] if layer else "") or "_"
                for layer in (sentence.lemmas, sentence.upos, sentence.xpos, sentence.deprels)
            )
            head = sentence.heads[at] + 1 if sentence.heads else "_"
            items = [f"Conn={labels.get(first + at, 'O')}", misc.get(first + at)]
            items.append("SpaceAfter=No" * (at in sentence.glued))
            if document.offsets:
                items.append("TokenRange={}:{}".format(*document.offsets[first + at]))
            columns = (at + 1, form, lemma, upos, xpos, "_", head, relation, "_")
            yield "\t".join(map(str, (*columns, "|".join(filter(None, items)))))
        yield ""
