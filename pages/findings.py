"""Both papers' tables on a corpus, and whether their claims hold there."""

from discdash.findings.store import PAPERS
from discdash.findings.wording import sweep_command
from discdash.ui import url
from discdash.ui.findings import parts
from discdash.ui.findings.by_corpus import show_by_corpus
from discdash.ui.findings.source import choose_findings
from discdash.ui.widgets.text import page_header, show_commands, show_terms

page_header(
    "Findings",
    "Two papers drew their conclusions from the Penn Discourse Treebank. "
    "Here are their experiments on other corpora, and which conclusions survive.",
)
show_by_corpus()
papers = {name: f"{each.citation}: {each.subject}" for name, each in PAPERS.items()}
paper = url.select("Paper", "paper", papers, kind="segments", label_visibility="collapsed")
findings, show_outlook = choose_findings(paper)
parts.show_claims(findings)
parts.show_effects(findings)
parts.show_caveats(findings)
parts.show_tables(findings)
parts.show_figures(findings)
show_terms(parts.TERMS)
sweep = sweep_command(paper, findings["corpus"], findings["representations"])
show_commands([sweep, "discdash findings --by-corpus"])
show_outlook()
