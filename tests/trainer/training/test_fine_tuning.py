"""`train --from`."""

from dataclasses import replace
from pathlib import Path

import pytest
import torch

from engine.networks.model_file import load_model
from engine.voxels.volume import labels_among
from tests.trainer.tiny_runs import CPU, PLANNED, differences, run
from trainer.cli import main
from trainer.data.view_set import ViewSet, save_view_set
from trainer.importing.collection import relabelled
from trainer.training.loop import MODEL
from trainer.training.planned.learner import PlannedLearner

COMPACT_RUN = Path(__file__).parents[2] / "fixtures" / "0.2.0"


@pytest.fixture(scope="module")
def base_path(view_set, tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("base"), view_set, replace(PLANNED, seed=7), steps=3)
    return folder / MODEL


def train_from(model, views, out, *more):
    return main(list(map(str, ("train", views, "--out", out, "--from", model, "--set=batch=2", *more))))


def test_a_run_starts_from_the_model_s_weights_at_lower_rates(base_path, view_folder, tmp_path):
    assert train_from(base_path, view_folder, tmp_path, "--steps=1") == 0
    base, tuned = load_model(base_path), load_model(tmp_path / MODEL)
    assert (tuned.card, tuned.card.training["started from"]) == (base.card, base.identity)
    assert tuned.card.training["settings"]["planner_rate"] < PLANNED.planner_rate
    torch.testing.assert_close(tuned.generator.state_dict(), base.generator.state_dict(), atol=0.01, rtol=0)


def test_a_compact_model_is_fine_tuned_too(tmp_path):
    assert train_from(COMPACT_RUN / MODEL, COMPACT_RUN / "views", tmp_path, "--steps=1") == 0
    base, tuned = (load_model(folder / MODEL).generator.state_dict() for folder in (COMPACT_RUN, tmp_path))
    torch.testing.assert_close(tuned, base, atol=0.01, rtol=0)


def test_other_classes_take_the_weights_of_their_like(base_path, view_set):
    base, old, new = load_model(base_path), view_set.subject.classes, ("parrot", "cabinet", "bed")
    splits = (relabelled(views[:24], old, new) for views in (view_set.training, view_set.held_out))
    views = ViewSet(replace(view_set.subject, classes=new), *splits)
    ours, theirs = PlannedLearner(views, PLANNED, CPU, base).average, base.generator
    rows = [next(row for row, name in enumerate(old) if labels_among((name,)) == (c,)) for c in new[1:]]
    assert torch.equal(ours.planner.kind_stamps[1:], theirs.planner.kind_stamps[rows])
    assert torch.equal(ours.drawing.kind_looks[1:], theirs.drawing.kind_looks[rows])
    assert torch.equal(ours.planner.size_head.weight, theirs.planner.size_head.weight)
    assert not (ours.planner.kind_stamps[0] == theirs.planner.kind_stamps).all(1).any()
    assert ours.planner.facts.added.tolist() == [False, True, True]


def test_it_resumes_exactly_without_the_model(base_path, view_set, tmp_path):
    def crash(*_):
        raise SystemError

    views, base = replace(view_set, training=view_set.training[:16]), load_model(base_path)
    run(tmp_path / "whole", views, PLANNED, steps=3, base=base)
    with pytest.raises(SystemError):
        run(tmp_path / "broken", views, PLANNED, steps=3, base=base, listener=crash)
    _, state = run(tmp_path / "broken", views, PLANNED, steps=3, resume=True)
    assert (state.base, differences(tmp_path / "broken", tmp_path / "whole")) == (base.identity, [])


def test_a_model_that_does_not_suit_is_refused(base_path, view_set, view_folder, tmp_path, capsys):
    save_view_set(tmp_path / "coarse", replace(view_set, subject=replace(view_set.subject, stride=0.25)))
    for model, views, option, cause in [
        (base_path, tmp_path / "coarse", "--steps=1", "the views 0.25 m"),
        (base_path, view_folder, "--set=planner_width=16", "keeps the sizes"),
        (base_path, view_folder, "--preset=compact", "keeps its preset, which is planned"),
        (COMPACT_RUN / MODEL, view_folder, "--steps=1", "other classes"),
    ]:
        assert train_from(model, views, tmp_path / "run", option) == 2
        assert cause in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
