"""A text of any length as word numbers on disk, so that memory depends on its vocabulary only."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from discdash.errors import DiscdashError

MAX_WORDS = 50_000
MIN_TOKENS = 1_000
_MAX_TYPES = 2_000_000  # counted at once; past this the rarer half is forgotten
_BLOCK = 50  # tokens that are held out together
_HELD_OUT_EVERY = 20
_MAX_HELD_OUT = 500_000
_CHUNK = 1 << 20


@dataclass(frozen=True)
class NumberedText:
    """Words are numbered by falling frequency; the number after the last is any rare word."""

    words: list[str]
    counts: np.ndarray  # in `train`, per number, so the rare words' count comes last
    train: np.ndarray
    held_out: np.ndarray
    min_count: int

    @property
    def n_types(self) -> int:
        return len(self.counts)


@dataclass(frozen=True)
class Spool:
    """Tokens written to a folder once, to be numbered with or without their case."""

    folder: Path
    n_tokens: int

    @classmethod
    def write(cls, passages: Iterable[Sequence[str]], folder: Path) -> "Spool":
        n_tokens = n_held_out = 0
        with (
            (folder / "train").open("w", encoding="utf-8", newline="\n") as train,
            (folder / "held-out").open("w", encoding="utf-8", newline="\n") as held_out,
        ):
            for number, block in enumerate(_blocks(passages), 1):
                line = "\t".join(block) + "\n"
                if number % _HELD_OUT_EVERY == 0 and n_held_out < _MAX_HELD_OUT:
                    held_out.write(line)
                    n_held_out += len(block)
                else:
                    train.write(line)
                n_tokens += len(block)
        if n_tokens < MIN_TOKENS:
            raise DiscdashError(
                f"The text has {n_tokens:,} tokens, and induction needs at least {MIN_TOKENS:,}. "
                "Give more text: useful vectors take a few hundred thousand words."
            )
        return cls(folder, n_tokens)

    def text(self, lowercase: bool, min_count: int | None) -> NumberedText:
        """With no `min_count`, the cut-off grows with the text from 2 to 10."""
        min_count = min_count or int(np.clip(self.n_tokens // 50_000, 2, 10))
        counter: Counter[str] = Counter()
        for tokens in self._read("train", lowercase):
            counter.update(tokens)
            if len(counter) > _MAX_TYPES:
                counter = Counter(dict(counter.most_common(_MAX_TYPES // 2)))
        words = [word for word, count in counter.most_common(MAX_WORDS) if count >= min_count]
        if len(words) < 2:
            raise DiscdashError(
                f"Fewer than two words of the text occur {min_count} times. Give more text, "
                "with spaces between its words, or lower --min-count."
            )
        index = {word: number for number, word in enumerate(words)}
        train, held_out = (self._number(part, lowercase, index) for part in ("train", "held-out"))
        counts = np.zeros(len(words) + 1, np.int64)
        for start in range(0, len(train), _CHUNK):
            counts += np.bincount(train[start : start + _CHUNK], minlength=len(counts))
        return NumberedText(words, counts, train, held_out, min_count)

    def _read(self, part: str, lowercase: bool) -> Iterator[list[str]]:
        with (self.folder / part).open(encoding="utf-8", newline="\n") as lines:
            for line in lines:
                yield (line.lower() if lowercase else line)[:-1].split("\t")

    def _number(self, part: str, lowercase: bool, index: dict[str, int]) -> np.ndarray:
        path = self.folder / f"{part}-{'lower' if lowercase else 'cased'}.int32"
        rare = len(index)
        with path.open("wb") as stream:
            for tokens in self._read(part, lowercase):
                stream.write(np.array([index.get(token, rare) for token in tokens], np.int32).data)
        return np.asarray(np.memmap(path, np.int32, "r"))


def _blocks(passages: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    pending: list[str] = []
    for passage in passages:
        pending.extend(passage)
        whole = len(pending) - len(pending) % _BLOCK
        yield from (pending[start : start + _BLOCK] for start in range(0, whole, _BLOCK))
        del pending[:whole]
    if pending:
        yield pending


def pair_counts(tokens: np.ndarray, n_types: int, distance: int = 1) -> sparse.csr_array:
    """How often the column's word stands `distance` after the row's, the text read as a ring."""
    counts = sparse.csr_array((n_types, n_types), dtype=np.int64)
    for start in range(0, len(tokens), _CHUNK):
        first = tokens[start : start + _CHUNK]
        second = tokens[(np.arange(len(first)) + start + distance) % len(tokens)]
        counts += sparse.csr_array((np.ones(len(first), np.int64), (first, second)), counts.shape)
    return counts


def shuffled_windows(
    tokens: np.ndarray, width: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Every n-gram once, as rows, in shuffled chunks that each draw on the whole text."""
    windows = np.lib.stride_tricks.sliding_window_view(tokens, width)
    run = 64  # neighbouring n-grams, read from disk together
    starts = rng.permutation(np.arange(0, len(windows), run))
    for group in np.array_split(starts, 1 + len(windows) * 4 // _CHUNK):
        positions = (group[:, None] + np.arange(run)).ravel()
        yield windows[rng.permutation(positions[positions < len(windows)])]


def default_epochs(text: NumberedText, tokens_to_see: int) -> int:
    """Enough passes for a small text to be learnt, and few enough for a large one to end."""
    return int(np.clip(round(tokens_to_see / len(text.train)), 1, 8))
