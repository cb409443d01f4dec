import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.designer import Designer
from engine.networks.model_file import load_model, shipped_model_path
from engine.room import Room
from engine.scene import Piece, Scene
from trainer.cli import main
from trainer.data.co_occurrence import co_occurrence_error, co_occurrence_map, usual_error
from trainer.data.view_set import ViewSet, load_view_set, save_view_set
from trainer.evaluation.classifier import classifier_accuracy, damaged
from trainer.evaluation.report import evaluate
from trainer.evaluation.scene_measures import class_divergence, scene_measures
from trainer.evaluation.similarity import layout_similarity
from trainer.importing.collection import relabelled
from trainer.synth.views import synthesise
from trainer.training.planned.likelihood import log_likelihood
from trainer.training.planned.survey import lifted

PLANNED = Path(__file__).parents[1] / "fixtures" / "0.3.0"


@pytest.fixture
def view_set(view_set):
    """With the shipped model's classes."""
    old, new = view_set.subject.classes, load_model(shipped_model_path("bedroom")).card.classes
    splits = (relabelled(views, old, new) for views in (view_set.training, view_set.held_out))
    return ViewSet(replace(view_set.subject, classes=new), *splits)


@pytest.fixture
def brief_classifier(monkeypatch):
    """For tests that do not read its accuracy."""
    monkeypatch.setattr("trainer.evaluation.classifier.EPOCHS", 1)


def test_co_occurrence():
    holds = np.array([[1, 1], [1, 0], [1, 0], [0, 0]], bool)
    assert co_occurrence_map(holds) == pytest.approx(np.array([[1, 1 / 3], [1, 1]]))
    assert co_occurrence_error(holds, np.ones((1, 2), bool)) == pytest.approx((0.25 + 3 * 0.75) / 4)


def test_layout_similarity():
    left, right, both = np.zeros((3, 8, 8, 2), np.uint8)
    left[:4] = both[:4] = 1
    right[4:] = both[4:] = 2
    assert layout_similarity([left, left]) == 1
    assert layout_similarity([left, right]) == 0
    assert layout_similarity([left, right, both]) == 0.5


def test_class_divergence():
    assert class_divergence(Counter(a=1, b=1), Counter(a=3, b=1)) == pytest.approx(0.1438, abs=1e-4)


def test_scene_measures_see_collisions_bounds_and_a_parted_floor():
    def box(name, x, y, width, depth):
        return Piece(name, "cabinet", "builtin/box", (x, y, 0), (width, depth, 1))

    pieces = box("across", 3, 1, 0.4, 2), box("into", 3.1, 1, 0.1, 0.1), box("through", -0.25, 1, 0.5, 0.5)
    measures = scene_measures([Scene(Room.rectangle("bedroom", 4, 2), pieces)])
    assert measures["colliding pieces"] == pytest.approx(2 / 3)
    assert measures["pieces out of bounds"] == pytest.approx(1 / 3)
    assert measures["walkable"] == pytest.approx(2.5 / 3)
    assert measures["reachable"] == pytest.approx(2 / 3 * 2.5 / 3 + 1 / 3 * 0.5 / 3)


def test_the_classifier_is_at_chance_between_real_views_and_catches_wrong_ones():
    made = synthesise("bedroom", 320, 1, seed=1)
    real, other, count = made.training[:160], made.training[160:], len(made.subject.classes)
    assert classifier_accuracy(real, other, count) == pytest.approx(0.5, abs=0.12)
    assert classifier_accuracy(real, replace(other, labels=other.labels.flip(1)), count) > 0.8


@pytest.mark.usefixtures("brief_classifier")
def test_evaluate_writes_the_report_and_plots(view_set, tmp_path, monkeypatch):
    raw, kept = Designer.raw, []
    monkeypatch.setattr(Designer, "raw", lambda *given, keep: kept.extend(keep) or raw(*given, keep))
    save_view_set(tmp_path, view_set)
    model = str(shipped_model_path("bedroom"))
    assert main(["evaluate", model, str(tmp_path), "--rooms", "6", "--out", str(tmp_path)]) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["designed"]["sound"] >= report["raw"]["acceptable"] >= report["raw"]["clean"]
    assert report["raw"]["acceptable"] > 0 < report["designed"]["clean"]
    assert report["raw"]["pieces a room"] > 4
    assert kept and all(piece.fixed for piece in kept)
    assert 1 < report["designed"]["different designs in ten seeds"] <= 10
    assert {"class KL", "layout similarity", "classifier accuracy"} <= report["raw"].keys()
    assert {path.name for path in tmp_path.glob("*.png")} == {"co-occurrence.png", "classes.png"}


@pytest.mark.usefixtures("brief_classifier")
def test_captured_views_are_evaluated_without_rooms(view_set, tmp_path):
    save_view_set(tmp_path, replace(view_set, subject=replace(view_set.subject, source="my phone")))
    report = evaluate(shipped_model_path("bedroom"), tmp_path, tmp_path, rooms=4)
    assert report["real"] == {}
    assert report["designed"]["sound"] > 0


@pytest.mark.usefixtures("brief_classifier")
def test_a_planner_s_likelihood_is_reported_and_its_damaged_copy_is_less_likely(tmp_path):
    model, views = load_model(PLANNED / "model.safetensors"), load_view_set(PLANNED / "views")
    save_view_set(tmp_path, replace(views, subject=replace(views.subject, source="my phone")))
    report = evaluate(PLANNED / "model.safetensors", tmp_path, tmp_path, rooms=2)["raw"]
    held_out = lifted(views.held_out, model.generator.planner.facts)
    assert report["held-out likelihood"] == pytest.approx(log_likelihood(model.generator.planner, held_out))
    assert log_likelihood(damaged(model.generator).planner, held_out) < report["held-out likelihood"] < 0


def test_the_usual_error_is_that_of_sampling():
    holds = np.random.default_rng(0).random((1000, 1)) < 0.5
    assert usual_error(holds) == pytest.approx((2 / np.pi * 2 * 0.25 / 500) ** 0.5, rel=0.15)
