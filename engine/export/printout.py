"""A design laid out on paper: its plan to scale, its furniture list and a picture."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from PIL.Image import Image

from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.export.common import one_line
from engine.export.furniture_list import Item, items_by_room
from engine.export.plan import bounds_of, draw_plan, draw_scale
from engine.export.plan_furniture import draw_badge
from engine.export.plan_titles import facts_of, room_titles, title_of
from engine.export.sheet import FAINT, INK, Sheet, text_width
from engine.home import Home, scenes_of
from engine.room import Point2
from engine.scene import Scene

SCALES = (20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000, 2000)
IMPERIAL_SCALES = (16, 24, 32, 48, 64, 96, 128, 192, 384, 768, 1536)  # 3/4" to a foot, 1/2", 3/8" and so on
_LETTERING = 1.2  # times that of the SVG plan
# Millimetres of paper:
_SMALLEST_PAPER = 140.0
_MARGIN, _HEADER, _SCALE_BAR = 15.0, 16.0, 20.0
_FIGURES = 16.0  # the least that walls and dimensions add to a room's width
_TEXT, _LINE, _PADDING = 2.9, 3.8, 1.8  # of the list
_SMALLEST_PICTURE = 65.0
_LIST_SHARE = 0.4  # the most of a page's height that the plan of a home's room leaves to its list
# Where each begins, as a share of the page's width between its margins.
_COLUMNS = {"Name": 0.045, "Kind": 0.35, "W × D × H": 0.57, "Count": 0.82, "Note": 0.9}


class _Page:
    """A sheet as a piece of paper, on which places are in millimetres from the top left corner."""

    def __init__(self, sheet: Sheet, corner: Point2, paper: Point2) -> None:
        self.sheet, self.corner, self.paper = sheet, corner, paper
        self.width, self.end = paper[0] - 2 * _MARGIN, paper[1] - _MARGIN
        self.top = _MARGIN + _HEADER  # of what is still free
        sheet.page = (*self.at(0, paper[1]), *self.at(paper[0], 0))
        sheet.layer("key")

    def at(self, x: float, y: float) -> Point2:
        return self.corner[0] + x * self.sheet.scale / 1000, self.corner[1] - y * self.sheet.scale / 1000

    def write(self, text: str, x: float, y: float, size: float, anchor: str = "start", **style: Any) -> None:
        size *= self.sheet.scale / 1000 / self.sheet.pen
        self.sheet.text(text, self.at(x, y), size, anchor=anchor, **style)

    def rule(self, colour: str) -> None:
        ends = self.at(_MARGIN, self.top), self.at(_MARGIN + self.width, self.top)
        self.sheet.line(*ends, colour=colour, width=0.006)

    def following(self) -> "_Page":
        return _Page(Sheet(self.corner, "", self.sheet.scale, _LETTERING), self.corner, self.paper)


def lay_out(
    subject: Scene | Home, catalogue: Catalogue, paper: Point2, imperial: bool, picture: Image | None
) -> list[Sheet]:
    """Pages of `paper` (width and height in millimetres), with each plan at the largest scale that fits.

    A home's plan and picture are followed by the plan and list of each furnished room.
    """
    if min(paper) < _SMALLEST_PAPER:
        raise InputError(f"The paper must be at least {_SMALLEST_PAPER:g} mm each way, as A5 is.")
    items, scenes = items_by_room(subject), scenes_of(subject)

    def section(shown: Scene | Home, own: Sequence[Item], spare: float = 0.0) -> list[_Page]:
        pages = [_plan_page(shown, catalogue, paper, imperial, {"": own}, spare)]
        _add_list(pages, own, imperial)
        return pages

    sections = [(title_of(subject), subject, first := section(subject, items.get("", ())))]
    if picture:
        _add_picture(first, picture)
    for name, title in room_titles(subject).items():
        if items[name] or not any(items.values()):
            spare = min((len(items[name]) + 4) * (_LINE + _PADDING), _LIST_SHARE * paper[1])
            sections.append((title, scenes[name], section(scenes[name], items[name], spare)))
    for title, shown, pages in sections:
        for page in pages:
            page.write(title[:30], _MARGIN, _MARGIN + 3, 6.5, bold=True)
            page.write(facts_of(shown, imperial), _MARGIN, _MARGIN + 10, 3.2, colour=FAINT)
    every, right = [page for _, _, pages in sections for page in pages], paper[0] - _MARGIN
    for number, page in enumerate(every, 1):
        page.write(f"Page {number} of {len(every)}", right, _MARGIN + 10, 3.2, "end", colour=FAINT)
    for _, _, (page, *_) in sections:
        page.write(f"Scale 1:{page.sheet.scale}", right, _MARGIN + 3.8, 4.2, "end")
    return [page.sheet for page in every]


def _plan_page(
    subject: Scene | Home,
    catalogue: Catalogue,
    paper: Point2,
    imperial: bool,
    items: Mapping[str, Sequence[Item]],
    spare: float,
) -> _Page:
    """`spare` millimetres stay free under the plan."""
    space = paper[0] - 2 * _MARGIN, paper[1] - 2 * _MARGIN - _HEADER - _SCALE_BAR - spare

    def fits(bounds: Sequence[float], scale: int, extra: float) -> bool:
        return all((bounds[axis + 2] - bounds[axis]) * 1000 / scale + extra <= space[axis] for axis in (0, 1))

    bounds = bounds_of(subject)
    for scale in (s for s in (IMPERIAL_SCALES if imperial else SCALES) if fits(bounds, s, _FIGURES)):
        sheet = Sheet(bounds[:2], title_of(subject), scale, _LETTERING)
        draw_plan(sheet, subject, catalogue, imperial, items)
        if fits(sheet.bounds, scale, 0):
            (left, bottom, right, top), metres = sheet.bounds, scale / 1000
            corner = (left + right - paper[0] * metres) / 2, top + (_MARGIN + _HEADER) * metres
            page = _Page(sheet, corner, paper)
            page.top += (top - bottom) / metres + _SCALE_BAR
            draw_scale(sheet, subject, page.at(_MARGIN, page.top - 14), imperial)
            return page
    raise InputError("The plan does not fit on a page: some furniture lies far outside the room.")


def _add_list(pages: list[_Page], items: Sequence[Item], imperial: bool) -> None:
    starts = [_MARGIN + share * pages[0].width for share in (*_COLUMNS.values(), 1.01)]

    def wrapped(cells: Sequence[str]) -> list[list[str]]:
        return [
            _lines(cell, end - start - 2) for cell, start, end in zip(cells, starts, starts[1:], strict=False)
        ]

    def height(row: list[list[str]]) -> float:
        return max(map(len, row)) * _LINE + _PADDING

    def write(page: _Page, row: list[list[str]], *, bold: bool) -> None:
        for lines, start in zip(row, starts, strict=False):
            for number, line in enumerate(lines):
                page.write(line, start, page.top + _PADDING / 2 + (number + 0.5) * _LINE, _TEXT, bold=bold)
        page.top += height(row)
        page.rule(INK if bold else "#d5d8dc")

    headings = [[title] for title in _COLUMNS]
    for item in items:
        name = item.name.replace("_", " ") or item.kind
        row = wrapped([name, item.kind, item.size_text(imperial), str(len(item.pieces)), item.note])
        is_first = item is items[0]
        if is_full := pages[-1].top + height(row) + 3 * height(headings) * is_first > pages[-1].end:
            pages.append(pages[-1].following())
        page = pages[-1]
        if is_first or is_full:
            write(page, headings, bold=True)
        draw_badge(page.sheet, item, page.at(_MARGIN + 2.2, page.top + (_PADDING + _LINE) / 2))
        write(page, row, bold=False)


def _lines(text: str, width: float) -> list[str]:
    text = one_line(text)
    letters = width / _TEXT * len(text) / (text_width(text) or 1)
    return textwrap.wrap(text, max(int(letters), 1), max_lines=12, placeholder="…")


def _add_picture(pages: list[_Page], picture: Image) -> None:
    pages[-1].top += 6
    if pages[-1].end - pages[-1].top < _SMALLEST_PICTURE:
        pages.append(pages[-1].following())
    page = pages[-1]
    pixel = min(page.width / picture.width, (page.end - page.top) / picture.height)
    left, right = ((page.paper[0] + side * picture.width * pixel) / 2 for side in (-1, 1))
    page.sheet.picture(
        picture, (*page.at(left, page.top + picture.height * pixel), *page.at(right, page.top))
    )
