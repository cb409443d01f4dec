"""One dialog for every format, pictures, animations and batches."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QProgressBar,
    QSpinBox,
    QWidget,
)

from app.batches import seeds_from
from app.controllers.controller import Controller
from app.controllers.exporting import ANIMATION, EXPORTS, PICTURE_SIZE, Export, export_steps
from app.controllers.picture_process import PictureProcess
from app.state.camera import Lens
from app.state.document import Notice
from app.state.home_draft import HomeDraft, Work
from app.state.messages import error_text, record
from app.ui.controls import STRETCH, Segments, button, check_box, column, describe, label, named, row
from app.ui.file_dialogs import ask_for_path, suggested_path
from engine.errors import InputError
from engine.export.formats import PAPERS, usual_paper

MOST_IN_A_BATCH = 10_000
SCOPES = {
    "one": ("This design", ""),
    "batch": ("A batch", "One file for each seed, counting up from this one"),
}
PICTURE_SIZES = (PICTURE_SIZE, (1920, 1080), (1080, 1080), (3840, 2160), (800, 600))


class ExportDialog(QDialog):
    def __init__(
        self, controller: Controller, parent: QWidget, view: Callable[[float], Lens] | None, suffix: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._view = controller, view
        self._pictures: PictureProcess | None = None
        self._left_out: list[str] = []
        self._written = 0
        self._may_replace: list[Path] = []
        self.format = named(QComboBox(), "Format")
        for ending, kind in EXPORTS.items():
            self.format.addItem(f"{kind.title}  ({ending})", ending)
        self.format.setCurrentIndex(
            max(self.format.findData(suffix or controller.state.settings.export_suffix), 0)
        )
        self._use = label(role="small", wrap=True)
        self.scope = Segments(SCOPES)
        self.count = QSpinBox(minimum=1, maximum=MOST_IN_A_BATCH, value=20, suffix=" designs")
        self.count.setAccessibleName("Designs in the batch")
        self.walls, self.ceiling = check_box("Walls, doors and windows"), check_box("Ceiling")
        self.walls.setChecked(True)
        self.whole = check_box("The whole home, and not only this room")
        self.picture_size = named(QComboBox(), "Picture size")
        self.picture_size.addItems([f"{width} × {height}" for width, height in PICTURE_SIZES])
        self.paper = Segments({name: (name, "") for name in PAPERS})
        self.paper.show_choice(usual_paper(controller.state.settings.imperial))
        self.path = describe(QLineEdit(str(suggested_path(controller, self._suffix))), "File")
        self._names = label(role="small", wrap=True)
        self.message = label(wrap=True)
        self.progress = named(QProgressBar(textVisible=False), "Progress")
        self.progress.hide()
        self.start = button("Export", self._check, role="primary")
        self.start.setDefault(True)
        self.cancel = button("Cancel", self.reject)

        self._options = QWidget()
        self._form = form = QFormLayout(self._options, verticalSpacing=9, horizontalSpacing=14)
        form.setContentsMargins(0, 0, 0, 0)
        self._scope_row = row(self.scope, self.count, STRETCH)
        self._shell_row = row(self.walls, 8, self.ceiling, STRETCH)
        for name, part in (
            ("Format", column(self.format, self._use, spacing=3)),
            ("What", self._scope_row),
            ("Include", self._shell_row),
            ("Size", row(self.picture_size, STRETCH)),
            ("Paper", row(self.paper, STRETCH)),
            ("Home", row(self.whole, STRETCH)),
            ("File", column(row(self.path, button("Browse…", self._browse)), self._names, spacing=3)),
        ):
            form.addRow(label(name, "muted"), part)
        footer = row(STRETCH, self.cancel, self.start)
        layout = column(self._options, self.message, self.progress, footer, spacing=14, margins=(18,))
        self._options.setMinimumWidth(500)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)  # it grows and shrinks with its rows
        self.setLayout(layout)
        self.format.currentIndexChanged.connect(self._set_suffix)
        self.scope.chosen.connect(self._show)
        self.whole.toggled.connect(self._rename)
        self.count.valueChanged.connect(self._show)
        self.path.textEdited.connect(self._follow_path)
        self.finished.connect(self._stop)
        self._show()

    @property
    def _suffix(self) -> str:
        return str(self.format.currentData())

    @property
    def _is_batch(self) -> bool:
        return self.scope.buttons["batch"].isChecked() and self._suffix != ANIMATION

    @property
    def _work(self) -> Work:
        is_whole = self.whole.isChecked() and self._suffix != ANIMATION
        return self._controller.work if is_whole else self._controller.state.work

    def _rename(self) -> None:
        if not self.path.isModified():
            self.path.setText(str(suggested_path(self._controller, self._suffix, self._work)))
        self._show()

    def _set_suffix(self) -> None:
        stem, _, suffix = self.path.text().rpartition(".")
        self.path.setText((stem if f".{suffix.lower()}" in EXPORTS else self.path.text()) + self._suffix)
        self._show()

    def _follow_path(self) -> None:
        """A suffix that the user types decides the format."""
        _, dot, suffix = self.path.text().strip().strip('"').rpartition(".")
        if (index := self.format.findData(dot + suffix.lower())) >= 0:
            with QSignalBlocker(self.format):
                self.format.setCurrentIndex(index)
        self._show()

    def _show(self) -> None:
        kind, work, draft = EXPORTS[self._suffix], self._work, self._controller.draft
        self._use.setText(kind.use)
        self._form.setRowVisible(self._scope_row, self._suffix != ANIMATION)
        self._form.setRowVisible(self._shell_row, kind.content == "model")
        self._form.setRowVisible(3, kind.content == "picture" and self._suffix != ANIMATION)
        self._form.setRowVisible(4, kind.content == "printout")
        self._form.setRowVisible(5, bool(self._controller.state.room) and self._suffix != ANIMATION)
        self.count.setVisible(self._is_batch)
        self._names.setVisible(self._is_batch)
        with suppress(InputError):  # it is said when Export is clicked
            job = self._job()
            batch = job.batch(work)
            seeds = seeds_from(batch.request.seed, job.count or 0)
            ends = (*seeds[:1], *seeds[1:][-1:])
            self._names.setText(" to ".join(batch.paths(seed)[0].name for seed in ends))
        obstacle = ""
        if self._suffix == ANIMATION and not all(draft.pins[:2]):
            obstacle = f"Pin two designs{' of one room' * isinstance(work, HomeDraft)} as A and B first."
        elif kind.content == "volume" and work is draft and not draft.has_volume and not self._is_batch:
            obstacle = "This design has no volume."
        self._say(obstacle)
        self._may_replace = []
        self.start.setText("Export")
        self.start.setEnabled(not obstacle)

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _browse(self) -> None:
        def chosen(path: Path) -> None:
            self.path.setText(str(path))
            self._follow_path()
            self._may_replace = [path]  # the file dialog has asked already

        kinds = f"{EXPORTS[self._suffix].title} (*{self._suffix})"
        ask_for_path(self, "Export as", self.path.text(), kinds, chosen, suffix=self._suffix)

    def _job(self) -> Export:
        typed = self.path.text().strip().strip('"')
        try:
            path = suggested_path(self._controller, "").parent / Path(typed).expanduser()
        except RuntimeError as error:
            raise InputError(f"There is no home folder for {typed}.") from error
        if not Path(typed).name or typed.endswith(("/", "\\")):
            raise InputError("Give the file a name.")
        if path.suffix.lower() not in EXPORTS:
            path = path.with_name(path.name + self._suffix)
        return Export(
            path,
            self.count.value() if self._is_batch else None,
            self.walls.isChecked(),
            self.ceiling.isChecked(),
            self._controller.state.settings.imperial,
            PICTURE_SIZES[self.picture_size.currentIndex()]
            if self.picture_size.isVisible()
            else PICTURE_SIZE,
            self._view if self._work is self._controller.state.work else None,
            next(name for name, choice in self.paper.buttons.items() if choice.isChecked()),
        )

    def _check(self) -> None:
        try:
            job = self._job()
        except InputError as error:
            self._fail(error)
            return
        targets = list(job.targets(self._work).values())
        self._written = 0
        self._set_running(True)
        self._controller.engine.submit(
            "export",
            lambda _: [path for path in targets if path.exists()],
            partial(self._run, job),
            key="check",
            failed=self._fail,
        )

    def _run(self, job: Export, taken: list[Path]) -> None:
        controller = self._controller
        if set(taken) - set(self._may_replace):
            self._set_running(False)
            self._may_replace = taken
            several = f"{len(taken)} of these files already exist."
            self._say(f"{taken[0].name} already exists." if len(taken) == 1 else several)
            self.start.setText("Replace")
            return
        self._pictures, self._left_out = PictureProcess(controller.state.info.libraries), []
        try:
            steps = export_steps(
                replace(job, may_replace=set(taken)), self._work, controller.backend, self._pictures
            )
        except InputError as error:
            self._fail(error)
            return
        self.progress.setRange(0, len(steps) if len(steps) > 1 else 0)
        self.progress.setValue(0)
        controller.engine.submit(
            "export", steps, self._step_done, finished=partial(self._succeed, job), failed=self._fail
        )

    def _set_running(self, running: bool) -> None:
        self._options.setEnabled(not running)
        self.start.setEnabled(not running)
        self.progress.setVisible(running)
        self._say("Exporting…" if running else "")

    def _step_done(self, left_out: str | None) -> None:
        self._left_out += [left_out] if left_out else []
        self._written += not left_out
        self.progress.setValue(self.progress.value() + 1)
        if self.progress.maximum():
            self._say(f"Exporting… {self.progress.value()} of {self.progress.maximum()}")

    def _succeed(self, job: Export) -> None:
        what = job.path.name if job.count is None else f"{self._written} of {job.count} designs"
        self._controller.prefer(folder=str(job.path.parent), export_suffix=job.suffix)
        text = " ".join([f"Exported {what} to {job.path.parent}.", *self._left_out[:1]])
        self._controller.tell(Notice(text, alarming=bool(self._left_out)))
        self.accept()

    def _fail(self, error: Exception) -> None:
        self._stop()
        record(error)
        self._set_running(False)
        done = f"It stopped after {self._written} of the designs." if self._is_batch and self._written else ""
        self._say(f"{done or 'Nothing was exported.'} {error_text(error)}")

    def _stop(self) -> None:
        """Files that are already written stay."""
        self._controller.engine.cancel("export", "check")
        self._controller.engine.cancel("export")
        if self._pictures:
            self._pictures.close()
