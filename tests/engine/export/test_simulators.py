import json
import sys
import zipfile
from dataclasses import replace
from math import radians
from pathlib import Path

import mujoco
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pxr import Usd, UsdGeom, UsdPhysics, UsdSemantics, UsdShade

from app.commands.export import suffixes
from benchmarks.physics_checks import STILL, Simulation, routes_on, usd_findings
from engine.building.assembly import assemble
from engine.design import HomeRequest
from engine.designer import Designer
from engine.editing.built_in_homes import built_in_homes
from engine.errors import InputError
from engine.export.formats import encode, export
from engine.export.simulation.links import Link
from engine.export.simulation.mjcf import encode_mjcf
from engine.export.simulation.navigation import navigation_of
from engine.export.simulation.ros_map import FREE, OCCUPIED, UNKNOWN
from engine.export.simulation.world import world_of
from engine.geometry.mesh import Collider, placement
from engine.home import Home
from engine.props import props_of
from engine.room import Opening, Room
from engine.scene import Piece, Prop, Scene
from tests.engine.export.test_meshes import header_of

ODD_NAMES = ("world", "floor", 'Zoë\'s <b> & "co"', "a b", "a_b", "a\nb", "1st", "floor_spawn")


@pytest.fixture(scope="module")
def lived_in(scene):
    return replace(scene, clutter=1)


@pytest.fixture(scope="module")
def mjcf(tmp_path_factory, lived_in, catalogue):
    return export(tmp_path_factory.mktemp("mjcf") / "my room.xml", lived_in, catalogue)[0]


@pytest.fixture(scope="module")
def usdz(tmp_path_factory, lived_in, catalogue):
    return export(tmp_path_factory.mktemp("usd") / "room.usdz", lived_in, catalogue)[0]


@pytest.fixture(scope="module")
def oddly_named(scene):
    boxes = (
        Piece(name, "<thing>", "", (11 + n / 3, 22, 0), (0.2,) * 3, footprint=((0, 0), (0.1, 0), (0, 0.1)))
        for n, name in enumerate(ODD_NAMES)
    )
    return Scene(scene.room, tuple(boxes), clutter=0)


@pytest.fixture(scope="module")
def kitchen(catalogue):
    """Doors that swing, drop and slide."""
    kinds = {entry.kind: entry for label in catalogue.labels for entry in catalogue.entries(label)}
    entries = [kinds[kind] for kind in ("stove", "refrigerator", "night_stand")]
    pieces = (Piece(e.kind, e.label, e.id, (0.7 + 1.3 * n, 2.5, 0), e.size) for n, e in enumerate(entries))
    return Scene(Room.rectangle("kitchen", 4, 3), tuple(pieces), clutter=0)


def test_mujoco_finds_each_piece_and_prop_by_name_and_in_place(mjcf, lived_in):
    spec = mujoco.MjSpec.from_file(str(mjcf))
    model = spec.compile()
    mujoco.mj_forward(model, data := mujoco.MjData(model))
    for thing in (*lived_in.pieces, *props_of(lived_in)):
        body, facts = model.body(thing.name), json.loads(spec.text(thing.name).data)
        np.testing.assert_allclose(data.xpos[body.id], thing.position, atol=1e-5)
        np.testing.assert_allclose(-data.xmat[body.id, 1:5:3], thing.front, atol=1e-5)
        assert body.dofnum[0] == 6 * (isinstance(thing, Prop) and thing.label != "rug")
        assert (facts["label"], facts.get("host")) == (thing.label, getattr(thing, "host", None))
    seen = [
        model.geom_dataid[(model.geom_bodyid == model.body(f"night_stand_{n}").id) & (model.geom_group == 2)]
        for n in (1, 2)
    ]
    assert seen[0].tolist() == seen[1].tolist() != [] and model.ntex > 2
    assert model.light("lamp_1_light").pos[2] < 2 and model.camera("overview").pos[2] > 2.7
    np.testing.assert_allclose(data.site("spawn").xmat[::3], (0, 1, 0), atol=1e-6)


def test_props_lie_still_even_awake_and_nothing_overlaps(mjcf):
    simulation = Simulation(mjcf)
    assert simulation.penetrations() == {}
    assert not any(piece in hit for (piece, _), hit in simulation.hits(4).items())
    shifts = simulation.shifts(0.2, sleep=False)
    assert len(shifts) > 60 and max(shifts.values()) < 0.001


