"""The settings of an implicit-relation run, and what stands in its way."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from discdash import encoders
from discdash.corpus.model import Corpus
from discdash.corpus.splits import training_obstacle
from discdash.errors import DiscdashError, require_choice
from discdash.files.storage import digest_of
from discdash.representations.base import Embedding
from discdash.representations.library import load_representation
from discdash.syntax.parser_files import parser_file
from discdash.tasks.config import DATA_SETTINGS, Config, Rename
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.implicit.lexicons import lexicon_digest, missing_lexicons, missing_message
from discdash.tasks.implicit.settings import (
    CHOICES,
    ENCODER_REPRESENTATIONS,
    Lexical,
    lexical_settings,
)
from discdash.tasks.implicit.templates import TEMPLATES, expand_templates

_SYNTAX_AND_WORDS = {
    "normalization": "segment-l2",
    "extra": ("ud", "clauses"),
    "penalty": "l2",
    "cutoff": 1,
}
PRESETS: dict[str, dict[str, Any]] = {
    "best": _SYNTAX_AND_WORDS | {"threshold": "f1"},
    "best-encoder": _SYNTAX_AND_WORDS | {"threshold": "f1", "representation": "cloze"},
    "finetuned": {"classifier": "finetuned"},
    "shipped": {"network": "shipped"},
    "rutherford-xue": {
        "representation": "brown-3200",
        "composition": "product",
        "normalization": "none",
        "extra": ("all",),
        "classifier": "nb",
    },
}
_FINETUNING_SETTINGS = (*DATA_SETTINGS, "classifier", "scope", "level", "encoder", "epochs", "seed")
_COUNTS = {"epochs": range(1, 1001), "seed": range(2**32)}
_LAYER_NAMES = {"brackets": "constituent trees", "heads": "dependency trees", "tags": "tags"}


@dataclass(frozen=True, kw_only=True)
class ImplicitConfig(Config):
    """What to train for implicit relations. `CHOICES` lists each field's values."""

    task: ClassVar[str] = "implicit"

    corpus: str = ""
    representation: str = "onehot"
    words: str = "all"
    composition: str = "concat"
    normalization: str = "l2"
    extra: tuple[str, ...] = ()
    classifier: str = "maxent"
    syntax: str = "ptb"
    parse: str = "corpus"
    penalty: str = "tuned"
    cutoff: int = 0  # 0 has it chosen on dev
    threshold: str = "even"
    arguments: str = "both"
    scope: str = "all"
    level: int = 1
    fuse: tuple[str, ...] = field(default=(), metadata={"repeated option": True})
    encoder: str = encoders.DEFAULT_ENCODER
    epochs: int = field(default=3, metadata={"added later": True})
    seed: int = field(default=0, metadata={"added later": True})

    def __post_init__(self) -> None:
        for name in ("corpus", "representation", "encoder"):
            object.__setattr__(self, name, str(getattr(self, name)))
        super().__post_init__()
        object.__setattr__(self, "extra", expand_templates(_listed(self.extra)))
        object.__setattr__(self, "fuse", tuple(dict.fromkeys(_listed(self.fuse))))
        for name, allowed in CHOICES.items():
            require_choice(name, getattr(self, name), allowed)
        if not isinstance(self.cutoff, int) or self.cutoff < 0:
            raise DiscdashError(
                f"The cut-off {self.cutoff!r} is not a count. Give 1 or more, or 0 to tune it."
            )
        for name, counts in _COUNTS.items():
            if type(value := getattr(self, name)) is not int or value not in counts:
                raise DiscdashError(
                    f"For {name}, give a whole number from {counts[0]} to {counts[-1]}, "
                    f"not {value!r}."
                )
        if self.is_finetuned:
            if self.arguments != "both":
                raise DiscdashError(
                    "Fine-tuning reads the gap between two arguments, so it needs both."
                )
            return
        for lexical in self.lexicals:
            if lexical.composition == "product" and lexical.normalization.startswith("segment"):
                raise DiscdashError(
                    f"The normalization {lexical.normalization!r} applies to concat only. "
                    "With the product, choose none or l2."
                )
        if self.arguments != "both" and (
            self.extra
            or any(x.composition == "product" or x.representation == "cloze" for x in self.lexicals)
        ):
            raise DiscdashError(
                "The product, the cloze state and extra features need both arguments. "
                "For one argument alone, choose concat and no extra features."
            )

    @property
    def lexicals(self) -> list[Lexical]:
        main = Lexical(self.representation, self.words, self.composition, self.normalization)
        return [each.canonical() for each in (main, *map(Lexical.parse, self.fuse))]

    @property
    def is_finetuned(self) -> bool:
        return self.classifier == "finetuned" and not self.network

    @property
    def uses_encoder(self) -> bool:
        if self.is_finetuned or self.network:
            return True
        return any(each.representation in ENCODER_REPRESENTATIONS for each in self.lexicals)

    def layers(self) -> set[str]:
        """The syntax that the features read."""
        if self.is_finetuned:
            return set()
        needed = {TEMPLATES[name].layer for name in self.extra} - {""}
        if any(each.words == "heads" for each in self.lexicals):
            needed.add("brackets" if self.syntax == "ptb" else "heads")
        return needed

    def canonical(self) -> Self:
        if self.network:
            kept = {name: getattr(self, name) for name in ("corpus", "network", "scope", "level")}
            return type(self)(**kept)
        parse = self.parse if self.layers() or self.scope == "adjacent" else "corpus"
        if self.is_finetuned:
            kept = {name: getattr(self, name) for name in _FINETUNING_SETTINGS}
            return type(self)(parse=parse, **kept)
        uses_heads = any(each.words == "heads" for each in self.lexicals)
        return replace(
            self,
            **lexical_settings(self.lexicals),
            syntax=self.syntax if uses_heads else "ptb",
            parse=parse,
            penalty=self.penalty if self.classifier == "maxent" else "tuned",
            encoder=self.encoder if self.uses_encoder else encoders.DEFAULT_ENCODER,
            epochs=ImplicitConfig.epochs,
            seed=ImplicitConfig.seed,
        )

    def label(self) -> str:
        config = self.canonical()
        main, *fused = config.lexicals
        parts = ["fine-tuned" if self.is_finetuned else main.representation]
        if self.network:
            parts = [self.network_label()]
        elif parts[0] not in ("cloze", "fine-tuned"):
            parts += [main.composition, main.normalization]
        if main.words == "heads":
            parts.append(f"{config.syntax.upper()} heads")
        for each in fused:
            own = [value for value, usual in zip(each, Lexical(""), strict=True) if value != usual]
            parts.append("+ " + ":".join(own))
        if config.extra:
            everything = config.extra == expand_templates(("all",))
            parts.append("+ " + ("all extras" if everything else ", ".join(config.extra)))
        wording = {
            "classifier": "" if self.is_finetuned else "naive Bayes",
            "parse": "predicted syntax",
            "penalty": "{} penalty",
            "cutoff": "cut-off {}",
            "threshold": "F1 threshold",
            "arguments": "{} only",
            "scope": "{}",
            "level": "level {}",
            "encoder": "{}",
            "epochs": "1 epoch" if self.epochs == 1 else "{} epochs",
            "seed": "seed {}",
        }
        for setting in fields(config):
            name, value = setting.name, getattr(config, setting.name)
            if wording.get(name) and value != setting.default:
                parts.append(wording[name].format(value))
        return " · ".join(parts + self.data_labels())

    def resources(self) -> dict[str, str]:
        if self.network:
            return super().resources()
        if self.is_finetuned:
            return {"encoder": encoders.encoder_digest(self.encoder)}
        main, *fused = self.lexicals
        found = {"representation": main.digest()}
        if fused:
            found["fuse"] = digest_of([[each.digest(), *each[1:]] for each in fused])
        if self.uses_encoder:
            found["encoder"] = encoders.encoder_digest(self.encoder)
        for name in self.extra:
            if lexicon := TEMPLATES[name].lexicon:
                found[f"lexicon {lexicon}"] = lexicon_digest(lexicon)
        return found

    def with_resources(self, rename: Rename) -> Self:
        if self.is_finetuned:
            return replace(self, encoder=rename("encoder", self.encoder))

        def renamed(lexical: Lexical) -> Lexical:
            if lexical.representation in ("onehot", *ENCODER_REPRESENTATIONS):
                return lexical
            return lexical._replace(representation=rename("representation", lexical.representation))

        for lexicon in filter(None, (TEMPLATES[name].lexicon for name in self.extra)):
            rename("lexicon", lexicon)  # lexicons keep their names; this tells the caller of them
        encoder = rename("encoder", self.encoder) if self.uses_encoder else self.encoder
        return replace(self, encoder=encoder, **lexical_settings(map(renamed, self.lexicals)))

    def obstacle(self, corpus: Corpus) -> str | None:
        if self.network:
            return self.scoring_obstacle(corpus)
        if self.is_finetuned and (reason := encoders.missing_reason()):
            return reason
        if self.uses_encoder and (reason := encoders.obstacle(self.encoder)):
            return reason
        if missing := missing_lexicons(self.canonical().extra):
            return missing_message(missing[0])
        if self.classifier == "nb" and (dense := self._dense_representation()):
            return (
                f"Naive Bayes needs counts, and {dense} has negative values. "
                "Use it with onehot or Brown clusters, or use the maxent classifier."
            )
        return (
            self.scoring_obstacle(corpus)
            or training_obstacle(corpus)
            or self._data_obstacle(corpus)
        )

    def _dense_representation(self) -> str | None:
        for name in (each.representation for each in self.lexicals):
            if name in ENCODER_REPRESENTATIONS or (
                name != "onehot" and isinstance(load_representation(name), Embedding)
            ):
                return name
        return None

    def scoring_obstacle(self, corpus: Corpus) -> str | None:
        if self.network:
            if not examples_of(corpus.documents, self.scope, self.level):
                return f"{corpus.name} has no example among {CHOICES['scope'][self.scope]}."
            return self.network_obstacle(corpus)
        has_parser = parser_file(corpus.language) is not None
        if self.uses_parser:
            if has_parser:
                return None
            return (
                f"There is no parser for the language {corpus.language!r}. "
                "Add one with `discdash parser add`, or use the corpus's own syntax."
            )
        present = corpus.layers | ({"tags"} if corpus.layers & {"upos", "xpos"} else set())
        if missing := self.layers() - present:
            remedy = "Use predicted syntax" if has_parser else "Add a parser for its language"
            return (
                f"{corpus.name} has no {_LAYER_NAMES[min(missing)]}. "
                f"{remedy}, or choose features that need none."
            )
        return None

    def _data_obstacle(self, corpus: Corpus) -> str | None:
        labels: set[str] = set()
        for document in corpus.split("train"):
            labels.update(each.label for each in examples_of([document], self.scope, self.level))
            if len(labels) > 1:
                return None
        if self.scope != "untyped" and examples_of(corpus.documents, "untyped"):
            return (
                f"{corpus.name} does not say which relations are implicit. "
                "Choose the scope 'untyped' to learn from all of them."
            )
        return (
            f"The training split of {corpus.name} has {'one' if labels else 'no'} level-"
            f"{self.level} sense among {CHOICES['scope'][self.scope]}; a classifier needs two."
        )


def _listed(value: Any) -> tuple[str, ...]:
    items = value.split(",") if isinstance(value, str) else value
    return tuple(name for item in items if (name := str(item).strip()))
