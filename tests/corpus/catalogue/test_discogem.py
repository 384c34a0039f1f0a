import csv

from discdash.corpus.catalogue.discogem import RECORD
from discdash.progress import silent


def test_the_arguments_are_the_two_sentences_that_meet_and_a_passage_is_cut_by_split(tmp_path):
    first, second = "It was late. Mr. Abel locked the door.", '"Good night!" He left.'
    items = [["Itemid", "Genre", "Datasource", "SemClass", "Arg1_RawText", "Arg2_RawText"]]
    senses = {"a": "precedence", "b": "arg2-as-detail", "c": "differentcon"}
    items += [[name, "novel", "p1", sense, first, second] for name, sense in senses.items()]
    splits = [["itemid", "split"], ["a", "train"], ["b", "test"], ["c", "test"]]
    for name, rows in zip(RECORD.checksums, (items, splits), strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("w", encoding="utf-8-sig", newline="") as stream:
            csv.writer(stream).writerows(rows)
    corpus, report = RECORD.read(tmp_path, silent)
    assert [
        (document.id, each.sense(2), *map(document.words, each.roles))
        for document in corpus.documents
        for each in document.relations
    ] == [
        ("p1 (train)", "Temporal.Asynchronous", "Mr. Abel locked the door.", '"Good night!"'),
        ("p1 (test)", "Expansion.Level-of-detail", "Mr. Abel locked the door.", '"Good night!"'),
    ]
    assert report.skipped("relation") == 1 and "heads" in corpus.layers
