"""Every menu command: its title, shortcut, icon and tooltip, and when it is available."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from app.state.document import State
from app.state.settings import THEMES
from app.ui.theme import set_icon
from engine.scene import Prop

Key = QKeySequence.StandardKey


class Spec(NamedTuple):
    title: str
    keys: str | Key = ""  # alternatives are separated by "; "
    icon: str = ""
    tip: str = ""
    needs: Callable[[State], object] | None = None


def _design(state: State) -> object:
    return state.draft.design


def _subject(state: State) -> object:
    return state.subject


def _document(state: State) -> object:
    return state.home.rooms or state.home.underlay if state.home else state.draft.design


def _one_room(state: State) -> object:
    return not state.whole


def _volume(state: State) -> object:
    return state.draft.has_volume


def _piece(state: State) -> object:
    return state.selected_piece


def _furniture(state: State) -> object:
    return any(not isinstance(piece, Prop) for piece in state.selected_pieces)


def _ownable(state: State) -> object:
    return any(not (piece.fixed or isinstance(piece, Prop)) for piece in state.selected_pieces)


def _opens(state: State) -> object:
    is_seen = state.viewpoint != "plan" and state.content != "volume"
    return is_seen and state.drawable and state.drawable.opening & state.selected_names


def _loose(state: State) -> object:
    return state.draft.scene and not all(piece.stays for piece in state.draft.scene.pieces)


CONTENTS = {
    "furnished": Spec("Furnished", "1", tip="The furnished room"),
    "volume": Spec("Volume", "2", tip="The voxels that the generator drew", needs=_one_room),
    "ghost": Spec("Both", "3", tip="The voxels, ghosted over the furniture", needs=_one_room),
    "split": Spec("Side by side", "4", tip="The room and its voxels, with linked cameras", needs=_one_room),
}
VIEWPOINTS = {
    "orbit": Spec("3D", "5", "orbit", "From outside, with the near walls cut away"),
    "plan": Spec("Plan", "6", "plan", "A dimensioned plan that you can edit"),
    "inside": Spec("Inside", "7", "eye", "From eye level"),
}
SPECS = {
    "new": Spec("&New room", Key.New, "new"),
    "new_home": Spec("New &home…", "Ctrl+Shift+N"),
    "open": Spec("&Open…", Key.Open, "open"),
    "trace": Spec("&Trace a picture…", icon="picture", tip="Put a picture or a PDF of a plan under yours"),
    "save": Spec("&Save", Key.Save, "save", needs=_document),
    "save_as": Spec("Save &as…", "Ctrl+Shift+S", needs=_document),
    "export": Spec("&Export…", "Ctrl+E", "export", "3D files, plans, pictures and batches", _subject),
    "export_gif": Spec(
        "Export A to B as a &GIF…", icon="film", needs=lambda state: all(state.draft.pins[:2])
    ),
    "photograph": Spec(
        "Ta&ke a photograph…",
        "Shift+P",
        "camera",
        "A photograph from here, with real light",
        lambda state: state.shown,
    ),
    "print": Spec(
        "&Print…", Key.Print, tip="The plan to scale, the furniture list and a picture", needs=_subject
    ),
    "export_pdf": Spec("Save as P&DF…", needs=_subject),
    "sources": Spec("&Libraries and models…", icon="library"),
    "quit": Spec("&Quit", "Ctrl+Q"),
    "undo": Spec("&Undo", Key.Undo, "undo"),
    "redo": Spec("&Redo", "Ctrl+Shift+Z; Ctrl+Y", "redo"),
    "add": Spec("&Add furniture…", "A", "add", "Add a piece from the catalogue", _design),
    "add_room": Spec("Add a r&oom", "N", "add_room", "Draw another room on the plan"),
    "my_furniture": Spec(
        "My &furniture…", "Shift+A", "mine", "List the furniture that you own, and arrange it here", _design
    ),
    "mine": Spec(
        "&Mine, or not mine", "O", "mine", "Yours: every design has it at this size, in any place", _ownable
    ),
    "save_mine": Spec(
        "&Save to My furniture",
        icon="save",
        tip="Save it to My furniture, for other rooms",
        needs=lambda state: any(piece.owned for piece in state.selected_pieces),
    ),
    "lock": Spec("&Lock or unlock", "L", "lock", "Locked: every design has it in this place", _furniture),
    "rotate": Spec("Rotate l&eft", "R", "turn", needs=_piece),
    "rotate_back": Spec("Rotate r&ight", "Shift+R", "turn_back", needs=_piece),
    "rotate_little": Spec("Rotate left by 15°", "[", needs=_piece),
    "rotate_little_back": Spec("Rotate right by 15°", "]", needs=_piece),
    "duplicate": Spec("Du&plicate", "Ctrl+D", "copy", needs=_piece),
    "delete": Spec("&Delete", "Del; Backspace", "delete", needs=lambda state: state.selection),
    "generate": Spec("&Generate", "G; Ctrl+G; F5", "generate", "A new design for the room or home on screen"),
    "redo_rest": Spec(
        "&Redo the rest",
        "",
        "generate",
        "Lock the pieces that you like, then generate the others again",
        lambda state: any(piece.locked for piece in state.draft.locks),
    ),
    "rearrange": Spec("Re&arrange", "Shift+G", "rearrange", "Exactly these pieces, in new places", _loose),
    "similar": Spec("More &like this", "M", "similar", needs=_volume),
    "turn": Spec("&Turn the layout", "T", "turn", needs=_volume),
    "mirror": Spec("&Mirror the layout", "Shift+T", "mirror", needs=_volume),
    "walls": Spec("&Wall colour…", tip="Or right-click one wall", needs=_design),
    "floor": Spec("Fl&oor…", needs=_design),
    "pin": Spec("&Pin for blending", "P", "pin", needs=_volume),
    "favourite": Spec("&Favourite", "F", "star", "Keep this design among the favourites", _subject),
    "compare": Spec("&Compare designs…", "C", tip="Up to four designs, side by side", needs=_subject),
    **CONTENTS,
    **VIEWPOINTS,
    "whole": Spec("The &whole home", "H", "back", needs=lambda state: state.room),
    "doors": Spec("&Open or shut its doors and drawers", "D", "door", "Or double-click one", _opens),
    "reset_view": Spec("&Reset the view", "0", "frame"),
    "imperial": Spec("&Feet and inches"),
    "room_panel": Spec("Room and design panel"),
    "inspector": Spec("Pieces and volume panel"),
    "gallery": Spec("Gallery and blend"),
    **{name: Spec(f"Theme: {title.lower()}") for name, title in THEMES.items()},
    "help": Spec("&Mouse and keys", "F1"),
    "log": Spec("Open the &log file"),
    "about": Spec("&About Roomsmith"),
}
PANELS = ("room_panel", "inspector", "gallery")
# "-" is a separator.
MENUS = {
    "&File": "new new_home open recent levels trace - save save_as - export export_gif photograph - "
    "print export_pdf - sources - quit",
    "&Edit": "undo redo - add add_room my_furniture - mine save_mine lock - "
    "rotate rotate_back rotate_little rotate_little_back duplicate delete",
    "&Design": "generate rearrange redo_rest similar - turn mirror - walls floor - pin favourite compare",
    "&View": " ".join(
        [*CONTENTS, "-", *VIEWPOINTS, "whole", "reset_view", "doors", "-", *PANELS, "-", "imperial", *THEMES]
    ),
    "&Help": "help log about",
}
_CHECKABLE = {*CONTENTS, *VIEWPOINTS, *PANELS, *THEMES, "imperial"}


def make_actions(window: QWidget) -> dict[str, QAction]:
    actions = {}
    for name, spec in SPECS.items():
        action = actions[name] = QAction(spec.title, window, checkable=name in _CHECKABLE)
        action.setObjectName(name)
        if spec.keys:
            action.setShortcuts(
                QKeySequence.listFromString(spec.keys) if isinstance(spec.keys, str) else spec.keys
            )
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((spec.tip or action.iconText()) + (f"  ({keys})" if keys else ""))
        if spec.icon and name not in _CHECKABLE:  # a tick takes the icon's place
            set_icon(action, spec.icon)
    return actions


def fill_menus(bar: QMenuBar, actions: Mapping[str, QAction], submenus: Mapping[str, QMenu]) -> None:
    for title, names in MENUS.items():
        menu = bar.addMenu(title)
        for name in names.split():
            if name == "-":
                menu.addSeparator()
            else:
                menu.addAction(submenus[name].menuAction() if name in submenus else actions[name])


def available(state: State) -> dict[str, bool]:
    return {name: bool(spec.needs(state)) for name, spec in SPECS.items() if spec.needs}
