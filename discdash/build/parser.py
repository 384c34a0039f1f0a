"""Train the shipped parser on GUM, and score it."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from discdash.build.parser_training import Workshop, jackknife_parses, train_model
from discdash.corpus.library import download_corpus, fetch_corpus
from discdash.corpus.model import Corpus
from discdash.files.paths import cache_dir
from discdash.files.storage import atomic, write_json
from discdash.pipeline.shipped import SCORES
from discdash.progress import Progress, stage
from discdash.syntax.constituents import with_brackets
from discdash.syntax.jackknife import write_jackknife
from discdash.syntax.parser import from_udpipe, load_parser
from discdash.syntax.parser_files import jackknife_file, shipped_parser_file
from discdash.syntax.scoring import bracket_f1, word_scores
from discdash.syntax.sentence import Sentence


def build_parser(folder: Path, progress: Progress) -> dict[str, Any]:
    """Write the model, the held-out parses of its training text, and the scores of both."""
    corpus, treebank = fetch_corpus("gum", stage(progress, 0, 0.02)), download_corpus("gum") / "dep"
    train, dev = (
        sorted(treebank / f"{document.id}.conllu" for document in corpus.split(split))
        for split in ("train", "dev")
    )
    shop = Workshop(cache_dir("parser-training"))
    progress(0.02, "Training the parser")
    model = train_model(shop, train, dev)
    progress(0.7, "Training the jack-knife parsers")
    held_out = [from_udpipe(each) for each in jackknife_parses(shop, train)]
    progress(0.95, "Scoring")
    parser, scores = load_parser(model), {}
    by_words = {each.forms: each for each in held_out}
    gold = _sentences(corpus, "train")
    scores["train"] = _scores(gold, [with_brackets(by_words[each.forms]) for each in gold])
    for split in ("dev", "test", "test2"):
        gold = _sentences(corpus, split)
        scores[split] = _scores(gold, parser.parse_tokens(each.forms for each in gold))
    del scores["train"]["lemmas"]  # the jack-knife models make none
    with atomic(folder / shipped_parser_file().name) as temporary:
        shutil.copyfile(model, temporary)
    write_jackknife(held_out, folder / jackknife_file().name)
    write_json(folder / SCORES, scores)
    return scores


def _sentences(corpus: Corpus, split: str) -> list[Sentence]:
    return [sentence for document in corpus.split(split) for sentence in document.sentences]


def _scores(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
    scores = {
        "words": sum(map(len, gold)),
        **word_scores(gold, predicted),
        "bracket_f1": bracket_f1(gold, predicted),
        "bracket_f1_from_gold": bracket_f1(gold, [with_brackets(each) for each in gold]),
    }
    return {name: round(value, 2) for name, value in scores.items()}
