"""A folder of meshes sorted into one subfolder a class, with an optional manifest."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from engine.catalogue.entry import Credit, Mount
from engine.errors import InputError
from engine.json_input import MAX_BYTES, Length, Record, naming, parse_json, validate
from engine.lengths import METRES
from engine.libraries.kinds import Kind, kinds_in, kinds_named, kinds_of_label, own_kind
from engine.libraries.listing import Listing, Model, Problem, rotation_for
from engine.libraries.storage import Folder, folded
from engine.tables import plain_name

MANIFEST = "library.json"
# Up, unless the manifest says otherwise.
_UP = {".obj": "+y", ".glb": "+y", ".gltf": "+y", ".ply": "+y", ".stl": "+z"}
_OTHER_MESHES = {".fbx", ".dae", ".3ds", ".blend", ".skp", ".max", ".usdz"}


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _signed(value: Any) -> Any:
    return f"+{_lower(value)}" if _lower(value) in ("x", "y", "z") else _lower(value)


_Axis = Annotated[Literal["+x", "-x", "+y", "-y", "+z", "-z"], BeforeValidator(_signed)]
_Side = Annotated[Length, Field(gt=0)]


class _Settings(Record):
    # A misspelt key would silently leave a model on its side.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, populate_by_name=True)

    up: _Axis | None = None
    front: _Axis | None = None
    unit: Annotated[Literal["m", "cm", "mm", "in", "ft"], BeforeValidator(_lower)] | None = None
    size: tuple[_Side, _Side, _Side] | None = None
    label: str | None = None
    kind: str | None = None
    mount: Annotated[Mount, BeforeValidator(_lower)] | None = None
    title: str | None = None
    creator: str | None = None
    licence: str | None = Field(None, alias="license")


class _Manifest(_Settings):
    name: str | None = None
    models: dict[str, _Settings] = Field(default_factory=dict)


def list_sorted_folder(folder: Folder) -> Listing:
    with naming(Path(MANIFEST)):
        has_manifest = any(folded(file.name) == MANIFEST for file in folder.root.iterdir())
        text = folder.read(MANIFEST, MAX_BYTES) if has_manifest else "{}"
        manifest = validate(_Manifest, parse_json(text))
    shared = manifest.model_dump(exclude_none=True, exclude={"name", "models"})
    rules = {
        folded(posixpath.normpath(key.replace("\\", "/")).strip("/")): settings.model_dump(exclude_none=True)
        for key, settings in manifest.models.items()
    }
    listing, unused = Listing("Folder of meshes", manifest.name), set(rules)
    for path in _mesh_files(folder.root, listing.skipped):
        settings, steps = dict(shared), folded(path).split("/")
        for depth in range(1, len(steps) + 1):
            key = "/".join(steps[:depth])
            settings |= rules.get(key, {})
            unused.discard(key)
        try:
            listing.models.append(_model(path, folder.root.name, settings))
        except InputError as error:
            listing.skipped.append(Problem(path, str(error)))
    if not listing.models:
        raise InputError(_why_empty(folder.root, listing))
    listing.skipped += [Problem(key, f"{MANIFEST} names it, but it is missing.") for key in sorted(unused)]
    return listing


def _why_empty(root: Path, listing: Listing) -> str:
    if archive := min(root.glob("*.sh3f"), default=None):
        return f"It holds Sweet Home 3D libraries: give each file, such as {archive.name}."
    if listing.skipped:
        return f"It holds no usable model. {listing.skipped[0]}"
    return "It holds no models. Expected ShapeNetCore, 3D-FUTURE, or meshes sorted like chair/oak.obj."


def _mesh_files(root: Path, skipped: list[Problem]) -> Iterator[str]:
    def unreadable(error: OSError) -> None:
        name = Path(error.filename).relative_to(root).as_posix()
        skipped.append(Problem(name, f"Cannot read it: {error.strerror}."))

    for folder, children, names in os.walk(root, onerror=unreadable):
        # macOS leaves ._chair.obj and __MACOSX beside what it copies.
        children[:] = sorted(name for name in children if not name.startswith((".", "__")))
        prefix = "".join(f"{step}/" for step in Path(folder).relative_to(root).parts)
        for name in children:
            if Path(folder, name).is_symlink():
                skipped.append(Problem(prefix + name, "Links to folders are not followed."))
        for name in sorted(names):
            suffix = posixpath.splitext(name)[1].lower()
            if not name.startswith(".") and (suffix in _UP or suffix in _OTHER_MESHES):
                yield prefix + name


def _model(path: str, root_name: str, settings: dict[str, Any]) -> Model:
    stem, suffix = posixpath.splitext(path)
    if suffix.lower() not in _UP:
        raise InputError(f"{suffix} files cannot be read: save it as GLB or OBJ.")
    class_name, kinds = _class_of(path, root_name, settings.get("label"))
    name = posixpath.basename(stem)
    guess = bool(kinds) and "unit" not in settings and "size" not in settings
    if not kinds:
        kinds = (own_kind(plain_name(class_name)),)
    elif "kind" in settings:
        kinds = _of_kind(kinds[0].label, plain_name(settings["kind"]))
    elif len(kinds) > 1:
        kinds = tuple(kind for kind in kinds_in(name) if kind in kinds) or kinds
    if mount := settings.get("mount"):
        kinds = tuple(k for k in kinds if k.mount == mount) or tuple(replace(k, mount=mount) for k in kinds)
    up = settings.get("up") or ("+y" if settings.get("front", "")[-1:] == "z" else _UP[suffix.lower()])
    title = settings.get("title") or name.replace("_", " ")
    credit = None
    if "creator" in settings or "licence" in settings:
        creator, licence = settings.get("creator", "an unnamed author"), settings.get("licence", "not stated")
        credit = Credit(title, creator, licence)
    return Model(
        id=path,
        path=path,
        title=title,
        kinds=kinds,
        rotation=rotation_for(up, settings.get("front") or ("-y" if up[-1] == "z" else "+z")),
        size=settings.get("size"),
        units=tuple(METRES.values()) if guess else (METRES[settings.get("unit", "m")],),
        rescale=guess,
        credit=credit,
    )


def _class_of(path: str, root_name: str, label: str | None) -> tuple[str, tuple[Kind, ...]]:
    """Its class and the kinds that it may be: none for a class of the user's own."""
    if label:
        return label, kinds_of_label(plain_name(label))
    folder, inside, _ = path.partition("/")
    # "Chairs" may hold any kind of chair, and "wardrobes" one kind of cabinet.
    if inside and (kinds := _kinds_of_plural(folder) or kinds_named(folder)):
        return folder, kinds
    if kinds := _kinds_of_plural(root_name):  # the library is itself one class
        return root_name, kinds
    if not inside:
        raise InputError(f"Move it into a folder named for its class, such as chair/{path}.")
    return folder, ()


@lru_cache(maxsize=256)
def _kinds_of_plural(name: str) -> tuple[Kind, ...]:
    return kinds_of_label(plain_name(name)) or kinds_of_label(plain_name(name).removesuffix("s"))


def _of_kind(label: str, name: str) -> tuple[Kind, ...]:
    kinds = kinds_of_label(label)
    if chosen := tuple(kind for kind in kinds if kind.kind == name):
        return chosen
    names = ", ".join(dict.fromkeys(kind.kind for kind in kinds))
    raise InputError(f"{MANIFEST} gives it the kind {name!r}, but a {label} is one of: {names}.")
