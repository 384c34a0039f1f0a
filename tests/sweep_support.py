"""What the tests of sweeps, presets and exchange share."""

import time

from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.serialization import write_corpus
from discdash.errors import DiscdashError
from discdash.runs import training


def in_process(cells, progress):
    """A sweep's runner that spares the start of a worker process."""
    failures = {}
    for cell in cells:
        try:
            run = training.train(cell.config)
            if cell.cv:
                training.cross_validate(run)
            for corpus in cell.on:
                training.evaluate(run, corpus)
        except DiscdashError as error:
            failures[cell] = str(error)
    return failures


def stored(corpus, name="toy"):
    write_corpus(corpus, stored_path(name))
    return load_corpus(name)


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


def toy_vectors(folder):
    """Paths to an embedding and to Brown clusters of the toy corpus's verbs."""
    verbs = ["left", "broke", "differed", "added", "cost"]
    embedding, clusters = folder / "tiny-2.txt", folder / "paths"
    embedding.write_text("".join(f"{verb} {at % 2}.5 {at}.25\n" for at, verb in enumerate(verbs)))
    clusters.write_text("".join(f"{at // 2:02b}\t{verb}\t9\n" for at, verb in enumerate(verbs)))
    return str(embedding), str(clusters)
