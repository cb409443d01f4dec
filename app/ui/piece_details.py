"""The selected piece: its name and size, whether it is the user's or locked, its place, and other models."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from app.controllers import editing, furnishing
from app.controllers.controller import Controller, guarded
from app.controllers.thumbnails import Thumbnails
from app.state.document import State
from app.state.draft import Cancelled
from app.state.messages import title_of
from app.ui.controls import (
    STRETCH,
    Field,
    Segments,
    action_button,
    button,
    column,
    frame,
    label,
    read_length,
    read_side,
    row,
    rule,
    size_text,
)
from app.ui.look_picker import LookButton
from app.ui.piece_input import lock_icon
from app.ui.theme import set_icon
from app.ui.tiles import Card, Tiles
from engine.editing.measures import can_rise
from engine.errors import InputError
from engine.io.lengths import format_length
from engine.scene import Piece, Prop

if TYPE_CHECKING:
    from engine.placement.furnish import Alternative

SIDES = {"Width": "From side to side, seen from its front", "Depth": "From front to back", "Height": ""}
PLACES = {
    "From left": "From the left edge of the plan to the piece's left edge",
    "From bottom": "From the bottom edge of the plan to the piece's bottom edge",
    "Turn": "Degrees anticlockwise. At 0 it faces the bottom of the plan.",
    "Off floor": "From the floor to its underside",
}
PAGES = {"swap": ("Swap for", "Other models for this piece"), "place": ("Position", "Type where it stands")}
SCORES_TIP = (
    "The two terms that rank models. Distance: from the generated shape, or after an edit from "
    "the piece's own, in voxels. Collision: overlap with its neighbours."
)
TOOLS = ("rotate", "rotate_back", "duplicate", "delete")


def status_of(piece: Piece) -> str:
    """What the next design does with it."""
    if piece.fixed:
        return "Part of the building: no design moves it."
    if piece.locked:
        return "Every design has it in this place."
    return "Every design has it at this size, anywhere." if piece.owned else "The next design may replace it."


def _corner(piece: Piece, state: State) -> tuple[float, float]:
    """Metres from the plan's left and bottom edges: what a tape measure gives."""
    own, room = piece.polygon.bounds, state.draft.request.room.polygon.bounds
    return round(own[0] - room[0], 6) + 0.0, round(own[1] - room[1], 6) + 0.0


@guarded
def _type_side(controller: Controller, axis: int, text: str) -> None:
    if piece := controller.state.selected_piece:
        size = list(piece.size)
        size[axis] = read_side(text, controller.state.settings.imperial)
        editing.set_size(controller, (size[0], size[1], size[2]))


@guarded
def _type_place(controller: Controller, axis: int, text: str) -> None:
    state = controller.state
    if piece := state.selected_piece:
        point = list(piece.position)
        point[axis] += read_length(text, state.settings.imperial) - _corner(piece, state)[axis]
        editing.set_position(controller, (point[0], point[1]))


@guarded
def _type_turn(controller: Controller, text: str) -> None:
    try:
        degrees = float(text.replace("°", "").replace(",", "."))
    except ValueError as error:
        raise InputError("A turn is a number of degrees, such as 90.") from error
    editing.set_yaw(controller, degrees)


@guarded
def _type_elevation(controller: Controller, text: str) -> None:
    editing.set_elevation(controller, read_side(text, controller.state.settings.imperial))


def _captioned(fields: Mapping[str, Field], across: int) -> QWidget:
    """Each field's parent holds it and its caption."""
    grid = QGridLayout()
    grid.setSpacing(5)
    grid.setContentsMargins(0, 0, 0, 0)
    for number, (name, field) in enumerate(fields.items()):
        grid.addWidget(frame(column(label(name, "small"), field, spacing=1)), *divmod(number, across))
    return frame(grid)


