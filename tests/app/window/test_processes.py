"""What needs a process of its own: launch, HiDPI, closing in mid-job, and kill -9."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine.scene_file import read_scene

ROOT = Path(__file__).parents[3]
START = """
import os, sys
from PySide6.QtCore import QTimer
from app.launch import start
application, window = start(None)
sys.excepthook = sys.__excepthook__
assert window.isVisible() and not {"torch", "pyvista", "scipy"} & set(sys.modules)
from app.state.settings import data_folder
from tests.app.window.driver import Driver, wait_until
user = Driver(window)
"""


@pytest.fixture
def launch(application, tmp_path):
    """Start the application in a home of its own, and run `script` in it."""
    home = {f"XDG_{name}_HOME": str(tmp_path / name.lower()) for name in ("CONFIG", "DATA", "STATE", "CACHE")}

    def popen(script, **variables):
        return subprocess.Popen(
            [sys.executable, "-X", "faulthandler", "-c", START + script],
            cwd=ROOT,
            env=os.environ | home | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return popen


def wait_for_exit(process):
    try:
        output, _ = process.communicate(timeout=240)
    finally:
        process.kill()
    assert (process.returncode, output) == (0, ""), output


def test_picking_at_twice_the_scale_then_closing_in_mid_job(launch, tmp_path):
    script = """
from pathlib import Path
from PySide6.QtWidgets import QMessageBox
from app.controllers.exporting import Export, export_steps
from tests.app.window.test_editing import check_picking
user.settle()
assert user.pixels().shape[1] == 2 * user.viewport.width()
check_picking(user)
user.press("Shift+P")
window.photograph_dialog.take.click()
wait_until(lambda: list(Path(os.environ["TMPDIR"]).glob("roomsmith-*/log")))  # the tracer is starting
user.leave_fields()
user.press("G")
controller, batch = user.controller, Export(data_folder("batch") / "room.glb", 5000)
controller.engine.submit("export", export_steps(batch, controller.draft, controller.backend, None))
wait_until(batch.path.parent.exists)
window.close()
QTimer.singleShot(0, lambda: user.dialog(QMessageBox).button(QMessageBox.StandardButton.Discard).click())
sys.exit(application.exec())
"""
    wait_for_exit(launch(script, QT_SCALE_FACTOR="2", TMPDIR=str(tmp_path)))
    assert not list(tmp_path.glob("roomsmith-*")), "the tracer's folder goes only once its process has ended"
    assert not list((tmp_path / "data" / "roomsmith" / "recovery").glob("*"))
    written = list(tmp_path.rglob("batch/*"))
    assert 0 < len(written) < 5000
    assert {path.suffix for path in written} == {".glb"}, "no file is left half written"
    assert not any(log.read_text() for log in tmp_path.rglob("*.log"))


def test_closing_while_the_engine_loads_remembers_the_layout(launch):
    wait_for_exit(
        launch("window.resize(1300, 760); QTimer.singleShot(200, window.close); sys.exit(application.exec())")
    )
    wait_for_exit(launch("assert window.size().toTuple() == (1300, 760); window.close()"))


def test_after_kill_9_the_design_is_offered_back(launch, tmp_path):
    work = """
from engine.scene_file import scene_to_text
user.settle()
user.press("G")
user.settle()
user.select(user.first("bed").name)
user.press("]")
copies, text = data_folder("recovery"), scene_to_text(*user.controller.draft.saved)
wait_until(lambda: any(copy.read_text() == text for copy in copies.glob("*.json")))
print("saved", flush=True)
application.exec()
"""
    with launch(work) as victim:
        try:
            assert victim.stdout.readline() == "saved\n"
        finally:
            victim.kill()
    (copy,) = tmp_path.rglob("recovery/*.json")
    lost = read_scene(copy)
    recover = f"""
wait_until(lambda: "unsaved design" in user.notices)
user.click_titled(window.canvas.notices, "Restore")
user.settle()
assert window.isWindowModified()
user.press("Ctrl+S")
user.choose_file({str(tmp_path / "back.json")!r})
wait_until(lambda: not window.isWindowModified())
window.close()
"""
    wait_for_exit(launch(recover))
    assert read_scene(tmp_path / "back.json") == lost
    assert not list(copy.parent.iterdir())
