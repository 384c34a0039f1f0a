import pytest
from corpus_files import (
    DAMAGE,
    PAIRS,
    conllu,
    connectives_of,
    expected_from,
    read,
    read_damaged,
    relations_of,
    rels,
)
from hypothesis import given

from discdash.errors import DiscdashError

TOKENS = conllu("Rain fell ; we left .")
RAIN = ("implicit", "Contingency.Cause.Result", "Rain fell", "we left")


def with_tokens(text, tokens=TOKENS):
    return read({"x_train.rels": text, "x_train.conllu": tokens})


@pytest.mark.parametrize(
    "text",
    [
        rels({}),
        rels({}, width=13),
        rels({}, width=15, header=13),
        rels({}).replace("\n", "\r\n") + "\r\n",
        rels({"orig_label": "contingency.cause.result "}),
        rels({"orig_label": "CONTINGENCY.Cause.result", "rel_type": "Implicit"}),
        rels({"orig_label": "contingency.cause.result;temporal", "label": "temporal"}),
        rels({"unit1_sent": '"Rain fell', "unit2_sent": 'we left"'}),
        rels({"unit1_txt": "Rain <*> Rain fell"}),
        rels({"dir": "1>2"}),
        rels({"unit1_toks": "4-5", "unit2_toks": "1-2"}),
    ],
    ids=[
        "2025",
        "gum",
        "wide-rows",
        "crlf",
        "space",
        "case",
        "two-senses",
        "quotes",
        "text-disagrees",
        "dir",
        "order",
    ],
)
def test_every_way_to_write_a_row_gives_the_same_relation(text):
    assert relations_of(with_tokens(text)[0]) == [RAIN]


@pytest.mark.parametrize("text", [rels({}, width=12), rels({"rel_type": "_"})])
def test_rows_without_a_type_are_not_taken_for_implicit(text):
    corpus, _ = with_tokens(text)
    assert relations_of(corpus) == [("unknown", *RAIN[1:])]
    assert any("untyped" in note for note in corpus.notes)


def test_a_numeric_document_id_keeps_its_zero():
    corpus, _ = with_tokens(rels({"doc": "0704"}), conllu("Rain fell ; we left .", "0704"))
    assert list(corpus.by_id) == ["0704"]
    assert relations_of(corpus) == [RAIN]


def test_a_pair_on_several_rows_and_overlapping_units_are_all_kept():
    corpus, _ = with_tokens(rels({}, {"orig_label": "temporal"}, {"unit2_toks": "2,4-5"}))
    assert len(relations_of(corpus)) == 3
    assert (*RAIN[:3], "fell we left") in relations_of(corpus)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"unit2_toks": "_", "unit2_txt": "_"}, "empty argument"),
        ({"orig_label": "hypophora", "rel_type": "altlex"}, "sense outside the PDTB's four"),
        ({"orig_label": "repetition"}, "sense outside the PDTB's four"),
        ({"unit2_toks": "4-50"}, "span outside the document"),
        ({"rel_type": "sideways"}, "unknown relation type"),
    ],
)
def test_unusable_rows_are_counted_with_their_line(row, reason):
    corpus, report = with_tokens(rels({}, row))
    assert report.skips == [("relation", reason, "x_train.rels", 3)]
    assert corpus.skipped == {reason: 1}


@pytest.mark.parametrize(
    ("written", "senses"),
    [
        ("cmparison.concession", ("Comparison.Concession",)),
        ("temporal.synchrony", ("Temporal.Synchronous",)),
        ("contingency.goal", ("Contingency.Purpose",)),
        ("expansion;qap", ("Expansion",)),
        ("contingency.cause+belief; temporal", ("Contingency.Cause+belief", "Temporal")),
        ("causation", ("Contingency.Causation",)),
        ("elaboration-additional", ("elaboration-additional",)),
    ],
)
def test_senses(written, senses):
    corpus, _ = with_tokens(rels({"orig_label": written}))
    assert corpus.documents[0].relations[0].senses == senses


def test_masking_is_judged_per_document_and_need_not_be_total():
    masked = conllu("____ ____ , __ ____ _", "d2")
    corpus, report = with_tokens(rels({}, {"doc": "d2"}), TOKENS + masked)
    assert list(corpus.by_id) == ["d1"]
    assert [skip.unit for skip in report.skips] == ["document", "relation"]
    with pytest.raises(DiscdashError, match="masked text.*restore it"):
        with_tokens(rels({"doc": "d2"}), masked)


def test_rels_alone_are_rebuilt_without_gap_markers():
    gapped = {"unit1_toks": "1,3", "unit1_txt": "Rain <*> fell"}
    contradicting = {"unit1_txt": "Snow came", "orig_label": "temporal"}
    corpus, _ = read({"x.rels": rels(gapped, contradicting)})
    assert relations_of(corpus) == [RAIN, ("implicit", "Temporal", "Snow came", "we left")]


@pytest.mark.parametrize(
    ("begin", "inside", "marker"),
    [
        ("Seg=B-Conn", "Seg=I-Conn", "# newdoc_id = {}"),
        ("Conn=B-conn", "SpaceAfter=No|Conn=I-conn", "# newdoc id = {}"),
    ],
)
def test_connective_labels(begin, inside, marker):
    misc = {1: "MSeg=Introduc-tion|Conn=O", 2: begin, 3: inside, 4: begin, 6: inside}
    corpus, _ = read({"x.conllu": conllu("Well even if and so then", "d7", misc, marker)})
    assert connectives_of(corpus) == ["even if", "and", "then"]
    assert list(corpus.by_id) == ["d7"]


