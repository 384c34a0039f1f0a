"""`discdash corpus rates` and `discdash corpus search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from discdash.cli.console import JsonFlag, note, print_json, print_table, progress_bar
from discdash.cli.corrected import AnyCorpus, Uncorrected
from discdash.errors import DiscdashError, require_choice
from discdash.files.storage import atomic

if TYPE_CHECKING:
    import pandas as pd

    from discdash.texts.rates import RateTable

_KEYS = {"type": "per_1000", "sense": "senses_per_1000", "connective": "connectives_per_1000"}
_CONNECTIVES_PRINTED, _MOST_COLUMNS, _SIDE = 15, 6, 45


def rates(
    corpus: AnyCorpus = "",
    by: Annotated[
        str, typer.Option(help="group (subfolder or genre), split, all, or a column of yours.")
    ] = "",
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="The groups to compare, if there are more than two."),
    ] = None,
    level: Annotated[int, typer.Option(min=1, max=3, help="How fine the senses are.")] = 1,
    kind: Annotated[
        str, typer.Option("--type", help="Count the senses of one type, such as explicit.")
    ] = "",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="A CSV file for each text's rates."),
    ] = None,
    uncorrected: Uncorrected = False,
    as_json: JsonFlag = False,
) -> None:
    """Count relations per 1,000 words, by type, sense and connective, and compare groups."""
    from discdash.corpus.senses import TYPES
    from discdash.texts import rates
    from discdash.texts.corrected import streamed

    require_choice("type", kind or TYPES[0], (*TYPES, "unknown"))
    if output and output.suffix.lower() != ".csv":
        raise DiscdashError(f"{output}: name a file that ends in .csv.")
    with progress_bar(patience=2) as progress:
        about, documents = streamed(corpus, not uncorrected, progress)
    tallies = [rates.tally(document) for document in documents()]
    by = {"": rates.groupings(tallies)[0], "genre": "group"}.get(by, by)
    tables = {x: rates.RateTable(tallies, by, rates.Measure(x, level, kind)) for x in _KEYS}
    groups = tables["type"].groups
    pair = compare or ((groups[0], groups[1]) if len(groups) == 2 else None)
    if pair and pair[0] == pair[1]:
        raise DiscdashError("--compare needs two different groups.")
    notes = [*about.notes, *filter(None, [rates.text_caveat(about), tables["type"].too_few(pair)])]
    if as_json:
        print_json({"corpus": about.name, "by": by, **_as_json(tables, pair), "notes": notes})
    else:
        _print(tables, pair)
    if output:
        _write_texts(tables, output)
    for message in notes:
        note(f"Note: {message}")


def _records(table: "pd.DataFrame") -> dict[str, dict[str, float | None]]:
    indexed = table.set_index("row").round(6)
    return indexed.astype(object).where(indexed.notna(), None).to_dict("index")


def _as_json(tables: dict[str, "RateTable"], pair: tuple[str, str] | None) -> dict[str, Any]:
    types = tables["type"]
    groups: dict[str, Any] = {
        group: dict(zip(("documents", "words"), types.size(group), strict=True)) | {"intervals": {}}
        for group in types.groups
    }
    texts: dict[str, Any] = {
        each.id: {"group": each.group(types.by), "words": each.words} for each in types.tallies
    }
    for name, table in tables.items():
        whole = table.by_group()
        for group, own in groups.items():
            rows = _records(whole.loc[whole["group"] == group, ["row", "per_1000", "low", "high"]])
            own[_KEYS[name]] = {row: each.pop("per_1000") for row, each in rows.items()}
            own["intervals"][name] = rows
        for text, values in zip(texts.values(), table.per_text.round(6).tolist(), strict=True):
            pairs = zip(table.rows, values, strict=True)
            text[_KEYS[name]] = {row: each for row, each in pairs if each or name == "type"}
    fields: dict[str, Any] = {"groups": groups, "texts": texts, "comparison": None}
    if pair:
        gaps = {name: _records(table.compare(*pair)) for name, table in tables.items()}
        fields["comparison"] = {"first": pair[0], "second": pair[1], **gaps}
    for group in groups if len(groups) > 1 else ():
        groups[group]["distinctive"] = _records(tables["connective"].distinctive(group))
    return fields


def _print(tables: dict[str, "RateTable"], pair: tuple[str, str] | None) -> None:
    types = tables["type"]
    print_table([types.by, "texts", "words"], [[x, *types.size(x)] for x in types.groups])
    for name, table in tables.items():
        rows = table.rows[: _CONNECTIVES_PRINTED if name == "connective" else None]
        title = f"Per 1,000 words, by {name}" + " (the commonest)" * (rows != table.rows)
        if rows:
            print()
            if pair:
                gaps = table.compare(*pair)
                _print_gaps(gaps[gaps["row"].isin(rows)], name, pair, title)
            else:
                _print_rates(table, rows, name, title)
    for group in (pair or types.groups) if len(types.groups) > 1 else ():
        if len(top := tables["connective"].distinctive(group, 5)):
            print()
            _print_gaps(top, "connective", (group, "the rest"), f"What most sets {group} apart")
        if len(types.groups) == 2:
            break  # the other group's list is its mirror image
    if len(types.groups) > 1:
        print(
            "\nIntervals are over texts, and hold for all rows of a measure at once. * excludes 0."
        )
    if len(types.groups) > 2 and not pair:
        print("For the difference between two groups: --compare A B")


def _print_rates(table: "RateTable", rows: list[str], name: str, title: str) -> None:
    cells = table.by_group().pivot(index="row", columns="group", values="per_1000")
    cells = cells.loc[rows, table.groups].map("{:.2f}".format)
    if len(table.groups) > _MOST_COLUMNS:
        cells, name = cells.T, table.by
    print_table([name, *cells.columns], cells.itertuples(), title)


def _print_gaps(gaps: "pd.DataFrame", name: str, pair: tuple[str, str], title: str) -> None:
    from discdash.texts.rates import interval_text

    rows = (
        [row, f"{first:.2f}", f"{second:.2f}", f"{gap:+.2f}", interval_text(low, high)]
        for row, first, second, gap, low, high, _ in gaps.itertuples(index=False)
    )
    print_table([name, *pair, "difference", "95% interval"], rows, title)


def _write_texts(tables: dict[str, "RateTable"], output: Path) -> None:
    import pandas as pd

    from discdash.files.spreadsheet import safe_csv

    parts = [
        pd.DataFrame(table.per_text, columns=table.rows).add_prefix(f"{name}: ")
        for name, table in tables.items()
    ]
    whole = pd.concat([tables["type"].by_text().iloc[:, :3], *parts], axis=1).round(4)
    with atomic(output) as temporary:
        temporary.write_bytes(safe_csv(whole).encode("utf-8-sig"))


def search(
    corpus: AnyCorpus,
    words: Annotated[str, typer.Argument(help="A word or phrase in the relation.")] = "",
    connective: Annotated[str, typer.Option(help="As written, or as inserted.")] = "",
    sense: Annotated[str, typer.Option(help="Such as Contingency or Contingency.Cause.")] = "",
    kind: Annotated[str, typer.Option("--type", help="Such as explicit or implicit.")] = "",
    group: Annotated[str, typer.Option(help='A subfolder, a genre, or "COLUMN: VALUE".')] = "",
    sort: Annotated[str, typer.Option(help="text, left, connective or right.")] = "text",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="A .csv or .xlsx file.")
    ] = None,
    uncorrected: Uncorrected = False,
    as_json: JsonFlag = False,
) -> None:
    """Print a concordance of the relations that match."""
    from dataclasses import replace

    from discdash.corpus.concordance import ORDERS, in_order, row_of
    from discdash.corpus.groups import group_names
    from discdash.corpus.search import Query, find_hits
    from discdash.pipeline.batches import one_line
    from discdash.texts.corrected import streamed
    from discdash.texts.export import TABLES, write_table

    require_choice("order", sort, ("text", *ORDERS))
    if output:
        require_choice("extension", output.suffix.lower(), TABLES)
    with progress_bar(patience=2) as progress:
        about, documents = streamed(corpus, not uncorrected, progress)
    whole = replace(about, documents=tuple(documents()))
    if group:
        known = {name for document in whole.documents for name in group_names(document)}
        require_choice("group", group, sorted(known))
    hits = in_order(find_hits(whole, Query(words, connective, sense, group, kind.lower())), sort)
    if output:
        with atomic(output) as temporary, temporary.open("wb") as stream:
            write_table(about, lambda: hits, stream, output.suffix.lower())
    if as_json:
        print_json({"corpus": about.name, "hits": [*map(row_of, hits)], "notes": about.notes})
    elif not output:
        for row in map(row_of, hits):
            left, right = one_line(row["left"])[-_SIDE:], one_line(row["right"])[:_SIDE]
            node = one_line(row["node"] or row["connective"] and f"({row['connective']})")
            facts = one_line(f"{row['sense'] or row['type']}, {row['document']}")
            print(f"{left:>{_SIDE}} {node:^14} {right:<{_SIDE}}  {facts}")
    for message in about.notes:
        note(f"Note: {message}")
    note(f"Hits: {len(hits):,}.")