def test_mujoco_loads_a_body_with_a_sliver_thinner_than_the_file_s_decimals(tmp_path, scene, catalogue):
    nodes = list(assemble(scene, catalogue, physical=True))
    part = nodes[0].parts[0]
    sliver = replace(part, vertices=part.vertices * np.float32((1e-6, 0, 1)))
    nodes[0] = replace(nodes[0], parts=(*nodes[0].parts, sliver))
    for name, data in encode_mjcf("a.xml", world_of(nodes, scene, catalogue)).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    assert mujoco.MjModel.from_xml_path(str(tmp_path / "a.xml")).body(nodes[0].name).geomnum > 1


def test_the_checks_can_fail(tmp_path, scene, catalogue):
    bed, stand = scene.pieces[:2]
    book = Prop("book", "book", "", (12, 21, 1), (0.1, 0.2, 0.03))
    faulty = Scene(scene.room, (bed, replace(stand, position=bed.position)), props=(book,), clutter=0)
    simulation = Simulation(export(tmp_path / "a.xml", faulty, catalogue)[0])
    assert (bed.name, stand.name) in simulation.penetrations()
    assert {bed.name} in simulation.hits(2).values()
    assert simulation.shifts(0.5)["book"] > 0.9


def test_a_cushion_and_what_grazes_a_wall_give_way(tmp_path, catalogue):
    def piece(label, kind, place):
        entry = next(entry for entry in catalogue.entries(label) if entry.kind == kind)
        return Piece(label, label, entry.id, place(*entry.size), entry.size)

    sofa = piece("sofa", "straight", lambda _, depth, __: (2, 3.008 - depth / 2, 0))
    seat = catalogue.entry(sofa.model).surface * sofa.size[2]
    pillow = piece("pillow", "pillow", lambda *_: (2.3, sofa.position[1] + 0.06, seat - 0.02))
    stool = Piece("stool", "chair", "builtin/none", (0.194, 1, 0), (0.4, 0.4, 0.4))
    scene = Scene(Room.rectangle("living_room", 4, 3), (sofa, pillow, stool), clutter=0)
    simulation = Simulation(export(tmp_path / "a.xml", scene, catalogue)[0])
    assert simulation.penetrations() == {}
    box = simulation.model.geom(simulation.model.body("stool").geomadr[0])
    np.testing.assert_allclose([box.pos, box.size], [(0.003, 0, 0.2), (0.197, 0.2, 0.2)], atol=1e-5)


def test_doors_stay_as_they_are_put_and_yield_to_a_hand(tmp_path, kitchen, catalogue):
    simulation = Simulation(export(tmp_path / "a.xml", kitchen, catalogue)[0])
    model, data = simulation.model, simulation.data
    is_hinge, limits = model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE, model.jnt_range[:, 1]
    assert {*zip(is_hinge, abs(model.jnt_axis[:, 2]), strict=True)} == {(True, 1), (True, 0), (False, 0)}
    for joint, limit in enumerate(limits):
        mujoco.mj_resetData(model, data)
        data.qpos[joint] = 0.8 * limit
        simulation.run(1)
        assert data.qpos[joint] == pytest.approx(0.8 * limit, abs=1e-3)
        data.qfrc_applied[joint] = 15 if is_hinge[joint] else 25
        simulation.run(1)
        assert data.qpos[joint] == pytest.approx(limit, abs=0.01)


def test_a_drawer_carries_what_lies_in_it(mjcf):
    simulation = Simulation(mjcf)
    name, facts = next(
        row for row in simulation.facts.items() if row[1].get("inside", "").startswith("drawer")
    )
    joint, start = (
        simulation.data.joint(f"{facts['host']}_{facts['inside']}"),
        simulation.data.body(name).xpos.copy(),
    )
    joint.qfrc_applied = 5
    simulation.run(0.6)
    assert joint.qpos[0] > 0.1
    assert np.linalg.norm(simulation.data.body(name).xpos - start) == pytest.approx(
        joint.qpos[0], abs=3 * STILL
    )


