"""Trace an estate agent's picture of a home in the real window, and say how near each room comes.

xvfb-run -a -s "-screen 0 1920x1200x24" python -m benchmarks.tracing [HOME.json] [--shot FILE.jpg]

The picture is made from the home, by default the built-in two-bedroom flat. The pointer goes to the pixel
nearest to each true corner, with the whole picture in view: a person aims worse, but can zoom in.
"""

import argparse
from pathlib import Path

import shapely
from PIL import Image, ImageDraw, ImageFont
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QMenu

from app.state.messages import room_title
from engine.editing.built_in_homes import built_in_homes
from engine.export.plan_openings import symbol_of
from engine.geometry.home_walls import hole_of, home_walls
from engine.home import Home
from engine.room import Point2
from engine.rules.home_check import passing_rank
from engine.scene_file.homes import read_home
from tests.app.window.driver import Driver, private_window

PIXELS = 130  # a metre
MARGIN, OUTER_WALL, BAR = 1.2, 0.3, 5.0  # metres
FLOOR, GLASS = "#f3e7d3", "#bbddee"
FLOORS = {"bathroom": "#cfe6ef", "balcony": "#dfe8cf"}


def agents_picture(home: Home) -> tuple[Image.Image, Point2, list[Point2]]:
    """With the place of its top left corner, and the ends of its scale bar, in the home's frame."""
    walls = home_walls(home, OUTER_WALL)
    left, bottom, right, top = walls.footprint.buffer(MARGIN).bounds
    image = Image.new("RGB", (round((right - left) * PIXELS), round((top - bottom) * PIXELS)), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(28)
    bar = [(left + MARGIN + along, bottom + MARGIN / 2) for along in (0, BAR)]

    def pixels(shape: shapely.Geometry) -> list[Point2]:
        return [((x - left) * PIXELS, (top - y) * PIXELS) for x, y in shapely.get_coordinates(shape).tolist()]

    for part in shapely.get_parts(walls.footprint):
        pen.polygon(pixels(part.exterior), "#222222")
    for name, room in home.plan:
        pen.polygon(pixels(room.polygon), FLOORS.get(room.type, FLOOR))
        pen.text(pixels(room.polygon.point_on_surface())[0], room_title(name).upper(), "black", font, "mm")
    for name, opening, thickness in walls.openings:
        room = home.rooms[name].room
        pen.polygon(pixels(hole_of(room, opening, thickness)), GLASS if opening.kind == "window" else FLOOR)
        for sweep in (
            shape for mark, shape in symbol_of(room, opening, thickness or 0.05) if mark == "sweep"
        ):
            pen.line(pixels(sweep), "#444444", 2)
    pen.line(pixels(shapely.LineString(bar)), "black", 5)
    pen.text(pixels(shapely.Point(bar[1]))[0], f"  {BAR:.0f} m", "black", font, "lm")
    return image, (left, top), bar


def trace(user: Driver, home: Home, folder: Path, shot: Path | None) -> None:
    image, (left, top), bar = agents_picture(home)
    image.save(folder / "flat.jpg")
    user.drop(folder / "flat.jpg")
    user.settle()
    plan = user.window.canvas.home_plan

    def laid(point: Point2) -> Point2:
        picture = user.controller.home.underlay
        factor = picture.width * PIXELS / image.width
        return picture.corner[0] + (point[0] - left) * factor, picture.corner[1] + (point[1] - top) * factor

    def at(point: Point2) -> QPointF:
        return plan.paper.at(laid(point))

    plan.repaint()  # which has the picture decoded
    user.settle()
    for end in bar:
        user.click(plan, at(end))
    user.type(plan.tool.field, str(BAR))
    print(f"The scale is out by {user.controller.home.underlay.width * PIXELS / image.width - 1:+.1%}.")
    for number, (name, room) in enumerate(sorted(home.plan, key=lambda row: passing_rank(row[1].type))):
        if room.polygon.area > 0.97 * room.polygon.envelope.area:
            user.drag(plan, at(room.polygon.bounds[:2]), at(room.polygon.bounds[2:]))
        else:
            for corner in room.polygon.simplify(0.06).exterior.coords:
                user.click(plan, at(corner))
        menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu), user.notices
        if shot and number == len(home.rooms) // 2:
            user.window.canvas.grab().save(str(shot), quality=85)
        entries = {each.text(): each for each in menu.actions()}
        user.click(menu, menu.actionGeometry(entries.get(room_title(room.type), entries["Hall"])).center())
        user.settle()
        drawn, true = user.controller.home.home.plan[-1][1].polygon, shapely.Polygon(map(laid, room.outline))
        worst = drawn.hausdorff_distance(true)
        print(
            f"{name:16} {room.polygon.area:5.1f} m², traced {drawn.area:5.1f} m², at most {worst:.2f} m off"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", nargs="?", type=Path)
    parser.add_argument("--shot", type=Path)
    arguments = parser.parse_args()
    home = read_home(arguments.home) if arguments.home else built_in_homes()["Two-bedroom flat"]
    with private_window((1440, 900)) as (user, folder):
        user.window.gallery.close()
        trace(user, home, folder, arguments.shot)


if __name__ == "__main__":
    main()
