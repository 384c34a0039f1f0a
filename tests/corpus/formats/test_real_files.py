import pytest
from corpus_files import connectives_of, relations_of

from discdash.corpus import library
from discdash.corpus.statistics import corpus_statistics, words_at

GUM_COUNTS = {
    "train": (177, 177_410, [620, 898, 139, 1690], 5869),
    "dev": (30, 28_119, [80, 172, 33, 271], 910),
    "test": (30, 28_397, [86, 155, 22, 308], 913),
    "test2": (26, 17_799, [39, 66, 11, 189], 454),
}


def test_gum_has_its_published_counts(gum):
    counts = {
        split: (
            each["documents"],
            each["tokens"],
            [*each["implicit"].values()],
            each["connectives"],
        )
        for split, each in corpus_statistics(gum)["splits"].items()
    }
    assert counts == GUM_COUNTS
    assert gum.skipped["document with masked text"] == 18
    assert len(gum.notes) == 3 and library.default_corpus() == "gum"
    report = library.import_report("gum")
    assert report.read["relation"] == report.kept["relation"] + report.skipped("relation")


def test_gums_digest_is_stable_since_stored_runs_depend_on_it(gum):
    assert gum.digest == "b6432340337d4877"


def implicit_relations(corpus):
    return sorted(
        (
            document.id,
            document.split,
            document.genre,
            each.senses,
            words_at(document, each.arg1),
            words_at(document, each.arg2),
        )
        for document in corpus.documents
        for each in document.relations
        if each.type == "implicit"
    )


@pytest.mark.parametrize("folder", ["pdtb", "disrpt"])
def test_gums_three_formats_give_the_same_implicit_relations(gum, mirror, folder):
    other, _ = library.inspect_corpus(str(mirror / "gum" / "rst" / "gdtb" / folder))
    assert implicit_relations(other) == implicit_relations(gum)


def test_the_dialects_of_ted_mdb_give_the_same_connectives(samples):
    found = [
        library.inspect_corpus(str(samples / "disrpt" / dialect / f"eng.pdtb.tedm_dev.{suffix}"))
        for dialect in ("2023", "latest", "2025")
        for suffix in ("conllu", "tok")
    ]
    first = found[0][0]
    assert len(connectives_of(first)) == 110
    for corpus, report in found:
        assert [each.connectives for each in corpus.documents] == [
            each.connectives for each in first.documents
        ]
        assert {each[1:] for each in relations_of(corpus)} == {
            each[1:] for each in relations_of(first)
        }
        assert report.read["relation"] == 178 and not report.warnings
    assert sum(each[0] == "implicit" for each in relations_of(found[-1][0])) == 69


@pytest.mark.parametrize(
    ("folder", "language"),
    [("English", "en"), ("Lithuanian", "lt"), ("Polish", "pl"), ("Turkish", "tr")],
)
def test_ted_mdb_standoff_fits_its_text(samples, folder, language):
    corpus, report = library.inspect_corpus(str(samples / "pdtb-standoff" / "ted-mdb" / folder))
    assert corpus.language == language and not report.warnings
    assert report.kept["relation"] > 0.85 * report.read["relation"]


def test_luna_loads_without_its_broken_trees(mirror):
    corpus, report = library.inspect_corpus(str(mirror / "disrpt" / "data" / "ita.pdtb.luna"))
    assert len(connectives_of(corpus)) == 1071
    assert report.flaws["Broken dependency trees, set aside"] and len(report.warnings) == 2


@pytest.mark.parametrize(("name", "count"), [("nld.rst.nldt", 331), ("fra.sdrt.annodis", 528)])
def test_other_frameworks_keep_their_labels(samples, name, count):
    path = samples / "disrpt" / "other-frameworks" / f"{name}_dev.rels"
    corpus, report = library.inspect_corpus(str(path))
    assert len(relations_of(corpus)) == count and not report.skips