def test_a_cylinder_drives_to_every_room_and_balls_rest_on_beds_and_tables(tmp_path):
    designer = Designer()
    home = designer.design_home(HomeRequest(list(built_in_homes().values())[1], 0, clutter=0.1)).home
    path, grid = (export(tmp_path / name, home, designer.catalogue)[0] for name in ("a.xml", "a.yaml"))
    ends = Simulation(path).drive(routes := routes_on(grid, home))
    assert len(ends) == len(home.rooms) > 3
    for name, end in ends.items():
        assert shapely.contains_xy(home.rooms[name].room.polygon, *end)
        assert np.linalg.norm(end - routes[name][-1]) < 0.05
    (through_a_wall,) = Simulation(path).drive({"": np.array([routes[name][0] + (0, 0), (-3, -3)])}).values()
    assert np.linalg.norm(through_a_wall - (-3, -3)) > 2
    balls = Simulation(path).rolled_off(1)
    assert len(balls) > 1 and not any(balls.values())


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.booleans(), *[st.floats(0.01, 1)] * 4), min_size=1, max_size=3))
def test_inertias_are_those_that_mujoco_works_out(rows):
    colliders, body = [], (spec := mujoco.MjSpec()).worldbody.add_body()
    for is_box, x, y, z, turn in rows:
        half = (x, y if is_box else x, z)
        colliders.append(Collider("box" if is_box else "cylinder", placement((y, z, x), 90 * turn), half))
        kind = mujoco.mjtGeom.mjGEOM_BOX if is_box else mujoco.mjtGeom.mjGEOM_CYLINDER
        body.add_geom(type=kind, size=half if is_box else (x, z, 0), pos=(y, z, x), euler=(0, 0, 90 * turn))
    expected = spec.compile().body(1)
    _, centre, tensor = Link(None, (), tuple(colliders), expected.mass[0]).inertia
    np.testing.assert_allclose(centre, expected.ipos, atol=1e-9)
    np.testing.assert_allclose(np.linalg.eigvalsh(tensor), np.sort(expected.inertia), rtol=1e-5)


def test_users_names_stay_text_and_apart(tmp_path, oddly_named, catalogue):
    model = mujoco.MjModel.from_xml_path(str(export(tmp_path / "a.xml", oddly_named, catalogue)[0]))
    names = ["world_2", "floor", ODD_NAMES[2], "a b", "a_b", "a b_2", "1st", "floor_spawn", "floor_2"]
    assert [model.body(n + 1).name for n in range(9)] == names
    stage = Usd.Stage.Open(str(export(tmp_path / "a.usda", oddly_named, catalogue)[0]))
    prims = stage.GetPrimAtPath("/World/Bodies").GetChildren()[:9]
    names = ["world", "floor", "Zoë_s__b_____co_", "a_b_2", "a_b", "a_b_3", "_1st", "floor_spawn", "floor_2"]
    assert [prim.GetName() for prim in prims] == names and prims[2].GetDisplayName() == ODD_NAMES[2]
    assert usd_findings(tmp_path / "a.usda") == []
    nodes = header_of(encode(Path("a.glb"), oddly_named, catalogue)[Path("a.glb")])["nodes"]
    assert tuple(node["name"] for node in nodes[:8]) == ODD_NAMES and "mesh" in nodes[7]


def test_exports_in_one_folder_never_change_each_other_s_assets(tmp_path, kitchen, catalogue):
    before = {path: path.read_bytes() for path in export(tmp_path / "a b.xml", kitchen, catalogue)}
    bathroom = replace(kitchen, room=replace(kitchen.room, type="bathroom"))
    assert not before.keys() & export(tmp_path / "a_b.xml", bathroom, catalogue)
    after = export(tmp_path / "a b.xml", bathroom, catalogue)
    assert set(after) - before.keys()
    assert [path.name for path, data in before.items() if path.read_bytes() != data] == ["a b.xml"]


