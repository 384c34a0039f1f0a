"""Both papers' tables on a corpus, and whether their claims hold there."""

from discdash.findings.store import PAPERS
from discdash.findings.wording import sweep_command
from discdash.ui import url
from discdash.ui.findings import parts
from discdash.ui.widgets.text import page_header, show_commands, show_terms

page_header(
    "Findings",
    "Two papers drew their conclusions from the Penn Discourse Treebank. "
    "Here are their experiments on another corpus, and which conclusions survive.",
)
papers = {name: f"{each.citation}: {each.subject}" for name, each in PAPERS.items()}
paper = url.select("Paper", "paper", papers, kind="segments", label_visibility="collapsed")
findings = parts.choose_findings(paper)
parts.show_claims(findings)
parts.show_caveats(findings)
parts.show_tables(findings)
parts.show_figures(findings)
show_terms(parts.TERMS)
show_commands([sweep_command(paper, findings["corpus"], findings["representations"])])