def test_multiword_lines_and_empty_nodes_take_no_position():
    lines = conllu("Rain fell ; we left .", misc={4: "Conn=B-conn"}).split("\n")
    lines.insert(3, "2.1\tghost" + "\t_" * 8)
    lines.insert(1, "1-2\tRainfell" + "\t_" * 7 + "\tConn=B-conn")
    corpus, _ = with_tokens(rels({}), "\n".join(lines))
    assert relations_of(corpus) == [RAIN]
    assert connectives_of(corpus) == ["we"]
    assert corpus.documents[0].sentences[0].text.startswith("Rainfell ;")


def test_tok_files_are_cut_into_sentences():
    words = enumerate(["Rain", "fell", ".", "We", "left", "."], 1)
    tok = "# newdoc_id = d1\n" + "".join(f"{at}\t{word}" + "\t_" * 8 + "\n" for at, word in words)
    corpus, _ = read({"x.tok": tok, "x.rels": rels({"unit2_txt": "We left"})})
    assert [each.text for each in corpus.documents[0].sentences] == ["Rain fell .", "We left ."]
    assert corpus.layers == frozenset()


def test_missing_heads_tags_and_cycles():
    text = TOKENS.replace("\tXX\t", "\t_\t").replace("0\troot", "2\tdep")
    text = text.replace("left\tX\t_\t_\t1", "left\tX\t_\t_\t_")
    sentence = with_tokens(rels({}), text)[0].documents[0].sentences[0]
    assert sentence.xpos is None
    assert sentence.heads == (-1, 0, 0, 0, -1, 0)


def test_splits_and_language_come_from_the_file_names():
    files = {}
    for split in ("train", "dev", "test"):
        files[f"por.pdtb.x_{split}.rels"] = rels({"doc": split})
        files[f"por.pdtb.x_{split}.conllu"] = conllu("Rain fell ; we left .", split)
    corpus, _ = read(files, language="")
    assert [each.split for each in corpus.documents] == list(corpus.by_id)
    assert (corpus.language, corpus.notes) == ("pt", ())


def test_an_explicit_row_takes_the_connective_that_opens_its_unit():
    tokens = conllu("Rain fell so we left", misc={3: "Conn=B-conn"})
    relation = with_tokens(rels({"rel_type": "explicit"}), tokens)[0].documents[0].relations[0]
    assert (relation.connective, relation.connective_tokens) == ("so", (2,))


def test_gums_own_relations_and_trees():
    both = "PDTB=Explicit:Temporal:if then:1,4:5:2-3;Implicit:Expansion:and:_:2:3"
    tree = "(ROOT (S (IN If) (NP-SBJ (PRP it)) (VBZ\n pours) (RB then) (VB run)))"
    corpus, _ = read({"d1.conllu": conllu("If it pours then run", misc={1: both}), "d1.ptb": tree})
    assert relations_of(corpus) == [
        ("implicit", "Expansion", "it", "pours"),
        ("explicit", "Temporal", "it pours", "run"),
    ]
    assert connectives_of(corpus) == ["If", "then"]
    assert corpus.documents[0].sentences[0].brackets == "(ROOT (S (IN) (NP (PRP)) (VBZ) (RB) (VB)))"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"x.rels": rels({"unit1_toks": "one"})}, "x.rels, line 2: 'one' is not a token span"),
        ({"x.rels": rels({"unit1_toks": "1-99999999"})}, "line 2: .* past the limit"),
        ({"x.rels": "d1\t1-2\n"}, "x.rels, line 1: there is no .rels header"),
        ({"x.conllu": conllu("Go", misc={1: "PDTB=Implicit:Temporal"})}, "line 2: the relation"),
        ({"x.conllu": TOKENS}, "x.conllu: no relations or connectives"),
    ],
)
def test_bad_input_names_file_line_and_cause(files, message):
    with pytest.raises(DiscdashError, match=message):
        read(files)


def files_for(pairs):
    rows, tokens, items, end = [], "", "", 0
    for first, second, sense in pairs:
        middle = end + len(first.split())
        spans = f"{end + 1}-{middle}", f"{middle + 1}-{(end := middle + len(second.split()))}"
        rows.append(
            {"unit1_toks": spans[0], "unit2_toks": spans[1], "orig_label": sense}
            | {"unit1_txt": first, "unit2_txt": second}
        )
        document = None if tokens else "d1"
        tokens += conllu(f"{first} {second}", document)
        items += conllu(
            f"{first} {second}", document, {1: f"PDTB=Implicit:{sense}:so:_:{':'.join(spans)}"}
        )
    return [
        {"x.rels": rels(*rows), "x.conllu": tokens},
        {"x.rels": rels(*rows)},
        {"x.conllu": items},
    ]


@given(PAIRS)
def test_what_is_written_is_read_back(pairs):
    for files in files_for(pairs):
        assert relations_of(read(files)[0]) == expected_from(pairs)


@given(PAIRS, DAMAGE)
def test_damage_never_crashes(pairs, damage):
    for files in files_for(pairs):
        read_damaged(files, damage)
