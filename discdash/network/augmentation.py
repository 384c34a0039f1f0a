"""Training examples of what corpora have too few of: rare signals, rare senses, no relation."""

import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from discdash.corpus.model import Document, Relation, Span, runs_of
from discdash.corpus.senses import leaf_sense
from discdash.files.paths import data_dir
from discdash.network.candidates import words_at
from discdash.network.excerpts import Word, capitalized, excerpt, sentence_of, tokenized, words_of
from discdash.network.labels import plain_sense
from discdash.network.lexicon import Lexicon, Signal, Words

_SHORT_SENTENCE = range(5, 19)
_LONGEST_HOST = 32  # words of a sentence whose subordinator is replaced
_COMMON = 20  # a connective that is annotated this often needs no further examples
_PER_PHRASE = 4
_JOINED_SHARE = 0.2  # of the adverbials and openers, which go inside one sentence
_RARE_SENSES = ("Temporal", "Comparison", "Expansion.Instantiation")
_MARKUP = re.compile(r"(\[.+?\]|\{.+?\}|<.+?>)")
_ROLES = {"[": "signal", "{": "arg1", "<": "arg2"}

Host = tuple[Document, Relation]
"""A relation of a corpus, into which a signal is put."""


def stripped_pairs(documents: Sequence[Document]) -> Iterator[Document]:
    """Adjacent sentences without the connective that opened the second, for the rarer senses."""
    for document in documents:
        for relation in document.relations:
            signal = relation.connective_tokens
            if (
                relation.type == "explicit"
                and signal[:1] == (relation.arg1[-1] + 1,)
                and signal[0] in document.sentence_starts
                and relation.senses
                and relation.senses[0].startswith(_RARE_SENSES)
            ):
                first = words_of(document, relation.arg1[-_LONGEST_HOST:], "arg1")
                second = words_of(document, relation.arg2[:_LONGEST_HOST], "arg2")
                if second[0].form == "," and len(second) > 1:
                    del second[0]
                yield excerpt([first, capitalized(second)], "implicit", relation.senses[0])


def unrelated_pairs(
    documents: Sequence[Document], count: int, rng: random.Random
) -> Iterator[Document]:
    """Sentences of two different documents."""
    texts = []
    for document in documents:
        bounds = zip(document.sentence_starts, document.sentence_starts[1:], strict=False)
        short = [range(start, end) for start, end in bounds if end - start in _SHORT_SENTENCE]
        if short:
            texts.append((document, short))
    if len(texts) < 2:
        return
    for _ in range(count):
        (one, its_sentences), (other, others_sentences) = rng.sample(texts, 2)
        first = words_of(one, rng.choice(its_sentences), "arg1")
        second = words_of(other, rng.choice(others_sentences), "arg2")
        yield excerpt([first, second], "norel")


