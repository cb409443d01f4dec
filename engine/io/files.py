"""Write files so that no failure harms the earlier ones, and read small ones within a limit."""

import errno
import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from engine.errors import InputError

_TEMPORARY = ".roomsmith-{}.part"
_ABANDONED = 3600  # seconds after which a temporary file can only be that of a killed program
_RENAME_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds


def real_path(path: Path | str) -> Path:
    """Absolute and without links. Unlike `Path.resolve`, it raises nothing for a loop of links."""
    return Path(os.path.realpath(path))


def read_at_most(path: Path, limit: int) -> bytes:
    """The whole file. Raises InputError if it is unreadable, or longer than `limit` bytes."""
    try:
        data = _start_of(path, limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.") from error
    check_size("It", len(data), limit)
    return data


def _start_of(path: Path, length: int) -> bytes:
    with path.open("rb") as file:
        return file.read(length)


def decode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, 16 or 32, with or without a byte-order mark, as `json.loads` reads them."""
    return data.decode(json.detect_encoding(data), errors)


def check_size(name: str, size: int, limit: int) -> None:
    """Raises InputError past `limit` bytes."""
    if size > limit:
        raise InputError(f"{name} is larger than the limit of {limit // 10**6} MB.")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data`; after any failure the earlier file is still whole."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes], *, keep_others: bool = False) -> None:
    """Replace all of the files or, after an error, none. They are renamed in order, once all are on disk.

    With `keep_others`, a file that holds something else is a FileExistsError.
    """
    with ExitStack() as cleanup:
        steps = []
        for number, (path, data) in enumerate(files.items(), 1):
            with _naming(path):
                target, earlier = real_path(path), None  # write through a symbolic link, not over it
                replaces = _is_replaceable(target)
                target.parent.mkdir(parents=True, exist_ok=True)
                _sweep(target.parent)
                temporary = cleanup.enter_context(_temporary_beside(target))
                _write(temporary, data)
                if replaces:
                    with suppress(OSError):  # some file systems have no modes
                        shutil.copymode(target, temporary)
                if replaces and number < len(files):
                    shutil.copy2(target, earlier := cleanup.enter_context(_temporary_beside(target)))
                steps.append((path, temporary, target, earlier))
        for path, _, target, _ in steps if keep_others else ():  # late, as another copy may be writing too
            if target.exists() and _start_of(target, len(files[path]) + 1) != files[path]:
                raise FileExistsError(errno.EEXIST, "It holds something else", str(path))
        # Windows refuses to replace a file that another program has open, so a late rename can fail.
        with ExitStack() as undo:
            for number, (path, temporary, target, earlier) in enumerate(steps, 1):
                with _naming(path):
                    rename(temporary, target)
                if number < len(steps):
                    undo.callback(_put_back, earlier, target)
                else:
                    undo.pop_all()


def rename(source: Path, target: Path) -> Path:
    """`Path.replace`, tried for three seconds: Windows refuses it while a virus scanner reads either file."""
    for seconds in _RENAME_WAITS:
        with suppress(PermissionError):
            return source.replace(target)
        time.sleep(seconds)
    return source.replace(target)


def _is_replaceable(target: Path) -> bool:
    """False if there is nothing to replace. A rename would pass over write protection, or a device."""
    try:
        target.stat()
    except FileNotFoundError:
        return False
    if not target.is_file():
        raise OSError(errno.EISDIR, "It is a folder or a device, not a file")
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")
    return True


def _write(temporary: Path, data: bytes) -> None:
    with temporary.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _put_back(earlier: Path | None, target: Path) -> None:
    with suppress(OSError):
        if earlier:
            rename(earlier, target)
        else:
            target.unlink()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Name the user's file in an error, not the temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


@contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    temporary = target.with_name(_TEMPORARY.format(uuid.uuid4().hex))
    try:
        yield temporary
    finally:
        with suppress(OSError):
            temporary.unlink()


@lru_cache(maxsize=64)
def _sweep(folder: Path) -> None:
    """Once for a folder, since a batch may write thousands of files there."""
    for temporary in folder.glob(_TEMPORARY.format("*")):
        with suppress(OSError):
            if time.time() - temporary.stat().st_ctime > _ABANDONED:
                temporary.unlink()
