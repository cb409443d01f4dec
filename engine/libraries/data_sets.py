"""ShapeNetCore v1 and v2, and 3D-FUTURE, as they unpack."""

import json
import os

from engine.catalogue.entry import Credit
from engine.errors import InputError
from engine.libraries import limits
from engine.libraries.kinds import known_kinds
from engine.libraries.listing import Listing, Model, Problem, rotation_for
from engine.libraries.names import kinds_named
from engine.libraries.storage import Folder
from engine.tables.reading import read_table

_FUTURE_INFO, _FUTURE_MODELS = "model_info.json", "3D-FUTURE-model"


def list_shapenet(folder: Folder) -> Listing | None:
    """None if the folder is not laid out so. Meshes are normalised, so their proportions set their size."""
    synsets = read_table("library_names")["shapenet"]
    present = [synset for synset in synsets if (folder.root / synset).is_dir()]
    if not present:
        return None
    listing = Listing("ShapeNetCore")
    for synset in present:
        kinds = tuple(known_kinds()[name] for name in synsets[synset])
        for name in sorted(item.name for item in os.scandir(folder.root / synset) if item.is_dir()):
            path, front = f"{synset}/{name}/models/model_normalized.obj", "-z"
            if not folder.stamp(path):
                path, front = f"{synset}/{name}/model.obj", "+x"
            credit = Credit(f"{synset}/{name}", "ShapeNet's contributors", "ShapeNet terms of use")
            rotation = rotation_for("+y", front)
            listing.models.append(
                Model(f"{synset}-{name}", path, name[:8], kinds, rotation, rescale=True, credit=credit)
            )
    return listing


def list_future(folder: Folder) -> Listing | None:
    """None if the folder is not laid out so. `model_info.json` lies among the models, or one level up."""
    prefix = f"{_FUTURE_MODELS}/" if (folder.root / _FUTURE_MODELS).is_dir() else ""
    places = [(folder, _FUTURE_INFO), (folder, prefix + _FUTURE_INFO)]
    if folder.root.name == _FUTURE_MODELS:
        places.append((Folder(folder.root.parent), _FUTURE_INFO))
    data = next((place.read(path, limits.LISTING_BYTES) for place, path in places if place.stamp(path)), None)
    if data is None:
        return None
    listing = Listing("3D-FUTURE")
    for number, row in enumerate(_rows(data), 1):
        if not isinstance(row, dict) or not isinstance(name := row.get("model_id"), str):
            listing.skipped.append(Problem(f"{_FUTURE_INFO}, entry {number}", "It has no model_id."))
            continue
        # "Sideboard / Side Cabinet / Console Table": the first name that is known decides.
        category = str(row.get("category") or "")
        kinds = next(filter(None, (kinds_named(part, category) for part in category.split("/"))), None)
        if not kinds:
            listing.unclassified.append(name)
            continue
        credit = Credit(name, "3D-FUTURE (Alibaba)", "3D-FUTURE terms of use")
        path, rotation = f"{prefix}{name}/raw_model.obj", rotation_for("+y", "+z")
        units = (1.0, 0.01, 0.001)
        model = Model(name, path, category, kinds, rotation, units=units, rescale=True, credit=credit)
        listing.models.append(model)
    return listing


def _rows(data: bytes) -> list[object]:
    try:
        rows = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"Its {_FUTURE_INFO} is not valid JSON: {error}.") from error
    if not isinstance(rows, list):
        raise InputError(f"Its {_FUTURE_INFO} should hold a list of models.")
    return rows
