"""Read members of users' zip files without letting a small one fill the memory."""

import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from engine.errors import InputError
from engine.io.files import check_size

MAX_RATIO = 100  # of unpacked to packed bytes,
FREE_BYTES = 100_000_000  # for what unpacks to more than this

_DAMAGE = BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError


def open_zip(path: Path) -> ZipFile:
    """Raises InputError for a damaged archive."""
    try:
        return ZipFile(path)
    except _DAMAGE as error:
        raise InputError("It is not a zip archive, or it is damaged.") from error


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    """Refuse a zip bomb, by its sizes in bytes."""
    if unpacked > max(FREE_BYTES, MAX_RATIO * packed):
        raise InputError(f"{name} would unpack to more than {MAX_RATIO} times its size.")


def read_member(archive: ZipFile, member: ZipInfo, limit: int) -> bytes:
    """Raises InputError if it is damaged, or unpacks to more than `limit` bytes."""
    name = member.filename
    check_size(name, member.file_size, limit)
    check_expansion(name, member.compress_size, member.file_size)
    # zipfile bounds its output only for these two methods, and only when it is asked for a length.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(f"{name} is packed by a method other than deflate: unpack the archive.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except (*_DAMAGE, OSError) as error:
        raise InputError(f"{name} is damaged or encrypted in the archive.") from error
