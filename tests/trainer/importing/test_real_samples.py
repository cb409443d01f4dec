"""Real frames and the data sets' own tables, where the reference material is at hand."""

import csv

import numpy as np
import pytest
import scipy.io

from trainer.importing.classes import FLOOR, WALL, choose_table, vocabulary
from trainer.importing.cloud import back_project
from trainer.importing.preparation import ImportSettings, locate, prepare_visit
from trainer.importing.records import Options
from trainer.importing.sources import matterport3d, nyuv2, structured3d


@pytest.mark.parametrize(
    ("number", "room_type", "eye", "furniture"),
    [
        ("433", "living_room", 1.34, {"picture"}),
        ("464", "living_room", 1.36, {"sofa", "table", "lamp"}),
        ("969", "bedroom", 1.48, {"bed", "curtain", "picture"}),
    ],
)
def test_nyuv2_frames_stand_on_their_floors(shared, number, room_type, eye, furniture):
    visits = [
        v for _, job in nyuv2.open_source(shared / "samples/nyuv2", Options(room_type)).jobs for v in job()
    ]
    (visit,) = (visit for visit in visits if number in next(iter(visit.frames)))
    ((name, read),), table = visit.frames.items(), choose_table(None, "nyuv2", room_type)
    recipe = ImportSettings(room_type, table, table.stride)
    _, (cloud,) = locate([back_project(read(), table)], None, recipe, name)

    floor = np.percentile(np.abs(cloud.points[cloud.codes == FLOOR, 2]), 95)
    # The best-seen wall, fitted afresh by a line in plan.
    walls = cloud.points[cloud.codes == WALL, :2]
    near = [
        np.abs(walls[:, axis] - at) < 0.2 for axis in (0, 1) for at in np.percentile(walls[:, axis], (10, 90))
    ]
    wall = walls[max(near, key=np.sum)]
    dx, dy = np.linalg.eigh(np.cov(wall.T))[1][:, 1]
    turn = abs((np.degrees(np.arctan2(dy, dx)) + 45) % 90 - 45)
    print(f"{number}: eye {cloud.position[2]:.3f} m, 95% of floor within {floor:.3f} m, wall {turn:.1f}° off")
    assert abs(cloud.position[2] - eye) < 0.05 and floor < 0.05 and turn < 2

    outcome = prepare_visit(visit, recipe)
    assert furniture <= {table.classes[channel - 1] for channel in outcome.views.labels.unique() if channel}
    if table.main[0] in furniture:
        main = np.argwhere(outcome.exhibit.volume == table.classes.index(table.main[0]) + 1)
        assert main[main[:, 2] == main[:, 2].max(), 1].mean() < 1.5


def test_nyu40_names(shared):
    ours = vocabulary("nyu40")
    for line in (shared / "samples/structured3d/metadata/labelids.txt").read_text().splitlines():
        number, name = line.split("\t")
        assert ours[int(number)].replace("_", "") == name.replace(" ", "")


def test_nyuv2_s_894_names_merge_as_its_40_classes_do(shared):
    mapping = scipy.io.loadmat(shared / "samples/nyuv2/meta/classMapping40.mat")
    for room_type in ("bedroom", "living_room", "kitchen"):
        table = choose_table(None, "nyuv2", room_type)
        for name, number in zip(mapping["allClassName"][0], mapping["mapClass"][0], strict=True):
            if number < 38:
                assert table.code(name[0]) == table.code(vocabulary("nyu40")[number]), name


def test_ade20k_names(shared):
    with (shared / "samples/ade20k/objectInfo150.csv").open() as file:
        theirs = {int(row["Idx"]): row["Name"].replace(";", "_") for row in csv.DictReader(file)}
    named = [(number, name) for number, name in enumerate(vocabulary("ade20k")) if name not in ("", "other")]
    assert len(named) > 40
    for number, name in named:
        assert theirs[number].startswith(name.split(";")[0])


def test_matterport3d_categories(shared):
    names = matterport3d.read_categories(
        (shared / "samples/matterport3d/metadata/category_mapping.tsv").read_bytes()
    )
    table = choose_table(None, "nyuv2", "bedroom")
    assert len(names) == 1660 and names[:4] == ("", "wall", "door", "ceiling") and all(names[1:])
    assert {table.code(name) for name in names if name.startswith("wardrobe")} == {table.code("cabinet")}


def test_structured3d_errata(shared):
    errata = structured3d.read_errata((shared / "samples/structured3d/metadata/errata.txt").read_text())
    assert (
        len(errata) == 96 and {name for name in errata if "room" not in name} == structured3d.INVALID_SCENES
    )


@pytest.mark.parametrize(
    ("name", "room_type", "rooms", "stride"),
    [("ithor", "bedroom", 30, 0.25), ("robocasa", "kitchen", 60, 0.275)],
)
def test_designed_rooms(shared, run_import, name, room_type, rooms, stride):
    view_set, _ = run_import("layouts", shared / f"rooms/{name}.jsonl", "--views", 1, room_type=room_type)
    assert (len(view_set.training), len(view_set.held_out)) == (rooms * 0.9, rooms * 0.1)
    assert view_set.subject.stride == stride
