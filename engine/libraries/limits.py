"""Past these a model is skipped, or a library refused. See also engine.io.images and engine.io.archives."""

from engine.errors import InputError

FILE_BYTES = 100_000_000  # one mesh or image, after unpacking
LISTING_BYTES = 20_000_000  # a library's list of its models
TRIANGLES = 500_000  # of one model
GROUPS = 5_000  # nodes, meshes or groups of faces in one model
LINES = 10 * TRIANGLES  # of an OBJ or MTL file
LINE_LENGTH = 200_000
JSON_VALUES = 2_000_000  # of a glTF file
XML_ELEMENTS = 1_000_000  # of a COLLADA file
NAMED_FILES = 1_000  # that one model may name
COMPANIONS = 4  # a model's images and buffers together may take this many times the limits of one
SHOWN_IMAGE_SIDE = 2048  # larger textures are scaled down on loading
UNWRAPPED_SIDE = 4096  # of a texture that is continued past its edges, to clamp or mirror it
MODELS = 100_000  # of one library


def check_triangles(count: int) -> None:
    """Raises InputError past `TRIANGLES`."""
    if count > TRIANGLES:
        raise InputError(f"It has more than the limit of {TRIANGLES:,} triangles.")


def check_groups(count: int) -> None:
    """Raises InputError past `GROUPS`."""
    if count > GROUPS:
        raise InputError(f"It has more than the limit of {GROUPS:,} nodes, meshes or groups of faces.")
