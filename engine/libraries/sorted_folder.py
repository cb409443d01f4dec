"""A folder or archive of meshes: sorted by class, or a pack as it was downloaded."""

import posixpath
import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from engine.catalogue.entry import Credit
from engine.errors import InputError
from engine.io.lengths import METRES
from engine.libraries.kinds import kinds_of_label, own_kind
from engine.libraries.listing import Listing, Model, Problem, rotation_for
from engine.libraries.manifest import MANIFEST, Manifest
from engine.libraries.names import has_phrase, kinds_in, kinds_mentioned, kinds_named
from engine.libraries.storage import Archive, Folder, folded
from engine.tables.classes import kind_for
from engine.tables.library_kind import LibraryKind
from engine.tables.reading import plain_name

_ANY_UNIT = tuple(METRES.values())
# Exporters are now and then out by 100 or 1000, which no one could take for metres. Feet they could.
_METRES = tuple(metres for unit, metres in METRES.items() if unit != "ft")
# Up and units, unless the manifest says otherwise. Of a model's formats, the first is used.
FORMATS = {
    ".glb": ("+y", _METRES),
    ".gltf": ("+y", _METRES),
    ".obj": ("+y", _ANY_UNIT),
    ".dae": ("+y", _METRES),
    ".ply": ("+y", _ANY_UNIT),
    ".stl": ("+z", _ANY_UNIT),
}
_UNREADABLE = (".fbx", ".3ds", ".blend", ".skp", ".max", ".usdz")
_PACKAGING = re.compile(
    rf"(?<![a-z])({'|'.join(suffix[1:] for suffix in (*FORMATS, *_UNREADABLE))}"
    r"|asset|model|mesh|format|file|export|unity|blender)(e?s)?(?![a-z])|[^\w/]|_"
)
_PACK_SHARE = 0.25  # a folder is a pack, and no class, if this share of its files is named as furniture


class _Class(NamedTuple):
    kinds: tuple[LibraryKind, ...] = ()
    other_kinds: tuple[LibraryKind, ...] = ()
    pack: str | None = None


def suffix_of(path: str) -> str:
    """In lower case, with its dot."""
    return posixpath.splitext(path)[1].lower()


def list_meshes(storage: Folder | Archive, root_name: str) -> Listing:
    """Classes come from the names of folders and files, `root_name` among them, or from the manifest."""
    listing = Listing("Folder of meshes")
    files = list(storage.files(listing.skipped))
    manifest = Manifest(storage, present=any(folded(path) == MANIFEST for path in files))
    listing.name = manifest.name
    settings = {
        path: manifest.settings(path) for path in files if suffix_of(path) in (*FORMATS, *_UNREADABLE)
    }
    classes = _classes({path: given.get("label") for path, given in settings.items()}, root_name)
    for path in (path for path in settings if suffix_of(path) in FORMATS):
        try:
            listing.models.append(_model(path, classes[path], settings[path]))
        except InputError as error:
            listing.skipped.append(Problem(path, str(error)))
    read = {model.original for model in listing.models}
    listing.skipped += [
        Problem(path, f"{suffix_of(path)} files cannot be read: save it as GLB or OBJ.")
        for path in settings
        if suffix_of(path) in _UNREADABLE and _without_packaging(path) not in read
    ]
    # Any subfolder was a class in earlier versions, so scenes may hold its models.
    if not any(model.kinds or "/" in model.path for model in listing.models):
        raise InputError(_why_empty(files, listing))
    listing.skipped += [
        Problem(key, f"{MANIFEST} names it, but it is missing.") for key in sorted(manifest.unused)
    ]
    return listing


def _why_empty(files: list[str], listing: Listing) -> str:
    if archive := next((path for path in files if suffix_of(path) in (".sh3f", ".zip")), None):
        return f"It holds libraries: give each file, such as {archive}."
    if listing.skipped:
        return f"It holds no usable model. {listing.skipped[0]}"
    if listing.models:
        name = posixpath.basename(listing.models[0].path)
        return f"No name in it says what a model is. Use names such as chair_{name} or chair/{name}."
    return "It holds no models. Expected meshes such as chair_oak.glb, ShapeNetCore or 3D-FUTURE."


def _without_packaging(path: str) -> str:
    """`Models/GLTF format/chair.glb` and `Models/OBJ format/chair.obj` are both `chair`."""
    return "/".join(filter(None, _PACKAGING.sub("", folded(path)).split("/"))) or "/"


