"""Evaluate a model against held-out views and, where there are any, held-out rooms."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import mean

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.design import Design, Request
from engine.designer import Designer
from engine.errors import InputError, RoomsmithError
from engine.flaws import is_clean
from engine.io.files import write_atomically
from engine.networks.model_file import LayoutModel, load_model
from engine.room import Room
from engine.rules.alike import count_different
from engine.rules.room_check import check_room
from engine.scene import Piece, Scene
from engine.tables.room_types import room_type_for
from engine.voxels.volume import INSIDE, labels_among
from trainer.data.co_occurrence import classes_seen, co_occurrence_error, usual_error
from trainer.data.sampling import sample_labels, sample_views
from trainer.data.view_set import Subject, Views, load_view_set
from trainer.evaluation import plots
from trainer.evaluation.classifier import TRAINING_VIEWS, classifier_accuracy, damaged
from trainer.evaluation.scene_measures import class_divergence, is_acceptable, label_counts, scene_measures
from trainer.evaluation.similarity import layout_similarity
from trainer.importing.collection import relabelled
from trainer.synth.rooms import sample_room
from trainer.synth.views import SOURCE
from trainer.synth.voxelise import voxelise
from trainer.training.planned.likelihood import log_likelihood
from trainer.training.planned.survey import lifted

Report = dict[str, dict[str, float]]  # column, then measure
REAL, RAW, DESIGNED = "real", "raw", "designed"
ROOM_SEED = (2021, 1)  # `synth` takes one number as its seed, so it never makes these rooms
SEEDS, ROOMS_A_RUN_OF_SEEDS = 10, 40  # consecutive seeds are tried in one room of this many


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
    subject, card = view_set.subject, model.card
    if (subject.classes, subject.stride, view_set.grid) != (card.classes, card.stride, card.grid):
        raise InputError(
            f"{model_path} has other classes or another stride or grid than the views in {views_path}."
        )

    stage("Comparing views")
    report: Report = {REAL: {}, RAW: {}, DESIGNED: {}}
    holds = compare_views(model, view_set.held_out, report)
    if planner := model.generator.planner:
        report[RAW]["held-out likelihood"] = log_likelihood(planner, lifted(view_set.held_out, planner.facts))
    stage("Furnishing rooms")
    real, other_real = held_out_rooms(subject, rooms)
    shells = [scene.room for scene in real] or rooms_of(view_set.held_out[:rooms], subject)
    designer = Designer(device=device, models=[model_path])
    fixed = [tuple(piece for piece in scene.pieces if piece.fixed) for scene in real] or [()] * len(shells)
    scenes, classes = {REAL: real}, labels_among(card.classes)
    makers: dict[str, Callable[[Room, int], Design]] = {
        RAW: lambda room, seed: designer.raw(room, seed, keep=fixed[seed]),
        DESIGNED: lambda room, seed: designer.design(Request(room, seed, keep=fixed[seed])),
    }
    for column, make in makers.items():
        designs = designs_for(shells, make)
        scenes[column] = [design.scene for design in designs]
        report[column]["clean"] = sum(map(is_clean, designs)) / len(shells)
        report[column]["acceptable"] = sum(map(is_acceptable, designs)) / len(shells)
        report[column]["sound"] = sum(not design.faults for design in designs) / len(shells)
    stage("Trying consecutive seeds")
    tried = list(zip(shells, fixed, strict=True))[::ROOMS_A_RUN_OF_SEEDS]
    report[DESIGNED]["different designs in ten seeds"] = mean(different_designs(designer, *t) for t in tried)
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
    """Adds the measures on views to `report`, and gives `classes_seen`, by whole class, of each set."""
    real, class_count = held_out[: 2 * TRAINING_VIEWS], len(model.card.classes)
    generated, control = sample_views(model.generator, real), sample_views(damaged(model.generator), real)
    report[RAW]["classifier accuracy"] = classifier_accuracy(real, generated, class_count)
    report[RAW]["classifier accuracy on a damaged copy"] = classifier_accuracy(real, control, class_count)
    labels = labels_among(model.card.classes)
    holds = {
        name: classes_seen(relabelled(views, model.card.classes, labels), len(labels))
        for name, views in (("real views", real), ("raw views", generated))
    }
    report[RAW]["co-occurrence error in views"] = co_occurrence_error(*holds.values())
    return holds


def different_designs(designer: Designer, room: Room, keep: tuple[Piece, ...]) -> int:
    """Among the first ten seeds."""
    designs = designs_for([room] * SEEDS, lambda room, seed: designer.design(Request(room, seed, keep=keep)))
    return count_different(design.scene for design in designs)


def raw_similarity(model: LayoutModel, rooms: Views) -> float:
    """The `layout_similarity` of raw samples in these views' rooms."""
    volumes, sizes = sample_labels(model.generator, rooms, seed=2).numpy(), rooms.extents().tolist()
    return layout_similarity([labels[:nx, :ny] for labels, (nx, ny) in zip(volumes, sizes, strict=True)])


def held_out_rooms(subject: Subject, count: int) -> tuple[list[Scene], list[Scene]]:
    """Two sets of fresh synthetic rooms; the second shows how far real sets differ. Captures have none.

    Rooms that the designer refuses for their size, of which training has a few, are left out.
    """
    rng = np.random.default_rng(ROOM_SEED)
    scenes: list[Scene] = []
    while subject.source == SOURCE and len(scenes) < 2 * count:
        with suppress(RoomsmithError):
            check_room((scene := sample_room(subject.room_type, rng)).room, room_type_for(subject.room_type))
            scenes.append(scene)
    return scenes[:count], scenes[count:]


def rooms_of(views: Views, subject: Subject) -> list[Room]:
    """Each view's empty room in metres, traced from its floor plan. The designer places its openings."""
    rooms = []
    for plan, layers in zip(views.plans.numpy(), views.layers.tolist(), strict=True):
        x, y = np.nonzero(plan & INSIDE)
        floor = max(shapely.get_parts(shapely.union_all(shapely.box(x, y, x + 1, y + 1))), key=shapely.area)
        corners = shapely.get_coordinates(floor.simplify(0.8).exterior)[:-1] * subject.stride
        rooms.append(Room(subject.room_type, tuple(map(tuple, corners.tolist())), layers * subject.stride))
    return rooms


def designs_for(shells: Sequence[Room], make: Callable[[Room, int], Design]) -> list[Design]:
    """A room's seed is its index. One that gets no design is left out, and so counts as failed."""
    designs = []
    for seed, room in enumerate(shells):
        with suppress(RoomsmithError):
            designs.append(make(room, seed))
    return designs


def classes_held(scenes: Sequence[Scene], classes: Sequence[str]) -> NDArray[np.bool_]:
    """[N, C]: whether each scene holds each class."""
    return np.array([np.isin(classes, [piece.label for piece in scene.pieces]) for scene in scenes])
