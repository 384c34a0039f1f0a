"""Fill in the syntax that a corpus's files lack."""

from dataclasses import replace

from discdash.corpus.language import UNDETERMINED
from discdash.corpus.model import Corpus
from discdash.corpus.serialization import make_corpus
from discdash.progress import Progress
from discdash.syntax.sentence import ROOT, Sentence


def has_gaps(corpus: Corpus) -> bool:
    return any(_is_incomplete(each, corpus) for doc in corpus.documents for each in doc.sentences)


def with_syntax(corpus: Corpus, progress: Progress) -> Corpus:
    """Parse the sentences that need it. With no parser, pad them so that layers are all or none."""
    from discdash.syntax.parser import parser_for

    parser = parser_for(corpus.language)
    parsed = total = 0

    def complete(sentence: Sentence) -> Sentence:
        nonlocal parsed, total
        total += 1
        if not _is_incomplete(sentence, corpus):
            return sentence
        parsed += 1
        if parser is None:
            return _padded(sentence, corpus.layers)
        return _merged(sentence, parser.parse_tokens([sentence.forms])[0], corpus.layers)

    documents = []
    for done, document in enumerate(corpus.documents):
        progress(done / len(corpus.documents), "Parsing" if parser else "Checking the syntax")
        documents.append(replace(document, sentences=tuple(map(complete, document.sentences))))
    if parser and corpus.layers:
        note = f"The parser filled in the syntax that {parsed:,} of {total:,} sentences lacked."
    elif parser:
        note = "The files have no syntax, so tags and trees are the parser's, not gold."
    elif not corpus.layers and corpus.language == UNDETERMINED:
        note = (
            "The files have no syntax and their language is unknown, so choices that need tags "
            "or trees are off. Add the corpus again with its language."
        )
    elif not corpus.layers:
        note = (
            f"The files have no syntax and the language {corpus.language!r} has no parser, "
            "so choices that need tags or trees are off. Add one with: discdash parser add"
        )
    elif "heads" in corpus.layers and "upos" not in corpus.layers:
        note = "The dependencies are the files' own, and may not follow UD."
    else:
        note = ""
    notes = (*corpus.notes, note) if note else corpus.notes
    return make_corpus(corpus.name, documents, corpus.language, notes, corpus.skipped)


def _is_incomplete(sentence: Sentence, corpus: Corpus) -> bool:
    return any(
        getattr(sentence, layer) is None for layer in {"upos", "heads", *corpus.layers} - {"lemmas"}
    )


def _merged(own: Sentence, parsed: Sentence, layers: frozenset[str]) -> Sentence:
    # Dependencies that come without UD tags are in another scheme, such as CoNLL-2016's Stanford.
    is_ud = "upos" in layers and "heads" in layers
    arcs = own if own.heads and is_ud else parsed
    wants_tree = "brackets" in layers or not is_ud
    return replace(
        own,
        lemmas=own.lemmas or parsed.lemmas,
        upos=own.upos or parsed.upos,
        xpos=own.xpos or parsed.xpos,
        heads=arcs.heads,
        deprels=arcs.deprels,
        brackets=own.brackets or (parsed.brackets if wants_tree else None),
    )


def _padded(own: Sentence, layers: frozenset[str]) -> Sentence:
    blank = ("_",) * len(own)
    flat_tree = f"(ROOT (X{' (X)' * len(own)}))"
    return replace(
        own,
        upos=own.upos or (blank if "upos" in layers else None),
        xpos=own.xpos or (blank if "xpos" in layers else None),
        heads=own.heads or ((ROOT,) * len(own) if "heads" in layers else None),
        deprels=own.deprels or (blank if "heads" in layers else None),
        brackets=own.brackets or (flat_tree if "brackets" in layers else None),
    )
