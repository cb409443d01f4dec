"""Small files in other programs' formats, written from their descriptions."""

import json
import zipfile
from itertools import pairwise
from math import atan2, cos, dist, radians, sin

# 7 x 4 m, with a partition at x = 4. Centimetres, Y down.
WALLS = [*pairwise([(0, 0), (700, 0), (700, 400), (0, 400), (0, 0)]), ((400, 0), (400, 400))]
SASH = "<sash xAxis='0.05' yAxis='0.5' width='0.9' startAngle='0' endAngle='-1.5708'/>"


def tag(element, /, inside="", **values):
    attributes = " ".join(f"{key}={str(value)!r}" for key, value in values.items())
    return f"<{element} {attributes}>{inside}</{element}>"


def walls(lines=WALLS, **more):
    return "".join(
        tag("wall", xStart=a[0], yStart=a[1], xEnd=b[0], yEnd=b[1], **{"thickness": 10, "height": 245} | more)
        for a, b in lines
    )


def room(left, top, right, bottom, **more):
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return tag("room", "".join(tag("point", x=x, y=y) for x, y in corners), **more)


def thing(name, x, y, size, element="pieceOfFurniture", inside="", **more):
    return tag(element, inside, name=name, x=x, y=y, width=size[0], depth=size[1], height=size[2], **more)


def door(x=400, y=200, angle=1.5708, inside=SASH, name="Door", **more):
    return thing(name, x, y, (90, 14, 205), "doorOrWindow", inside, angle=angle, **more)


def sh3d(folder, *parts, member="Home.xml", data=None):
    with zipfile.ZipFile(path := folder / "home.sh3d", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, data or f"<home>{''.join(parts)}</home>")
    return path


def element(at, size, yaw=0.0, bottom=0.0, category="wall", **more):
    """The floor is 1.2 m under the origin. `at` is on the plan; `size` is width, height, depth."""
    c, s = cos(radians(yaw)), sin(radians(yaw))
    matrix = [c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, at[0], bottom + size[1] / 2 - 1.2, -at[1], 1]
    return {"transform": matrix, "dimensions": list(size), "category": {category: {}}} | more


def surface(a, b, height=2.5, bottom=0.0, **more):
    middle, turn = ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), atan2(b[1] - a[1], b[0] - a[0])
    return element(middle, (dist(a, b), height, 0), turn / radians(1), bottom, **more)


def scan(corners, missing=0, **lists):
    floor = {
        "transform": [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, -1.2, 0, 1],
        "dimensions": [1, 1, 0],
        "polygonCorners": [[x, y, 0] for x, y in corners],
    }
    sides = list(pairwise([*corners, corners[0]]))[missing:]
    return {"version": 2, "walls": [surface(*side) for side in sides], "floors": [floor]} | lists


def section(label, x, y):
    return {"label": label, "center": [x, 0, -y]}


def written(folder, data):
    (path := folder / "scan.json").write_text(json.dumps(data))
    return path
