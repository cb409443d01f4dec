"""Atomic writes."""

import errno
import os
import uuid
from collections.abc import Mapping
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data`; after any failure the earlier file is still whole."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write all drafts before renaming any, so that a full disk leaves files that belong together alone."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            target = path.resolve()  # write through a symbolic link, not over it
            if target.is_dir():
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".{uuid.uuid4().hex}.part")
            with draft.open("xb") as file:
                drafts[draft] = target
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for draft, path in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # name the file, not its draft
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)
