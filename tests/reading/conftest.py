import pytest

from discdash.reading.document import read_document
from discdash.reading.source import Source
from discdash.syntax.parser import load_parser


@pytest.fixture(scope="session")
def segmented():
    parser = load_parser()

    def run(source, language="en"):
        source = Source(source) if isinstance(source, str) else source
        return read_document(source, parser, language, check_language=False)

    return run


@pytest.fixture(scope="session")
def outline(segmented):
    """A line per paragraph, with | between its sentences, and # before a heading."""

    def run(source, language="en"):
        document = segmented(source, language)
        return [
            "# " * (paragraph[0] in document.headings)
            + " | ".join(document.sentences[at].text for at in paragraph)
            for paragraph in document.paragraphs
        ]

    return run
