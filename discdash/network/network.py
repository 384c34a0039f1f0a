"""A trained network, as tasks and the pipeline use it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from scipy.special import logit

from discdash.corpus.model import Document, Relation, Span
from discdash.network import implicit, signalled, signals
from discdash.network.answers import NO_RELATION, cut_to
from discdash.network.calibration import Calibration
from discdash.network.candidates import Candidates
from discdash.network.confidence import with_confidence
from discdash.network.lexicon import lexicon_for
from discdash.network.modifiers import without_modifier
from discdash.network.occlusion import Contributions, local_window, occlusions
from discdash.network.readings import are_compatible
from discdash.network.runner import Encoded, Runner
from discdash.network.syntax import with_syntax
from discdash.network.weights import Weights
from discdash.progress import Progress, silent

Stage = Callable[[Document, Progress], Document]


@dataclass(frozen=True, eq=False)
class Network:
    runner: Runner
    calibration: Calibration

    @property
    def weights(self) -> Weights:
        return self.runner.weights

    @property
    def parameter_count(self) -> int:
        """Of those that were trained."""
        return sum(array.size for array in self.weights.parameters.values())

    def candidates(self) -> Candidates:
        """With the user's lexicon as it is now."""
        return Candidates(self.weights.labels.connectives, lexicon_for(self.weights.language))

    def stages(self) -> dict[str, Stage]:
        """One for each layer that the training corpora had."""
        labels, runner = self.weights.labels, self.runner
        stages: dict[str, Stage] = {}
        if labels.deprels:
            stages["syntax"] = partial(with_syntax, runner)
        if labels.connectives:
            candidates = self.candidates()
            stages["connectives"] = partial(signals.with_signals, runner, candidates)
            stages["explicit"] = partial(signalled.with_signalled, runner, candidates)
        # Only running text, which has connectives, teaches where inner relations lie.
        calibration = self.calibration
        if not labels.connectives:
            calibration = replace(calibration, inner_cutoff=1.0)
        stages["implicit"] = partial(implicit.with_implicit, runner, calibration)
        return stages

    def annotate(self, document: Document, progress: Progress = silent) -> Document:
        """With its own connectives and relations in place of the document's."""
        return with_confidence(self.calibration.confidence, self.uncalibrated(document, progress))

    def uncalibrated(self, document: Document, progress: Progress = silent) -> Document:
        found = replace(document, relations=(), connectives=(), verdicts=())
        for at, stage in enumerate(self.stages().values()):
            found = stage(found, silent if at else progress)  # the first runs the encoder
        relations = sorted(found.relations, key=lambda each: (each.arg1, each.arg2))
        return replace(found, sentences=document.sentences, relations=tuple(relations))

    def pair_probabilities(
        self, document: Document, pairs: Sequence[Relation], assume_related: bool
    ) -> list[dict[str, float]]:
        return implicit.given_pairs(self.runner, self.calibration, document, pairs, assume_related)

    def explain_signal(self, document: Document, span: Span) -> Contributions:
        """What each word near a candidate adds to the log odds that it is a signal."""
        head = self.candidates().head_of(document, tuple(range(*span)))
        if head[0] > span[0]:
            document, bare = without_modifier(document, span[0], (head[0], span[1]))
            head = tuple(range(*bare))
        window = local_window(self.runner, document, head[0], back=1)

        def log_odds(encoded: Encoded) -> float:
            return float(signals.signal_odds(self.runner, encoded, [(head[0], head[-1] + 1)])[0])

        return occlusions(self.runner, document, window, window.positions, head, log_odds)

    def explain_sense(
        self, document: Document, relation: Relation, sense: str = ""
    ) -> Contributions:
        """The same for a sense, by default the relation's own class or its having none."""
        runner, signal = self.runner, relation.connective_tokens
        sense = sense or (cut_to(2, relation.senses[0]) if relation.senses else NO_RELATION)
        is_inner, candidates = document.within_sentence(relation), self.candidates()
        if signal or is_inner:
            anchor = (signal or relation.roles[1])[0]
            window = local_window(runner, document, anchor, back=0 if is_inner else 1)
            positions: Sequence[int] = window.positions
        else:
            window, positions = implicit.pair_window(runner, document, relation)

        def probabilities(encoded: Encoded) -> Mapping[str, float]:
            if signal:
                return signalled.sense_probabilities(
                    runner, candidates, document, encoded, [signal]
                )[0]
            if is_inner:
                return implicit.inner_probabilities(runner, encoded, relation.roles[1][0])
            gap = implicit.first_gap(runner, encoded)
            return implicit.gap_probabilities(runner, self.calibration, gap, sense != NO_RELATION)

        def log_odds(encoded: Encoded) -> float:
            shares = probabilities(encoded)
            share = sum(shares[label] for label in shares if are_compatible(label, sense))
            return float(logit(np.clip(share, 1e-6, 1 - 1e-6)))

        return occlusions(runner, document, window, positions, signal, log_odds)

    def write(self, file: Path) -> None:
        self.weights.write(file, asdict(self.calibration))


def read_network(file: Path) -> Network:
    """All who read one file share one copy of the encoder."""
    return _read_network(file.resolve(), file.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _read_network(file: Path, modified: int) -> Network:
    weights, calibration = Weights.read(file)
    return Network(Runner(weights), Calibration(**calibration))
