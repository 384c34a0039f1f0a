"""Files as people really have them: one small input in tests/cases for each kind."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from corpus_files import NO_PARSER, relations_of

from discdash.corpus import library
from discdash.corpus.formats.columns import UnmappedColumns
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.errors import DiscdashError
from discdash.representations.library import add_representation, load_representation
from discdash.tasks.implicit.lexicon_files import read_original

pytestmark = pytest.mark.usefixtures("home")

CASES = Path(__file__).parents[2] / "cases"
MAPPED = {"arg1": "Left clause", "arg2": "Right clause", "sense": "My tag"}
NUMBERED = {"arg1": "1", "arg2": "2", "sense": "3"}


def case(name, columns=None, **options):
    chosen = ImportOptions(NO_PARSER, columns or {}, **options)
    return library.inspect_corpus(str(CASES / name), options=chosen)


def senses(corpus):
    return Counter(each.sense() for doc in corpus.documents for each in doc.relations)


def test_leaf_names_are_pdtb_senses_unless_the_user_says_otherwise():
    corpus, report = case("tables/leaf-senses.tsv")
    assert senses(corpus) == {"Temporal": 1, "Contingency": 2, "Comparison": 1, "Expansion": 2}
    assert any("Short names" in warning for warning in report.warnings)
    assert senses(case("tables/leaf-senses.tsv", labels="own")[0])["reason"] == 1


def test_the_report_names_each_column_and_a_likelier_one(cli):
    _, output, errors = cli("corpus", "stats", CASES / "tables/guessed-column.tsv", "--language=xx")
    assert "separator tab, header in row 1" in output and "sense = 'Category'" in output
    assert "'majoritylabel_sampled' holds PDTB senses" in errors


@pytest.mark.parametrize(
    "name", ["header-word-in-data.csv", "notes-sheet-first.xlsx", "cover-sheet.xlsx"]
)
def test_the_tables_own_headers_are_offered(name):
    with pytest.raises(UnmappedColumns) as error:
        case(f"tables/{name}")
    assert error.value.header[:3] == list(MAPPED.values())


@pytest.mark.parametrize(
    ("name", "columns", "options", "above"),
    [
        ("header-word-in-data.csv", MAPPED, {}, 0),
        ("header-word-in-data.csv", NUMBERED, {"separator": "comma"}, 0),
        ("notes-sheet-first.xlsx", NUMBERED, {}, 0),
        ("notes-sheet-first.xlsx", MAPPED, {"sheet": "Data"}, 0),
        ("cover-sheet.xlsx", MAPPED, {}, 0),
        ("wide-title.xlsx", MAPPED, {}, 1),
        ("wide-title.xlsx", NUMBERED, {"header_row": 2}, 1),
    ],
)
def test_all_rows_are_read_once_the_layout_is_chosen(name, columns, options, above):
    _, report = case(f"tables/{name}", columns, **options)
    assert report.read["relation"] == report.kept["relation"] == 60
    assert (report.tables[0].columns, report.tables[0].rows_above) == (MAPPED, above)


@pytest.mark.parametrize("flags", [[], ["--header-row=0", "--separator=tab"]])
def test_a_table_without_a_header_loses_no_row(cli, flags):
    path = CASES / "tables/no-header.csv"
    assert "separator tab, no header row" in cli("corpus", "stats", path, *flags)[2]
    columns = ["--column=sense=1", "--column=arg1=2", "--column=arg2=3", "--language=xx"]
    counts = json.loads(cli("corpus", "add", "mine", path, *columns, *flags, "--json")[1])
    assert counts["kept"]["relation"] == 3 and counts["tables"][0]["header_row"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sheet": "Dta"}, "Did you mean 'Data'"),
        ({"sheet": "Data", "header_row": 99}, "line 99: this row is empty"),
        ({"separator": "dash"}, "cannot separate"),
        ({"labels": "shared"}, "do not have DISRPT 2025's shared labels"),
    ],
)
def test_an_impossible_choice_is_a_message(options, message):
    with pytest.raises(DiscdashError, match=message):
        case("tables/cover-sheet.xlsx", MAPPED, **options)


def test_a_merged_cell_holds_for_all_its_rows():
    assert len(case("tables/merged-cells.xlsx")[0].documents) == 4


def test_a_shifted_row_is_set_aside():
    corpus, report = case("tables/shifted-row.csv")
    assert senses(corpus) == {"cause": 5, "contrast": 5}
    assert any("line 12: 5 cells under a header of 4" in warning for warning in report.warnings)


def test_backslashes_before_quotes_go():
    assert (
        relations_of(case("tables/backslash-quotes.tsv")[0])[0][2] == 'She shouted " stop " twice .'
    )


def test_labels_that_a_dot_merges_are_named():
    assert "'1.1', '1.2' as '1'" in case("tables/dotted-labels.csv")[1].warnings[-1]


def test_a_split_named_cv_is_not_taken_for_cross_validation():
    corpus, report = case("tables/split-named-cv.csv")
    assert (
        corpus.splits == ("train", "dev", "test", "cv-split") and "cv-split" in report.warnings[-1]
    )


def test_a_label_named_all_has_a_row_beside_the_mean(cli):
    library.add_corpus("mine", CASES / "tables/label-named-all.csv", NO_PARSER)
    status, output, _ = cli("implicit", "--corpus", "mine", "--representation", "onehot")
    assert (
        status == 0
        and "all binary F1" in output
        and "mean binary F1" in output
        and "dtype" not in output
    )


@pytest.mark.parametrize(
    ("name", "types", "first"),
    [
        ("disrpt/sentence-span-from-zero", {"implicit": 3}, "Most był zamknięty ."),
        ("disrpt/type-header", {"implicit": 2, "explicit": 1}, "Der Zug fiel aus ."),
        ("disrpt/csv-quoting", {"implicit": 2, "explicit": 1}, 'Er rief : " Halt ! "'),
        ("other/standoff-27-fields", {"implicit": 1, "explicit": 1}, "The cells were washed"),
    ],
)
def test_dialects(name, types, first):
    relations = relations_of(case(name)[0])
    assert Counter(each[0] for each in relations) == types and relations[0][2] == first


def test_disrpts_shared_labels_are_offered():
    assert "--labels shared" in case("disrpt/type-header")[1].remarks[0]
    assert senses(case("disrpt/type-header", labels="shared")[0]) == {"causal": 3}


@pytest.mark.parametrize(
    ("name", "encoding", "word"),
    [
        ("cz-cp1250", "cp1250", "uzavřen"),
        ("hu-cp1250", "cp1250", "Először"),
        ("lt-cp1257", "cp1257", "uždarytas"),
        ("es-mac", "mac-roman", "mañana"),
    ],
)
def test_a_guessed_encoding_is_named_and_can_be_overridden(name, encoding, word):
    assert "is not Unicode, and was read as" in case(f"encodings/{name}.csv")[1].warnings[0]
    assert word in case(f"encodings/{name}.csv", encoding=encoding)[0].documents[0].forms
    assert word not in case(f"encodings/{name}.csv", encoding="latin-1")[0].documents[0].forms


def test_levins_classes_in_blocks():
    assert read_original("levin", CASES / "other/levin-blocks.txt") == {
        **{verb: ["13.1"] for verb in ("give", "lend", "pass", "rent", "sell")},
        **{verb: ["51.3.2"] for verb in ("jog", "run", "walk")},
    }


def test_a_blank_word_is_left_out_and_reported():
    about = add_representation("mine", CASES / "other/blank-word.vec")
    assert list(load_representation("mine").words) == ["cat", "dog", "sun"]
    assert about["notes"] == ["Rows whose word is blank, left out: 1 (first at line 4)."]


def test_a_corpus_stored_with_a_split_named_cv_is_not_reported_as_cross_validated(cli):
    corpus, _ = case("tables/split-named-cv.csv")
    documents = [replace(doc, split=doc.split.removesuffix("-split")) for doc in corpus.documents]
    write_corpus(make_corpus("", documents, NO_PARSER), library.stored_path("old"))
    status, _, errors = cli("implicit", "--corpus=old", "--representation=onehot", "--cv")
    assert status == 1 and "has a split called cv" in errors
