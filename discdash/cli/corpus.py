"""`discdash corpus`: fetch, add and describe corpora."""

from pathlib import Path
from typing import Annotated, Any

import typer

from discdash.cli.analyze import Encoder, ParserFile, Runs
from discdash.cli.console import JsonFlag, note, note_all, print_json, progress_bar
from discdash.cli.corrected import agreement, export, snapshot
from discdash.cli.describing import describe
from discdash.cli.rates import rates
from discdash.cli.search import search
from discdash.cli.stored import list_corpora, purge, remove, report_outcome, restore
from discdash.corpus.catalogue import CATALOGUE, published
from discdash.errors import DiscdashError

commands = typer.Typer(
    help="Fetch, add, study, export and remove corpora.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


_Language = Annotated[str, typer.Option(help="A code such as en; inferred if not given.")]
_Columns = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ROLE=HEADER",
        help="A table's column, by header or number, for arg1, arg2, sense, split, document, "
        "type, connective or genre. Repeat it for each; ROLE= leaves a column out.",
    ),
]
_Encoding = Annotated[str, typer.Option(help="Such as cp1250; guessed if not given.")]
_Labels = Annotated[
    str, typer.Option(help="own: as written, not as PDTB senses. shared: DISRPT 2025's.")
]
_Sheet = Annotated[str, typer.Option(help="A workbook's sheet, by its name.")]
_HeaderRow = Annotated[int | None, typer.Option(min=0, help="A table's header row; 0 for none.")]
_Separator = Annotated[str, typer.Option(help="tab, comma, semicolon, pipe or a character.")]
_Jobs = Annotated[
    int,
    typer.Option(
        min=0, help="Processes that analyse texts; else one for each core.", show_default=False
    ),
]
_Scheduler = Annotated[
    str, typer.Option(help="Analyse them on this Dask cluster: tcp://HOST:8786.")
]

_DESCRIBED = ("title", "language", "size", "about", "supports", "credit", "terms", "address")
_ENTRY = """{name}: {title} ({language}, {size}, {state})
  {about}
  Supports: {supports}
  Credit: {credit}
  Terms: {terms}
  {address}"""


def register(app: typer.Typer) -> None:
    app.add_typer(commands, name="corpus")


@commands.command()
def catalogue(as_json: JsonFlag = False) -> None:
    """Describe the published corpora that can be fetched, with their credit and terms."""
    from discdash.corpus.library import fetch_state

    described = {}
    for name in CATALOGUE:
        record = published(name)
        described[name] = {key: getattr(record, key) for key in _DESCRIBED}
        described[name]["state"] = fetch_state(name)
    if as_json:
        print_json({"corpora": described})
    else:
        print("\n\n".join(_ENTRY.format(name=name, **each) for name, each in described.items()))


@commands.command()
def fetch(
    name: Annotated[str, typer.Argument(help=f"One of {', '.join(CATALOGUE)}.")] = "gum",
    partial: Annotated[
        bool, typer.Option("--partial", help="Store the splits that arrive, even if others do not.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Download a published corpus, or copy it from DISCDASH_MIRROR."""
    from discdash.corpus.library import fetch_corpus, import_report

    with progress_bar() as progress:
        corpus = fetch_corpus(name, progress, partial)
    describe(corpus, import_report(name), as_json)


@commands.command()
def add(
    name: Annotated[str, typer.Argument(help="What to call the corpus.")],
    path: Annotated[Path | None, typer.Argument(help="A file, a folder, a zip or a tar.")] = None,
    language: _Language = "",
    split: Annotated[
        str, typer.Option(help="given, seeded, or by WSJ section: pitler, ji, lin, patterson.")
    ] = "given",
    column: _Columns = None,
    encoding: _Encoding = "",
    labels: _Labels = "",
    sheet: _Sheet = "",
    header_row: _HeaderRow = None,
    separator: _Separator = "",
    texts: Annotated[
        bool, typer.Option("--texts", help="Analyse raw texts; subfolders are groups.")
    ] = False,
    groups: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="A table of the texts' names and columns to group by."),
    ] = None,
    append: Annotated[
        bool, typer.Option("--append", help="Keep the corpus's texts that are not among these.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Store these in place of all that the corpus has.")
    ] = False,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Only say which texts would be added, updated or removed."),
    ] = False,
    text_column: Annotated[
        str, typer.Option(help="Of a table with a text in each row; else that with most prose.")
    ] = "",
    read_as: Annotated[
        str,
        typer.Option(help="plain, markdown, html or subtitles; else as each file's suffix says."),
    ] = "",
    jobs: _Jobs = 0,
    scheduler: _Scheduler = "",
    run: Runs = None,
    parser: ParserFile = None,
    encoder: Encoder = None,
    as_json: JsonFlag = False,
) -> None:
    """Store DISRPT, PDTB or CoNLL-2016 files, a table, or with --texts raw texts, under a name."""
    from discdash.corpus import library
    from discdash.corpus.formats.options import ImportOptions

    if not path and not (texts and groups):
        raise DiscdashError("Give the PATH of the files to add, after the corpus's name.")
    if texts:
        if language or column or labels or sheet or separator or header_row is not None:
            raise DiscdashError(
                "Of the options for reading annotated files, only --encoding applies to --texts. "
                "Their language is that of the models: English, unless you give a --run."
            )
        if append and replace:
            raise DiscdashError("--append and --replace disagree. Give only one of them.")
        existing = "append" if append else ""
        if replace:
            existing = "replace"
        how = {"groups": str(groups or ""), "existing": existing, "encoding": encoding}
        how |= {"markup": read_as, "text_column": text_column}
        if dry_run:
            _preview_texts(name, str(path or ""), as_json, **how)
            return
        models = {"encoder": encoder, "runs": run or (), "parser": str(parser or "")}
        where = {"jobs": jobs, "scheduler": scheduler}
        _analyse_texts(name, str(path or ""), as_json, split=split, **how, **models, **where)
        return
    for_texts = (groups, append, run, parser, read_as, text_column, dry_run, jobs, scheduler)
    if any(for_texts) or encoder is not None:
        raise DiscdashError("Those options are for raw texts. Give --texts as well.")
    columns = dict(map(_role_and_header, column or ()))
    options = ImportOptions(language, columns, encoding, labels, sheet, header_row, separator)
    with progress_bar() as progress:
        if replace:
            from discdash.texts.storing import replace_corpus, undisturbed

            library.check_name(name)
            with library.prepared(str(path), options, split, progress) as file, undisturbed(name):
                report_outcome(name, replace_corpus(name, file, "Other files took its place."))
        else:
            library.add_corpus(name, str(path), split=split, progress=progress, **vars(options))
    describe(library.load_corpus(name), library.import_report(name), as_json)


