"""Takes the screenshots in docs/images by working the real window.

xvfb-run -a -s "-screen 0 1920x1200x24" python -m benchmarks.window_pictures [--seed 49] [--out docs/images]
"""

from pathlib import Path

import typer
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont, ImageQt
from PySide6.QtWidgets import QWidget

from app.controllers import designing
from app.state.home_draft import SavedHome
from app.ui import plan_tools
from app.ui.export_dialog import ExportDialog
from app.ui.my_furniture_dialog import MyFurnitureDialog
from engine.editing.built_in_homes import built_in_homes
from tests.app.window.driver import TICK, Driver, private_window

OWN = {"Double bed": ("Our bed", "160", "200", "95"), "Wardrobe": ("Wardrobe", "150", "60", "236")}
BLEND_STEPS = 12


def animate(user: Driver, path: Path) -> None:
    """Sampling, λ and a blend, side by side with the volume. Frames last as long as a reader needs."""
    frames, milliseconds = [], []

    def shoot(caption: str, duration: int) -> None:
        user.rest()
        frame = ImageQt.fromqimage(user.viewport.plotter.grabFramebuffer()).convert("RGB")
        frame = frame.crop((0, frame.height // 9, frame.width, frame.height - 40))
        font = ImageFont.truetype(findfont("DejaVu Sans"), 18)
        ImageDraw.Draw(frame).text((frame.width / 2, frame.height - 20), caption, "#33383f", font, "mm")
        frames.append(frame)
        milliseconds.append(duration)

    user.press("4")
    for _ in range(4):
        user.press("G")
        shoot("Sample: each seed draws a volume, and the volume is furnished", 1100)
    for weight, aim in ((0.0, "match its shapes best"), (10.0, "collide least")):
        designing.set_collision_weight(user.controller, weight)
        shoot(f"λ = {weight:g}: the same volume, with the models that {aim}", 1300)
    designing.set_collision_weight(user.controller, 1.0)
    user.controller.end_gesture()
    user.settle()
    user.pin_two()
    for step in range(BLEND_STEPS + 1):
        designing.browse(user.controller, (step / BLEND_STEPS, 0.0))
        shoot("Blend from one design to another", 900 if step in (0, BLEND_STEPS) else 260)
    user.controller.end_gesture()
    user.press("1")
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=milliseconds, loop=0, quality=80)


def main(seed: int = 49, home_seed: int = 2, out: Path = Path("docs/images")) -> None:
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

        window.files.load(SavedHome(built_in_homes()["Two-bedroom flat"]), None)
        start_from(home_seed)
        user.hover(window.status)
        shoot("home.png")

        window.files.new()
        start_from(seed)
        user.select(user.first("bed").name)
        user.hover(window.status)
        shoot("window.png")
        user.press("Esc")
        animate(user, out / "controls.webp")

        window.files.new()
        start_from(seed)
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
        window.files.new()
        for field, text in zip(window.room_panel.sides, ("3.4", "3.9"), strict=False):
            user.type(field, text)
        user.click(window.room_panel.shapes["chimney"])
        plan = window.canvas.plan
        for tool, point in (("door", (2.7, 0)), ("window", (0, 1.9))):
            user.click(window.room_panel.tools[tool])
            user.click(plan, plan.paper.at(point))
            user.settle()
        plan_tools.use(user.controller, "radiator", (0.1, 1.4), (0.1, 2.4))
        window.commands["my_furniture"].trigger()
        furniture = user.dialog(MyFurnitureDialog)
        for kind, texts in OWN.items():
            furniture.kind.setCurrentText(kind)
            for field, text in zip((furniture.name, *furniture.sides), texts, strict=True):
                user.type(field, text, enter=False)
            user.press("Return")
            user.settle()
        furniture.resize(furniture.width(), 230)
        shoot("guide-furniture.png", furniture)
        user.click(furniture.around)
        user.settle()
        user.select("Our bed")
        user.leave_fields()
        shoot("guide-plan.jpg")

        window.files.new()
        start_from(seed)
        user.press("7")
        user.select(user.first("bed").name)
        user.press("L")
        user.click(window.pieces_panel.details.pages.buttons["place"])
        shoot("guide-inside.jpg")

        user.press("Ctrl+E")
        dialog = user.dialog(ExportDialog)
        user.type(dialog.path, "bedroom.glb", enter=False)
        user.click(dialog.scope.buttons["batch"])
        shoot("guide-export.png", dialog)
        dialog.reject()


if __name__ == "__main__":
    typer.run(main)
