"""Decisions belong to the text, whatever is done to it."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest
from corpus_files import write_files
from text_support import accept, reject

from discdash.corpus import library, trash
from discdash.corpus.decisions import tokens_of_key
from discdash.corpus.model import Decision, Document, Relation
from discdash.corpus.raw_text import with_text
from discdash.syntax.sentence import Sentence
from discdash.texts.adding import add_texts
from discdash.texts.corrected import streamed, take_snapshot
from discdash.texts.corrections import Corrections, decide, undecide
from discdash.texts.export import export_corpus
from discdash.texts.following import Follower
from discdash.texts.spots import as_decided, open_spots, proposals, spots_of
from discdash.texts.storing import replace_corpus, restore

SENTENCES = [
    "We left the old house because it rained {} times.",
    "However, the old shop sold {} cakes.",
    "The old roads and paths had {} holes.",
    "Then {} old men went home.",
]


def letters(text):
    return "".join(text.split())


class Study:
    """A corpus, the files that it is made of, and the decisions that it ought to have."""

    def __init__(self, folder, seed):
        self.folder, self.rng, self.numbers = folder, random.Random(seed), iter(range(10, 99))
        self.name, self.texts, self.expected = "study", {}, {}
        self.add()

    def sentence(self):
        return self.rng.choice(SENTENCES).format(next(self.numbers))

    def store(self, *names):
        files = {f"{x}.txt": self.rng.choice(["  ", " "]).join(self.texts[x]) for x in names}
        folder = write_files(self.folder / f"in{next(self.numbers)}", files)
        encoder = None if self.name in library.corpus_names() else False
        return add_texts(self.name, str(folder), existing="append", encoder=encoder)[1]

    def add(self):
        self.texts[name := f"text{len(self.texts)}"] = [self.sentence() for _ in range(4)]
        self.store(name)

    def edit(self):
        sentences = self.texts[name := self.rng.choice(sorted(self.texts))]
        at, before = self.rng.randrange(len(sentences)), len(self.expected)
        sentences[at] = sentences[at].replace("old", "odd")
        sentences.insert(self.rng.choice([0, len(sentences)]), self.sentence())
        outcome = self.store(name)
        whole = letters("".join(sentences))
        self.expected = {
            place: (said, words)
            for place, (said, words) in self.expected.items()
            if place[0] != name or words in whole
        }
        assert (outcome.kept, len(outcome.set_aside)) == (len(self.expected), before - outcome.kept)

    def decide(self):
        document = self.rng.choice(library.load_corpus(self.name).documents)
        for spot in self.rng.sample(spots_of(document), 2):
            place, relation = place_of(document, spot.key), None
            if (chance := self.rng.random()) < 0.1:
                undecide(self.name, document, spot.key)
                self.expected.pop(place, None)
                continue
            if chance < 0.75:
                arg1, arg2 = proposals(document, [spot], "xx")[0].roles
                relation = as_decided(
                    document, spot, "Temporal.Synchronous", arg1, arg2[1:] or arg2
                )
                tokens = [*relation.arg1, *relation.arg2, *spot.tokens, spot.position]
            elif spot.tokens:
                start = document.sentence_starts[document.locate(spot.position)[0]]
                tokens = [max(spot.tokens[0] - 1, start), spot.tokens[-1] + 1]
            else:
                tokens = [*spot.relation.arg1, *spot.relation.arg2]
            decide(self.name, document, spot.key, relation)
            words = letters(document.words(range(min(tokens), max(tokens) + 1)))
            self.expected[place] = said_by(document, relation), words
            if spot.tokens and not relation and "old" in words:
                self.expected[place] = None, letters(document.by_sentence(spot.tokens)[0][0].text)

    def reanalyse(self):
        add_texts(self.name, encoder=not library.load_corpus(self.name).models["encoder"])

    def export_and_add_again(self):
        export_corpus(*streamed(self.name), file := self.folder / "out.zip")
        if self.rng.random() < 0.5:
            self.name = f"copy{next(self.numbers)}"
        with library.prepared(file, library.ImportOptions(), "given") as prepared:
            replace_corpus(self.name, prepared, "")

    def snapshot(self):
        if self.expected:
            self.name = take_snapshot(self.name)

    def remove_and_restore(self):
        library.remove_corpus(self.name)
        restore(trash.contents(self.name)[0])

    def check(self):
        corrections, found = Corrections(self.name), {}
        for document in library.load_corpus(self.name).documents:
            decided = corrections.of(document)
            assert not {x.key for x in open_spots(document, spots_of(document), decided)} & {
                *decided
            }
            for key, decision in decided.items():
                found[place_of(document, key)] = said_by(document, decision.relation)
        assert found == {place: said for place, (said, _) in self.expected.items()}
        documents = list(streamed(self.name)[1]())
        assert [each.id for each in documents] == sorted(self.texts)
        for document in documents:
            signals = Counter(at for x in document.relations for at in x.connective_tokens)
            assert set(signals.values()) <= {1}
            joins = [
                (document.locate(x.arg2[0])[0], bool(x.connective_tokens))
                for x in document.relations
                if document.locate(x.arg1[0])[0] < document.locate(x.arg2[0])[0]
            ]
            for sentence, is_signalled in joins:
                assert is_signalled or [x for x, _ in joins].count(sentence) == 1


def place_of(document, key):
    """Each sentence has a number of its own."""
    [(sentence, [at, *_])] = document.by_sentence(tokens_of_key(document, key))
    return document.id, re.search(r"\d+", sentence.text)[0], key.split()[0], at


def said_by(document, relation):
    return relation and (relation.senses, *map(document.words, relation.roles))


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_keeps_each_decision_and_counts_nothing_twice(home, tmp_path, tiers, seed):
    study = Study(tmp_path, seed)
    steps = [study.add, study.edit, study.edit, study.reanalyse, study.reanalyse, study.snapshot]
    steps += [study.export_and_add_again, study.export_and_add_again, study.remove_and_restore]
    for step in study.rng.sample(steps, len(steps)):
        study.decide()
        step()
        study.check()


def spelt(text):
    sentences = (Sentence(tuple(each.split())) for each in text.split("|"))
    return with_text(Document("a", "", tuple(sentences)))


@pytest.mark.parametrize(
    ("edited", "position"),
    [
        ("New .|A B .|X so Y .|C D .|X so Y .|E F .", 13),
        ("C D .|X so Y .|E F .|A B .|X so Y .", 4),
        ("A B .|C D .|X so Y .|E F .", 7),
        ("A B .|X so Y .|C D .|E F .", None),
        ("A B .|X so Y .|C D .|X so Yes .|E F .", None),
    ],
)
def test_a_decision_stays_with_its_own_copy_of_a_repeated_sentence(edited, position):
    old, new = spelt("A B .|X so Y .|C D .|X so Y .|E F ."), spelt(edited)
    relation = Relation.from_roles("explicit", ["Contingency"], [10], [12], "so", [11])
    decision = Decision("connective {}..{}".format(*old.offsets[11]), relation)
    moved = Follower(old, new).follow(decision)
    assert (moved and moved.relation.connective_tokens[0]) == position


def test_a_sentence_in_between_parts_a_pair_but_not_a_connectives_arguments():
    follower = Follower(spelt("A B .|So C ."), spelt("A B .|New .|So C ."))
    explicit = Relation.from_roles("explicit", ["Contingency"], [0, 1], [4], "so", [3])
    assert follower.follow(Decision("connective 6..8", explicit)).relation.arg2 == (6,)
    implicit = replace(explicit, type="implicit", connective_tokens=())
    assert follower.follow(Decision("sentence 6", implicit)) is None
    assert follower.follow(Decision("sentence 6", None)) is None


def test_decisions_whose_words_changed_are_shown_and_come_back(essays, cli, tmp_path):
    accept(essays, "Old/text 0", "because", "Temporal.Synchronous")
    reject(essays, "Old/text 0", "Nobody")
    text = essays.by_id["Old/text 0"].text.replace("rained", "poured").replace(" ", "  ")
    command = "corpus", "add", "essays", write_files(tmp_path / "in", {"text 0.txt": text})
    foreseen = cli(*command, "--texts", "--append", "--dry-run")[1]
    assert "1 updated (Old/text 0)" in foreseen and "Decisions on the updated texts: 2" in foreseen
    assert library.load_corpus("essays") == essays
    told = cli(*command, "--texts", "--append")[2]
    assert "1 kept; 1 set aside" in told
    assert "Old/text 0: “because”: Temporal.Synchronous: We left because it rained" in told
    assert cli("corpus", "restore", "essays")[0] == 0 and library.load_corpus("essays") == essays
    assert len(Corrections("essays").of(essays.by_id["Old/text 0"])) == 2
