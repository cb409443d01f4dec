"""Takes the screenshots in docs/images by working the real window.

xvfb-run -a -s "-screen 0 1920x1200x24" python -m benchmarks.window_pictures [--seed 49] [--out docs/images]
"""

from pathlib import Path

import typer
from PIL import Image, ImageQt
from PySide6.QtWidgets import QWidget

from app.ui.export_dialog import ExportDialog
from tests.app.window.driver import TICK, private_window


def main(seed: int = 49, out: Path = Path("docs/images")) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with private_window((1360, 820)) as (user, _):
        window = user.window

        def shoot(name: str, widget: QWidget = window) -> None:
            user.rest()
            picture: Image.Image = ImageQt.fromqpixmap(widget.grab()).convert("RGB")
            picture.save(out / name, quality=88, subsampling=0, optimize=True)

        def start_from(number: int) -> None:
            user.type(window.design_panel.seed, str(number))
            user.leave_fields()
            user.settle()

        start_from(seed)
        user.select(user.first("bed").name)
        user.hover(window.status)
        shoot("window.png")

        window.resize(1280, 720)
        for keys in ("Esc", "P", "G", "P"):
            user.press(keys)
            user.settle()
        scrubber = window.blend_panel.scrubber
        user.click(scrubber, scrubber.spot((0.4, 0)))
        window.commands["dark"].trigger()
        user.press("4")
        for box in (window.volume_panel.sketch, window.volume_panel.camera):
            user.click(box, TICK)
        shoot("guide-volume.jpg")

        window.commands["light"].trigger()
        user.press("1")
        user.press("6")
        user.type(window.room_panel.sides[0], "5.2")
        user.type(window.room_panel.sides[1], "4.2")
        user.click(window.room_panel.shapes["l_shape"])
        plan = window.canvas.plan
        user.click(window.room_panel.tools["window"])
        user.click(plan, plan.paper.at((0, 2.1)))
        start_from(seed)
        shoot("guide-plan.jpg")

        user.press("7")
        user.select(user.first("bed").name)
        user.press("L")
        shoot("guide-inside.jpg")

        user.press("Ctrl+E")
        dialog = user.dialog(ExportDialog)
        user.type(dialog.path, "bedroom.glb", enter=False)
        user.click(dialog.scope.buttons["batch"])
        shoot("guide-export.png", dialog)
        dialog.reject()


if __name__ == "__main__":
    typer.run(main)
