"""What is asked of the designer: seed, style, wishes, λ and clutter."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QComboBox, QGridLayout, QMenu, QWidget

from app.controllers import designing
from app.controllers.controller import Controller
from app.state.document import Notice, State
from app.state.messages import counted, kind_title
from app.ui.controls import (
    STRETCH,
    Field,
    action_button,
    button,
    clear,
    column,
    describe,
    frame,
    icon_button,
    label,
    literal,
    row,
    slider,
)
from engine.tables.classes import label_and_kind, rule_for
from engine.wishes import Wish

LAMBDA_STEPS = 100
LAMBDA_HALFWAY, LAMBDA_MOST = 1.0, 20.0
_CURVE = (LAMBDA_MOST / LAMBDA_HALFWAY - 1) ** 2  # an exponential through 0, halfway and most
CLUTTER_STEPS = 20
CLUTTER_WORDS = {0.0: "None", 0.2: "Sparse", 0.4: "Tidy", 0.75: "Homely", 1.0: "Lived-in"}  # up to each
WISH_COUNTS = (2, 3, 4, 6)  # of seats; a room has at most two or three of anything else


def weight_at(position: int) -> float:
    return float(f"{LAMBDA_MOST * (_CURVE ** (position / LAMBDA_STEPS) - 1) / (_CURVE - 1):.2g}")


class DesignPanel(QWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        self.seed = Field("Seed", "The same seed in the same room always gives the same design")
        self.seed.entered.connect(partial(designing.set_seed, controller))
        self.copy_seed = icon_button("copy", "Copy the seed", self._copy_seed)
        self.style_choice = describe(QComboBox(), "Style", "Changes materials and colours, and moves nothing")
        self.style_choice.activated.connect(
            lambda: designing.set_style(controller, self.style_choice.currentData())
        )
        self.add_wish = button(
            "Must or must not", icon="add", tip="Ask for a piece, or rule one out", role="quiet"
        )
        self.wish_menu = QMenu(self)
        self.add_wish.setMenu(self.wish_menu)
        self.wishes = column(spacing=3)
        effect = "Chooses models for the same layout. Low: the closest shape. High: the least overlap."
        self.weight = slider("Collision weight λ", effect, 0, LAMBDA_STEPS)
        self.weight.valueChanged.connect(
            lambda position: designing.set_collision_weight(controller, weight_at(position))
        )
        self.weight.sliderReleased.connect(controller.end_gesture)
        self._weight_value, self._weight_effect = label(role="strong"), label(role="small")
        effect = "Rugs, plants and small things, from none to lived-in. The furniture stays as it is."
        self.clutter = slider("Clutter", effect, 0, CLUTTER_STEPS)
        self.clutter.valueChanged.connect(
            lambda step: designing.set_clutter(controller, step / CLUTTER_STEPS)
        )
        self.clutter.sliderReleased.connect(controller.end_gesture)
        self._clutter_word = label(role="small")
        self._clutter_word.setMinimumWidth(48)
        self._clutter_word.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        form = QGridLayout()
        form.setSpacing(6)
        form.setColumnStretch(1, 1)
        form.setColumnMinimumWidth(0, 48)
        captions = [label(name, "muted") for name in ("Seed", "Style", "Wishes")]
        for number, each in enumerate(captions):
            form.addWidget(each, number, 0)
        form.addLayout(row(self.seed, self.copy_seed, spacing=2), 0, 1)
        form.addWidget(self.style_choice, 1, 1)
        form.addLayout(row(self.add_wish, STRETCH), 2, 1)
        turns = [action_button(actions[name]) for name in ("turn", "mirror")]
        header = row(label("Design", "heading"), STRETCH, *turns, spacing=1)
        caption = row(label("Avoid collisions", "muted"), STRETCH, self._weight_value)
        weight = column(caption, self.weight, self._weight_effect, spacing=1)
        clutter = row(label("Clutter", "muted"), 4, (self.clutter, 1), self._clutter_word)
        self.setLayout(column(header, form, self.wishes, weight, clutter, spacing=6))
        watch = controller.document.watch
        watch(_seed_of, self._show_seed)
        controller.document.follow(lambda state: (state.info, _style_of(state)), self._show_styles)
        watch(lambda state: state.info.wish_names.get(state.draft.request.room.type, ()), self._offer_wishes)
        for part in (*turns, self.add_wish, captions[-1]):  # they are about one room
            watch(lambda state: state.whole, part.setHidden)
        controller.document.follow(
            lambda state: (state.draft.request.wishes, state.draft.request.rearrange, state.draft.assigned),
            self._show_wishes,
        )
        watch(lambda state: state.draft.request.collision_weight, self._show_weight)
        watch(lambda state: state.draft.request.clutter, self._show_clutter)
        watch(_takes_weight, self.weight.setEnabled)
        watch(lambda state: state.changed, self._show_effect)

    def _show_seed(self, seed: str) -> None:
        self.seed.show_text(seed if seed.isdecimal() else "")
        self.seed.setPlaceholderText("" if seed.isdecimal() else seed)
        self.copy_seed.setEnabled(seed.isdecimal())

    def _copy_seed(self) -> None:
        QGuiApplication.clipboard().setText(self.seed.text())
        self._controller.tell(Notice(f"Copied the seed {self.seed.text()}."))

    def _show_styles(self, state: State) -> None:
        self.style_choice.clear()
        self.style_choice.addItem("Varied", None)
        for name, title in state.info.styles.items():
            self.style_choice.addItem(title, name)
        self.style_choice.setCurrentIndex(max(self.style_choice.findData(_style_of(state)), 0))

    def _offer_wishes(self, names: tuple[str, ...]) -> None:
        for submenu in self.wish_menu.findChildren(QMenu):
            submenu.deleteLater()
        self.wish_menu.clear()
        self.add_wish.setEnabled(bool(names))
        for name in sorted(names, key=lambda name: _title(name).lower()):
            submenu = self.wish_menu.addMenu(literal(_title(name)))
            for wish in _wishes_for(name):
                submenu.addAction(
                    _wish_text(wish).capitalize(), partial(designing.set_wish, self._controller, name, wish)
                )

    def _show_wishes(self, state: State) -> None:
        """A rearrangement takes none, so they wait until it ends."""
        clear(self.wishes)
        request = state.draft.request
        if request.rearrange:
            end = partial(designing.generate, self._controller)
            self._add_chip("Rearranging", "these pieces only", "Generate whole designs again", end)
            return
        if assigned := [wish for wish in request.wishes if wish in state.draft.assigned]:
            said = ", ".join(f"{wish.name.replace('_', ' ')} ({_wish_text(wish)})" for wish in assigned)
            free = partial(designing.drop_assigned, self._controller)
            self._add_chip("Its part in the home", "", f"Drop what the other rooms ask of it: {said}", free)
        for wish in (wish for wish in request.wishes if wish not in assigned):
            drop = partial(designing.set_wish, self._controller, wish.name, None)
            self._add_chip(_title(wish.name), _wish_text(wish), f"Drop the wish: {wish}", drop)

    def _add_chip(self, name: str, detail: str, tip: str, drop: Callable[[], object]) -> None:
        remove = icon_button("close", tip, drop)
        remove.setIconSize(QSize(13, 13))
        chip = row(label(name, clip=True), label(detail, "muted"), STRETCH, remove, margins=(9, 0, 0, 0))
        self.wishes.addWidget(describe(frame(chip, "segments"), name, tip))

    def _show_weight(self, weight: float) -> None:
        self._weight_value.setText(f"λ = {weight:g}")
        if weight_at(self.weight.value()) != weight:
            self.weight.blockSignals(True)
            self.weight.setValue(min(range(LAMBDA_STEPS + 1), key=lambda step: abs(weight_at(step) - weight)))
            self.weight.blockSignals(False)

    def _show_clutter(self, clutter: float) -> None:
        self._clutter_word.setText(next(word for most, word in CLUTTER_WORDS.items() if clutter <= most))
        with QSignalBlocker(self.clutter):
            self.clutter.setValue(round(clutter * CLUTTER_STEPS))

    def _show_effect(self, changed: frozenset[str] | None) -> None:
        if changed is None:
            text = "Same layout, other models"
        elif changed:
            text = f"{counted(len(changed), 'piece')} changed"
        elif self._controller.draft.edited:
            text = "No change. Your own pieces stay"
        else:
            text = "The same models still fit best"
        self._weight_effect.setText(text)


def _title(name: str) -> str:
    return kind_title(*label_and_kind(name))


def _wishes_for(name: str) -> list[Wish]:
    rule = rule_for(*label_and_kind(name))
    counts = WISH_COUNTS if rule.sits_at else WISH_COUNTS[: 1 if rule.sole else 2]
    exact = [Wish(name, count, count) for count in (1, *counts)]
    return [Wish(name), Wish.forbid(name), *exact, *(Wish(name, count) for count in counts if not rule.sole)]


def _wish_text(wish: Wish) -> str:
    if wish.least == wish.most != 0:
        return f"exactly {'one' if wish.least == 1 else wish.least}"
    if wish.most is None:
        return "must have" if wish.least == 1 else f"at least {wish.least}"
    return "must not have" if wish.most == 0 else f"{wish.least} to {wish.most}"


def _style_of(state: State) -> str | None:
    return state.home.style if state.home else state.draft.request.style


def _takes_weight(state: State) -> bool:
    if state.home and state.whole:
        return any(draft.scene and draft.scene.recipe for draft in state.home.rooms.values())
    return state.draft.has_volume and not state.draft.request.rearrange


def _seed_of(state: State) -> str:
    """The seed, or why this design has none."""
    draft = state.draft
    if state.home and state.whole:
        return str(state.home.seed)
    if draft.request.like:
        return "A variation"
    if draft.tasks or draft.problem or not draft.scene:
        return "A blend" if draft.point else str(draft.request.seed)
    recipe = draft.scene.recipe
    return "None" if not recipe else "A blend" if recipe.seed is None else str(recipe.seed)
