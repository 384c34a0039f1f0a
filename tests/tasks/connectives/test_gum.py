import pytest

from discdash.runs.training import train
from discdash.tasks.connectives.config import ConnectiveConfig


@pytest.mark.parametrize(("features", "floor"), [("lin", 89), ("structure", 89), ("li", 86)])
def test_span_f1_on_gum(gum, features, floor):
    scores = train(ConnectiveConfig("gum", features)).summary("test")
    assert scores["n"] == 913
    # Annotation noise keeps honest models well below the ceiling; a score above it is a leak.
    assert floor <= scores["span_f1"] < 95
    assert 98 < scores["candidate_recall"] < 100
