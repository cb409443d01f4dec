"""The table of small things."""

from engine.props.models import food, ornaments, personal, study, tableware
from engine.props.models.sort import Sort
from engine.scene import Piece, Prop

SORTS = tableware.SORTS | food.SORTS | study.SORTS | ornaments.SORTS | personal.SORTS
# A prop that states no kind is of the first sort that has its label.
_BY_LABEL = {sort.label: sort for sort in reversed(SORTS.values())} | SORTS
SMALL_LABELS = frozenset(filter(None, _BY_LABEL))


def sort_of(prop: Prop) -> Sort | None:
    """None for a rug, a house plant, and whatever is drawn as furniture is."""
    sort = SORTS.get(prop.kind or "")
    return None if prop.model else sort if sort and sort.label == prop.label else _BY_LABEL.get(prop.label)


def is_small(piece: Piece) -> bool:
    """Whether it is a small thing, such as a book: no rug, house plant or piece of furniture."""
    return isinstance(piece, Prop) and sort_of(piece) is not None


def seat_height(prop: Prop) -> float:
    """The height in the room, in metres, at which another thing stands on it or in it."""
    sort = sort_of(prop)
    return prop.bottom + prop.size[2] * (sort.body[0].zs[1] if sort else 1)
