"""Han, Leavitt and Balard's seven set-ups, and why a corpus may not support one."""

from collections import Counter
from collections.abc import Mapping, Sequence

from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.findings.study import NO_CONSTITUENTS, PresetPlan
from discdash.sweeps.cells import Cell
from discdash.syntax.parser_files import parser_file
from discdash.tasks.config import Config
from discdash.tasks.connectives.config import ConnectiveConfig

PTB_GOLD, PTB_PREDICTED = "li, PTB gold", "li, PTB predicted"
UD_GOLD, UD_PREDICTED = "li, UD gold", "li, UD predicted"
SET_UPS = {
    "pitler": ("pitler", "ptb", "corpus"),
    "lin": ("lin", "ptb", "corpus"),
    "li-self": ("li-self", "ptb", "corpus"),
    PTB_GOLD: ("li", "ptb", "corpus"),
    PTB_PREDICTED: ("li", "ptb", "predicted"),
    UD_GOLD: ("li", "ud", "corpus"),
    UD_PREDICTED: ("li", "ud", "predicted"),
}
_FRAMEWORKS = (PTB_GOLD, UD_GOLD, PTB_PREDICTED, UD_PREDICTED)
NEEDS = {
    "ud": _FRAMEWORKS,
    "features": (PTB_GOLD, UD_GOLD),
    "predicted": _FRAMEWORKS,
    "generalisation": (PTB_GOLD, "lin"),
    "same-errors": (PTB_GOLD, UD_GOLD, UD_PREDICTED),
}
"""The set-ups that each claim compares."""
_UNFOLDED = "features"  # a count, which needs no cross-validation
NOT_PTB_TAGS = "The corpus's tags are not the PTB's."

_WORD_TAGS = """
CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD
VBG VBN VBP VBZ WDT WP WP$ WRB
"""
_LEAST_SHARE = 0.9
_SAMPLED_SENTENCES = 60
_NO_GOLD = "The corpus's own tags are the parser's: it has no gold syntax."


def set_ups(
    corpus: Corpus, representations: Sequence[str]
) -> tuple[dict[str, ConnectiveConfig], dict[str, str]]:
    """Each set-up's config, and the reason for each that cannot run."""
    if representations:
        raise DiscdashError("The preset han uses no word representation. Leave that option out.")
    configs = {name: ConnectiveConfig(corpus.name, *each) for name, each in SET_UPS.items()}
    is_ptb = has_ptb_tags(corpus)
    reasons = {name: _obstacle(config, corpus, is_ptb) for name, config in configs.items()}
    if not reasons[UD_PREDICTED] and _has_the_parsers_tags(corpus):
        for name in (PTB_PREDICTED, UD_PREDICTED):
            reasons[name] = reasons[name] or _NO_GOLD
    return configs, {name: reason for name, reason in reasons.items() if reason}


def _has_the_parsers_tags(corpus: Corpus) -> bool:
    """If so, predicted syntax would cost nothing, and that would be no finding.

    A sample is enough, since a parser errs on several words in a hundred.
    """
    from discdash.syntax.parser import load_parser

    sentences = [each for document in corpus.documents for each in document.sentences]
    own = sentences[:: max(len(sentences) // _SAMPLED_SENTENCES, 1)]
    guessed = load_parser(parser_file(corpus.language)).parse_tokens(each.forms for each in own)
    return [(x.upos, x.xpos) for x in own] == [(x.upos, x.xpos) for x in guessed]


def lacks_by_claim(reasons: Mapping[str, str]) -> dict[str, list[str]]:
    return {
        claim: [reasons[name] for name in names if name in reasons]
        for claim, names in NEEDS.items()
    }


def plan(corpus: Corpus, representations: Sequence[str]) -> PresetPlan:
    configs, reasons = set_ups(corpus, representations)
    testable = [claim for claim, lacks in lacks_by_claim(reasons).items() if not lacks]
    folded = {name for claim in testable if claim != _UNFOLDED for name in NEEDS[claim]}
    cells = [Cell(configs[name], name in folded) for name in configs if name not in reasons]
    left_out: dict[Config, str] = {configs[name]: reason for name, reason in reasons.items()}
    return PresetPlan(cells, left_out, list(lacks_by_claim(reasons).values()))


def has_ptb_tags(corpus: Corpus) -> bool:
    """CoNLL-U's XPOS column holds each treebank's own tags, whatever they are."""
    tags = Counter(
        tag
        for document in corpus.documents
        for sentence in document.sentences
        for form, tag in zip(sentence.forms, sentence.xpos or (), strict=False)
        if form.isalpha()
    )
    return sum(tags[tag] for tag in _WORD_TAGS.split()) > _LEAST_SHARE * tags.total()


def _obstacle(config: ConnectiveConfig, corpus: Corpus, has_ptb: bool) -> str:
    if not any(document.connectives for document in corpus.documents):
        return "The corpus marks no explicit connectives."
    if config.uses_parser:
        if not parser_file(corpus.language):
            return "There is no parser for the corpus's language."
        if config.syntax == "ptb" and corpus.language != "en":
            return NOT_PTB_TAGS
    elif "brackets" in config.layers and "brackets" not in corpus.layers:
        return NO_CONSTITUENTS
    elif config.syntax == "ptb" and not has_ptb:
        return NOT_PTB_TAGS if "xpos" in corpus.layers else "The corpus has no PTB tags."
    elif config.syntax == "ud" and "upos" not in corpus.layers:
        return "The corpus has no UD tags."
    return config.obstacle(corpus) or ""
