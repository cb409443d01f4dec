from PIL import Image

from app.render import actors


def test_textures_are_not_filtered_anisotropically():
    """With it, Mesa 22's software renderer hung on a 3 mm bevel whose texture was stretched across it."""
    assert actors.Albedos().of(Image.new("RGB", (8, 8))).GetMaximumAnisotropicFiltering() == 1


def test_only_the_latest_textures_are_kept(monkeypatch):
    monkeypatch.setattr(actors, "SPARE_PIXELS", 2 * 64)
    albedos, images = actors.Albedos(), [Image.new("RGB", (8, 8)) for _ in range(4)]
    textures = [albedos.of(image) for image in images]
    assert albedos.of(images[1]) is textures[1]
    assert albedos.of(images[0]) is not textures[0]
