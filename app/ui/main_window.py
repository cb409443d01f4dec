"""The window: lays the panels out, and binds the menus to commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QUrl
from PySide6.QtGui import (
    QCloseEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
)
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedLayout, QWidget

from app.controllers import designing, editing
from app.controllers.controller import Controller
from app.controllers.exporting import ANIMATION
from app.controllers.files import Files
from app.controllers.gallery import Gallery
from app.controllers.my_furniture import MyFurniture
from app.controllers.recovery import Recovery
from app.controllers.sources import Sources
from app.controllers.thumbnails import Thumbnails
from app.state.camera import Lens
from app.state.document import State
from app.state.settings import THEMES, log_path
from app.ui import help
from app.ui.actions import CONTENTS, PANELS, VIEWPOINTS, available, fill_menus, make_actions
from app.ui.blend_panel import BlendPanel
from app.ui.canvas import Canvas
from app.ui.catalogue_dialog import CatalogueDialog
from app.ui.controls import STRETCH, Field, Segments, column, frame, literal, row, rule, scrolling
from app.ui.design_panel import DesignPanel
from app.ui.export_dialog import ExportDialog
from app.ui.file_menu import FileMenu
from app.ui.gallery_strip import GalleryStrip
from app.ui.home_panel import HomePanel
from app.ui.look_picker import offer_room_looks
from app.ui.my_furniture_dialog import MyFurnitureDialog
from app.ui.new_home_dialog import NewHomeDialog
from app.ui.photograph_dialog import PhotographDialog
from app.ui.piece_input import lock_icon
from app.ui.pieces_panel import PiecesPanel
from app.ui.plan_tools import PICTURE_SUFFIXES, ROOM, pick_up_for_home
from app.ui.printing import ask_to_print
from app.ui.room_panel import RoomPanel
from app.ui.rooms_panel import RoomsPanel
from app.ui.sources_dialog import SourcesDialog
from app.ui.status import StatusBar
from app.ui.theme import apply_theme, set_icon
from app.ui.toolbar import Toolbar
from app.ui.volume_panel import VolumePanel

FIRST_SIZE = (1440, 900)
FRAME = QSize(8, 40)  # its border and title bar, which are not known until it is shown
ROTATIONS = {"rotate": 90, "rotate_back": -90, "rotate_little": 15, "rotate_little_back": -15}
INSPECTORS = {
    "pieces": ("Pieces", "The furniture in this design"),
    "volume": ("Volume", "The voxels behind this design"),
}


class MainWindow(QMainWindow):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.controller, self._may_close = controller, False
        self.files, self.gallery, self.sources = Files(controller), Gallery(controller), Sources(controller)
        self.thumbnails, self.my_furniture = Thumbnails(controller), MyFurniture(controller)
        self.thumbnails.scale = self.devicePixelRatioF()
        self.file_menu = FileMenu(controller, self.files, self)
        self.recovery = Recovery(controller, self.files, self.file_menu.confirm)
        controller.document.watch(lambda state: state.settings.theme, lambda _: self._restyle())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.commands = make_actions(self)
        submenus = {"recent": self.file_menu.recent, "levels": self.file_menu.levels}
        fill_menus(self.menuBar(), self.commands, submenus)
        self._sources_dialog: SourcesDialog | None = None
        self.photograph_dialog: PhotographDialog | None = None
        self._build()
        self._bind()
        self._restore_layout()

    def _build(self) -> None:
        """Made in the order that Tab visits them."""
        controller, commands, thumbnails = self.controller, self.commands, self.thumbnails
        self.toolbar = Toolbar(controller, commands)
        self.room_panel, self.home_panel = RoomPanel(controller), HomePanel(controller, commands)
        self.design_panel = DesignPanel(controller, commands)
        self.canvas = Canvas(controller, commands)
        self.room_panel.plan.hinted.connect(self.canvas.show_hint)
        self.home_panel.hinted.connect(self.canvas.show_hint)
        self.inspectors = Segments(INSPECTORS)
        self.pieces_panel = PiecesPanel(controller, thumbnails, commands)
        self.volume_panel = VolumePanel(controller)
        self.rooms_panel = RoomsPanel(controller)
        self.gallery_strip = GalleryStrip(controller, self.gallery, thumbnails, commands)
        self.blend_panel = BlendPanel(controller, self.gallery, thumbnails, commands)
        self.status = StatusBar(controller)
        self.setStatusBar(self.status)

        request = ((self.room_panel, 20), (self.home_panel, 20), rule(), self.design_panel, STRETCH)
        left = column(*request, spacing=10, margins=(14, 12, 14, 8))
        self._inspector_pages = QStackedLayout()
        for page in (self.pieces_panel, self.volume_panel):
            self._inspector_pages.addWidget(scrolling(frame(column(page, margins=(12, 0, 12, 8)), "panel")))
        self._inspector = frame(column(row(self.inspectors, margins=(12, 10, 12, 2)), self._inspector_pages))
        self._rooms = scrolling(frame(column(self.rooms_panel, margins=(5, 8, 5, 8)), "panel"))
        right = column(self._inspector, self._rooms, spacing=0)
        bottom = row(
            (self.gallery_strip, 1), rule(upright=True), self.blend_panel, spacing=10, margins=(9, 7, 12, 0)
        )
        self.blend_panel.setFixedWidth(372)
        parts = (
            scrolling(frame(left, "panel")),
            frame(right, "panel"),
            frame(column(rule(), bottom, spacing=0), "panel"),
        )
        self._panels: dict[str, QWidget] = dict(zip(PANELS, parts, strict=True))
        parts[0].setMinimumWidth(276)
        parts[1].setMinimumWidth(276)
        inner = _splitter(self.canvas, parts[1], stretch=0)
        outer = _splitter(parts[0], frame(column((inner, 1), parts[2], spacing=0)), stretch=1)
        self._splitters = (outer, inner)
        self.setCentralWidget(frame(column(self.toolbar, (outer, 1), spacing=0)))
        self.canvas.setFocus()

    def _bind(self) -> None:
        controller, menu, history = self.controller, self.file_menu, self.controller.history
        handlers: dict[str, Callable[[], object]] = {
            "new": menu.new,
            "new_home": lambda: NewHomeDialog(controller, self.thumbnails, self, menu.new_home).open(),
            "open": menu.open,
            "trace": self._trace,
            "save": menu.save,
            "save_as": menu.save_as,
            "export": self.export,
            "export_gif": partial(self.export, ANIMATION),
            "export_pdf": partial(self.export, ".pdf"),
            "print": lambda: ask_to_print(controller, self, self._framing()),
            "photograph": self.show_photograph,
            "doors": self._toggle_doors,
            "compare": self.gallery_strip.compare,
            "sources": self.show_sources,
            "quit": self.close,
            "undo": history.undo,
            "redo": history.redo,
            "add": lambda: CatalogueDialog(controller, self.thumbnails, self).open(),
            "add_room": partial(pick_up_for_home, controller, ROOM),
            "my_furniture": lambda: MyFurnitureDialog(controller, self.my_furniture, self).open(),
            "mine": self._toggle_mine,
            "save_mine": self.my_furniture.save_selected,
            "lock": lambda: editing.toggle_lock(controller, controller.state.selection),
            **{name: partial(editing.rotate, controller, angle) for name, angle in ROTATIONS.items()},
            "duplicate": partial(editing.duplicate, controller),
            "delete": partial(editing.delete, controller),
            "generate": partial(designing.generate, controller),
            "redo_rest": partial(designing.generate, controller),
            "rearrange": partial(designing.rearrange, controller),
            "turn": partial(designing.turn, controller),
            "mirror": partial(designing.turn, controller, mirror=True),
            "walls": partial(offer_room_looks, self.canvas, controller, "wall"),
            "floor": partial(offer_room_looks, self.canvas, controller, "floor"),
            "pin": partial(designing.pin_next, controller),
            "favourite": lambda: self.gallery.toggle_favourite(controller.state.subject),
            "whole": partial(controller.take, None),
            **{name: partial(self._show_content, name) for name in CONTENTS},
            **{name: partial(controller.document.update, viewpoint=name) for name in VIEWPOINTS},
            **{name: partial(self._toggle_panel, name) for name in PANELS},
            **{name: partial(controller.prefer, theme=name) for name in THEMES},
            "imperial": lambda: controller.prefer(imperial=not controller.state.settings.imperial),
            "help": partial(help.show_keys, self),
            "log": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_path())),
            "about": partial(help.show_about, self),
        }
        for name, handler in handlers.items():
            self.commands[name].triggered.connect(partial(self._run, handler))
        self.inspectors.chosen.connect(self._choose_inspector)
        history.indexChanged.connect(self._show_history)
        self._show_history()
        self.gallery.changed.connect(self._show_favourite)
        self.gallery.document_chosen.connect(menu.begin)
        watch = controller.document.watch
        watch(lambda state: state.whole, self._show_whole)
        watch(available, self._enable)
        watch(_ticked, lambda _: self._show_ticks())
        watch(lambda state: (state.draft.design, state.home), self._show_favourite)
        watch(lambda state: lock_icon(state.selected_piece), self._show_lock)
        watch(
            lambda state: state.content,
            lambda content: self._show_inspector("pieces" if content == "furnished" else "volume"),
        )
        watch(
            lambda state: state.selection,
            lambda name: self._show_inspector("pieces") if isinstance(name, str) else None,
        )

    def _run(self, handler: Callable[[], object], _checked: bool = False) -> None:
        if isinstance(field := self.focusWidget(), Field):  # a click on a button leaves the keyboard there
            field.editingFinished.emit()
        handler()
        self._show_ticks()  # Qt unticks a choice that is chosen twice

    def _trace(self, path: Path | None = None) -> None:
        from app.ui.plan_picture import open_picture

        open_picture(self.controller, self, path)

    def _toggle_mine(self) -> None:
        if piece := self.controller.state.selected_piece:
            editing.set_owned(self.controller, not piece.owned)

    def _enable(self, flags: dict[str, bool]) -> None:
        for name, on in flags.items():
            self.commands[name].setEnabled(on)

    def _show_whole(self, whole: bool) -> None:
        leaving, coming = (self.room_panel, self._inspector), (self.home_panel, self._rooms)
        if any(panel.isAncestorOf(self.focusWidget() or self) for panel in (leaving if whole else coming)):
            self.canvas.take_keyboard()  # or Qt would hand it to a field, where G is a letter
        for panel in (*leaving, *coming):
            panel.setHidden((panel in leaving) == whole)

    def _show_ticks(self) -> None:
        ticked = _ticked(self.controller.state)
        for name, action in self.commands.items():
            action.setChecked(name in ticked)
        for name, panel in self._panels.items():
            panel.setHidden(name not in ticked)

    def _show_history(self) -> None:
        history = self.controller.history
        for name, possible, text in (
            ("undo", history.canUndo(), history.undoText()),
            ("redo", history.canRedo(), history.redoText()),
        ):
            self.commands[name].setEnabled(possible)
            self.commands[name].setText(f"&{name.capitalize()} {text[:1].lower()}{literal(text[1:])}")

    def _show_favourite(self, _: object) -> None:
        starred = self.gallery.favourite_of(self.controller.state.subject)
        look = ("starred", "star") if starred else ("star", "text")
        if self.commands["favourite"].property("icon_name") != look[0]:
            set_icon(self.commands["favourite"], *look)

    def _show_lock(self, icon: str) -> None:
        set_icon(self.commands["lock"], icon, "text" if icon == "unlock" else "accent")

    def _show_content(self, content: str) -> None:
        viewpoint = self.controller.state.viewpoint
        self.controller.document.update(
            content=content, viewpoint="orbit" if viewpoint == "plan" else viewpoint
        )

    def _show_inspector(self, name: str) -> None:
        self.inspectors.show_choice(name)
        self._inspector_pages.setCurrentIndex(list(INSPECTORS).index(name))

    def _choose_inspector(self, name: str) -> None:
        """The view follows, so that what the panel controls can be seen."""
        if self.controller.state.content in ("furnished", "volume"):
            self.controller.document.update(content="furnished" if name == "pieces" else "volume")
        self._show_inspector(name)

    def _toggle_panel(self, name: str) -> None:
        self.controller.prefer(
            hidden_panels=sorted(set(self.controller.state.settings.hidden_panels) ^ {name})
        )

    def _restyle(self) -> None:
        apply_theme(self.controller.state.settings.theme, self)
        self.controller.document.update(theme_serial=self.controller.state.theme_serial + 1)

    def _restore_layout(self) -> None:
        settings = self.controller.state.settings
        if not self.restoreGeometry(QByteArray.fromBase64(settings.geometry.encode(errors="replace"))):
            space = QGuiApplication.primaryScreen().availableSize() - FRAME
            self.resize(min(FIRST_SIZE[0], space.width()), min(FIRST_SIZE[1], space.height()))
        for splitter, saved in zip(self._splitters, settings.splitters, strict=False):
            splitter.restoreState(QByteArray.fromBase64(saved.encode(errors="replace")))

    def export(self, suffix: str = "") -> None:
        ExportDialog(self.controller, self, self._framing(), suffix).open()

    def _framing(self) -> Callable[[float], Lens] | None:
        return self.canvas.viewport.framing() if self.canvas.viewport else None

    def _toggle_doors(self) -> None:
        if self.canvas.viewport:
            self.canvas.viewport.doors.toggle_selected()

    def show_photograph(self) -> None:
        if viewport := self.canvas.viewport:
            self.photograph_dialog = self.photograph_dialog or PhotographDialog(
                self.controller, viewport, self
            )
            self.photograph_dialog.offer()

    def show_sources(self) -> None:
        self._sources_dialog = self._sources_dialog or SourcesDialog(self.controller, self.sources, self)
        self._sources_dialog.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        state = self.controller.state
        if event.key() == Qt.Key.Key_Escape and (state.tool or state.selection):
            self.controller.document.update(tool=None, selection=None)
        elif event.key() == Qt.Key.Key_Escape:
            self.controller.take(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        """Trained models and furniture libraries are added; of the other files, the first is opened."""
        event.acceptProposedAction()
        others = []
        for path in _dropped_paths(event.mimeData()):
            if path.suffix.lower() == ".safetensors":
                self.sources.add_model(path)
            elif path.suffix.lower() in (".sh3f", ".zip") or path.is_dir():
                self.show_sources()
                self.sources.add(path)
            else:
                others.append(path)
        if others and others[0].suffix.lower() in PICTURE_SUFFIXES:
            self._trace(others[0])
        elif others:
            self.file_menu.open_path(others[0])

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and not self.controller.history.isClean():
            event.ignore()
            self.file_menu.confirm(self.close_without_asking)
            return
        self.controller.prefer(
            geometry=_encoded(self.saveGeometry()),
            splitters=[_encoded(each.saveState()) for each in self._splitters],
        )
        self.hide()  # at once, though the engine may take a moment to let go
        self.blend_panel.stop()
        if self.photograph_dialog:
            self.photograph_dialog.shut()
        self.gallery.close()
        self.recovery.close()
        self.controller.close()
        if self.canvas.viewport:
            self.canvas.viewport.shut()


def _splitter(first: QWidget, second: QWidget, *, stretch: int) -> QSplitter:
    splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setStretchFactor(stretch, 1)
    splitter.setSizes([10_000 if index == stretch else 1 for index in range(2)])
    return splitter


def _ticked(state: State) -> set[str]:
    settings = state.settings
    panels = set(PANELS) - set(settings.hidden_panels)
    units = {"imperial"} if settings.imperial else set()
    return {state.content, state.viewpoint, settings.theme} | units | panels


def _encoded(data: QByteArray) -> str:
    return data.toBase64().toStdString()


def _dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
