"""A sheet of views, to see at a glance whether an import went right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

from engine.io.images import tile
from engine.tables.classes import label_colour
from engine.voxels.volume import DOOR, INSIDE, WINDOW
from trainer.data.batches import Batch
from trainer.data.sheets import draw_volume
from trainer.data.view_set import DEPTH_STEPS, Subject, Views
from trainer.importing.cloud import Cloud

EXHIBITS = 12
WIDTH, HEIGHT, TEXT, GAP = 192, 216, 18, 6
# Codes below 1, from the last: opening, ceiling, wall, floor, unlabelled, dropped.
GREYS = ((205, 225, 245), (250, 250, 250), (232, 232, 232), (200, 195, 185), (150, 150, 150), (150, 150, 150))


@dataclass(frozen=True, eq=False)
class Exhibit:
    """One view on the preview sheet, with the labels [X, Y, Z] that it was taken of."""

    name: str
    view: Views  # just one
    volume: NDArray[np.uint8]
    picture: Image.Image | None = None  # of the frame that it came from


def exhibits_of(views: Views, subject: Subject) -> list[Exhibit]:
    """A stored view has no volume, so it is shown with the voxels that its rays ended in."""
    shown = views[:EXHIBITS]
    volumes = Batch(shown, len(subject.classes) + 1).evidence.argmax(0).permute(1, 2, 3, 0).byte().numpy()
    sizes = zip(shown.extents().tolist(), shown.layers.tolist(), strict=True)
    return [
        Exhibit(f"view {row}", shown[row : row + 1], volumes[row, :nx, :ny, :nz])
        for row, ((nx, ny), nz) in enumerate(sizes)
    ]


def _palette(classes: Sequence[str]) -> NDArray[np.uint8]:
    return np.array([(232, 232, 232), *map(label_colour, classes)], np.uint8)


def frame_picture(cloud: Cloud, classes: Sequence[str]) -> Image.Image:
    """Merged classes, shaded by the normals; black where there is no depth."""
    colours = np.array([*GREYS, *map(label_colour, classes)])[cloud.image + len(GREYS) - 1]
    shade = (0.7 + 0.3 * (cloud.facing @ (0.3, -0.8, -0.5))) * (cloud.depth > 0)
    picture = Image.fromarray((colours * shade[..., None]).clip(0, 255).astype(np.uint8))
    return ImageOps.contain(picture, (WIDTH * 3 // 2, HEIGHT))


def _images(view: Views, classes: Sequence[str]) -> Image.Image:
    depth = view.depths[0].numpy() / DEPTH_STEPS
    grey = (245 - 215 * depth / max(depth.max(), 1)).astype(np.uint8)
    both = np.concatenate([_palette(classes)[view.labels[0].numpy()], np.dstack([grey] * 3)])
    return Image.fromarray(both).resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)


def _plan(exhibit: Exhibit, plan: NDArray[np.uint8], classes: Sequence[str]) -> Image.Image:
    """From above with y = 0 at the top, as the volume's picture has it at the back."""
    volume = exhibit.volume[..., ::-1]
    top = np.take_along_axis(volume, (volume > 0).argmax(2)[..., None], 2)[..., 0]
    colours = _palette(classes)[top]
    for bit, tint in ((WINDOW, (190, 215, 245)), (DOOR, (200, 225, 195))):
        colours[(plan & bit > 0) & (top == 0)] = tint
    colours[plan & INSIDE == 0] = 255
    (nx, ny), scale = plan.shape, WIDTH // max(plan.shape)
    image = Image.fromarray(colours[::-1].transpose(1, 0, 2))
    image = image.resize((nx * scale, ny * scale), Image.Resampling.NEAREST)
    x, y, _, yaw, _, fov = exhibit.view.cameras[0].tolist()
    pen, eye = ImageDraw.Draw(image), np.array([nx - x, y]) * scale
    for angle in np.radians([yaw - fov / 2, yaw + fov / 2]):
        pen.line([*eye, *(eye + 2 * WIDTH * np.array([-np.cos(angle), np.sin(angle)]))], fill="#444")
    pen.circle(tuple(eye), 3, fill="black")
    return image


def _card(exhibit: Exhibit, subject: Subject, slots: Sequence[int]) -> Image.Image:
    nx, ny, nz = exhibit.volume.shape
    plan, classes = exhibit.view.plans[0, :nx, :ny].numpy(), subject.classes
    panels = [_images(exhibit.view, classes), _plan(exhibit, plan, classes)]
    panels.append(draw_volume(exhibit.volume, plan, classes, HEIGHT))
    card = Image.new("RGB", (sum(slots) + GAP * (len(slots) + 1), HEIGHT + TEXT + GAP), "white")
    for index, panel in enumerate([exhibit.picture, *panels] if exhibit.picture else panels):
        card.paste(panel, (GAP * (index + 1) + sum(slots[:index]), TEXT))
    _, _, eye, _, pitch, fov = exhibit.view.cameras[0].tolist()
    size = " x ".join(f"{side * subject.stride:.1f}" for side in (nx, ny, nz))
    name = ascii(exhibit.name[-44:])[1:-1]
    caption = f"{name}   room {size} m, eye {eye * subject.stride:.2f} m, pitch {pitch:.0f}, fov {fov:.0f}"
    ImageDraw.Draw(card).text((GAP, 3), caption, fill="black")
    return card


def preview_sheet(exhibits: Sequence[Exhibit], subject: Subject) -> Image.Image:
    """For each view: the frame, the view's labels over its depth, the plan and camera, and the voxels."""
    slots = [WIDTH * 3 // 2] * any(exhibit.picture for exhibit in exhibits) + [WIDTH, WIDTH, HEIGHT]
    cards = tile([_card(exhibit, subject, slots) for exhibit in exhibits], 1 + (len(exhibits) > 3))
    per_row = cards.width // 100
    legend = TEXT * -(-len(subject.classes) // per_row) + GAP
    sheet = ImageOps.expand(cards, (0, legend, 0, 0), "white")
    pen = ImageDraw.Draw(sheet)
    for index, name in enumerate(subject.classes):
        x, y = GAP + index % per_row * 100, GAP + index // per_row * TEXT
        pen.rectangle((x, y, x + 10, y + 10), fill=label_colour(name))
        pen.text((x + 15, y - 1), name[:15], fill="black")
    return sheet
