"""The PDF, read back with PDFium, and the CSV."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image
from pypdfium2 import PdfDocument

from engine.errors import InputError
from engine.export.formats import encode
from engine.room import Room
from engine.scene import Piece, Scene
from tests.pdfs import pdf_texts, printed_width

BOX = Piece("cabinet_1", "cabinet", "", (1, 1, 0), (1.5, 0.595, 2.36), kind="wardrobe")
ROOM = Room.rectangle("bedroom", 4, 3)


def written(name, scene, catalogue, **options):
    return encode(Path(name), scene, catalogue, **options)[Path(name)]


def rows_of(scene, catalogue, **options):
    data = written("a.csv", scene, catalogue, **options)
    assert data.startswith(b"\xef\xbb\xbf"), "Excel needs it to read UTF-8"
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("width", "options", "paper", "scale"),
    [
        (4, {}, (210, 297), 30),
        (9, {"paper": "letter"}, (216, 279), 75),
        (4, {"imperial": True}, (216, 279), 32),
    ],
)
def test_the_plan_is_as_large_on_paper_as_its_scale_says(catalogue, width, options, paper, scale):
    with matplotlib.rc_context({"savefig.bbox": "tight", "text.usetex": True}):  # somebody's own settings
        data = written("a.pdf", Scene(Room.rectangle("bedroom", width, 3), ()), catalogue, **options)
    (page,) = PdfDocument(data)
    assert np.multiply(page.get_size(), 25.4 / 72) == pytest.approx(paper, abs=0.5)
    assert f"Scale 1:{scale}" in pdf_texts(data)[0]
    assert printed_width(page) == pytest.approx(1000 * (width + 0.24) / scale, abs=0.4)


def test_a_long_list_runs_over_pages_and_the_picture_follows(catalogue):
    names = [f"Żółta $szafa$ {number:02}" for number in range(30)]
    pieces = tuple(
        replace(BOX, name=name, position=(1 + i % 8 * 2, 1 + i // 8 * 2, 0), owned=True)
        for i, name in enumerate(names)
    )
    scene, red = Scene(Room.rectangle("bedroom", 17, 9), pieces), Image.new("RGB", (40, 30), "red")
    data = written("a.pdf", scene, catalogue, render=lambda *_: red)
    texts, pages = pdf_texts(data), PdfDocument(data)
    assert len(texts) > 1 and f"Page 2 of {len(texts)}" in texts[1] and "Count" in texts[1]
    for name in names:
        assert sum(text.count(f"{name} Wardrobe 150 × 59.5 × 236 cm 1 mine") for text in texts) == 1
    for number, page in enumerate(pages, 1):
        pixels = np.asarray(page.render(25.4 / 72).to_pil().convert("RGB")).copy()  # millimetres
        assert ((pixels == (255, 0, 0)).all(-1).mean() > 0.05) == (number == len(pages))
        pixels[13:-13, 13:-13] = 255
        assert (pixels == 255).all(), "printers cannot reach the margins"


def test_an_unknown_paper_is_refused(scene, catalogue):
    with pytest.raises(InputError, match="A4 or Letter"):
        written("a.pdf", scene, catalogue, paper="A9")


def test_the_list_counts_twins_and_keeps_the_users_own_apart(catalogue):
    pieces = (BOX, replace(BOX, name="cabinet_2"), replace(BOX, name="cabinet_3", owned=True))
    assert rows_of(Scene(ROOM, pieces), catalogue)[:3] == [
        [
            "Name",
            "Kind",
            "Width (cm)",
            "Depth (cm)",
            "Height (cm)",
            "Count",
            "Mine",
            "Fixed",
            "Number on plan",
        ],
        ["Wardrobe", "Wardrobe", "150", "59", "236", "2", "no", "no", "1"],
        ["Wardrobe", "Wardrobe", "150", "59.5", "236", "1", "yes", "no", "2"],
    ]
    assert rows_of(Scene(ROOM, pieces), catalogue, imperial=True)[2][2:5] == ["59.1", "23.4", "92.9"]


@given(st.text(st.sampled_from("=+-@'\",; \t\r\n1é＝a") | st.characters(codec="utf-8"), min_size=1))
@example('=HYPERLINK("http://example.org", "bed")')
@example(" \t@SUM(A1)")
@example("007")
def test_any_name_stays_text_in_its_own_cell(catalogue, name):
    scene = Scene(ROOM, (replace(BOX, name=name),))
    header, row, *others = rows_of(scene, catalogue)
    assert len(row) == len(header) and all(other[0] == other[1] for other in others)
    assert row[0].removeprefix("'") == name
    assert not row[0].lstrip().startswith(tuple("=+-@＝")) and not row[0].isdecimal()


@pytest.mark.parametrize("name", ["2-seater sofa", "Zoë's 32\" TV, old", "床"])
def test_ordinary_names_get_no_apostrophe(catalogue, name):
    assert rows_of(Scene(ROOM, (replace(BOX, name=name),)), catalogue)[1][0] == name