class PieceDetails(QWidget):
    def __init__(
        self, controller: Controller, thumbnails: Thumbnails, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._controller, self._thumbnails = controller, thumbnails
        self.offers: tuple[Alternative, ...] = ()
        self._offered_for: object = None
        self.name, self._several = Field("Name", "Type a name for it"), label(role="strong")
        self.name.entered.connect(partial(editing.rename, controller))
        tools = [action_button(actions[name]) for name in TOOLS]
        self.sides = {name: Field(name, tip) for name, tip in SIDES.items()}
        self._size = _captioned(self.sides, 3)
        self.mine, self.lock = action_button(actions["mine"], "Mine"), action_button(actions["lock"], "Lock")
        self.save = action_button(actions["save_mine"])
        for toggle in (self.mine, self.lock):
            toggle.setCheckable(True)
            toggle.clicked.connect(
                lambda: self._show(controller.state)
            )  # it shows the document, not the click
        self.status = label(role="small", clip=True)
        self.pages, self._page = Segments(PAGES), "swap"
        self.pages.chosen.connect(self._turn_to)
        self.scores: QAbstractButton = button("Scores", self._show_offers, tip=SCORES_TIP, role="quiet")
        self.scores.setCheckable(True)
        self.alternatives = Tiles("Alternatives", thumbnails, QSize(121, 88), wrap=True)
        self.alternatives.setMinimumHeight(90)
        self.alternatives.chosen.connect(self._swap)
        self.places = {name: Field(name, tip) for name, tip in PLACES.items()}
        self._place = _captioned(self.places, 2)
        typed: list[Callable[[str], None]] = [
            *(partial(_type_side, controller, axis) for axis in range(3)),
            *(partial(_type_place, controller, axis) for axis in range(2)),
            partial(_type_turn, controller),
            partial(_type_elevation, controller),
        ]
        for field, command in zip((*self.sides.values(), *self.places.values()), typed, strict=True):
            field.entered.connect(command)
        self.setLayout(
            column(
                rule(),
                row((self.name, 1), (self._several, 1), 3, *tools, spacing=0),
                self._size,
                row((self.mine, 1), (self.lock, 1), LookButton(controller), self.save, spacing=5),
                self.status,
                row(self.pages, STRETCH, self.scores, spacing=0),
                (self.alternatives, 100),
                self._place,
                STRETCH,
                spacing=4,
            )
        )
        follow = controller.document.follow
        follow(
            lambda state: (state.selected_pieces, state.settings.imperial, state.draft.request.room),
            self._show,
        )
        follow(lambda state: (state.selection, state.drawable, state.info), self._find_offers)

    def _turn_to(self, page: str) -> None:
        self._page = page
        self._show(self._controller.state)

    def _show(self, state: State) -> None:
        chosen, piece, imperial = state.selected_pieces, state.selected_piece, state.settings.imperial
        self.setVisible(piece is not None)
        if not piece or not (scene := state.draft.scene):
            return
        one, furniture = len(chosen) == 1, not isinstance(piece, Prop)
        swaps = one and furniture and not piece.fixed
        page = self._page if swaps else "place"
        for widget, shown in (
            (self.name, one),
            (self._several, not one),
            (self._size, one),
            (self.mine, furniture and not piece.fixed),
            (self.lock, furniture),
            (self.save, piece.owned),
            (self.status, one and furniture),
            (self.pages, swaps),
            (self.scores, page == "swap"),
            (self.alternatives, page == "swap"),
            (self._place, one and page == "place"),
            (self.places["Off floor"].parentWidget(), can_rise(scene, piece, state.info.entries)),
        ):
            assert widget
            widget.setVisible(shown)
        self._several.setText(f"{len(chosen)} pieces")
        self.name.show_text(title_of(piece))
        self.name.setCursorPosition(self.name.cursorPosition() * self.name.hasFocus())
        for field, side in zip(self.sides.values(), piece.size, strict=True):
            field.show_text(format_length(side, imperial))
        left, bottom, up = (format_length(each, imperial) for each in (*_corner(piece, state), piece.bottom))
        texts = (left, bottom, f"{round(piece.yaw, 1) % 360:g}°", up)
        for field, text in zip(self.places.values(), texts, strict=True):
            field.show_text(text)
        self.mine.setChecked(piece.owned)
        self.lock.setChecked(piece.stays)
        self.lock.setText(" Fixed" if piece.fixed else " Locked" if piece.locked else " Lock")
        set_icon(self.lock, lock_icon(piece))
        self.status.setText(status_of(piece))
        self._show_offers()

    def _find_offers(self, state: State) -> None:
        piece, drawable, controller = state.selected_piece, state.drawable, self._controller
        if (key := piece and (piece.name, piece.label)) != self._offered_for:
            self._offered_for, self.alternatives.empty_text = key, ""
            self.offers = ()
            self._show_offers()
            self.alternatives.scrollToTop()
        if not (piece and drawable):
            controller.engine.cancel("probe", "alternatives")
            return

        def find(_: Cancelled) -> tuple[Alternative, ...]:
            from engine.editing.alternatives import alternatives

            return alternatives(drawable.design, piece.name, controller.backend.designer.catalogue)

        controller.engine.submit("probe", find, self._arrive, key="alternatives")

    def _arrive(self, offers: tuple[Alternative, ...]) -> None:
        self.offers, self.alternatives.empty_text = offers, "No other model fits here."
        self._show_offers()

    def _show_offers(self) -> None:
        state, cards = self._controller.state, []
        piece = state.selected_piece
        for offer in self.offers if piece else ():
            assert piece
            entry, is_current = offer.entry, offer.entry.id == piece.model
            size = size_text(piece.size if is_current or piece.owned else entry.size, state.settings.imperial)
            terms = f"distance {offer.chamfer:.2f}\ncollision {offer.collision:.0%}"
            caption = terms if self.scores.isChecked() else f"{entry.title}\n{size}"
            picture = partial(self._thumbnails.of_model, entry)
            cards.append(Card(caption, picture, f"{entry.title}\n{size}\n{terms}", is_current))
        self.alternatives.show_cards(cards)

    def _swap(self, number: int) -> None:
        if not self.alternatives.cards[number].current:
            furnishing.swap(self._controller, self.offers[number])
            self.alternatives.scrollToTop()
