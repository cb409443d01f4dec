import pytest

from trainer.data.view_set import save_view_set
from trainer.synth.views import synthesise


@pytest.fixture(scope="session")
def view_set():
    return synthesise("bedroom", rooms=48, views_a_room=2, seed=0)


@pytest.fixture(scope="session")
def view_folder(view_set, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vues de café")
    save_view_set(folder, view_set)
    return folder
