import pytest
from release.support import unpack_full_folder


@pytest.fixture
def released_home(home, tmp_path, monkeypatch):
    """A data folder of the release, with the test's own folder as the working one."""
    monkeypatch.chdir(tmp_path)
    return unpack_full_folder(home)
