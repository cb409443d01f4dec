"""What MuJoCo and USD make of an exported file. The tests use these too."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage, sparse

from engine.catalogue.hulls import CORNERS
from engine.export.simulation.mjcf import COLLIDING
from engine.export.simulation.navigation import RADIUS
from engine.export.simulation.ros_map import FREE
from engine.home import Home

STILL, TOUCHING = 0.01, 0.001  # metres
BALL = 0.04  # its radius
SPEED = 1.5  # metres a second
Floats = NDArray[np.float64]


class Simulation:
    """An MJCF file without what only shows, which takes most of the time to load."""

    def __init__(self, path: Path) -> None:
        self.spec = mujoco.MjSpec.from_file(str(path))
        self.spec.compiler.discardvisual = True
        self.facts: dict[str, Any] = {text.name: json.loads(text.data) for text in self.spec.texts}
        self.restart()

    def restart(self) -> None:
        self.model = self.spec.compile()
        self.data = mujoco.MjData(self.model)
        mujoco.mj_forward(self.model, self.data)

    def run(self, seconds: float) -> None:
        mujoco.mj_step(self.model, self.data, round(seconds / self.model.opt.timestep))
        assert not any(warning.number for warning in self.data.warning), "MuJoCo gave a warning"

    def owner(self, body: int | np.integer) -> str:
        """The piece, prop or part of the shell."""
        return self.model.body(self.model.body_rootid[body]).name

    def joints(self) -> list[int]:
        """Hinges and slides."""
        return np.flatnonzero(self.model.jnt_limited).tolist()

    def shifts(self, seconds: float, sleep: bool = True) -> dict[str, float]:
        """For each free body, the farthest that a corner of its colliders' boxes got, in metres."""
        if not sleep:
            self.model.opt.enableflags &= ~int(mujoco.mjtEnableBit.mjENBL_SLEEP)
        start, farthest = self._corners(), np.zeros(self.model.nbody)
        for _ in range(10):
            self.run(seconds / 10)
            np.maximum.at(
                farthest, self.model.geom_bodyid, np.linalg.norm(self._corners() - start, axis=2).max(1)
            )
        return {self.owner(body): farthest[body] for body in np.flatnonzero(self.model.body_dofnum == 6)}

    def _corners(self, geoms: Any = slice(None)) -> Floats:
        """[geoms, 8, 3]"""
        boxes, turns = self.model.geom_aabb[geoms, None], self.data.geom_xmat[geoms].reshape(-1, 3, 3)
        own = boxes[..., :3] + CORNERS * boxes[..., 3:]
        return own @ turns.transpose(0, 2, 1) + self.data.geom_xpos[geoms, None]

    def _overlaps(
        self, geoms: NDArray[Any], corners: Floats, wanted: Any
    ) -> Iterator[tuple[int, int, float]]:
        """Bodies and depth, of the `wanted` pairs [those geoms, all]. MuJoCo's filters play no part."""
        own, bodies = self._corners(geoms)[:, None], self.model.geom_bodyid
        near = ((own.min(2) + TOUCHING < corners.max(1)) & (corners.min(1) + TOUCHING < own.max(2))).all(2)
        for row, b in np.argwhere(near & wanted & (bodies[geoms, None] != bodies)):
            if (depth := -mujoco.mj_geomDistance(self.model, self.data, geoms[row], b, 0.0, None)) > TOUCHING:
                yield bodies[geoms[row]], bodies[b], depth

    def penetrations(self) -> dict[tuple[str, str], float]:
        """Of static bodies too, and of doors in their own piece. Walls and floors count as one body."""
        bodies = self.model.geom_bodyid
        is_shell = np.array([self.facts[self.owner(body)]["role"] == "shell" for body in bodies])
        is_shell &= self.model.body_weldid[bodies] == 0
        pairs = np.triu(~(is_shell[:, None] & is_shell))
        found = sorted(self._overlaps(np.arange(len(bodies)), self._corners(), pairs), key=lambda row: row[2])
        return {(self.model.body(a).name, self.model.body(b).name): depth for a, b, depth in found}

    def hits(self, steps: int = 12) -> dict[tuple[str, str], set[str]]:
        """By piece and joint: all but the free bodies that it hits as it moves alone through its range."""
        model, bodies, corners, found = self.model, self.model.geom_bodyid, self._corners(), {}
        is_fast = model.body_dofnum[bodies] != 6
        for joint in self.joints():
            own, hit = np.flatnonzero(bodies == model.jnt_bodyid[joint]), set()
            shut, wide = model.jnt_range[joint]
            for value in np.linspace(wide, shut, steps + 1):
                self.data.qpos[model.jnt_qposadr[joint]] = value
                mujoco.mj_kinematics(model, self.data)
                hit |= {self.owner(other) for _, other, _ in self._overlaps(own, corners, is_fast)}
            found[self.owner(model.jnt_bodyid[joint]), model.joint(joint).name] = hit
        return found

    def open_doors(self) -> None:
        for joint in self.joints():
            if self.facts[self.owner(self.model.jnt_bodyid[joint])]["label"] == "door":
                self.data.qpos[self.model.jnt_qposadr[joint]] = self.model.jnt_range[joint, 1]

    def rolled_off(self, seconds: float = 2.0) -> dict[str, bool]:
        """For each bed and table: whether a ball dropped on a clear part of it fails to rest there."""
        names = [name for name, facts in self.facts.items() if facts["label"] in ("bed", "table", "desk")]
        places = {name: self._clear_place(name) for name in names}
        for name, place in places.items():
            ball = self.spec.worldbody.add_body(
                name=f"ball on {name}", pos=np.add(place, (0, 0, BALL + 0.02))
            )
            ball.add_freejoint()
            ball.add_geom(size=(BALL, 0, 0), mass=0.1)
        self.restart()
        self.run(seconds)
        rests = {name: self.data.body(f"ball on {name}").xpos - (0, 0, BALL) for name in names}
        return {name: bool(np.linalg.norm(rests[name] - places[name]) > STILL) for name in names}

    def _clear_place(self, name: str) -> Floats:
        """Seen from just above it: the point farthest from any other height, and from what lies there."""
        body, groups = self.model.body(name).id, np.eye(6, dtype=np.uint8)[COLLIDING]
        corners = self._corners()[self.model.geom_bodyid == body].reshape(-1, 3)
        low, high = corners.min(0), corners.max(0)
        xs, ys = (np.arange(low[axis], high[axis], 0.03) for axis in (0, 1))
        heights, geom = np.full((len(xs), len(ys)), -1.0), np.zeros(1, np.int32)
        for i, j in np.ndindex(heights.shape):
            start = np.array([xs[i], ys[j], high[2] + 0.2])
            fall = mujoco.mj_ray(self.model, self.data, start, (0, 0, -1), groups, True, -1, geom)
            if geom[0] >= 0 and self.model.geom_bodyid[geom[0]] == body:
                heights[i, j] = round(start[2] - fall, 3)
        free = self._corners(self.model.body_dofnum[self.model.geom_bodyid] == 6)  # rays miss a candle
        places = []
        for level in np.unique(heights[heights > 0]):
            is_clear = heights == level
            for (left, front, bottom), (right, back, top) in zip(
                free.min(1) - BALL, free.max(1) + BALL, strict=True
            ):
                if bottom < level + BALL < top:
                    is_clear &= ~np.outer((left < xs) & (xs < right), (front < ys) & (ys < back))
            clear = ndimage.distance_transform_edt(np.pad(is_clear, 1))[1:-1, 1:-1]
            i, j = np.unravel_index(clear.argmax(), clear.shape)
            places.append((clear[i, j], xs[i], ys[j], level))
        return np.array(max(places)[1:])

    def drive(self, routes: Mapping[str, Floats]) -> dict[str, Floats]:
        """Where a cylinder, 0.4 m across and 1.2 m high, gets when pushed along each from the spawn."""
        robot = self.spec.worldbody.add_body(name="robot", pos=(0, 0, 0.62))
        robot.add_geom(type=mujoco.mjtGeom.mjGEOM_CYLINDER, size=(RADIUS, 0.6, 0), mass=5)
        for axis in np.eye(3)[:2]:
            robot.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis, damping=150)
        self.restart()
        self.open_doors()
        place, ends = self.data.qpos[-2:], {}
        for name, route in routes.items():
            place[:], self.data.qvel[-2:] = self.data.site("spawn").xpos[:2], 0
            line, step = shapely.LineString([place, *route]), 0.02
            for along in np.arange(0, line.length + 0.3 * SPEED, step * SPEED):
                goal = shapely.get_coordinates(line.interpolate(along))[0]
                self.data.qfrc_applied[-2:] = np.clip(3000 * (goal - place), -300, 300)
                self.run(step)
            ends[name] = place.copy()
        return ends


