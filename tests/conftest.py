import os

import pytest
import torch
from hypothesis import HealthCheck, settings

from benchmarks.room_sets import SHARED, shared_script

if "PYTEST_XDIST_WORKER" in os.environ:  # more threads than cores would only wait for each other
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)

settings.register_profile(
    "quick", max_examples=30, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share their fixtures, and the window's share one screen, so each stay in one process."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("window" if "window" in item.path.parts else item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keep tests away from the user's settings, caches and libraries."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("CONFIG", "CACHE", "DATA", "STATE"):
            patch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
        # appdirs heeds those only on Linux, so it is told that it is there, in child processes too.
        patch.setattr("appdirs.system", "linux")
        (home / "sitecustomize.py").write_text("import appdirs\nappdirs.system = 'linux'\n")
        patch.setenv("PYTHONPATH", str(home), prepend=os.pathsep)
        yield home


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the reference material in ../shared, which is not part of the project")
    return SHARED


@pytest.fixture(scope="session")
def outside_faults(shared):
    """The outside judge: a scene as a dictionary to a list of (kind, subject)."""
    module = shared_script("check_scenes")
    return lambda scene: list(module.faults(scene))
