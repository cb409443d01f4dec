"""Scene files: one scene a .json file, or one a line of a .jsonl file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from engine.errors import InputError
from engine.io.json_input import parse_json
from engine.scene_file import scene_as_labelled
from trainer.importing.classes import is_of_type
from trainer.importing.file_tree import MAX_BYTES, FileTree
from trainer.importing.omissions import Omission, Reason, noting, reading
from trainer.importing.records import Find, Layout, Options, Source

OPTIONS = ("views",)
VIEWS_WANTED, VIEWS_A_ROOM = 20_000, (3, 256)


def open_source(path: Path, options: Options) -> Source:
    archive = FileTree(path, r"\.jsonl?$")
    texts: dict[str, str] = {}
    for match in archive.find(r"[^/]+\.json(l?)"):
        with noting(archive.omissions, name := match.string), reading():
            text = archive.text(name, MAX_BYTES)
            lines = {f"{name}:{n}": line for n, line in enumerate(text.split("\n"), 1) if line.strip()}
            texts |= lines if match[1] else {name: text}
    if not texts and not archive.omissions:
        raise InputError(f"There is no .json or .jsonl scene file in {path}.")
    views = options.views or min(max(VIEWS_WANTED // max(len(texts), 1), VIEWS_A_ROOM[0]), VIEWS_A_ROOM[1])
    jobs = [(name, partial(_read, name, text, options.room_type, views)) for name, text in texts.items()]
    return Source(jobs, archive.omissions)


def _read(name: str, text: str, room_type: str, views: int) -> Iterator[Find]:
    try:
        scene = scene_as_labelled(parse_json(text))
    except InputError as error:
        yield Omission(name, Reason.UNREADABLE, str(error))
        return
    if not is_of_type(scene.room.type, room_type):
        yield Omission(name, Reason.OTHER_TYPE, scene.room.type)
    elif not scene.pieces:
        yield Omission(name, Reason.UNREADABLE, "it has no furniture")
    else:
        yield Layout(name, scene, views)
