import pytest

from engine.libraries.registry import open_library
from tests.made_up_models import write_tree


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setattr("appdirs.user_config_dir", lambda *_: str(tmp_path / "config"))
    monkeypatch.setattr("appdirs.user_cache_dir", lambda *_: str(tmp_path / "cache"))


@pytest.fixture
def library_of(tmp_path):
    """Writes files into the folder `mine` and opens it."""
    return lambda files: open_library(write_tree(tmp_path / "mine", files))
