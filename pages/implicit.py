"""Compare models of implicit relations, over any grid of settings."""

import streamlit as st

from discdash.runs.store import list_runs
from discdash.ui import context, glossary, implicit_results, training, url
from discdash.ui.implicit_choices import choose_models
from discdash.ui.scored_on import choose_scored_on
from discdash.ui.text import page_header, show_commands, show_terms

page_header(
    "Implicit relations",
    "“It rained. The match was called off.” No word says “because”, yet a reader hears it. "
    "Which way of turning the two arguments into features lets a classifier hear it too?",
)
corpus = context.current_corpus()
on = choose_scored_on(corpus)
imported = {
    run.id: run
    for run in list_runs("implicit")
    if run.imported and run.corpus_digest == corpus.digest
}
selection = choose_models(corpus, {run.id: run.label for run in imported.values()})
configs = training.supported([*selection.grid, *selection.presets.values()], corpus)
# An encoder may mean a large download, which is the user's to start.
trained = training.finished_runs(configs, auto=not any(each.uses_encoder for each in configs))
further = [imported[run_id] for run_id in selection.imported]
runs = on.ready([*trained.values(), *further])

with st.container():
    training.show_warnings(runs)
    if runs:
        planned, shared = implicit_results.row_names(configs, selection.presets, further)
        comparison = implicit_results.Comparison({planned[run.id]: run for run in runs}, on)
        implicit_results.show_scores(comparison, shared)
        grid = {config.canonical() for config in selection.grid}
        in_grid = {
            name: run
            for name, run in comparison.runs.items()
            if not run.imported and any(trained[each].id == run.id for each in grid & set(trained))
        }
        if len(in_grid) > 1:
            implicit_results.show_heat_map(implicit_results.Comparison(in_grid, on))
        if len(runs) > 1:
            implicit_results.show_differences(comparison, planned)
        pair = dict(zip(("run", "versus"), (run.id for run in runs), strict=False))
        label = "See the errors, example by example"
        url.link("errors", label, ":material/troubleshoot:", task="implicit", **pair, **on.url_keys)

show_terms(glossary.IMPLICIT)
show_commands(on.commands(configs))
