"""What a click on Rates or Search costs on one GUM and on ten.

    python benchmarks/large_corpus.py [--copies 10] [--home FOLDER]

The large corpus is made of copies of GUM's documents. The pages run without a browser, each size
in a fresh process. A click's figure is the CPU time of its first occurrence, with no result cached.
"""

import argparse
import gc
import os
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import measure

from discdash.corpus import library
from discdash.corpus.serialization import read_about, read_documents, write_in_parts

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ("", "tests")]

# For each page, the widget and the value of one click after another.
CLICKS = {
    "rates": [
        ("level", "2"),
        ("measure", "connective"),
        ("view", "texts"),
        ("view", "difference"),
        ("measure", "sense"),
        ("view", "apart"),
    ],
    "search": [
        ("sort", "left"),
        ("sense", "Contingency"),
        ("q", "people"),
        ("q", "the"),
        ("connective", "because"),
    ],
}


def store_copies(gum: Path, copies: int) -> None:
    documents = (
        replace(document, id=f"{document.id}-{copy}")
        for copy in range(copies)
        for document in read_documents(gum)
    )
    write_in_parts(documents, library.stored_path(f"x{copies}"), read_about(gum, ""), lambda: None)


def build_index(name: str) -> None:
    from discdash.texts.index import open_index

    open_index(name)


def click_through(name: str) -> dict[str, float]:
    from ui_support import open_page

    seconds = {}
    for page, clicks in CLICKS.items():
        open_page(page, corpus="sample")  # imports, which are no part of a click
        started = time.process_time()
        app = open_page(page, corpus=name)
        seconds[f"{page}: opening"] = time.process_time() - started
        for key, value in clicks:
            widgets = [*app.selectbox, *app.text_input, *app.get("button_group")]
            next(each for each in widgets if each.key == key).set_value(value)
            gc.collect()
            started = time.process_time()
            app.run()
            seconds[f"{page}: {key} = {value}"] = time.process_time() - started
            assert not app.exception and not app.error
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--home", help="a data folder that keeps the copies for another time")
    options = parser.parse_args()
    gum, costs = library.corpus_file("gum")[1], []
    with TemporaryDirectory() as folder:
        os.environ["DISCDASH_HOME"] = options.home or folder
        for copies in (1, options.copies):
            if (name := f"x{copies}") not in library.corpus_names():
                store_copies(gum, copies)
            measure(f"{copies} GUM: indexing, once", partial(str, name), build_index)
            costs.append(measure(f"{copies} GUM: all clicks", partial(str, name), click_through))
    small, large = costs
    for click, seconds in small.result.items():
        times = large.result[click] / seconds
        print(f"{click:<32}{seconds:6.2f} s{large.result[click]:6.2f} s{times:6.1f} times")
    print(f"Peak memory: {large.megabytes / small.megabytes:.2f} times")


if __name__ == "__main__":
    main()
