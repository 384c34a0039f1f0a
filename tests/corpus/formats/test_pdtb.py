import pytest
from corpus_files import (
    DAMAGE,
    PAIRS,
    connectives_of,
    expected_from,
    pdtb2_pipe,
    pipes,
    read,
    read_damaged,
    relations_of,
    standoff,
    table,
)
from hypothesis import given

from discdash.errors import DiscdashError
from discdash.syntax.ptb import MAX_DEPTH, read_trees

TEXT = "Żółw śpi.\nPies biega."
BOTH = ("implicit", "Expansion.Conjunction", "Żółw śpi", "Pies biega")
ROW = standoff("0..8", "10..20")


def annotated(rows, raw=TEXT):
    return read({"gold/01/talk": rows, "raw/01/talk": raw})


@pytest.mark.parametrize(
    ("rows", "raw"),
    [
        (ROW, TEXT),
        (standoff("1..9", "11..21"), "\ufeff" + TEXT),
        (ROW, "\ufeff" + TEXT),
        (ROW, TEXT.replace("\n", "\r\n")),
        (ROW, TEXT.encode("utf-16")),
        (ROW.replace("\n", "\r\n"), TEXT),
        (standoff("0..8", "10..20", width=41), TEXT),
        (standoff("10..20", "0..8"), TEXT),
        (standoff("0..4;5..8", "10..20", more={11: "Q\\A"}), TEXT),
        (standoff("8..16", "18..28"), ".START\n\n" + TEXT),
    ],
    ids=[
        "characters",
        "bom-counts",
        "bom-added",
        "crlf-raw",
        "utf16",
        "crlf",
        "wide",
        "arg2-first",
        "pieces",
        "start",
    ],
)
def test_offsets(rows, raw):
    corpus, report = annotated(rows, raw)
    assert relations_of(corpus) == [BOTH]
    assert len(corpus.documents[0].forms) == 6
    assert not report.warnings


def test_raw_text_that_is_not_utf8_counts_a_character_a_byte():
    corpus, _ = annotated(ROW, "Café nap. Dogs stray.".encode("latin-1"))
    assert relations_of(corpus)[0][2:] == ("Café nap", "Dogs stray")


def test_offsets_that_do_not_fit_the_text_raise_a_warning():
    _, report = annotated(standoff("2..7", "12..17"))
    assert "raw/01/talk: only 0% of the spans" in report.warnings[0]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (standoff("0..8", "10..20", more={27: "Rejected"}), "rejected in adjudication"),
        (standoff("0..8", "10..20", sense=""), "no sense"),
        (standoff("", "10..20"), "empty argument"),
        (standoff("0..8", "10..99"), "span outside the document"),
        *(
            (standoff("0..8", "10..20", sense), "sense outside the PDTB's four")
            for sense in ("Q\\A", "Q/A", "Undecided", "NoRel")
        ),
    ],
)
def test_unusable_rows_are_counted_with_their_line(row, reason):
    assert annotated(ROW + row)[1].skips == [("relation", reason, "gold/01/talk", 2)]


@pytest.mark.parametrize(
    ("fields", "connective", "spans"),
    [
        ({1: "10..14"}, "pies", ["Pies"]),
        ({1: "10..14", 7: "head"}, "head", ["Pies"]),
        ({7: "_"}, "", []),
    ],
)
def test_explicit_connectives(fields, connective, spans):
    corpus, _ = annotated(standoff("0..8", "15..20", kind="Explicit", more=fields))
    assert corpus.documents[0].relations[0].connective == connective
    assert connectives_of(corpus) == spans


def test_rows_are_put_in_text_order():
    rows = standoff("10..14", "15..20", "Cmparison") + standoff("0..4", "5..8", "", "EntRel")
    assert [each[:2] for each in relations_of(annotated(rows)[0])] == [
        ("entrel", ""),
        ("implicit", "Comparison"),
    ]


