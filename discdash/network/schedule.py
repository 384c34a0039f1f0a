"""Which windows of which texts the network is trained on, epoch by epoch."""

import random
from collections.abc import Iterable, Iterator, Sequence

from discdash.corpus.model import Document, Span, runs_of
from discdash.encoders.pieces import Pieces
from discdash.network import augmentation
from discdash.network.candidates import Candidates, opens_clause, overlap, words_at
from discdash.network.examples import Example, TrainingText, reading_prior
from discdash.network.excerpts import pair_excerpt
from discdash.network.labels import Labels
from discdash.network.lexicon import normalized, shipped_lexicon
from discdash.network.readings import LINKS
from discdash.network.windows import WINDOW_PIECES, count_fitting, window_of

_WINDOW_LIMITS = (24, 96, 160, 224, 224, WINDOW_PIECES)  # users give short texts too
_PAIR_WORDS = 32  # of each argument, where a corpus has only pairs
_RELATIONS_PER_INSERTED = 8
_RELATIONS_PER_UNRELATED = 25
_WELL_ATTESTED = 5


class Schedule:
    """A corpus with connectives is read as running text in every epoch.

    The others give only pairs of arguments. Those and the augmented examples are spread over the
    epochs, so each is read once; if there is no running text, every epoch reads them all.
    """

    def __init__(
        self,
        corpora: Sequence[Sequence[Document]],
        labels: Labels,
        language: str,
        tokenizer: Pieces,
        rng: random.Random,
    ) -> None:
        self._labels, self._tokenizer, self._rng = labels, tokenizer, rng
        lexicon = shipped_lexicon() if language == "en" else {}
        self._candidates = Candidates(labels.connectives, lexicon)
        self._running: list[TrainingText] = []
        self._excerpts: list[TrainingText] = []
        for documents in corpora:
            if any(document.connectives for document in documents):
                self._add_running(list(documents))
            else:
                self._add_excerpts(_pairs_of(documents))
        if self._running:
            self._augment([document for documents in corpora for document in documents])

    def epochs(self, count: int) -> Iterator[list[Example]]:
        excerpts = self._rng.sample(self._excerpts, len(self._excerpts))
        for epoch in range(count):
            texts = [*self._running, *excerpts[epoch::count]] if self._running else excerpts
            yield [example for text in texts for example in self._examples(text)]

    def _add_running(self, documents: list[Document]) -> None:
        prior = reading_prior(documents, self._labels.readings)
        for document in documents:
            self._running.append(TrainingText(document, prior, self._signals(document), False))

    def _add_excerpts(self, excerpts: Iterable[Document]) -> None:
        documents = list(excerpts)
        prior = reading_prior(documents, self._labels.readings)
        for document in documents:
            self._excerpts.append(TrainingText(document, prior, self._own_signal(document), True))

    def _augment(self, documents: list[Document]) -> None:
        running = [text.document for text in self._running]
        relations = sum(len(document.relations) for document in running)
        self._add_excerpts(augmentation.stripped_pairs(running))
        count = relations // _RELATIONS_PER_UNRELATED
        self._add_excerpts(augmentation.unrelated_pairs(running, count, self._rng))
        if not self._candidates.lexicon:
            return
        inserter = augmentation.SignalInserter(documents, self._candidates.lexicon, self._rng)
        most = relations // _RELATIONS_PER_INSERTED
        self._add_excerpts(inserter.examples(self._labels.connectives, most))
        written = list(augmentation.written_examples())
        prior = reading_prior([document for document, _ in written], self._labels.readings)
        # They are few, so a large corpus has them three times.
        count = min(3 * len(written), most)
        for document, other_uses in self._rng.sample(written * 3, count):
            signals = self._own_signal(document) | dict.fromkeys(other_uses, False)
            self._excerpts.append(TrainingText(document, prior, signals, True))

    def _signals(self, document: Document) -> dict[Span, bool]:
        """Corpora overlook many of the lexicon's phrases, so their silence is not always a no."""
        connectives, signals = set(document.connectives), {}
        altlex_words = {
            position
            for relation in document.relations
            if relation.type.startswith("altlex")
            for position in relation.connective_tokens
        }
        for span in self._candidates.find(document):
            if span in connectives or not self._may_be_overlooked(document, span, altlex_words):
                signals[span] = span in connectives
        return signals

    def _may_be_overlooked(self, document: Document, span: Span, altlex_words: set[int]) -> bool:
        words = words_at(document, span)
        signal = self._candidates.lexicon.get(words)
        if signal is None or self._labels.connectives.get(" ".join(words), 0) >= _WELL_ATTESTED:
            return False
        if not altlex_words.isdisjoint(range(*span)):
            return True
        if not signal.senses or signal.form in ("inversion", "preposition"):
            return False
        if signal.form == "subordinator" and len(words) > 1:
            return True
        index, start = document.locate(span[0])
        return opens_clause(normalized(document.sentences[index].forms), start)

    def _own_signal(self, excerpt: Document) -> dict[Span, bool]:
        """The excerpt's signal is one, and the other candidates over its words are none."""
        own = [span for each in excerpt.relations for span in runs_of(each.connective_tokens)]
        if not own:
            return {}
        rivals = [x for x in self._candidates.find(excerpt) if any(overlap(x, y) for y in own)]
        return dict.fromkeys(rivals, False) | dict.fromkeys(own, True)

    def _examples(self, text: TrainingText) -> Iterator[Example]:
        document = text.document
        pieces = [self._tokenizer.of_words(sentence) for sentence in document.sentences]
        first = 0
        while first < len(pieces):
            limit = WINDOW_PIECES if text.is_excerpt else self._rng.choice(_WINDOW_LIMITS)
            end = first + max(count_fitting(pieces, range(first, len(pieces)), limit), 1)
            start = document.sentence_starts[first]
            yield Example(text, window_of(pieces, range(first, end), start, self._tokenizer))
            first = end


def _pairs_of(documents: Sequence[Document]) -> Iterator[Document]:
    for document in documents:
        for relation in document.relations:
            if relation.type in LINKS:
                yield pair_excerpt(document, relation, _PAIR_WORDS)
