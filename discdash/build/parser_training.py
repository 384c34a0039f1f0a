"""Train the shipped UDPipe model, and the jack-knife models that parse its training text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ufal import udpipe

from discdash.errors import DiscdashError
from discdash.files.storage import atomic, digest_of

FOLDS = 3

TOKENIZER = "dimension=24;epochs=10;batch_size=50;learning_rate=0.005;allow_spaces=0"
# UDPipe's own tagger features suit inflected languages; English needs more of the words around.
_TAG_CONTEXTS = [
    *("Tag -1", "TagUPos -1", "Tag -1,Form 0", "Tag -1,Form 1", "Tag -1,Form -1", "Tag -1,Form -2"),
    *("Form -2", "Form -1", "Form 0", "Form 1", "Form 2"),
    *("Form -2,Form -1", "Form -1,Form 0", "Form -1,Form 1", "Form 0,Form 1", "Form 1,Form 2"),
    *("Form 0,Form 2", "PreviousVerbTag 0", "PreviousVerbForm 0", "Form 0,PreviousVerbForm 0"),
    *("FollowingVerbTag 0", "Num 0", "Dash 0", "Cap 0", "Cap 0,Suffix2 0"),
    *(f"Prefix{length} 0" for length in range(1, 7)),
    *(f"Suffix{length} 0" for length in range(1, 7)),
]
_COARSE_CONTEXTS = [
    *("TagUPos -1", "Form -1", "Form 0", "Form 1", "Cap 0"),
    *(f"Prefix{length} 0" for length in range(3, 7)),
    *(f"Suffix{length} 0" for length in range(2, 5)),
]
_TAGGER_FEATURES = [
    "Tag 0",
    *(f"Tag 0,{context}" for context in _TAG_CONTEXTS),
    *(f"TagUPos 0,{context}" for context in _COARSE_CONTEXTS),
]
TAGGER = (
    "order=2;guesser_suffix_rules=10;guesser_enrich_dictionary=0;guesser_prefixes_max=0;"
    "use_lemma=0;provide_lemma=0;use_feats=0;provide_feats=0;templates="
) + "\n".join(_TAGGER_FEATURES)
LEMMATIZER = (
    "templates=lemmatizer;guesser_suffix_rules=4;guesser_enrich_dictionary=2;"
    "guesser_prefixes_max=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0;"
    "iterations=2"
)
# "Gold" tags are whatever the sentences carry, which is the jack-knife taggers' output.
PARSER = (
    "use_gold_tags=1;embedding_upostag=12;embedding_xpostag=20;embedding_feats=0;"
    "embedding_form=40;embedding_deprel=12;structured_interval=0;l2=0.3;"
    "hidden_layer={hidden};iterations={iterations}"
)


@dataclass(frozen=True)
class Workshop:
    """Trains one component at a time and keeps each, so that a stopped build resumes."""

    folder: Path

    def train(
        self,
        train: Sequence[udpipe.Sentence],
        dev: Sequence[udpipe.Sentence] = (),
        *,
        tokenizer: str = "none",
        tagger: str = "none",
        parser: str = "none",
    ) -> Path:
        writer = udpipe.OutputFormat.newConlluOutputFormat()
        data = [[writer.writeSentence(each) for each in part] for part in (train, dev)]
        target = self.folder / f"{digest_of([tokenizer, tagger, parser, data])}.udpipe"
        if not target.exists():
            error = udpipe.ProcessingError()
            model = udpipe.Trainer.train(
                "morphodita_parsito", _vector(train), _vector(dev), tokenizer, tagger, parser, error
            )
            if error.occurred():
                raise DiscdashError(f"UDPipe could not train: {error.message}")
            with atomic(target) as temporary:
                temporary.write_bytes(model)
        return target


def _vector(sentences: Sequence[udpipe.Sentence]) -> udpipe.Sentences:
    vector = udpipe.Sentences()
    for sentence in sentences:
        vector.append(sentence)
    return vector


def read_treebank(files: Sequence[Path]) -> list[udpipe.Sentence]:
    """Read with UDPipe itself: its tokenizer learns from paragraphs and multiword tokens."""
    reader = udpipe.InputFormat.newConlluInputFormat()
    sentences = []
    for file in files:
        reader.setText(file.read_text(encoding="utf-8"))
        error = udpipe.ProcessingError()
        while reader.nextSentence(sentence := udpipe.Sentence(), error):
            sentences.append(sentence)
        if error.occurred():
            raise DiscdashError(f"{file}: {error.message}")
    return sentences


def _train_tagger(
    shop: Workshop,
    train: Sequence[udpipe.Sentence],
    dev: Sequence[udpipe.Sentence],
    iterations: int,
) -> Path:
    entries = _possible_tags(train)
    dictionary = shop.folder / f"{digest_of(entries)}.tsv"
    with atomic(dictionary) as temporary:
        temporary.write_text(entries, encoding="utf-8", newline="\n")
    options = f"{TAGGER};iterations={iterations};dictionary_file={dictionary}"
    return shop.train(train, dev, tagger=options)


def _possible_tags(train: Sequence[udpipe.Sentence]) -> str:
    """Lets a rare word take the tags of others with its ending, as dictionary lines.

    UDPipe would do so for every word, which triples the time and gains nothing for common ones.
    """
    words = [(w.form, w.upostag, w.xpostag) for each in train for w in list(each.words)[1:]]
    counts = Counter(form.lower() for form, _, _ in words)
    rare = sorted(
        {word for word in words if counts[word[0].lower()] <= 25 and word[0][0].isalpha()}
    )

    def endings(form: str) -> list[tuple[bool, str]]:
        return [(form[0].isupper(), form[len(form) - length :]) for length in (3, 2, 1, 0)]

    tags: defaultdict[tuple[bool, str], Counter[str]] = defaultdict(Counter)
    for form, upos, xpos in rare:
        for ending in endings(form):
            tags[ending][f"{upos}\t{xpos}"] += 1
    ranked = {key: [tag for tag, n in seen.most_common(7) if n > 1] for key, seen in tags.items()}
    lines = []
    for form in dict.fromkeys(form for form, _, _ in rare):
        likely = dict.fromkeys(tag for ending in endings(form) for tag in ranked[ending])
        lines += [f"{form}\t_\t{tag}\t_" for tag in list(likely)[:7]]
    return "\n".join(lines)


def _split_folds(files: Sequence[Path]) -> list[list[udpipe.Sentence]]:
    """Whole documents, dealt in turn, so that each fold has every genre."""
    return [read_treebank(files[fold::FOLDS]) for fold in range(FOLDS)]


def _others(folds: list[list[udpipe.Sentence]], held_out: int) -> list[udpipe.Sentence]:
    return [each for fold, part in enumerate(folds) if fold != held_out for each in part]


def _tag(model_file: Path, sentences: Sequence[udpipe.Sentence]) -> None:
    model = udpipe.Model.load(str(model_file))
    for sentence in sentences:
        model.tag(sentence, udpipe.Model.DEFAULT)


def jackknife_tags(shop: Workshop, files: Sequence[Path]) -> list[list[udpipe.Sentence]]:
    """The folds, with gold arcs and the tags of a tagger that has not seen them."""
    gold, tagged = _split_folds(files), _split_folds(files)
    for fold in range(FOLDS):
        _tag(_train_tagger(shop, _others(gold, fold), [], iterations=4), tagged[fold])
    return tagged


def train_model(shop: Workshop, train_files: Sequence[Path], dev_files: Sequence[Path]) -> Path:
    """Dev picks each component's best epoch. The parser learns from realistically wrong tags."""
    train, dev = read_treebank(train_files), read_treebank(dev_files)
    tagger = _train_tagger(shop, train, dev, iterations=10)
    tokenizer = shop.train(train, dev, tokenizer=TOKENIZER)
    lemmatizer = shop.train(train, tagger=LEMMATIZER)
    tagged = [each for fold in jackknife_tags(shop, train_files) for each in fold]
    _tag(tagger, dev)
    parser = shop.train(tagged, dev, parser=PARSER.format(hidden=128, iterations=5))
    return shop.train(
        [],
        tokenizer=f"from_model=file:{tokenizer}",
        tagger=f"from_model=file:{tagger};from_model_2=file:{lemmatizer}",
        parser=f"from_model=file:{parser}",
    )


def jackknife_parses(shop: Workshop, files: Sequence[Path]) -> list[udpipe.Sentence]:
    """The training sentences, each tagged and parsed by models that have not seen it."""
    tagged, parsed = jackknife_tags(shop, files), jackknife_tags(shop, files)
    for fold in range(FOLDS):
        trained = shop.train(_others(tagged, fold), parser=PARSER.format(hidden=64, iterations=2))
        model = udpipe.Model.load(str(trained))
        for sentence in parsed[fold]:
            sentence.unlinkAllNodes()
            model.parse(sentence, udpipe.Model.DEFAULT)
    return [each for fold in parsed for each in fold]
