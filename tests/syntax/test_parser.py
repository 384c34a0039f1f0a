import json
from dataclasses import replace

import pytest
from syntax_support import from_arcs, phrases, train_toy_french

from discdash.corpus import parses
from discdash.corpus.model import Document, Relation
from discdash.corpus.serialization import make_corpus
from discdash.errors import DiscdashError
from discdash.syntax.jackknife import read_jackknife, sentence_key, write_jackknife
from discdash.syntax.parser import load_parser, parser_for
from discdash.syntax.parser_files import add_parser, jackknife_file
from discdash.syntax.scoring import bracket_f1, word_scores
from discdash.syntax.sentence import Sentence


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    return train_toy_french(tmp_path_factory.mktemp("french"))


def corpus_of(text, language="en"):
    sentence = Sentence(tuple(text.split()), glued=frozenset({2}))
    relation = Relation("implicit", ("Expansion",), (0,), (1,))
    return make_corpus("mine", [Document("d", "train", (sentence,), (relation,))], language)


def test_contractions_are_split_with_their_offsets():
    text = "Zoë's dog doesn't bark. It cannot."
    words = [[text[start:end] for start, end in each] for each in load_parser().segment(text)]
    assert words == [["Zoë", "'s", "dog", "does", "n't", "bark", "."], ["It", "can", "not", "."]]


def test_the_shipped_parser_gives_every_layer():
    [sentence] = load_parser().parse_tokens([["The", "children", "wanted", "bread", "."]])
    assert sentence.lemmas == ("the", "child", "want", "bread", ".")
    assert sentence.upos == ("DET", "NOUN", "VERB", "NOUN", "PUNCT")
    assert sentence.xpos == ("DT", "NNS", "VBD", "NN", ".")
    assert sentence.heads == (1, 2, -1, 2, 2)
    assert sentence.deprels == ("det", "nsubj", "root", "obj", "punct")
    assert phrases(sentence) == "(S (NP The children) (VP wanted (NP bread)) .)"


def test_words_that_do_not_spell_their_token_share_its_span(french):
    [words] = load_parser(french).words("Il parle du chat.")
    assert words[2:5] == [("de", 9, 11), ("le", 9, 11), ("chat", 12, 16)]


def test_adding_listing_and_removing_a_parser(cli, home, french):
    assert parser_for("fr") is None
    assert cli("parser", "add", "FR", french)[0] == 0
    assert list(json.loads(cli("parser", "list", "--json")[1])["parsers"]) == ["en", "fr"]
    parsed = parses.with_predicted_syntax(corpus_of("Il parle de le chat .", "fr"))
    assert parsed.layers == {"lemmas", "upos", "heads"}
    assert cli("parser", "remove", "fr")[0] == 0
    assert "No parser was added" in cli("parser", "remove", "fr")[2]
    with pytest.raises(DiscdashError, match="discdash parser add fr"):
        parses.with_predicted_syntax(parsed)


def test_a_bad_model_or_language_is_refused_and_nothing_is_kept(cli, home, french, tmp_path):
    (tmp_path / "notes.udpipe").write_text("not a model")
    (tmp_path / "cut.udpipe").write_bytes(french.read_bytes()[:-200])
    for language, path, message in [
        ("fr", tmp_path / "notes.udpipe", "not a UDPipe 1 model"),
        ("fr", tmp_path / "cut.udpipe", "not a UDPipe 1 model"),
        ("fr", tmp_path / "absent.udpipe", "no parser model at"),
        ("fr", train_toy_french(tmp_path, parser="none"), "complete UDPipe model"),
        ("../fr", french, "not a language code"),
    ]:
        status, _, errors = cli("parser", "add", language, path)
        assert status == 1 and message in errors
    assert not list(home.rglob("*.udpipe"))


def test_predicted_syntax_keeps_the_corpus_and_is_parsed_once(home, monkeypatch):
    corpus = corpus_of("We went home .")
    parsed = parses.with_predicted_syntax(corpus)
    assert (parsed.name, parsed.digest) == (corpus.name, corpus.digest)
    assert parsed.documents[0].relations == corpus.documents[0].relations
    assert parsed.documents[0].sentences[0].text == "We went home."
    assert parsed.layers == {"lemmas", "upos", "xpos", "heads", "brackets"}
    monkeypatch.delattr(parses, "parse_document")
    assert parses.with_predicted_syntax(corpus) == parsed


def test_another_parser_changes_the_identity_of_predicted_syntax(home, french):
    before = parses.predicted_syntax_digest("en")
    add_parser("en", french)
    assert parses.predicted_syntax_digest("en") != before


def test_held_out_parses_serve_only_documents_that_were_trained_on(tmp_path):
    odd = from_arcs("Thank/NN/2/compound you/NN/0/root")
    write_jackknife([odd], tmp_path / "held-out.npz")
    held_out = read_jackknife(tmp_path / "held-out.npz")
    seen = Document("seen", "train", (Sentence(odd.forms),))
    unseen = replace(seen, sentences=(Sentence(odd.forms), Sentence(("Go", "on"))))
    assert parses.parse_document(seen, load_parser(), held_out).sentences[0].xpos == odd.xpos
    assert parses.parse_document(unseen, load_parser(), held_out).sentences[0].xpos[1] == "PRP"


def test_the_shipped_held_out_parses_cover_gum_train(gum):
    held_out = read_jackknife(jackknife_file())
    sentences = [each for document in gum.split("train") for each in document.sentences]
    assert all(len(held_out[sentence_key(each.forms)]["heads"]) == len(each) for each in sentences)


def test_the_shipped_parser_meets_its_targets_on_gum(gum):
    gold = [each for document in gum.split("test") for each in document.sentences]
    predicted = load_parser().parse_tokens(each.forms for each in gold)
    scores = word_scores(gold, predicted)
    assert min(scores["upos"], scores["xpos"]) >= 95.5
    assert scores["las"] >= 76
    assert bracket_f1(gold, predicted) >= 68