@commands.command()
def stats(
    corpus: Annotated[str, typer.Argument(help="A name, or a file, folder, zip or tar.")] = "",
    language: _Language = "",
    column: _Columns = None,
    encoding: _Encoding = "",
    labels: _Labels = "",
    sheet: _Sheet = "",
    header_row: _HeaderRow = None,
    separator: _Separator = "",
    as_json: JsonFlag = False,
) -> None:
    """Count documents, tokens, relations and connectives, and what was skipped."""
    from discdash.corpus.formats.options import ImportOptions
    from discdash.corpus.library import inspect_corpus

    columns = dict(map(_role_and_header, column or ()))
    options = ImportOptions(language, columns, encoding, labels, sheet, header_row, separator)
    with progress_bar() as progress:
        found, report = inspect_corpus(corpus, progress, options)
    describe(found, report, as_json)


@commands.command()
def reanalyze(
    name: Annotated[str, typer.Argument(help="A corpus of raw texts.")],
    run: Runs = None,
    parser: ParserFile = None,
    encoder: Encoder = None,
    jobs: _Jobs = 0,
    scheduler: _Scheduler = "",
    as_json: JsonFlag = False,
) -> None:
    """Analyse a corpus of raw texts again, with today's models or others. Decisions stay."""
    from discdash.texts.adding import stored_models

    if not stored_models(name):
        raise DiscdashError(
            f"{name} is not a corpus of raw texts. Add one with: "
            "discdash corpus add NAME FOLDER --texts"
        )
    models = {"encoder": encoder, "runs": run or (), "parser": str(parser or "")}
    _analyse_texts(name, "", as_json, jobs=jobs, scheduler=scheduler, **models)


commands.command("list")(list_corpora)
for _command in (remove, restore, purge, rates, search, agreement, snapshot, export):
    commands.command()(_command)


def _analyse_texts(name: str, path: str, as_json: bool, **options: Any) -> None:
    """Run `add_texts` and describe the corpus, which is never in memory as a whole."""
    from discdash.corpus.library import import_report
    from discdash.texts.adding import add_texts
    from discdash.texts.corrected import streamed

    with progress_bar(patience=2) as progress:
        plan, outcome = add_texts(name, path, **options, progress=progress)
    about, documents = streamed(name, apply_corrections=False)
    report = import_report(name)
    if report:
        note_all((f"{skip.file}: {skip.reason}" for skip in report.skips), "Skipped")
    decisions = {"kept": outcome.kept, "set_aside": [x._asdict() for x in outcome.set_aside]}
    describe(about, report, as_json, documents(), changes=plan.changes(), decisions=decisions)
    note(plan.summary())
    report_outcome(name, outcome)
    note(f"Next: discdash corpus rates {name}")


def _preview_texts(
    name: str, path: str, as_json: bool, groups: str, existing: str, **how: str
) -> None:
    from discdash.corpus.report import ImportReport
    from discdash.texts.adding import preview, stored_models
    from discdash.texts.folders import ReadOptions, folder_at

    folder, report = folder_at(path, groups, ReadOptions(**how)), ImportReport()
    folder.require_texts(path or groups, or_table=bool(stored_models(name)))
    plan, decisions = preview(name, folder, existing, report)
    report.warn_of_flaws()
    note_all((*report.remarks, *report.warnings))
    for file, cause in folder.passed_over.items():
        note(f"Skipped: {file}: {cause}")
    if as_json:
        print_json({"changes": plan.changes()})
    else:
        print(f"{plan.summary()} {decisions}".strip())
    note("Nothing was stored.")


def _role_and_header(written: str) -> tuple[str, str]:
    role, equals, header = written.partition("=")
    if not equals:
        raise DiscdashError(f"--column {written}: write ROLE=HEADER, such as --column sense=Tag.")
    return role.strip().lower(), header
