"""The pages of the PDF export, on a printer."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPageLayout, QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QDialog, QWidget

from app.controllers.controller import Controller
from app.controllers.exporting import printed_pages
from app.state.camera import Lens
from app.state.document import Notice
from app.state.messages import counted
from engine.export.formats import usual_paper

NOT_PRINTED = "Nothing was printed."


def ask_to_print(controller: Controller, parent: QWidget, view: Callable[[float], Lens] | None) -> None:
    """The system's dialog, which does not block."""
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName("Roomsmith design")
    if not printer.printerName():  # a real one knows its paper
        printer.setPageSize(QPageSize.PageSizeId[usual_paper(controller.state.settings.imperial)])
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.finished.connect(lambda accepted: print_design(controller, printer, view) if accepted else None)
    QDialog.open(dialog)  # PySide hides it behind an overload that takes a slot


def print_design(controller: Controller, printer: QPrinter, view: Callable[[float], Lens] | None) -> None:
    """The pages are laid out on the engine's thread, for the printer's paper."""
    paper, state = printer.pageLayout().fullRect(QPageLayout.Unit.Millimeter), controller.state
    job = partial(printed_pages, state, controller.backend, (paper.width(), paper.height()), view)
    failed = partial(controller.report, consequence=NOT_PRINTED)
    controller.tell(Notice("Preparing the pages…"))
    controller.engine.submit("export", job, partial(_paint, controller, printer), key=printer, failed=failed)


def _paint(controller: Controller, printer: QPrinter, pages: Sequence[bytes]) -> None:
    printer.setFullPage(True)  # or the plan would be moved by the printer's margins
    painter = QPainter()
    if done := painter.begin(printer):
        for number, page in enumerate(pages):
            if number:
                printer.newPage()
            QSvgRenderer(page).render(painter, QRectF(printer.paperRect(QPrinter.Unit.DevicePixel)))
        done = painter.end()
    place = printer.outputFileName() or printer.printerName()
    said = (
        f"Sent {counted(len(pages), 'page')} to {place}." if done else f"{NOT_PRINTED} {place} took no pages."
    )
    controller.tell(Notice(said, alarming=not done))
