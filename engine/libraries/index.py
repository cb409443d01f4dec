"""The measurements of a library's meshes, kept in the user's cache."""

import hashlib
import json
import os
import time
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import appdirs

from engine.io.files import write_atomically
from engine.libraries.listing import SHAPE_BYTES, Measurement, Model
from engine.libraries.storage import Storage

Progress = Callable[[int, int], None]  # models done, models to do; it may raise to cancel

_VERSION = 2  # raise it when the same file would be measured differently
_SAVE_EVERY = 60  # seconds, so that a killed run over a large library resumes


def index_path(library: Path) -> Path:
    """Where a library's measurements lie in the user's cache."""
    digest = hashlib.sha256(os.fsencode(library)).hexdigest()[:20]
    return Path(appdirs.user_cache_dir("roomsmith", False)) / "libraries" / f"{digest}-{_VERSION}.zip"


def sheet_path(library: Path) -> Path:
    """Where its contact sheet lies, beside the index."""
    return index_path(library).with_suffix(".png")


def measurements(
    library: Path,
    storage: Storage,
    models: Sequence[Model],
    progress: Progress | None,
    *,
    retry: bool = False,
) -> list[Measurement]:
    """One for each model. Only new and changed meshes are read, and with `retry` those that had trouble."""
    path = index_path(library)
    turns = {
        rotation: f"{zlib.crc32(repr(rotation).encode()):x}" for rotation in {m.rotation for m in models}
    }
    keys = [f"{model.path}|{_stamp(model.path, storage)}|{turns[model.rotation]}" for model in models]
    stored = _load(path)
    known = {key: stored[key] for key in keys if key in stored}
    if retry:
        known = {key: found for key, found in known.items() if not (found.error or found.notes)}
    if missing := {key: model for key, model in zip(keys, models, strict=True) if key not in known}:
        from engine.libraries.measure import measure  # a complete index needs none of the mesh readers

        saved = time.monotonic()
        try:
            for done, (key, model) in enumerate(missing.items()):
                if progress:
                    progress(done, len(missing))
                known[key] = measure(model, storage)
                if time.monotonic() - saved > _SAVE_EVERY:
                    _save(path, known)
                    saved = time.monotonic()
        finally:
            _save(path, known)
        if progress:
            progress(len(missing), len(missing))
    return [known[key] for key in keys]


def _stamp(path: str, storage: Storage) -> str:
    """The vertices of a .gltf file usually lie in its namesake."""
    return storage.stamp(path) + (storage.stamp(f"{path[:-4]}bin") if path.endswith(".gltf") else "")


def _load(path: Path) -> dict[str, Measurement]:
    """Empty if the file is missing or damaged, which the archive's checksums reveal."""
    try:
        with zipfile.ZipFile(path) as archive:
            rows, shapes = json.loads(archive.read("models.json")), archive.read("shapes.bin")
        starts = range(0, len(shapes), SHAPE_BYTES)
        return {
            key: Measurement(
                tuple(extent), surface, notch, tuple(notes), error, shapes[at : at + SHAPE_BYTES]
            )
            for at, (key, extent, surface, notch, notes, error) in zip(starts, rows, strict=True)
        }
    except Exception:  # whatever is wrong with a cache, the cure is the same
        return {}


def _save(path: Path, known: dict[str, Measurement]) -> None:
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("models.json", json.dumps([(key, *found[:-1]) for key, found in known.items()]))
        archive.writestr("shapes.bin", b"".join(found.shape for found in known.values()))
    with suppress(OSError):  # a cache that cannot be written only costs time
        write_atomically(path, file.getvalue())
        for version in range(1, _VERSION):
            path.with_stem(f"{path.stem.partition('-')[0]}-{version}").unlink(missing_ok=True)
