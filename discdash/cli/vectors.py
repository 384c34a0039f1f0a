"""`discdash induce`, `discdash neighbours` and `discdash vectors`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from discdash.cli.console import (
    JsonFlag,
    json_records,
    note,
    print_frame,
    print_json,
    print_table,
    progress_bar,
)
from discdash.errors import DiscdashError


def register(app: typer.Typer) -> None:
    app.command()(induce)
    app.command()(neighbours)
    vectors = typer.Typer(help="Add, fetch, list and remove word vectors.", no_args_is_help=True)
    vectors.command()(add)
    vectors.command()(fetch)
    vectors.command("list")(list_vectors)
    vectors.command()(remove)
    vectors.command()(coverage)
    vectors.command()(rebuild)
    app.add_typer(vectors, name="vectors")


def induce(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Plain text files or folders, in any language.")
    ] = None,
    corpus: Annotated[
        str | None, typer.Option(help="Use this corpus's training text instead of files.")
    ] = None,
    method: Annotated[str, typer.Option(help="brown, cnw, hlbl or hpca.")] = "hpca",
    size: Annotated[int, typer.Option(help="Dimensions, or clusters for brown.")] = 100,
    name: Annotated[
        str | None, typer.Option(help="What to store it as; SOURCE-METHOD-SIZE unless given.")
    ] = None,
    min_count: Annotated[
        int | None,
        typer.Option(
            min=1, help="Leave out rarer words; 2 to 10 by the text's length unless given."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seed of the random draws.")] = 0,
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="Split the text at spaces only.")
    ] = False,
    encoding: Annotated[str, typer.Option(help="The files' encoding, if not Unicode.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Induce word vectors or Brown clusters from text, and store them under a name."""
    from discdash.corpus.library import load_corpus
    from discdash.representations.induction import methods, plain_text
    from discdash.representations.library import name_from

    if bool(paths) == (corpus is not None):
        raise DiscdashError(
            "Give either text files (discdash induce FILE...) or a corpus "
            "(discdash induce --corpus NAME)."
        )
    with progress_bar() as progress:
        if paths:
            passages = partial(plain_text.file_passages, paths, tokenized, encoding=encoding)
            stem, source = paths[0].resolve().name, ", ".join(path.name for path in paths[:3])
            if len(paths) > 3:
                source += f" and {len(paths) - 3} more"
        else:
            loaded = load_corpus(corpus or "")
            passages = partial(plain_text.corpus_passages, loaded)
            stem, source = Path(loaded.name).name, f"the training text of {loaded.name}"
        name = name or f"{name_from(stem)}-{method}-{size}"
        about = methods.induce(name, passages, source, method, size, min_count, seed, progress)
    _report(name, about, as_json)


def neighbours(
    word: str,
    representation: Annotated[
        str | None, typer.Option(help="A name or a path; hlbl-100 unless given.")
    ] = None,
    sentence: Annotated[
        str | None, typer.Option("--in", help="A sentence with the word: list its nearest uses.")
    ] = None,
    corpus: Annotated[str, typer.Option(help="With --in: where to look for uses.")] = "",
    occurrence: Annotated[
        int, typer.Option(min=1, help="With --in: which one, if the word occurs more than once.")
    ] = 1,
    top: Annotated[int, typer.Option(min=1, help="How many to show.")] = 10,
    as_json: JsonFlag = False,
) -> None:
    """Show the words nearest to a word or phrase, or with --in its nearest uses in a corpus."""
    if sentence is not None and representation:
        raise DiscdashError("With --in, the encoder compares uses. Leave out --representation.")
    if sentence is None and (corpus or occurrence > 1):
        raise DiscdashError("To look for uses in a corpus, give a sentence with --in.")
    if sentence is None:
        found = _nearest_words(word, representation or "hlbl-100", top)
    else:
        found = _nearest_uses(word, sentence, corpus, occurrence, top)
    if as_json:
        print_json({"neighbours": found})
    elif sentence is None:
        rows = ((each["word"], f"{each['similarity']:.3f}") for each in found)
        print_table(("word", "similarity"), rows)
    elif not found:
        note("The corpus has this word only in copies of your sentence.")
    else:
        for each in found:
            label = each["sense"] or ("connective" if each["connective"] else "not a connective")
            print(f"{each['similarity']:.3f}  {label}  ({each['document']})\n       {each['text']}")