def test_a_talk_in_halves_is_one_document_and_the_whole_talk_wins():
    halves = {"ann/t_inter.txt": ROW, "ann/t_intra.txt": standoff("0..4", "5..8")}
    raws = {f"raw/t{half}.txt": TEXT for half in ("", "_inter", "_intra")}
    assert len(read(halves | raws)[0].by_id["t"].relations) == 2
    corpus, report = read(halves | raws | {"ann/t.txt": ROW})
    assert relations_of(corpus) == [BOTH]
    assert report.skipped("relation") == 2


def test_masked_raw_text_is_left_out():
    files = {"gold/a": ROW, "raw/a": TEXT, "gold/b": ROW, "raw/b": "____ ___ _ ____ _____ _"}
    assert list(read(files)[0].by_id) == ["a"]


RAW = '.START\n\nRain hit the U.S.\n\n.START\n\n"We left," so 1/2 stayed.'
MRG = """*x* a banner (of sorts *x*
( (S (NP-SBJ-1 (NN Rain)) (VP (VBD hit) (NP=2 (DT the) (NNP U.S.))) (. .)) )
( (S (S (`` ``) (NP (PRP We)) (VP (VBD left) (NP (-NONE- *T*-1)) (ADVP (-NONE- *))))
     (, ,) ('' '') (ADVP|PRT (RB so)) (NP (CD 1\\/2)) (VP (VBD stayed)) (. .)) )
"""
EXPLICIT = {
    **{0: "Explicit", 1: "02", 2: "01", 3: "46..48", 4: "1,3", 5: "so", 8: "so"},
    **{11: "Contingency.Pragmatic cause", 22: "36..43", 23: "1,0,1;1,0,2", 24: "We left"},
    **{32: "49..59", 33: "1,4;1,5", 34: "1/2 stayed"},
}
SO = ("explicit", "Contingency.Pragmatic cause", "We left", "1/2 stayed")


def test_trees_lose_traces_function_tags_and_escapes():
    first, second = read_trees(MRG, "x.mrg")
    assert first.brackets == "(ROOT (S (NP (NN)) (VP (VBD) (NP (DT) (NNP))) (.)))"
    assert second.forms == ('"', "We", "left", ",", '"', "so", "1/2", "stayed", ".")
    assert "(VP (VBD) *)" in second.brackets and "(ADVP (RB))" in second.brackets
    (third,) = read_trees("(NP (-LRB- -LCB-) (LS -LRB-a-RRB-) (SYM \\*))", "x.ptb")
    assert (third.forms, third.tags[0]) == (("{", "(a)", "*"), "-LRB-")


def test_gorn_addresses_count_traces():
    (parse,) = read_trees("( (S (NP (-NONE- *)) (VP (VB Go) (RB on))) )", "x.mrg")
    assert parse.words_at([1, 1]) == range(1, 2)
    assert parse.words_at([2]) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n(S (NN a)", "line 2: .* never closed"),
        ("(S (NN a)))", r"line 1: '\)' stands outside"),
        ("(S " * (MAX_DEPTH + 1), "deeper than the limit"),
    ],
)
def test_bad_trees(text, message):
    with pytest.raises(DiscdashError, match=message):
        list(read_trees(text, "x.mrg"))


@pytest.mark.parametrize(
    "beside",
    [{"raw/02/wsj_0201": RAW, "parsed/wsj_0201.mrg": MRG}, {"WSJ_0201.MRG": MRG}],
    ids=["by-offset", "by-gorn-address"],
)
def test_pdtb2_with_trees(beside):
    corpus, _ = read({"wsj_0201.pipe": pipes(48, EXPLICIT), **beside})
    assert relations_of(corpus) == [SO]
    assert connectives_of(corpus) == ["so"]
    assert corpus.layers == {"xpos", "brackets"}