def _classes(labels: dict[str, str | None], root_name: str) -> dict[str, _Class]:
    """What each file may be, given the label that the manifest has for it."""
    classes = {path: _class_of(path, root_name, label) for path, label in labels.items()}
    folders: defaultdict[str, list[str]] = defaultdict(list)
    for path in labels:
        folders[path.partition("/")[0] if "/" in path else ""].append(path)
    for folder, paths in folders.items():
        unnamed = [path for path in paths if not classes[path].kinds]
        if _without_packaging(folder) != "/" and len(unnamed) > (1 - _PACK_SHARE) * len(paths):
            classes |= dict.fromkeys(unnamed, _Class((own_kind(plain_name(folder)),)))
    if not any(found.kinds for found in classes.values()):  # one download, such as oak_chair/scene.gltf
        return dict.fromkeys(classes, _Class(kinds_named(root_name), pack=""))
    return classes


def _class_of(path: str, root_name: str, label: str | None) -> _Class:
    *folders, name = posixpath.splitext(path)[0].split("/")
    if label:
        kinds = kinds_of_label(plain_name(label))
        if not kinds:
            return _Class((own_kind(plain_name(label)),))
        return _Class(_narrowed(kinds, label, name), pack="")
    # "Chairs" may hold any kind of chair, and "wardrobes" one kind of cabinet. So may the library itself.
    sorters = [(folder, _kinds_of_plural(folder) or kinds_named(folder)) for folder in folders]
    sorters.insert(1, (root_name, _kinds_of_plural(root_name)))
    pack = "" if not folders or sorters[0][1] else _without_packaging(folders[0])
    category = folders[-1] if folders else ""
    if has_phrase(name, "parts") and not any(_kinds_of_plural(folder) for folder, _ in sorters):
        return _Class()
    named = kinds_named(name, category)
    for folder, kinds in sorters:
        if not kinds:
            continue
        if named and not set(named) & set(kinds) and not _kinds_of_plural(folder):  # "Sofa set/table.glb"
            return _Class(named, kinds, pack)
        return _Class(_narrowed(kinds, folder, name), named, pack)
    return _Class(named, kinds_mentioned(name, category), pack) if named else _Class()


def _narrowed(kinds: tuple[LibraryKind, ...], folder: str, name: str) -> tuple[LibraryKind, ...]:
    """Those of a folder's kinds that a file's name allows: `lamp/floor.obj` is a floor lamp."""
    together = kinds_in(f"{folder} {name}")
    for named in (together if together != kinds_in(folder) else (), kinds_in(name)):
        if allowed := tuple(kind for kind in named if kind in kinds):
            return allowed
    # Size alone makes no chest a shoe cabinet, which only a hall would use.
    return (
        tuple(k for k in kinds if kind_for(k.label, k.kind).rooms is None or k in kinds_in(folder)) or kinds
    )


def _model(path: str, found: _Class, settings: dict[str, Any]) -> Model:
    kinds, other_kinds, pack = found
    if "kind" in settings and pack is not None:
        kinds, other_kinds = _of_kind(kinds[0].label, plain_name(settings["kind"])), ()
    if mount := settings.get("mount"):
        kinds = tuple(k for k in kinds if k.mount == mount) or tuple(replace(k, mount=mount) for k in kinds)
        other_kinds = ()
    usual_up, units = FORMATS[suffix_of(path)]
    if pack is None or settings.keys() & {"unit", "scale", "size"}:
        pack, units = None, (METRES[settings.get("unit", "m")] * settings.get("scale", 1),)
    up = settings.get("up") or ("+y" if settings.get("front", "")[-1:] == "z" else usual_up)
    title = settings.get("title") or posixpath.splitext(posixpath.basename(path))[0].replace("_", " ")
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
        units=units,
        rescale=pack is not None,
        credit=credit,
        other_kinds=other_kinds,
        pack=pack,
        original=_without_packaging(path),
    )


@lru_cache(maxsize=256)
def _kinds_of_plural(name: str) -> tuple[LibraryKind, ...]:
    return kinds_of_label(plain_name(name)) or kinds_of_label(plain_name(name).removesuffix("s"))


def _of_kind(label: str, name: str) -> tuple[LibraryKind, ...]:
    kinds = kinds_of_label(label)
    if chosen := tuple(kind for kind in kinds if kind.kind == name):
        return chosen
    names = ", ".join(dict.fromkeys(kind.kind for kind in kinds))
    raise InputError(f"{MANIFEST} gives it the kind {name!r}, but a {label} is one of: {names}.")
