import errno
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pytest

from engine.io.files import write_atomically, write_together

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, modes or links")
NAMES = "a.mtl", "a.obj"
OLD = dict.fromkeys(NAMES, b"old")


@pytest.fixture
def folder():
    """Holds the OLD files, where any user can reach them."""
    with tempfile.TemporaryDirectory() as name:
        write_together({Path(name, file): data for file, data in OLD.items()})
        yield Path(name)


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write_in_another_process(folder, preparation):
    """Replaces both files, the second with a larger one. Returns the last line of any error."""
    script = f"""
import os, pathlib, engine.io.files
{preparation}
engine.io.files.write_together({{pathlib.Path("a.mtl"): b"new", pathlib.Path("a.obj"): b"new" * 10_000}})
"""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True)
    assert done.returncode
    return done.stderr.decode().strip().rpartition("\n")[2]


@posix
def test_running_out_of_space_leaves_all_earlier_files_whole(folder):
    cap = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert "too large: 'a.obj'" in write_in_another_process(folder, cap)
    assert content(folder) == OLD


@posix
@pytest.mark.parametrize(("locked", "message"), [(".", "denied: 'a.mtl'"), ("a.obj", "read-only: 'a.obj'")])
def test_a_read_only_folder_or_file_is_left_alone(folder, locked, message):
    for name in (*NAMES, "."):
        (folder / name).chmod(0o555 if name == locked else 0o777)
    assert message in write_in_another_process(folder, "os.getuid() or os.setuid(65534)")
    assert content(folder) == OLD


@pytest.mark.parametrize(("event", "count"), [("open", 2), ("open", 4), ("os.rename", 1), ("os.rename", 2)])
def test_a_kill_leaves_each_file_whole_and_a_later_write_clears_its_drafts(
    tmp_path, event, count, monkeypatch
):
    for name, data in OLD.items():
        (tmp_path / name).write_bytes(data)
    kill = f"import sys; left = iter(range({count - 1})); "
    kill += f"sys.addaudithook(lambda name, _: name == {event!r} and next(left, -1) < 0 and os._exit(9))"
    write_in_another_process(tmp_path, kill)
    left = content(tmp_path)
    assert (left["a.obj"], left["a.mtl"]) == (
        b"old",
        b"new" if (event, count) == ("os.rename", 2) else b"old",
    )
    assert len(left) > 2
    later = time.time() + 7200
    monkeypatch.setattr(time, "time", lambda: later)
    write_atomically(tmp_path / "a.obj", b"new")
    assert sorted(content(tmp_path)) == [*NAMES]


def test_a_draft_that_another_copy_is_writing_stays(tmp_path):
    (draft := tmp_path / ".roomsmith-1.part").write_bytes(b"")
    write_atomically(tmp_path / "a", b"")
    assert draft.exists()


def test_a_file_that_cannot_be_replaced_brings_the_others_back(folder, monkeypatch):
    rename = Path.replace

    def in_use(draft, target):
        if target.name == "a.obj":
            raise PermissionError(errno.EACCES, "Another program has it open")
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", in_use)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    with pytest.raises(OSError, match=r"a\.obj"):
        write_together({folder / name: b"new" for name in ("a.png", *NAMES)})
    assert content(folder) == OLD


@pytest.mark.parametrize(("locked", "expected"), [(None, b"new"), ("a.obj", b"old")])
def test_a_virus_scanner_is_waited_for_in_saving_and_in_putting_back(folder, monkeypatch, locked, expected):
    rename, waits, first_tried = Path.replace, [], {}

    def scanned_for_two_seconds(source, target):
        if target.name == locked or sum(waits) < first_tried.setdefault(source, sum(waits)) + 2:
            raise PermissionError(errno.EACCES, "Another program has it open")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", scanned_for_two_seconds)
    monkeypatch.setattr(time, "sleep", waits.append)
    with pytest.raises(PermissionError) if locked else nullcontext():
        write_together({folder / name: b"new" for name in NAMES})
    assert content(folder) == dict.fromkeys(NAMES, expected)


@posix
def test_writers_at_the_same_time_never_show_a_mixture(folder):
    def write_and_read(letter):
        write_atomically(folder / "a.obj", bytes([letter]) * 100_000)
        data = (folder / "a.obj").read_bytes()
        return len(data), len(set(data))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, range(24))) == {(100_000, 1)}
    assert sorted(content(folder)) == [*NAMES]


def test_other_content_can_be_kept(folder):
    write_together({folder / "a.obj": b"old", folder / "b": b""}, keep_others=True)
    with pytest.raises(FileExistsError):
        write_together({folder / "c": b"", folder / "a.obj": b"ol"}, keep_others=True)
    assert content(folder) == OLD | {"b": b""}


@posix
def test_a_private_file_stays_private_and_a_link_a_link(folder):
    (folder / "a.obj").chmod(0o600)
    (folder / "link").symlink_to("a.obj")
    write_atomically(folder / "link", b"new")
    assert ((folder / "a.obj").stat().st_mode & 0o777, (folder / "a.obj").read_bytes()) == (0o600, b"new")


@posix
def test_what_is_no_file_is_not_replaced(folder):
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe")
    for name in ("loop", "pipe", "."):
        with pytest.raises(OSError, match=folder.name):
            write_atomically(folder / name, b"")