def routes_on(path: Path, home: Home) -> dict[str, Floats]:
    """By room, [N, 2]: the way on a ROS map from its spawn point to the clearest place within reach."""
    lines = (line.partition(": ") for line in path.read_text(encoding="utf-8").splitlines())
    fields: dict[str, Any] = {key: json.loads(value) for key, _, value in lines}
    is_free = np.asarray(Image.open(path.parent / fields["image"]))[::-1].T == FREE
    size = fields["resolution"]
    clear = ndimage.distance_transform_edt(is_free) * size
    cells = np.argwhere(clear >= RADIUS)
    points, clear = (cells + 0.5) * size + fields["origin"][:2], clear[*cells.T]
    numbers = np.full(is_free.shape, -1)
    numbers[*cells.T] = range(len(cells))
    graph = sparse.csr_array((len(cells), len(cells)))
    for step in ((1, 0), (0, 1), (1, 1), (1, -1)):
        others = numbers[*(cells + step).T]
        (own,) = (others >= 0).nonzero()
        costs = np.hypot(*step) * (1 + (0.4 / clear[own]) ** 4)  # it keeps to the middle of a doorway
        graph += sparse.csr_array((costs, (own, others[own])), graph.shape)
    start = np.linalg.norm(points - fields["spawn"][:2], axis=1).argmin()
    costs, before = sparse.csgraph.dijkstra(graph, False, start, return_predecessors=True)
    routes = {}
    for name, room in home.plan:
        merit = clear * np.isfinite(costs) * shapely.contains_xy(room.polygon.buffer(-0.05), *points.T)
        if merit.any():
            way = [merit.argmax()]
            while way[-1] != start:
                way.append(before[way[-1]])
            routes[name] = points[way[::-1]]
    return routes


def usd_findings(path: Path) -> list[str]:
    """The errors and warnings of all USD's validators."""
    from pxr import Usd, UsdValidation

    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    errors = UsdValidation.ValidationContext(validators).Validate(Usd.Stage.Open(str(path)))
    return [error.GetErrorAsString() for error in errors]
