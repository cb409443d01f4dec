"""Pictures to trace, as people have them."""

import io
import zlib

import numpy as np
import pytest
from PIL import Image

from engine.editing import underlay
from engine.errors import InputError
from engine.home import Home
from engine.scene_file.homes import read_home, write_home


def marked(size=(60, 40)):
    """White, with a black top left corner."""
    image = Image.new("RGB", size, "white")
    image.paste("black", (0, 0, 16, 16))
    return image


def read(path, page=0):
    return np.asarray(underlay.decoded(underlay.read_picture(path, page).image).convert("L"), int)


def test_a_photograph_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    marked().save(tmp_path / "plan.JPG", exif=exif)
    levels = read(tmp_path / "plan.JPG")
    assert levels.shape == (60, 40)
    assert levels[4, -4] < 30 < 220 < levels[4, 4]


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "I;16", "1", "CMYK"])
def test_every_kind_of_pixel_is_shown_on_white(tmp_path, mode):
    image, ink = marked().convert("L" if mode == "I;16" else mode), 0
    if mode in ("RGBA", "LA"):
        image = Image.new(mode, image.size)
        image.putalpha(marked().convert("L").point(lambda level: 255 - level))
    elif mode == "P":
        image.putpalette([0] * 768)
        image.info["transparency"] = image.getpixel((30, 30))
    elif mode == "I;16":
        image, ink = Image.fromarray(np.maximum(np.asarray(image), 64).astype(np.uint16) * 257), 64
    image.save(path := tmp_path / ("plan.jpg" if mode == "CMYK" else "plan.png"))
    assert read(path)[[4, 30], [4, 30]] == pytest.approx([ink, 255], abs=3)


def test_a_large_photograph_is_kept_small(tmp_path, monkeypatch):
    monkeypatch.setattr(underlay, "LONGEST_SIDE", 300)
    monkeypatch.setattr(underlay, "MAX_KEPT_BYTES", 20_000)
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (400, 600, 3), np.uint8)).save(
        tmp_path / "a.png"
    )
    picture = underlay.read_picture(tmp_path / "a.png")
    assert len(picture.image) <= 20_000
    assert underlay.decoded(picture.image).size == picture.size == (150, 100)


def test_a_page_of_a_pdf_is_chosen(tmp_path, monkeypatch):
    monkeypatch.setattr(underlay, "LONGEST_SIDE", 300)
    marked().save(path := tmp_path / "brochure.pdf", save_all=True, append_images=[marked((40, 80))])
    assert underlay.read_picture(path)[1:] == ((300, 200), 2)
    assert read(path, 1).shape == (300, 150)
    assert read(path, 1)[20, 20] < 30
    with pytest.raises(InputError, match="no page 3"):
        read(path, 2)


def locked_pdf():
    marked().save(file := io.BytesIO(), "PDF")
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >>" % (b"11" * 32, b"22" * 32)
    return file.getvalue().replace(b"/Root", lock + b" /Root")


def png_claiming(side):
    marked().save(file := io.BytesIO(), "PNG")
    header = b"IHDR" + side.to_bytes(4) * 2 + file.getvalue()[24:29]
    return file.getvalue()[:12] + header + zlib.crc32(header).to_bytes(4) + file.getvalue()[33:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (locked_pdf(), "needs a password"),
        (b"%PDF-1.7\nnothing", "PDF that is damaged"),
        (png_claiming(20_000), "more than the limit"),
        (png_claiming(100)[:60], "cut short"),
        (b"", "not a readable image"),
    ],
    ids=["locked", "damaged", "huge", "cut", "empty"],
)
def test_an_unusable_file_is_refused_with_its_cause(tmp_path, data, cause):
    (path := tmp_path / "plan.png").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        underlay.read_picture(path)


def test_it_is_scaled_about_the_first_point_and_saved_with_the_home(tmp_path):
    marked().save(tmp_path / "plan.png")
    laid = underlay.laid(underlay.read_picture(tmp_path / "plan.png"), (0, 0))
    assert (laid.corner, laid.width) == ((-7.5, 5), 15)
    scaled = underlay.scaled(laid, (-1.5, 1), (1.5, 5), 2.5)
    assert (scaled.corner, scaled.width) == ((-4.5, 3), 7.5)
    for end, length, cause in (
        ((0, 0.01), 1, "too close"),
        ((0, 4), 420, "another unit"),
        ((0, 4), -1, "wide"),
    ):
        with pytest.raises(InputError, match=cause):
            underlay.scaled(laid, (0, 0), end, length)
    write_home(tmp_path / "home.json", home := Home({}, underlay=underlay.moved(scaled, (1, 2))))
    assert read_home(tmp_path / "home.json") == home
