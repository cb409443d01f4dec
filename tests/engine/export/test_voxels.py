import io
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from engine.export.formats import export
from engine.export.volume_files import encode_npz
from engine.tables.classes import label_colour
from engine.voxels.volume import Frame, SketchBox, Volume

FRAME = Frame((10.0, 20.0), 30.0, (0.2, 0.21, 0.25), (5, 4, 3), 0.25)


def volume_of(labels):
    return Volume.of_labels(labels, ("bed", "lamp"), FRAME, np.ones((5, 4), np.uint8))


@pytest.fixture
def volume():
    labels = np.zeros(FRAME.shape, np.uint8)
    labels[0:3, 0:2, 0], labels[2, 1, 1:] = 1, 2
    return volume_of(labels)


def test_arrays_load_without_pickle_and_say_where_voxels_lie(tmp_path, scene, catalogue, volume):
    with np.load(
        export(tmp_path / "a.npz", scene, catalogue, volume=volume)[0], allow_pickle=False
    ) as arrays:
        assert arrays["classes"][arrays["labels"][2, 1]].tolist() == ["bed", "lamp", "lamp"]
        np.testing.assert_array_equal(arrays["probabilities"], volume.probabilities)
        np.testing.assert_allclose(arrays["grid_to_room"] @ (2, 3, 1, 1), (*FRAME.to_room((2, 3, 1)), 1))


def test_each_class_is_a_closed_surface_of_its_colour(tmp_path, scene, catalogue, volume):
    mesh = trimesh.load_mesh(export(tmp_path / "a.ply", scene, catalogue, volume=volume)[0], process=False)
    for label, voxels, centre in (("bed", 6, (1.5, 1, 0.5)), ("lamp", 2, (2.5, 1.5, 2))):
        faces = (mesh.visual.face_colors[:, :3] == label_colour(label)).all(1)
        solid = trimesh.Trimesh(mesh.vertices, mesh.faces[faces])
        x, y, z = FRAME.to_room(centre)
        assert solid.is_watertight and solid.volume == pytest.approx(voxels * 0.2 * 0.21 * 0.25, rel=1e-3)
        np.testing.assert_allclose(solid.center_mass, (x, z, -y), atol=1e-3)


def test_an_empty_volume_gives_an_empty_mesh(tmp_path, scene, catalogue):
    (path,) = export(tmp_path / "a.ply", scene, catalogue, volume=volume_of(np.zeros(FRAME.shape, np.uint8)))
    assert b"element face 0" in path.read_bytes()


def test_arrays_hold_the_kinds_and_the_sketch_if_there_are_any(volume):
    box = SketchBox("floor_lamp", (2, 1, 1), (3, 2, 3))
    kinds = replace(volume, classes=("bed", "floor_lamp"), sketch=(box,))
    with np.load(io.BytesIO(encode_npz(kinds.merged(("lamp", "bed")))), allow_pickle=False) as arrays:
        assert arrays["classes"][arrays["labels"][2, 1, 1]] == "lamp"
        assert arrays["kinds"][arrays["kind_labels"][2, 1, 1]] == "floor_lamp"
        np.testing.assert_array_equal(arrays["kind_probabilities"], kinds.probabilities)
        assert arrays["sketch_names"].tolist() == ["floor_lamp"]
        assert arrays["sketch_boxes"].tolist() == [[[2, 1, 1], [3, 2, 3]]]
    with np.load(io.BytesIO(encode_npz(volume))) as arrays:
        assert set(arrays) == {"labels", "probabilities", "classes", "plan", "grid_to_room"}
