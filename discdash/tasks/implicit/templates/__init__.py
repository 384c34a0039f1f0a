"""Extra features, after Pitler, Louis and Nenkova (2009). A template is one line of the table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from discdash.errors import require_choice
from discdash.tasks.implicit.templates import constituents, dependencies, meaning, surface
from discdash.tasks.implicit.templates.features import Features


@dataclass(frozen=True)
class Template:
    description: str
    extract: Callable[..., Features]  # takes both arguments, then the lexicon if it names one
    layer: str = ""  # the syntax that it reads: brackets, heads or tags
    lexicon: str = ""
    in_paper: bool = True


TEMPLATES = {
    "productions": Template(
        "the rules of the constituent trees", constituents.production_rules, "brackets"
    ),
    "vp-length": Template(
        "the mean length of verb phrases", constituents.verb_phrase_length, "brackets"
    ),
    "verb-classes": Template(
        "verb pairs that share a class (VerbNet stands in for Levin)",
        meaning.verb_classes,
        "tags",
        "levin",
    ),
    "modality": Template("modal verbs", surface.modality),
    "polarity": Template(
        "positive and negative words (the opinion lexicon stands in for MPQA)",
        meaning.polarity,
        lexicon="mpqa",
    ),
    "semantic-tags": Template(
        "kinds of verb (WordNet's classes stand in for the General Inquirer)",
        meaning.semantic_tags,
        "tags",
        "inquirer",
    ),
    "numbers": Template("numbers, percentages and money", surface.numbers),
    "first-last": Template("the first and last words", surface.first_and_last),
    "ud": Template(
        "each argument's root, tags and dependency relations (not in the paper)",
        dependencies.ud_profile,
        "heads",
        in_paper=False,
    ),
    "clauses": Template(
        "how the two main clauses compare in tense, subject and shape (not in the paper)",
        dependencies.clause_comparison,
        "heads",
        in_paper=False,
    ),
}


def expand_templates(names: Iterable[str]) -> tuple[str, ...]:
    """Template names in the table's order, with `all` standing for the paper's eight."""
    chosen = set(names)
    for name in chosen:
        require_choice("extra feature template", name, ["all", *TEMPLATES])
    return tuple(
        name
        for name, template in TEMPLATES.items()
        if name in chosen or ("all" in chosen and template.in_paper)
    )