def test_usd_has_physics_semantics_and_materials(usdz, lived_in):
    assert usd_findings(usdz) == []
    assert {each.date_time for each in zipfile.ZipFile(usdz).infolist()} == {(1980, 1, 1, 0, 0, 0)}
    stage, cache = Usd.Stage.Open(str(usdz)), UsdGeom.BBoxCache(0, ["default"])
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 1)
    for thing in (*lived_in.pieces, *props_of(lived_in)):
        prim = stage.GetPrimAtPath(f"/World/Bodies/{thing.name}")
        assert UsdSemantics.LabelsAPI(prim, "class").GetLabelsAttr().Get() == [thing.label]
        assert prim.HasAPI(UsdPhysics.RigidBodyAPI) == (isinstance(thing, Prop) and thing.label != "rug")
        if getattr(thing, "host", None):
            assert prim.GetRelationship("roomsmith:host").GetTargets()[0].name == thing.host
    for piece in lived_in.pieces:
        box = cache.ComputeWorldBound(stage.GetPrimAtPath(f"/World/Bodies/{piece.name}"))
        np.testing.assert_allclose(box.GetRange().GetSize(), piece.size, atol=1e-3)
        np.testing.assert_allclose(
            box.ComputeCentroid(), (*piece.position[:2], piece.top - piece.size[2] / 2), atol=1e-3
        )
        np.testing.assert_allclose(box.GetMatrix().TransformDir((0, -1, 0)), (*piece.front, 0), atol=1e-5)
    floor = stage.GetPrimAtPath("/World/Bodies/floor").GetChildren()
    surface = UsdShade.MaterialBindingAPI(floor[0]).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
    image = UsdShade.Shader(surface.GetInput("diffuseColor").GetConnectedSource()[0])
    assert image.GetInput("file").Get().resolvedPath.endswith(".jpg]")
    grip = UsdShade.MaterialBindingAPI(floor[-1]).ComputeBoundMaterial("physics")[0]
    assert UsdPhysics.MaterialAPI(grip).GetStaticFrictionAttr().Get() == pytest.approx(0.9)


def test_usd_s_own_parser_finds_mujoco_s_joints_and_colliders(usdz, mjcf):
    simulation, kinds = Simulation(mjcf), UsdPhysics.ObjectType
    model, data = simulation.model, simulation.data
    stage = Usd.Stage.Open(str(usdz))
    found = UsdPhysics.UsdPhysicsLoadStageFromPrimRange(stage, ["/World"])
    shapes = (kinds.CubeShape, kinds.CylinderShape, kinds.MeshShape)
    assert sum(len(found[kind][0]) for kind in shapes) == model.ngeom
    joints = [(kind, each) for kind in (kinds.RevoluteJoint, kinds.PrismaticJoint) for each in found[kind][1]]
    assert len(joints) == len(simulation.joints()) > 3
    for kind, joint in joints:
        own = model.joint(f"{joint.body1.GetParentPath().name}_{joint.body1.name}")
        pose = UsdGeom.Xformable(stage.GetPrimAtPath(joint.body1)).ComputeLocalToWorldTransform(0)
        axis = pose.TransformDir(joint.localPose1Orientation.Transform((1, 0, 0)))
        np.testing.assert_allclose(axis, data.xaxis[own.id], atol=1e-5)
        np.testing.assert_allclose(pose.ExtractTranslation(), data.xanchor[own.id], atol=1e-5)
        limit = radians(joint.limit.upper) if kind == kinds.RevoluteJoint else joint.limit.upper
        assert (limit, joint.drive.forceLimit) == pytest.approx((own.range[1], own.frictionloss[0]), rel=1e-3)


def test_usd_s_validators_can_fail(tmp_path, kitchen, catalogue):
    path, texture, *_ = export(tmp_path / "a.usdc", kitchen, catalogue)
    texture.unlink()
    assert any(texture.name in finding for finding in usd_findings(path))


def test_only_usd_needs_the_extra(kitchen, catalogue, monkeypatch):
    for name in ("pxr", "mujoco"):
        monkeypatch.setitem(sys.modules, name, None)
    for name in ("usd", "mjcf"):
        monkeypatch.delitem(sys.modules, f"engine.export.simulation.{name}", raising=False)
    assert encode(Path("a.xml"), kitchen, catalogue)
    with pytest.raises(InputError, match=r'pip install "\.\[sim\]"'):
        encode(Path("a.usdz"), kitchen, catalogue)


def test_formats_by_name():
    assert suffixes(["mjcf", "USDZ", "map", ".xml"]) == (".xml", ".usdz", ".yaml")


