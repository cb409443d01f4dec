from PIL import Image

from app.render.actors import albedo_of


def test_textures_are_not_filtered_anisotropically():
    """With it, Mesa 22's software renderer hung on a 3 mm bevel whose texture was stretched across it."""
    assert albedo_of(Image.new("RGB", (8, 8))).GetMaximumAnisotropicFiltering() == 1
