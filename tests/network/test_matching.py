from dataclasses import replace

from discdash.corpus.model import Document, Relation
from discdash.network.matching import as_running_text, match_counts
from discdash.syntax.sentence import Sentence


def document(forms, glued, arg1, arg2, connective, *senses):
    relation = Relation.from_roles("explicit", senses, arg1, arg2, "so", [connective])
    sentence = Sentence(tuple(forms.split()), glued=frozenset(glued))
    return as_running_text(
        Document("d", "test", (sentence,), (relation,), ((connective, connective + 1),))
    )


GOLD = document("I ca n't , so go .", [1, 2, 5], range(4), [5, 6], 4, "Contingency.Cause.Result")


def hits(predicted):
    return [
        match_counts(GOLD, predicted)[x][0]
        for x in ("connectives", "explicit_arguments", "explicit")
    ]


def test_other_tokens_and_punctuation_do_not_count_but_words_roles_and_senses_do():
    def predicted(arg1, arg2, sense="Contingency.Cause"):
        return document("I can't , so go .", [1, 4], arg1, arg2, 3, sense)

    assert hits(predicted([0, 1], [4])) == [1, 1, 1]
    assert hits(predicted([0, 1], [4], "Contingency.Purpose")) == [1, 1, 0]
    assert hits(predicted([1], [4])) == hits(predicted([4], [0, 1])) == [1, 0, 0]
    assert hits(replace(GOLD, relations=(), connectives=())) == [0, 0, 0]
