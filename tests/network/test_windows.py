import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from discdash.network.arguments import choose_arguments
from discdash.network.windows import ARG1, ARG2, NEITHER, Window, sliding_windows


@given(st.lists(st.integers(1, 500), max_size=30))
def test_every_sentence_is_answered_for_once_in_a_window_that_the_encoder_can_read(lengths):
    windows = list(sliding_windows([[[0]] * length for length in lengths]))
    assert [index for _, own in windows for index in own] == list(range(len(lengths)))
    for sentences, own in windows:
        assert sentences.start <= own.start and sentences.stop == own.stop
        assert sum(lengths[index] + 2 for index in sentences) <= 512


def arguments_from(wanted, ends_at):
    rows = len(wanted) + 1
    window = Window(range(1), 10, [], list(range(rows)), [], np.zeros(rows, int))
    roles, ends = np.full((rows, 3), -8.0), np.full((rows, 4), -20.0)
    roles[np.arange(rows), [NEITHER, *wanted]] = 0
    ends[ends_at, range(4)] = np.log(0.9)
    return choose_arguments(window, roles, ends, np.ones(rows, bool))


def test_arg1_may_surround_arg2():
    found = arguments_from([NEITHER, ARG1, ARG2, ARG2, ARG1, NEITHER], [2, 5, 3, 4])
    assert (found.arg1, found.arg2) == ([11, 14], [12, 13])
    assert np.isclose(found.probability, 0.9**4)


def test_an_arg1_before_the_window_is_empty():
    found = arguments_from([NEITHER, ARG2, ARG2], [0, 0, 2, 3])
    assert (found.arg1, found.arg2) == ([], [11, 12])
