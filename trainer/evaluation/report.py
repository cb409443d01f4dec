"""Evaluate a model against held-out views and, where there are any, held-out rooms."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.design import Design, Request
from engine.designer import Designer
from engine.errors import InputError, RoomsmithError
from engine.io.files import write_atomically
from engine.networks.model_file import LayoutModel, load_model
from engine.room import Room
from engine.scene import Scene
from engine.voxels.volume import INSIDE
from trainer.data.co_occurrence import classes_seen, co_occurrence_error, usual_error
from trainer.data.sampling import sample_labels, sample_views
from trainer.data.view_set import Subject, Views, load_view_set
from trainer.evaluation import plots
from trainer.evaluation.classifier import TRAINING_VIEWS, classifier_accuracy, damaged
from trainer.evaluation.scene_measures import class_divergence, is_acceptable, label_counts, scene_measures
from trainer.evaluation.similarity import layout_similarity
from trainer.synth.rooms import sample_room
from trainer.synth.views import SOURCE
from trainer.synth.voxelise import voxelise

Report = dict[str, dict[str, float]]  # column, then measure
REAL, RAW, DESIGNED = "real", "raw", "designed"
ROOM_SEED = (2021, 1)  # `synth` takes one number as its seed, so it never makes these rooms


def evaluate(
    model_path: Path,
    views_path: Path,
    out: Path,
    *,
    rooms: int = 500,
    device: str = "cpu",
    stage: Callable[[str], None] = lambda _: None,
) -> Report:
    """Writes report.json and the plots into `out`. "raw" is one latent with no choosing."""
    model, view_set = load_model(model_path, device), load_view_set(views_path)
    subject, classes = view_set.subject, model.card.classes
    if (subject.classes, subject.stride, view_set.grid) != (classes, model.card.stride, model.card.grid):
        raise InputError(
            f"{model_path} has other classes or another stride or grid than the views in {views_path}."
        )

    stage("Comparing views")
    report: Report = {REAL: {}, RAW: {}, DESIGNED: {}}
    holds = compare_views(model, view_set.held_out, report)
    stage("Furnishing rooms")
    real, other_real = held_out_rooms(subject, rooms)
    shells = [scene.room for scene in real] or rooms_of(view_set.held_out[:rooms], subject)
    designer = Designer(device=device, models=[model_path])
    scenes = {REAL: real}
    for column, make in ((RAW, designer.raw), (DESIGNED, lambda *ask: designer.design(Request(*ask)))):
        designs = designs_for(shells, make)
        scenes[column] = [design.scene for design in designs]
        report[column]["acceptable"] = sum(map(is_acceptable, designs)) / len(shells)
        report[column]["sound"] = sum(not design.faults for design in designs) / len(shells)
    scenes = {column: group for column, group in scenes.items() if group}
    for column, group in scenes.items():
        report[column] |= scene_measures(group)
    if real:
        holds |= {f"{column} rooms": classes_held(group, classes) for column, group in scenes.items()}
        report[REAL]["layout similarity"] = layout_similarity(
            [voxelise(scene, stride=subject.stride, grid=view_set.grid).labels for scene in real]
        )
        for column, group in (scenes | {REAL: other_real}).items():
            error = co_occurrence_error(holds["real rooms"], classes_held(group, classes))
            report[column]["co-occurrence error in rooms"] = error
            report[column]["class KL"] = class_divergence(label_counts(real), label_counts(group))
        report[REAL]["usual co-occurrence error"] = usual_error(classes_held(real + other_real, classes))
    report[RAW]["layout similarity"] = raw_similarity(model, view_set.held_out[:rooms])

    counts = {name: [label_counts(group)[c] / len(group) for c in classes] for name, group in scenes.items()}
    plots.plot_co_occurrence(out / "co-occurrence.png", holds, classes)
    if counts:
        plots.plot_class_counts(out / "classes.png", counts, classes)
    write_atomically(out / "report.json", json.dumps(report, indent=2).encode())
    return report


def compare_views(model: LayoutModel, held_out: Views, report: Report) -> dict[str, NDArray[np.bool_]]:
    """Adds the measures on views to `report`, and gives `classes_seen` of real and raw views."""
    real, class_count = held_out[: 2 * TRAINING_VIEWS], len(model.card.classes)
    generated, control = sample_views(model.generator, real), sample_views(damaged(model.generator), real)
    report[RAW]["classifier accuracy"] = classifier_accuracy(real, generated, class_count)
    report[RAW]["classifier accuracy on a damaged copy"] = classifier_accuracy(real, control, class_count)
    holds = {"real views": classes_seen(real, class_count), "raw views": classes_seen(generated, class_count)}
    report[RAW]["co-occurrence error in views"] = co_occurrence_error(*holds.values())
    return holds


def raw_similarity(model: LayoutModel, rooms: Views) -> float:
    """The `layout_similarity` of raw samples in these views' rooms."""
    volumes, sizes = sample_labels(model.generator, rooms, seed=2).numpy(), rooms.extents().tolist()
    return layout_similarity([labels[:nx, :ny] for labels, (nx, ny) in zip(volumes, sizes, strict=True)])


def held_out_rooms(subject: Subject, count: int) -> tuple[list[Scene], list[Scene]]:
    """Two sets of fresh synthetic rooms; the second shows how far real sets differ. Captures have none."""
    rng = np.random.default_rng(ROOM_SEED)
    scenes = [sample_room(subject.room_type, rng) for _ in range(2 * count * (subject.source == SOURCE))]
    return scenes[:count], scenes[count:]


def rooms_of(views: Views, subject: Subject) -> list[Room]:
    """Each view's empty room in metres, traced from its floor plan."""
    rooms = []
    for plan, layers in zip(views.plans.numpy(), views.layers.tolist(), strict=True):
        x, y = np.nonzero(plan & INSIDE)
        floor = max(shapely.get_parts(shapely.union_all(shapely.box(x, y, x + 1, y + 1))), key=shapely.area)
        corners = shapely.get_coordinates(floor.simplify(0.8).exterior)[:-1] * subject.stride
        rooms.append(Room(subject.room_type, tuple(map(tuple, corners.tolist())), layers * subject.stride))
    return rooms


def designs_for(shells: Sequence[Room], make: Callable[[Room, int], Design]) -> list[Design]:
    """The designer places the openings. A room that gets no design is left out, and so counts as failed."""
    designs = []
    for seed, room in enumerate(shells):
        with suppress(RoomsmithError):
            designs.append(make(replace(room, openings=None), seed))
    return designs


def classes_held(scenes: Sequence[Scene], classes: Sequence[str]) -> NDArray[np.bool_]:
    """[N, C]: whether each scene holds each class."""
    return np.array([np.isin(classes, [piece.label for piece in scene.pieces]) for scene in scenes])