def test_the_map_lies_in_the_scene_s_coordinates(tmp_path, scene, catalogue):
    path, picture = export(tmp_path / "a: #b.yaml", scene, catalogue, walls=False)
    fields = {key: json.loads(text) for key, text in (n.split(": ") for n in path.read_text().splitlines())}
    assert fields["image"] == picture.name and picture.read_bytes().startswith(b"P5")
    pixels = np.asarray(Image.open(picture))

    def at(*point):
        column, row = (np.subtract(point, fields["origin"][:2]) // fields["resolution"]).astype(int)
        return pixels[-1 - row, column]

    bed, wall, window, beyond = (12.5, 22.9), (9.95, 23), (15.05, 22.5), (14.8, 20.2)
    assert [at(*point) for point in (bed, wall, window, beyond)] == [OCCUPIED] * 3 + [UNKNOWN]
    doorway, under_the_lamp = (10.65, 19.95), (12.5, 21.5)
    assert [at(*point) for point in (doorway, under_the_lamp, fields["spawn"][:2])] == [FREE] * 3
    assert fields["spawn"] == pytest.approx([10.65, 20.6, np.pi / 2], abs=0.05)
    assert (255 - UNKNOWN) / 255 > fields["free_thresh"] > (255 - FREE) / 255


@pytest.mark.parametrize("openings", [(), (Opening("passage", (0, 0), (0.3, 0), 0, 2.4),)])
def test_a_room_that_nobody_fits_in_still_has_a_spawn_point(catalogue, openings):
    scene = Scene(replace(Room.rectangle("hall", 0.3, 0.3), openings=openings), ())
    navigation = navigation_of(assemble(scene, catalogue, physical=True), scene)
    assert navigation.walkable.is_empty and shapely.contains_xy(scene.room.polygon, *navigation.spawn)


def test_refusals(catalogue):
    with pytest.raises(InputError, match="no rooms"):
        encode(Path("a.xml"), Home({}), catalogue)
    room = Room.rectangle("hall", 2, 2)
    far = replace(room, outline=tuple((x + 500, y + 500) for x, y in room.outline))
    with pytest.raises(InputError, match="25,000,000 pixels"):
        encode(Path("a.yaml"), Home.empty({"a": room, "b": far}), catalogue)


def test_a_glb_is_ready_for_a_game(lived_in, catalogue, mjcf):
    header = header_of(encode(Path("a.glb"), lived_in, catalogue)[Path("a.glb")])
    rows, simulation, poses = header["nodes"], Simulation(mjcf), {}

    def visit(index, pose, parent):
        row = rows[index]
        pose = pose @ np.reshape(row.get("matrix", np.eye(4)), (4, 4)).T
        poses[row["name"]] = pose, row.get("extras"), parent
        for child in row.get("children", ()):
            visit(child, pose, row["name"])

    for root in header["scenes"][0]["nodes"]:
        visit(root, np.array([(1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)]), None)  # to Z up
    assert len(poses) == len(rows)
    for joint in map(simulation.model.joint, simulation.joints()):
        pose, extras, parent = poses[joint.name]
        np.testing.assert_allclose(pose[:3, 3], simulation.data.xanchor[joint.id], atol=1e-5)
        np.testing.assert_allclose(pose[:3, :3] @ extras["axis"], simulation.data.xaxis[joint.id], atol=1e-5)
        assert (extras["limit"], parent) == (joint.range[1], simulation.owner(joint.bodyid[0]))
    for prop in props_of(lived_in):
        pose, extras, parent = poses[f"decor_{prop.name}"]
        np.testing.assert_allclose(pose[:3, 3], prop.position, atol=1e-5)
        assert (extras["label"], extras.get("host")) == (prop.label, prop.host)
        assert parent == (f"{prop.host}_{prop.inside}" if prop.inside not in (None, "cupboard") else None)
    assert any(parent for name, (*_, parent) in poses.items() if name.startswith("decor"))
    assert all("TEXCOORD_0" in each["attributes"] for mesh in header["meshes"] for each in mesh["primitives"])
    assert "glass" in {each["name"] for each in header["materials"] if "extensions" in each}
    (light,) = header["extensions"]["KHR_lights_punctual"]["lights"]
    assert poses[light["name"]][2] == "lamp_1" and light["intensity"] == pytest.approx(
        200 * 19 / 4 / np.pi, abs=0.01
    )
    extras = header["scenes"][0]["extras"]
    walkable = shapely.Polygon(extras["walkable"]["rings"][0], extras["walkable"]["rings"][1:])
    assert shapely.contains_xy(
        walkable, [extras["spawn"]["position"][0], 12.5], [extras["spawn"]["position"][2], -22.9]
    ).tolist() == [True, False]
    np.testing.assert_allclose(poses["floor_spawn"][0][:3, :3] @ (0, 0, -1), (0, 1, 0), atol=1e-6)