def _nearest_words(word: str, representation: str, count: int) -> list[dict[str, Any]]:
    from discdash.representations.library import load_representation
    from discdash.representations.neighbours import known_spelling, nearest_words

    if representation == "onehot":
        raise DiscdashError("One-hot vectors are all equally far apart. Choose, say, hlbl-100.")
    with progress_bar() as progress:
        loaded = load_representation(representation, progress)
    if (known := known_spelling(loaded, word)) != word:
        note(f"Note: {representation} knows {word!r} only as {known!r}.")
    return [each._asdict() for each in nearest_words(loaded, known, count)]


def _nearest_uses(
    word: str, sentence: str, corpus: str, occurrence: int, count: int
) -> list[dict[str, Any]]:
    from discdash.neighbourhoods import search

    if (times := len(search.uses_in_sentence(word, sentence))) > 1 and occurrence == 1:
        note(f"Note: this is about the first of {times}. --occurrence chooses another.")
    with progress_bar() as progress:
        table = search.neighbours(
            word,
            sentence=sentence,
            corpus=corpus,
            count=count,
            occurrence=occurrence,
            progress=progress,
        )
    return json_records(table)


def add(
    name: str,
    path: Path,
    encoding: Annotated[str, typer.Option(help="The words' encoding, if not Unicode.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Store word2vec, GloVe, fastText .vec, Turian, H-PCA or Brown files under a name."""
    from discdash.representations.library import add_representation

    with progress_bar() as progress:
        about = add_representation(name, path, progress, encoding)
    _report(name, about, as_json)


def fetch(
    name: Annotated[
        str, typer.Argument(help="roberta-200, glove (300 dimensions), or glove-50, -100 or -200.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Get published vectors, and store them under that name."""
    from discdash.representations.catalogue import CATALOGUE
    from discdash.representations.library import fetch_representation

    if record := CATALOGUE.get(name):
        note(f"Its download, unless it is here: {record.download}. Terms: {record.terms}.")
    with progress_bar() as progress:
        about = fetch_representation(name, progress)
    _report(name, about, as_json)


def list_vectors(as_json: JsonFlag = False) -> None:
    """List the shipped representations and yours."""
    from discdash.representations import library, summary

    described, problems = library.describe_all()
    for problem in problems.values():
        note(problem)
    if as_json:
        print_json({"representations": [{"name": name} | each for name, each in described.items()]})
    else:
        rows = [summary.overview(name, about) for name, about in described.items()]
        print_table(list(rows[0]), (list(row.values()) for row in rows))


def remove(name: str) -> None:
    """Delete vectors that you added or induced."""
    from discdash.representations.library import remove_representation
    from discdash.runs.dependencies import loss_of_vectors

    loss = loss_of_vectors(name)
    remove_representation(name)
    print(f"Removed {name}.")
    note("\n  ".join([loss.meaning, *loss.names()]))


def coverage(
    representations: Annotated[
        list[str] | None, typer.Argument(help="Names or paths; all that are stored unless given.")
    ] = None,
    corpus: Annotated[str, typer.Option(help="A name or a path.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Count the words of a corpus that each representation lacks."""
    from discdash.corpus.library import load_corpus
    from discdash.representations.coverage import coverage_table
    from discdash.representations.library import representation_names

    with progress_bar() as progress:
        words = [form for each in load_corpus(corpus, progress).documents for form in each.forms]
        table = coverage_table(representations or representation_names(), {"all": words}, progress)
    table = table.drop(columns="among")
    if as_json:
        print_json({"coverage": table.to_dict("records")})
    else:
        print_frame(table)


def rebuild(
    folder: Annotated[Path, typer.Argument(help="Where to write: data/vectors in a checkout.")],
    method: Annotated[
        list[str] | None, typer.Option(help="Only this method; may be repeated.")
    ] = None,
) -> None:
    """Induce the shipped representations again from NLTK's corpora."""
    from discdash.representations.induction.methods import METHODS, induce_shipped

    with progress_bar() as progress:
        induce_shipped(folder, method or list(METHODS), progress)


def _report(name: str, about: dict[str, Any], as_json: bool) -> None:
    from discdash.representations.summary import sentences

    if as_json:
        print_json({"name": name} | about)
    else:
        print(*sentences(name, about), f"Use it with: --representation {name}", sep="\n")
