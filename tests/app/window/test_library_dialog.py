"""The window says in brief what became of a library's models."""

from PySide6.QtWidgets import QApplication, QLabel

from tests.app.window.driver import wait_until
from tests.made_up_models import block, obj_text, write_tree


def test_the_dialog_tells_kinds_scale_and_what_was_left_out(user, tmp_path):
    sizes = {"bedDouble": (1.7, 2.15, 1), "table": (1.5, 0.9, 0.75), "chair": (0.47, 0.52, 0.88)}
    sizes |= {"rugRound": (2, 2, 0.01), "stove": (0.6, 0.5, 0.04)}
    files = {f"{name}.obj": obj_text(block(*size), scale=0.5) for name, size in sizes.items()}
    user.drop(write_tree(tmp_path / "kit", files))
    dialog = QApplication.activeModalWidget()
    shown = "\n".join(label.text() for label in dialog.findChildren(QLabel) if label.isVisible())
    dialog.libraries.setCurrentRow(0)
    dialog.libraries.remove_button.click()
    wait_until(lambda: not dialog.libraries.count())
    user.click_titled(dialog, "Done")
    for fact in ("bed 1, chair 1, table 1", "m to a unit", "not used: 1", "stove.obj: Width"):
        assert fact in shown
