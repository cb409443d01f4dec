"""Random actions that compare designs, name and pin favourites, print, and export the pages and the list."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit

from app.ui.compare_dialog import MOST, CompareDialog
from tests.app.window.driver import LEFT, wait_until


def actions(monkey):
    """With their weights."""
    weights = {compare: 2, use_favourite: 2, export_list: 1, print_pages: 1}
    return {partial(action, monkey): weight for action, weight in weights.items()}


def tile_menu(user, number):
    """The entries of a gallery tile's menu by title, which is left open."""
    tiles = user.window.gallery_strip.tiles
    user.reveal(tiles)
    tiles.scrollToItem(tiles.item(number))
    tiles.customContextMenuRequested.emit(tiles.visualItemRect(tiles.item(number)).center())
    return {action.text(): action for action in QApplication.activePopupWidget().actions()}


def choose_from_tile(user, number, title):
    entry, menu = tile_menu(user, number)[title], QApplication.activePopupWidget()
    user.click(menu, QPoint(menu.actionGeometry(entry).center()), LEFT)


def name_favourite(user, number, name):
    named = user.window.gallery.sections["favourites"][number].name
    choose_from_tile(user, number, "Rename…" if named else "Name…")
    user.type(user.dialog(QInputDialog).findChild(QLineEdit), name)


def compare(monkey):
    user, random = monkey.user, monkey.random
    if not user.state.subject:
        return
    user.leave_fields()
    user.press("C")
    dialog = user.dialog(CompareDialog)
    for _ in range(random.randrange(4)):
        user.click(dialog.sources.buttons[random.choice(("ideas", "history", "favourites", "pins"))])
        if dialog.tiles.count():
            user.click_row(dialog.tiles, random.randrange(dialog.tiles.count()))
    assert len(dialog.columns) <= MOST
    if dialog.columns and random.random() < 0.7:
        user.click(random.choice(dialog.columns).take)
    else:
        user.press("Esc")


def use_favourite(monkey):
    user, random, gallery = monkey.user, monkey.random, monkey.window.gallery
    user.click(monkey.window.gallery_strip.tabs.buttons["favourites"])
    wait_until(lambda: not user.controller.disk.busy())  # the tab reads the folder again
    if not gallery.sections["favourites"]:
        gallery.toggle_favourite(user.scene)
    number = random.randrange(len(gallery.sections["favourites"]))
    if random.random() < 0.5:
        name_favourite(user, number, random.choice(("By the window", " ", "<b>Zoë & Tom</b>")))
    else:
        choose_from_tile(user, number, f"Pin as {random.choice('AB')}")
        wait_until(lambda: not user.controller.engine.busy("probe"))


def print_pages(monkey):
    """To a file, and only now and then to the end, as its picture takes seconds."""
    user, path = monkey.user, monkey.file.with_name("printed.pdf")
    if not user.state.subject:
        return
    path.unlink(missing_ok=True)
    user.leave_fields()
    user.press("Ctrl+P")
    dialog, prints = user.dialog(QPrintDialog), monkey.random.random() < 0.3
    dialog.printer().setOutputFileName(str(path))
    dialog.done(prints)  # without reading the dialog's own file name back
    wait_until(lambda: not user.controller.engine.busy("export"))
    assert path.exists() == prints


def export_list(monkey):
    """Now and then the PDF, whose picture takes seconds."""
    user, path = monkey.user, monkey.file.with_suffix(".pdf" if monkey.random.random() < 0.1 else ".csv")
    if not user.state.subject:
        return
    path.unlink(missing_ok=True)
    user.leave_fields()
    user.type(user.open_export().path, str(path))
    wait_until(lambda: not QApplication.activeModalWidget())
    assert path.stat().st_size
