"""What a drawing's loose text says: the names of its rooms and of its floors. Metres."""

import re
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from engine.plans.dxf_marks import ROLES, Text, check_count
from engine.plans.guessing import type_named
from engine.plans.names import plain_words
from engine.plans.survey import Label

MAX_PHRASES = 10_000  # texts that may be names
_LONGEST, _MOST_WORDS = 40, 4  # of a name; more is a remark
_SMALLER = 0.75  # than the largest name in a room, and a text is about something else, such as a shower
_APART = 1.2  # rooms that are farther apart are on different levels
# A room's area, size or height, from there to the end of the line.
_FIGURES = re.compile(r"(\b\w+ ?[:=] ?)?\(?\b\d+([.,]\d| ?(m²|m2|qm|sq|ft|sf\b|[x×'\"])).*", re.IGNORECASE)
_LEVEL = re.compile(
    r"\b(floor|level|storey|basement|attic|etage|niveau|rez|rdc|\w*geschoss|[eoudk]g|planta|piso|piano|"
    r"verdieping|begane|pavimento|andar)\b"
)


class Phrases:
    """The texts that are short enough for names, without their figures."""

    def __init__(self, texts: Sequence[Text]) -> None:
        check_count(len(texts), 10 * MAX_PHRASES, "texts")
        self.texts = []
        for text in (text for text in texts if ROLES[text.role] != "furniture"):
            name = " ".join(words := _FIGURES.sub("", text.words[:200]).split())
            if any(map(str.isalpha, name)) and len(name) <= _LONGEST and len(words) <= _MOST_WORDS:
                is_shouted = name.isupper() and len(name) > 3
                self.texts.append(text._replace(words=name.capitalize() if is_shouted else name))
        check_count(len(self.texts), MAX_PHRASES, "short texts")
        self.places = shapely.STRtree(shapely.points(np.reshape([text.at for text in self.texts], (-1, 2))))

    def labels(self, floor: Polygon) -> list[Label]:
        """The names of kinds of room in it; or else the largest text on a layer of rooms."""
        inside = [self.texts[index] for index in sorted(self.places.query(floor, "contains"))]
        inside.sort(key=lambda text: -text.height)
        names = [text for text in inside[:50] if type_named(text.words)]
        names = names or [text for text in inside if ROLES[text.role] == "room"][:1]
        names = [text for text in names if text.height >= _SMALLER * names[0].height]
        return [Label(text.words, tuple(text.at.tolist())) for text in names]

    def levels(self, floors: Sequence[Polygon]) -> dict[str, list[Polygon]]:
        """From left to right, each under the largest of the titles that are nearest to it."""
        groups = shapely.get_parts(shapely.union_all(shapely.buffer(floors, _APART / 2, quad_segs=2)))
        plans, titles = shapely.STRtree(sorted(groups, key=lambda group: group.bounds)), dict[int, str]()
        for text in sorted(self.texts, key=lambda text: -text.height):
            if _LEVEL.search(plain_words(text.words)):
                titles.setdefault(int(plans.nearest(shapely.Point(text.at))), text.words)
        levels, tree = dict[str, list[Polygon]](), shapely.STRtree(floors)
        for number, group in enumerate(plans.geometries):
            name = titles.get(number, f"Plan {number + 1}")
            name += f" ({number + 1})" * (name in levels)
            levels[name] = [floors[index] for index in sorted(tree.query(group, "intersects"))]
        return levels