def test_pdtb3_with_trees():
    row = standoff("36..43", "49..59", SO[1], "Explicit", {1: "46..48"})
    corpus, _ = read({"gold/wsj_0201": row, "raw/wsj_0201": RAW, "wsj_0201.mrg": MRG})
    assert relations_of(corpus) == [SO]
    assert "brackets" in corpus.layers


def test_trees_of_another_text_are_left_out():
    corpus, report = read({"gold/a": ROW, "raw/a": TEXT, "a.mrg": MRG})
    assert relations_of(corpus) == [BOTH]
    assert "do not match" in report.warnings[0]


@pytest.mark.parametrize("spans", [{}, {3: "1..2", 22: "0..3", 32: "4..6"}], ids=["true", "wrong"])
def test_pdtb2_pipes_alone(spans):
    corpus, _ = read({"all.txt": pipes(48, EXPLICIT | {34: "ten stayed"} | spans)})
    assert relations_of(corpus) == [(*SO[:3], "ten stayed")]
    assert connectives_of(corpus) == ["so"]


def pdtb2_csv(pairs):
    header = ["Relation", "Section", "FileNumber", "Conn1", "ConnHeadSemClass1", "Arg1_Trees"]
    header += ["Arg1_SpanList", "Arg1_RawText", "Arg2_SpanList", "Arg2_RawText"]
    rows = []
    for number, (first, second, sense) in enumerate(pairs):
        fields = pdtb2_pipe(first, second, 100 * number, sense).split("|")
        spans = [fields[at] for at in (22, 24, 32, 34)]
        rows.append(["Implicit", "2", "1", "so", sense, '(NN a)|||\n(`` "b")', *spans])
    return table(rows, header)


def test_pdtb2_csv_is_truly_quoted():
    corpus, _ = read({"pdtb2.csv": pdtb2_csv([('Rain, "they" said', "We left", "Temporal")])})
    assert relations_of(corpus) == [("implicit", "Temporal", 'Rain , " they " said', "We left")]
    assert list(corpus.by_id) == ["wsj_0201"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"gold/a": ROW}, "gold/a: .* raw text, which is missing"),
        ({"gold/a": ROW + "Implicit|x\n" * 2, "raw/a": TEXT}, "gold/a, line 2: 2 fields"),
        ({"gold/a": standoff("0..8", "ten"), "raw/a": TEXT}, "line 1: 'ten' is not a character"),
        ({"a.pipe": pdtb2_pipe("a", "b") + "Implicit|02|01\n" * 2}, "a.pipe, line 2: 3 fields"),
        ({"a.csv": pdtb2_csv([("a", "b", "Temporal")]) + "x,y\n" * 2}, "a.csv, line 4: 2 fields"),
    ],
)
def test_bad_input_names_file_line_and_cause(files, message):
    with pytest.raises(DiscdashError, match=message):
        read(files)


def files_for(pairs):
    raw = "".join(f"{first}. {second}.".ljust(100) for first, second, _ in pairs)
    lines = [pdtb2_pipe(one, two, 100 * at, sense) for at, (one, two, sense) in enumerate(pairs)]
    cut = [line.split("|") for line in lines]
    gold = "".join(standoff(fields[22], fields[32], fields[11]) for fields in cut)
    words = [f"{first} . {second} .".split() for first, second, _ in pairs]
    trees = "\n".join(f"( (S {' '.join(f'(NN {word})' for word in each)}) )" for each in words)
    return [
        {"gold/a": gold, "raw/a": raw},
        {"a.pipe": "".join(lines)},
        {"a.pipe": "".join(lines), "raw/wsj_0201": raw, "wsj_0201.mrg": trees},
        {"pdtb2.csv": pdtb2_csv(pairs)},
    ]


@given(PAIRS)
def test_what_is_written_is_read_back(pairs):
    for files in files_for(pairs):
        assert relations_of(read(files)[0]) == expected_from(pairs)


@given(PAIRS, DAMAGE)
def test_damage_never_crashes(pairs, damage):
    for files in files_for(pairs):
        read_damaged(files, damage)