def written_examples() -> Iterator[tuple[Document, list[Span]]]:
    """The model-written sentences, each with the spans in it that are no signal."""
    with (data_dir() / "signals" / "examples.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows:
        sentences = _marked_sentences(row["text"])
        words = [word for sentence in sentences for word in sentence]
        marked = runs_of(at for at, word in enumerate(words) if word.role == "signal")
        sense = leaf_sense(row["sense"]) if row["sense"] else None
        if sense:
            yield excerpt(sentences, "explicit" if marked else "implicit", sense), []
        else:
            yield Document("", "train", tuple(map(sentence_of, sentences))), marked


def _marked_sentences(text: str) -> list[list[Word]]:
    """From a text with its [signal], {Arg1} and <Arg2> marked."""
    words: list[Word] = []
    for part in filter(None, _MARKUP.split(text)):
        if words and part.startswith(" "):
            words[-1] = words[-1]._replace(glued=False)
        role = _ROLES.get(part[0], "")
        words += tokenized(part[1:-1] if role else part, role)
    sentences: list[list[Word]] = [[]]
    for word in words:
        if word.form == "." and sentences[-1][-1].role.startswith("arg"):
            word = word._replace(role=sentences[-1][-1].role)  # as corpora have it
        sentences[-1].append(word)
        if word.form == ".":
            sentences.append([])
    return [sentence for sentence in sentences if sentence]


class SignalInserter:
    """Puts the lexicon's rarer phrases into relations of the corpora that have the same sense."""

    def __init__(self, documents: Sequence[Document], lexicon: Lexicon, rng: random.Random) -> None:
        self._lexicon, self._rng = lexicon, rng
        self._word_counts = Counter(form for document in documents for form in document.forms)
        self._hosts: dict[tuple[str, str], list[Host]] = defaultdict(list)
        for document in documents:
            for relation in document.relations:
                if form := self._form_that_fits(document, relation):
                    self._hosts[form, plain_sense(relation.senses[0])].append((document, relation))
                    self._hosts[form, ""].append((document, relation))

    def examples(self, attested: Mapping[str, int], most: int) -> list[Document]:
        rare = [
            (words, signal)
            for words, signal in self._lexicon.items()
            if signal.senses and attested.get(" ".join(words), 0) < _COMMON
        ]
        made = (self._example(words, signal) for words, signal in rare * _PER_PHRASE)
        examples = [document for document in made if document]
        return self._rng.sample(examples, min(most, len(examples)))

    def _form_that_fits(self, document: Document, relation: Relation) -> str:
        if not relation.senses:
            return ""
        if relation.type == "implicit" and _joins_two_short_sentences(document, relation):
            return "adverbial"
        spans = runs_of(relation.connective_tokens)
        if relation.type != "explicit" or len(spans) != 1 or not document.within_sentence(relation):
            return ""
        signal = self._lexicon.get(words_at(document, spans[0]))
        index = document.locate(relation.arg1[0])[0]
        if (
            signal is None
            or signal.form not in ("subordinator", "preposition")
            or len(document.sentences[index]) > _LONGEST_HOST
            or relation.roles[1][0] != spans[0][1]
        ):
            return ""
        next_word = document.forms[spans[0][1]]
        if next_word.endswith("ing"):
            return "preposition"
        return "subordinator" if signal.form == "subordinator" else ""

    def _example(self, words: Words, signal: Signal) -> Document | None:
        sense = self._rng.choice(signal.senses)
        form = "adverbial" if signal.form in ("opener", "relative") else signal.form
        hosts = self._hosts.get((form, sense), [])
        if len(hosts) < _COMMON:  # the phrase itself then has to give the sense
            hosts = self._hosts.get((form, ""), [])
        if not hosts or words == ("thereby",):  # which takes a participle, and no clause
            return None
        phrase = [
            Word(word, words[at + 1 : at + 2] == ("'s",), "signal") for at, word in enumerate(words)
        ]
        if form == "adverbial":
            sentences = self._inserted(*self._rng.choice(hosts), phrase, signal.form)
        else:
            sentences = [_replaced(*self._rng.choice(hosts), phrase)]
        return excerpt(sentences, "explicit", sense)

    def _inserted(
        self, document: Document, relation: Relation, phrase: list[Word], form: str
    ) -> list[list[Word]]:
        first = words_of(document, relation.arg1, "arg1")
        second = words_of(document, relation.arg2, "arg2")
        opening = second[0].form
        if opening != "I" and self._word_counts[opening.lower()] > self._word_counts[opening] / 4:
            second[0] = second[0]._replace(form=opening.lower())  # but a name keeps its capital
        if form == "adverbial" and self._rng.random() < 0.8:
            phrase = [*phrase[:-1], phrase[-1]._replace(glued=True), Word(",")]
        if form == "relative":
            joint = [Word(",")]
        elif self._rng.random() < _JOINED_SHARE:
            joint = self._rng.choice([[Word(";")], [Word(","), Word("and")]])
        else:
            return [first, capitalized([*phrase, *second])]
        return [[*first[:-1], *joint, *phrase, *second]]


def _joins_two_short_sentences(document: Document, relation: Relation) -> bool:
    for argument in (relation.arg1, relation.arg2):
        index, position = document.locate(argument[0])
        is_whole = position == 0 and len(argument) == len(document.sentences[index])
        if not is_whole or len(argument) not in _SHORT_SENTENCE:
            return False
        if document.forms[argument[-1]] != "." or not document.forms[argument[0]].isalpha():
            return False
    return True


def _replaced(document: Document, relation: Relation, phrase: list[Word]) -> list[Word]:
    """The relation's sentence, with `phrase` in the place of its connective."""
    index = document.locate(relation.arg1[0])[0]
    positions = range(*document.sentence_starts[index : index + 2])
    arg1, arg2 = relation.roles
    roles = dict.fromkeys(arg1, "arg1") | dict.fromkeys(arg2, "arg2")
    words = []
    for position, word in zip(positions, words_of(document, positions), strict=True):
        if position == relation.connective_tokens[0]:
            words += capitalized(phrase) if word.form.istitle() else phrase
        elif position not in relation.connective_tokens:
            words.append(word._replace(role=roles.get(position, "")))
    return words
