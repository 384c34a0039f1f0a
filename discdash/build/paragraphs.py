"""GUM cut into paragraphs, for the implicit model.

As in the PDTB, no implicit relation is annotated across a paragraph break. Such pairs would be
over half of the examples of "no relation", for a reason that has nothing to do with their words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from discdash.build.parser_training import read_treebank
from discdash.corpus.library import download_corpus
from discdash.corpus.model import Document


def gum_paragraphs(documents: Sequence[Document]) -> list[Document]:
    treebank = download_corpus("gum") / "dep"
    paragraphs: list[Document] = []
    for document in documents:
        sentences = read_treebank([treebank / f"{document.id}.conllu"])
        breaks = [at for at, sentence in enumerate(sentences) if at and sentence.getNewPar()]
        paragraphs += split_document(document, breaks)
    return paragraphs


def split_document(document: Document, breaks: Sequence[int]) -> Iterator[Document]:
    """The parts between the given sentences, with their connectives and implicit relations.

    They keep the document's id, so that intervals still resample whole documents.
    """
    for first, last in pairwise([0, *breaks, len(document.sentences)]):
        start, end = document.sentence_starts[first], document.sentence_starts[last]
        relations = tuple(
            replace(each, arg1=arg1, arg2=arg2)
            for each in document.relations
            if each.type == "implicit"
            and (arg1 := tuple(at - start for at in each.arg1 if start <= at < end))
            and (arg2 := tuple(at - start for at in each.arg2 if start <= at < end))
        )
        spans = tuple((a - start, b - start) for a, b in document.connectives if start <= a < end)
        sentences = document.sentences[first:last]
        yield replace(document, sentences=sentences, relations=relations, connectives=spans)
