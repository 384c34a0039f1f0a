import re

import pytest

from discdash.build.sample_markup import compile_text, read_text
from discdash.corpus.serialization import read_corpus
from discdash.errors import DiscdashError
from discdash.syntax.sentence import Sentence

HEADER = "genre: news\nsplit: dev\n\n"


class WordSplitter:
    def segment(self, text):
        return [[match.span() for match in re.finditer(r"[\w-]+|\S", text)]]

    def parse_tokens(self, sentences):
        return [Sentence(tuple(forms)) for forms in sentences]


@pytest.fixture
def compiled(tmp_path):
    def run(content, encoding="utf-8"):
        path = tmp_path / "story.txt"
        path.write_bytes(content.encode(encoding))
        return compile_text(read_text(path), WordSplitter())

    return run


def words(document, positions):
    return " ".join(document.forms[at] for at in positions)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a .\nb .", []),
        ("a .\n[so/Result] b .", [("a .", "so", "b .")]),
        ("a .\n\nb .\n[so/Result] c .", [("b .", "so", "c .")]),
        ("x .\na ; [so/Result] b .", [("a ;", "so", "b .")]),
        ("a .\n{But/Contrast} b .", [("a .", "but", "b .")]),
        ("a {so that/Purpose} b", [("a", "so that", "b")]),
        ("{>If/Condition} a , | b", [("a ,", "if", "b")]),
        ("{>If/Condition} a , {+then} b", [("a ,", "if then", "b")]),
        ("x {>not only/Conjunction} a {+but also} b", [("a", "not only but also", "b")]),
        ("a .\nb {<also/Conjunction} c .", [("a .", "also", "b c .")]),
        (
            "a {but/Contrast} b {<still/Concession} c",
            [("a", "but", "b still c"), ("a", "still", "b c")],
        ),
        (
            "a .\n{And/Conjunction} {then/Precedence} b",
            [("a .", "and", "then b"), ("a .", "then", "b")],
        ),
        (
            "{>If/Condition} a {and/Conjunction} b | c",
            [("a and b", "if", "c"), ("a", "and", "b")],
        ),
        (
            "a .\n[so/Result] {>If/Condition} b | c",
            [("a .", "so", "If b c"), ("b", "if", "c")],
        ),
    ],
)
def test_marks_give_arguments(compiled, body, expected):
    document = compiled(HEADER + body)
    assert [
        (words(document, relation.arg1), relation.connective, words(document, relation.arg2))
        for relation in document.relations
    ] == expected


def test_document_holds_the_header_the_plain_text_and_each_connective_piece(compiled):
    document = compiled(HEADER + "Go.\n[because/Reason] {>Even if/Concession} wet, {+still} fun.")
    assert (document.id, document.genre, document.split) == ("story", "news", "dev")
    assert [sentence.text for sentence in document.sentences] == ["Go.", "Even if wet, still fun."]
    assert document.connectives == ((2, 4), (6, 7))
    assert [(each.type, each.senses, each.connective_tokens) for each in document.relations] == [
        ("implicit", ("Contingency.Cause.Reason",), ()),
        ("explicit", ("Comparison.Concession",), (2, 3, 6)),
    ]


def test_decomposed_accents_are_composed(compiled):
    assert compiled(HEADER + "cafe\u0301").forms == ("café",)


def test_a_mark_inside_a_token_splits_it(compiled):
    document = compiled(HEADER + "He ran--{and/Precedence} fell")
    assert document.forms == ("He", "ran--", "and", "fell")
    assert document.connectives == ((2, 3),)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \t\n"])
def test_the_way_a_file_is_saved_changes_nothing(compiled, encoding, line_end):
    content = HEADER + "The café shut.\n[so/Result] We left.\n"
    assert compiled(content.replace("\n", line_end), encoding) == compiled(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("It rained.", "line 1: Expected 'genre: ...'"),
        ("genre: news\ngenre: talk", "line 2: Expected 'split: ...'"),
        ("genre: news\nsplit: tset", "line 2: Unknown split 'tset'. Did you mean 'test'?"),
        (HEADER, "no sentences"),
        (HEADER + "a\n[so/Reslt] b", "line 5: Unknown sense 'Reslt'. Did you mean 'Result'?"),
        (HEADER + "a [so] b", "line 4: Write 'so' as connective/Sense"),
        (HEADER + "a {/Result} b", "line 4: Write '/Result' as connective/Sense"),
        (HEADER + "a {so/Result b", "line 4: Unmatched '{'"),
        (HEADER + "a so/Result] b", "line 4: Unmatched ']'"),
        (HEADER + "a\n[so/Result]", "line 5: A mark with no sentence"),
        (HEADER + "[so/Result] a", "line 4: 'so' has no first argument"),
        (HEADER + "a {so/Result}", "line 4: 'so' has no second argument"),
        (HEADER + "{>If/Condition} a, b", "line 4: The clause after 'if' never ends"),
        (HEADER + "a | b", "line 4: A | or {+...} closes nothing"),
        (HEADER + "{>If/Condition} a {+then/Result} b", "line 4: Write {+then/Result} as"),
    ],
)
def test_mistakes_name_the_file_and_line(compiled, content, message):
    with pytest.raises(DiscdashError, match=rf"story\.txt.*{re.escape(message)}"):
        compiled(content)


def test_command_compiles_a_folder_and_keeps_the_result_after_a_mistake(cli, tmp_path):
    source, target = tmp_path / "texts" / "story.txt", tmp_path / "corpus.json.gz"
    source.parent.mkdir()
    source.write_text(HEADER + "We could not sail {because/Reason} it rained.\n[so/Result] I read.")
    assert cli("sample", "compile", tmp_path)[0] == 0
    corpus = read_corpus(target, "sample")
    assert corpus.documents[0].forms[:5] == ("We", "could", "not", "sail", "because")
    assert corpus.documents[0].connectives == ((4, 5),)
    assert {"xpos", "heads", "brackets"} <= corpus.layers

    source.write_text(HEADER + "We sailed {because} it cleared.")
    status, _, errors = cli("sample", "compile", tmp_path)
    assert status == 1 and "story.txt, line 4" in errors
    assert read_corpus(target, "sample") == corpus


def test_command_refuses_a_folder_without_texts(cli, tmp_path):
    status, _, errors = cli("sample", "compile", tmp_path)
    assert status == 1 and "no .txt files" in errors
