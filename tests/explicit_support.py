"""Small documents for tests of explicit relations."""

from dataclasses import replace

from discdash.corpus.model import Document
from discdash.syntax.parser import load_parser
from discdash.syntax.sentence import Sentence


def marked(*sentences, parse=True, **layers):
    """Tokens are set off by spaces, and each piece of a connective is like `{as_a_result}`."""
    words, spans, size = [], [], 0
    for sentence in sentences:
        words.append([])
        for token in sentence.split():
            forms = token.strip("{}").split("_")
            if token.startswith("{"):
                spans.append((size, size + len(forms)))
            words[-1] += forms
            size += len(forms)
    made = load_parser().parse_tokens(words) if parse else [Sentence(tuple(w)) for w in words]
    return replace(Document("text", "test", tuple(made), connectives=tuple(spans)), **layers)


def arguments_of(document):
    return [tuple(map(document.words, relation.roles)) for relation in document.relations]
