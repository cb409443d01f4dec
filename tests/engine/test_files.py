import errno
import os

import pytest

from engine.files import write_together


def test_a_full_disk_leaves_all_earlier_files_whole(tmp_path, monkeypatch):
    first, second = tmp_path / "a.obj", tmp_path / "a.mtl"
    write_together({first: b"old", second: b"old"})
    synced = []

    def fill_up(descriptor):
        if synced:
            raise OSError(errno.ENOSPC, "No space left on device")
        synced.append(descriptor)

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(OSError, match=r"a\.mtl"):
        write_together({first: b"new", second: b"new"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.obj": b"old", "a.mtl": b"old"}
