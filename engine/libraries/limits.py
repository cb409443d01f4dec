"""Past these a model is skipped, or an archive refused."""

from engine.errors import InputError

FILE_BYTES = 100_000_000  # one mesh, image or catalogue, after unpacking
TRIANGLES = 500_000  # of one model
NODES = 5_000  # of one glTF model
IMAGE_PIXELS = 8192 * 8192
SHOWN_IMAGE_SIDE = 2048  # larger textures are scaled down on loading
ARCHIVE_RATIO = 100  # unpacked to packed bytes, for archives that unpack to more than FILE_BYTES
MODELS = 100_000  # of one library


def check_triangles(count: int) -> None:
    if count > TRIANGLES:
        raise InputError(f"It has more than the limit of {TRIANGLES:,} triangles.")
